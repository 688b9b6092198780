"""Our verdicts on addresses are a server's. With the gate on, 1.34 stands in for 1.36, which has no build."""

import pytest

from gen.checks.objects.dispatch import check_objects
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from tests.checks import address_cases as cases

_RESOURCES = {"Endpoints": "endpoints", "NetworkPolicy": "networkpolicies"}
_ALL = [*cases.AMBIGUOUS, *cases.PLAIN, *cases.INVALID, *cases.CHANGED_IN_1_33]


def refusal(server, body):
    kind, api_version = body["kind"], body["apiVersion"]
    base = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
    scope = "" if kind in ("Node", "ServiceCIDR") else "/namespaces/default"
    answer = server.request(
        "POST", f"{base}{scope}/{_RESOURCES.get(kind, kind.lower() + 's')}?dryRun=All", body
    )
    assert answer.status in (201, 422), answer.json()
    return answer.json()["message"] if answer.status == 422 else ""


@pytest.mark.parametrize(("minor", "target"), [(32, 32), (34, 36)])
def test_we_refuse_what_the_server_refuses(start_control_plane, minor, target):
    arguments = ["--disable-admission-plugins=ServiceAccount"]
    if target >= 36:
        arguments.append("--feature-gates=StrictIPCIDRValidation=true")
    server = start_control_plane(minor, apiserver_args=arguments)
    differing = []
    for body in _ALL + (cases.SERVICE_CIDRS if minor >= 33 else []):
        ours = [each.message for each in check_objects([Manifest(body)], Version(1, target)) if each.is_error]
        if bool(ours) != bool(theirs := refusal(server, body)):
            differing.append((body, ours, theirs))
    assert differing == []

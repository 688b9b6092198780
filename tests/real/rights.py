"""What a ServiceAccount may do, according to the API server's own authorizer."""

from itertools import product
from typing import NamedTuple

from tests.real.waiting import settled
from tools.testbed.control_plane import ControlPlane


class Right(NamedTuple):
    """`resource` is spelt as for kubectl (`pods/status`, `leases.coordination.k8s.io`), or is a URL path."""

    verb: str
    resource: str
    namespace: str | None = None  # None: in the whole cluster
    name: str | None = None  # None: on any object


def rights(verbs_by_resource: dict[str, str], namespace: str | None = None) -> set[Right]:
    """`{"nodes": "get list"}` as a set of rights."""
    return {
        Right(verb, resource, namespace)
        for resource, verbs in verbs_by_resource.items()
        for verb in verbs.split()
    }


def assert_rights_are_exactly(plane: ControlPlane, account: str, expected: set[Right]) -> None:
    """The ServiceAccount `namespace/name` has these rights and no more, beyond what any account has."""
    # The authorizer learns of new roles through a cache.
    granted = settled(lambda: _granted(plane, account), lambda seen: seen == expected, patience=10)
    assert granted == expected, f"missing: {expected - granted}; beyond the need: {granted - expected}"


def _granted(plane: ControlPlane, account: str) -> set[Right]:
    home, name = account.split("/")

    def own_rights(namespace: str) -> set[Right]:
        return _review(plane, home, name, namespace) - _review(plane, home, "no-such-account", namespace)

    everywhere = own_rights("no-such-namespace")
    namespaces = [
        item["metadata"]["name"] for item in plane.request("GET", "/api/v1/namespaces").json()["items"]
    ]
    return everywhere | {
        right._replace(namespace=namespace)
        for namespace in namespaces
        for right in own_rights(namespace) - everywhere
    }


def _review(plane: ControlPlane, home: str, name: str, namespace: str) -> set[Right]:
    status = plane.request(
        "POST",
        "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews",
        {"spec": {"namespace": namespace}},
        headers={"Impersonate-User": f"system:serviceaccount:{home}:{name}"},
    ).json()["status"]
    found = set()
    for rule in status["resourceRules"]:
        names = rule.get("resourceNames") or [None]
        for verb, group, resource, only in product(
            rule["verbs"], rule["apiGroups"], rule["resources"], names
        ):
            plural, slash, subresource = resource.partition("/")
            found.add(Right(verb, f"{plural}.{group}".rstrip(".") + slash + subresource, name=only))
    for rule in status["nonResourceRules"]:
        found.update(Right(verb, path) for verb, path in product(rule["verbs"], rule["nonResourceURLs"]))
    return found

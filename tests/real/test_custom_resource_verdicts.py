"""The verdicts that the fast tests expect for custom resources are a real server's."""

import time

from tests.checks.resource_cases import CASES, record
from tests.checks.test_custom_resources import crd, widget


def test_the_server_gives_the_expected_verdicts(start_control_plane):
    plane = start_control_plane(34)
    definition = crd(record(**{f"c{index}": case[0] for index, case in enumerate(CASES)}))
    created = plane.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
    assert created.status == 201, created.json()["message"]

    def status(spec):
        path = "/apis/example.com/v1/namespaces/default/widgets?dryRun=All"
        return plane.request("POST", path, widget(spec)).status

    deadline = time.monotonic() + 30
    while status({}) != 201 and time.monotonic() < deadline:
        time.sleep(0.1)
    wrong = [
        (schema, value, expected)
        for index, (schema, valid, invalid) in enumerate(CASES)
        for values, expected in ((valid, 201), (invalid, 422))
        for value in values
        if status({f"c{index}": value}) != expected
    ]
    assert not wrong, "\n".join(map(str, wrong))

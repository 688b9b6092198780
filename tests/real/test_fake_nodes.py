"""Fake nodes and their controller's rights, on a real API server."""

from tests.real.product import EXAMPLES, genmanifests
from tests.real.rights import assert_rights_are_exactly, rights
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster: {name: resize, kubernetesVersion: v1.34.3}
nodePools:
  resized:
    fake: true
    count: 1
    capacity: {cpu: %d, memory: 64Gi, pods: 110}
    extendedResources: {example.com/fpga: %d}
"""


def test_node_status_changes_the_capacity_that_apply_cannot(control_plane: ControlPlane) -> None:
    def resources(field: str) -> tuple[str, str]:
        found = control_plane.request("GET", "/api/v1/nodes/resized-0").json()["status"][field]
        return found["cpu"], found["example.com/fpga"]

    before, after = CONFIG % (8, 2), CONFIG % (16, 4)
    for config in (before, after):
        control_plane.kubectl("apply", "-f", "-", input=genmanifests("render", "-", config=config))
    assert resources("capacity") == resources("allocatable") == ("8", "2")

    apply_status = ["apply", "--server-side", "--force-conflicts", "--subresource=status", "-f", "-"]
    control_plane.kubectl(*apply_status, input=genmanifests("node-status", "-", config=after))

    assert resources("capacity") == resources("allocatable") == ("16", "4")


def test_fake_kubelet_has_the_rights_it_uses_and_no_more(control_plane: ControlPlane) -> None:
    manifests = genmanifests("render", EXAMPLES / "config.yaml", "--only", "fake-nodes")
    control_plane.kubectl("apply", "-f", "-", input=manifests)

    # It would need to create nodes only if it were told to make its own; ours come as manifests.
    needed = {
        "nodes": "get list watch",
        "nodes/status": "patch",
        "pods": "list watch patch delete",
        "pods/status": "patch",
    }
    assert_rights_are_exactly(control_plane, "kube-system/fake-kubelet", rights(needed))

"""Where the real controller manager and scheduler put kube-proxy's pods."""

from collections.abc import Callable

import pytest

from tests.real.product import genmanifests
from tests.real.waiting import settled
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster:
  name: placement
  kubernetesVersion: v1.34.3
  controlPlaneEndpoint: 192.0.2.10
  networking: {podSubnet: 10.244.0.0/16}
nodePools:
  simulated: {fake: true, count: 2}
addons:
  kube-proxy:
    tolerateAll: %s
"""

# `dedicated` is first: by the time the others have pods, the controller has judged it too.
TAINTS = {
    "dedicated": {"key": "example.com/dedicated"},
    "master": {"key": "node-role.kubernetes.io/master"},
    "control-plane": {"key": "node-role.kubernetes.io/control-plane"},
    "uninitialized": {"key": "node.cloudprovider.kubernetes.io/uninitialized", "value": "true"},
    "not-ready": {"key": "node.kubernetes.io/not-ready"},
}


def join(plane: ControlPlane, name: str) -> None:
    """A Node as its kubelet would register it. It has to be unready, or it would lose that taint."""
    node = {
        "metadata": {"name": name, "labels": {"kubernetes.io/os": "linux"}},
        "spec": {"taints": [{**TAINTS[name], "effect": "NoSchedule"}]},
        "status": {
            "capacity": {"cpu": "4", "memory": "8Gi", "pods": "110"},
            "conditions": [{"type": "Ready", "status": str(name != "not-ready")}],
        },
    }
    response = plane.request("POST", "/api/v1/nodes", node)
    assert response.status == 201, response.body


def nodes_with_kube_proxy(plane: ControlPlane) -> set[str]:
    pods = plane.request("GET", "/api/v1/namespaces/kube-system/pods?labelSelector=k8s-app=kube-proxy")
    return {pod["spec"].get("nodeName", "(not scheduled)") for pod in pods.json()["items"]}


@pytest.mark.parametrize(
    ("tolerate_all", "expected"), [("true", set(TAINTS)), ("false", set(TAINTS) - {"dedicated"})]
)
def test_kube_proxy_runs_on_tainted_nodes_and_on_no_fake_one(
    start_control_plane: Callable[..., ControlPlane], tolerate_all: str, expected: set[str]
) -> None:
    plane = start_control_plane(34, controller_manager=True, scheduler=True)
    plane.kubectl("apply", "-f", "-", input=genmanifests("render", "-", config=CONFIG % tolerate_all))
    # So that it is not merely the os selector that keeps kube-proxy off them.
    plane.kubectl("label", "--overwrite", "nodes", "simulated-0", "simulated-1", "kubernetes.io/os=linux")
    for name in TAINTS:
        join(plane, name)

    placed = settled(lambda: nodes_with_kube_proxy(plane), lambda nodes: nodes >= expected)

    assert placed == expected

"""Each controller's templates restore the capacity of Nodes that were applied without a status."""

import json
from typing import Any

import pytest

from tests.real.product import rendered_objects
from tests.real.test_kwok import STRATEGIC, Go, documents, go  # noqa: F401  (go is a fixture)
from tools.testbed.control_plane import ControlPlane

HEARTBEAT = 'conditions:\n- {type: Ready, status: "True"}\n'  # it ends as fake-kubelet's own does


def template(objects: dict[str, Any]) -> str:
    if "ConfigMap/kwok" not in objects:
        return HEARTBEAT + str(objects["ConfigMap/fake-kubelet"]["data"]["NODE_INITIALIZATION_TEMPLATE"])
    stages = documents(objects["ConfigMap/kwok"]["data"]["kwok.yaml"])[1:]
    [stage] = [each for each in stages if each["metadata"]["name"] == "node-capacity"]
    return str(stage["spec"]["next"]["statusTemplate"])


@pytest.mark.parametrize("controller", ["kwok", "fake-kubelet"])
def test_capacity_is_restored_changed_and_dropped(
    control_plane: ControlPlane,
    go: Go,  # noqa: F811
    controller: str,
) -> None:
    name = f"{controller}-0"
    path = f"/api/v1/nodes/{name}"

    def applied(**pool: Any) -> Any:
        config = {
            "apiVersion": "genmanifests/v1",
            "cluster": {"kubernetesVersion": "v1.34.3"},
            "nodePools": {controller: {"fake": True, "count": 1, **pool}},
            "addons": {"fake-nodes": {"controller": controller}},
        }
        objects = rendered_objects("-", config=json.dumps(config))
        node = {key: value for key, value in objects[f"Node/{name}"].items() if key != "status"}
        control_plane.kubectl("apply", "-f", "-", input=json.dumps(node))
        [result] = go([{"template": template(objects), "object": control_plane.request("GET", path).json()}])
        assert not result["error"]
        return patched(documents(result["output"])[0])

    def patched(status: Any) -> Any:
        reply = control_plane.request("PATCH", f"{path}/status", {"status": status}, headers=STRATEGIC)
        assert reply.status == 200, reply.body
        return reply.json()["status"]

    usual = {"cpu": "32", "memory": "256Gi", "pods": "110"}
    status = applied(extendedResources={"example.com/gpu": 8})
    assert status["capacity"] == status["allocatable"] == usual | {"example.com/gpu": "8"}

    foreign = {"example.com/foreign": "1"}
    patched({"capacity": foreign})
    status = applied(capacity={"cpu": 4}, allocatable={"cpu": "3500m"})
    assert status["capacity"] == usual | foreign | {"cpu": "4"}
    assert status["allocatable"] == usual | {"cpu": "3500m"}

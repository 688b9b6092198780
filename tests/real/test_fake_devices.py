"""A fake pool's devices, as the real scheduler allocates them."""

import json
from collections.abc import Callable
from typing import Any

from tests.real.product import genmanifests
from tests.real.waiting import settled
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster: {name: devices, kubernetesVersion: v1.34.3}
nodePools:
  small:
    fake: true
    devices:
      gpu.example.com: {count: 8, attributes: {model: T4}, capacity: {memory: 16Gi}}
  large:
    fake: true
    count: 2
    devices:
      gpu.example.com:
        count: 2
        attributes: {model: A100, cores: 108, mig: true, driverVersion: {version: 1.2.0}}
        capacity: {memory: 80Gi}
addons:
  fake-nodes: {taint: false}
"""
WANTED = """
cel.bind(gpu, device.attributes["gpu.example.com"],
  gpu.model == "A100" && gpu.cores > 100 && gpu.mig && gpu.driverVersion.isGreaterThan(semver("1.0.0")))
&& device.capacity["gpu.example.com"].memory.isGreaterThan(quantity("40Gi"))
"""


def claim_and_pod(name: str) -> list[dict[str, Any]]:
    request = {
        "deviceClassName": "gpu.example.com",
        "count": 2,
        "selectors": [{"cel": {"expression": WANTED}}],
    }
    claim = {"devices": {"requests": [{"name": "gpus", "exactly": request}]}}
    pod = {
        "containers": [{"name": "main", "image": "example.com/train:1"}],
        "resourceClaims": [{"name": "gpus", "resourceClaimName": name}],
    }
    return [
        {
            "apiVersion": "resource.k8s.io/v1",
            "kind": "ResourceClaim",
            "metadata": {"name": name},
            "spec": claim,
        },
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": pod},
    ]


def test_the_scheduler_allocates_claims_until_the_devices_run_out(
    start_control_plane: Callable[..., ControlPlane],
) -> None:
    # No controller runs here to make nodes Ready, or to give the namespace its ServiceAccount.
    args = ["--disable-admission-plugins=TaintNodesByCondition,ServiceAccount"]
    plane = start_control_plane(34, scheduler=True, apiserver_args=args)
    plane.kubectl("apply", "-f", "-", input=genmanifests("render", "-", config=CONFIG))
    items = [each for name in "abc" for each in claim_and_pod(name)]
    plane.kubectl("create", "-f", "-", input=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))

    def outcomes() -> dict[str, str]:
        pods = plane.request("GET", "/api/v1/namespaces/default/pods").json()["items"]
        return {
            pod["metadata"]["name"]: pod["spec"].get("nodeName")
            or next((each.get("reason", "") for each in pod["status"].get("conditions", [])), "")
            for pod in pods
        }

    expected = ["Unschedulable", "large-0", "large-1"]
    seen = settled(outcomes, lambda found: sorted(found.values()) == expected)
    assert sorted(seen.values()) == expected
    for claim in plane.request("GET", "/apis/resource.k8s.io/v1/resourceclaims").json()["items"]:
        node = seen[claim["metadata"]["name"]]
        results = claim["status"].get("allocation", {}).get("devices", {}).get("results", [])
        assert sorted((each["pool"], each["device"]) for each in results) == (
            [] if node == "Unschedulable" else [(node, "device-0"), (node, "device-1")]
        )

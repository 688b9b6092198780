"""Cloud controllers as any cloud ships them: the programs that lift a new node's uninitialized taint."""

from collections.abc import Iterable

from gen.kube.flags import flag_name
from gen.kube.manifest import Manifest
from gen.values.field import Field

# A new node has none of these until a cloud controller has seen it.
CLOUD_LABELS = frozenset(
    {
        "topology.kubernetes.io/region",
        "topology.kubernetes.io/zone",
        "node.kubernetes.io/instance-type",
        "failure-domain.beta.kubernetes.io/region",
        "failure-domain.beta.kubernetes.io/zone",
        "beta.kubernetes.io/instance-type",
    }
)
# Not every "cloud-provider": kube-vip's only serves load balancers, and OCI's image holds its CSI driver.
_NAMES = (
    "cloud-controller-manager",
    "cloud-node-manager",
    "cloud-provider-equinix-metal",
    "cloud-provider-vsphere",
    "harvester-cloud-provider",
)
_NODE_CONTROLLER = ("cloud-node", "cloud-node-controller")


def has_cloud_controller(manifests: Iterable[Manifest]) -> bool:
    """Whether one of these workloads initializes new nodes."""
    return any(map(is_cloud_controller, manifests))


def is_cloud_controller(workload: Manifest) -> bool:
    pod = workload.pod
    return pod is not None and any(map(_initializes_nodes, pod["spec"]["containers"]))


def _initializes_nodes(container: Field) -> bool:
    image = container["image"].text.partition("@")[0].rpartition("/")[2].partition(":")[0]
    names = (image, container["command"][0].text, container["name"].text)
    if not any(name.endswith(_NAMES) for name in names):
        return False
    chosen = _controllers([each.text for each in (*container["command"], *container["args"])])
    # The first mention decides. Azure turns this controller off, and leaves the job to its node manager.
    mention = next((each for each in chosen if each.removeprefix("-") in _NODE_CONTROLLER), None)
    return not mention.startswith("-") if mention else not chosen or "*" in chosen


def _controllers(arguments: list[str]) -> list[str]:
    values = [
        argument.partition("=")[2] or following
        for argument, following in zip(arguments, [*arguments[1:], ""], strict=False)
        if argument.startswith("--") and flag_name(argument) == "controllers"
    ]
    return [name for value in values for name in value.split(",")]

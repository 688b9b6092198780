"""Finds the pod networks among objects, with the settings that each would read."""

import enum
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gen.kube.images import parse_image
from gen.kube.manifest import Manifest
from gen.kube.workloads import containers, data_references
from gen.values.field import Field

FLANNEL, CALICO, CILIUM = "flannel", "Calico", "Cilium"
INSTALLATION = ("operator.tigera.io", "Installation")
OPERATORS = {CALICO: ("tigera/operator",), CILIUM: ("cilium/operator", "operator-generic")}


class Role(enum.Enum):
    SOLE = enum.auto()  # it must be the only network of its nodes
    EITHER = enum.auto()  # it may be the network, or add policies to another
    CHAINED = enum.auto()  # it needs another


# Networks whose settings we do not read, by the name of their image.
_OTHERS = {
    "amazon-k8s-cni": ("the Amazon VPC CNI", Role.EITHER),
    "antrea-agent-ubuntu": ("Antrea", Role.EITHER),
    "antrea-ubuntu": ("Antrea", Role.EITHER),
    "kindnetd": ("kindnet", Role.SOLE),
    "kube-ovn": ("Kube-OVN", Role.EITHER),
    "kube-router": ("kube-router", Role.EITHER),
    "weave-kube": ("Weave Net", Role.SOLE),
}

Settings = dict[str, Field]


class PodNetwork(NamedTuple):
    name: str
    role: Role
    manifest: Manifest  # its DaemonSet, or Calico's Installation
    field: Field  # what shows that it is this network
    environment: Settings
    data: Settings  # the entries of the ConfigMaps that its pod reads


def setting(settings: Settings, key: str) -> Field:
    return settings.get(key, Field(None))


def repository(container: Field) -> str:
    try:
        return parse_image(container["image"].text).repository
    except ValueError:
        return ""


def is_operator(manifest: Manifest, network: str) -> bool:
    """Whether it is a Deployment without which the network's own pods do not come up."""
    if manifest.kind != "Deployment" or (pod := manifest.pod) is None:
        return False
    images = (repository(each) for each in pod["spec"]["containers"] if "operator" in each["image"].text)
    return any(image.endswith(OPERATORS.get(network, ())) for image in images)


def pod_networks(manifests: Sequence[Manifest]) -> list[PodNetwork]:
    maps = {each.identity[2:]: each for each in manifests if each.kind == "ConfigMap"}
    networks: list[PodNetwork] = []
    for manifest in manifests:
        if manifest.group_kind == ("apps", "DaemonSet"):
            networks += _of_daemon_set(manifest, maps)
        elif manifest.group_kind == INSTALLATION:
            is_own = manifest.field["spec"]["cni"]["type"].text in ("", "Calico")
            role = Role.SOLE if is_own else Role.CHAINED
            networks.append(PodNetwork(CALICO, role, manifest, manifest.field["kind"], {}, {}))
    return networks


def _of_daemon_set(daemon: Manifest, maps: dict[tuple[str, str], Manifest]) -> Iterator[PodNetwork]:
    def entries(name: Field) -> Field:
        found = maps.get((daemon.identity.namespace, name.text))
        return found.field["data"] if found else Field(None)

    spec = daemon.field["spec"]["template"]["spec"]
    read = [name for kind, name, _ in data_references(spec) if kind == "ConfigMap"]
    for container in spec["containers"]:
        image, own = repository(container), container["name"].text
        name, command = image.rpartition("/")[2], [word.text for word in container["command"]]
        environment = {
            key: value
            for source in container["envFrom"]
            for key, value in entries(source["configMapRef"]["name"]).items()
        }
        for variable in container["env"]:
            source = variable["valueFrom"]
            entry = entries(source["configMapKeyRef"]["name"])[source["configMapKeyRef"]["key"].text]
            environment[variable["name"].text] = entry if entry.is_set else source or variable["value"]
        data = {key: value for each in read for key, value in entries(each).items()}
        # Pods that only pull these images, or borrow their tools, have a command of their own.
        program = command[0].rpartition("/")[2] if command else ""
        if program == "flanneld" or own == "kube-flannel" or (name == "flannel" and not command):
            network, role = FLANNEL, Role.SOLE
        elif own == "calico-node" or (re.search(r"calico[/-]node$", image) and not command):
            network, role = CALICO, _calico_role(spec, environment)
        elif "cilium-agent" in (program, own):
            data = dict(entries(Field("cilium-config")).items()) | data
            network, role = CILIUM, _cilium_role(data)
        elif name in _OTHERS:
            network, role = _OTHERS[name]
            if any(word.text == "--run-router=false" for word in container["args"]):
                role = Role.CHAINED
        else:
            continue
        yield PodNetwork(network, role, daemon, container["image"], environment, data)


def _calico_role(spec: Field, environment: Settings) -> Role:
    backend = setting(environment, "CALICO_NETWORKING_BACKEND")
    if backend.is_set and not isinstance(backend.value, str):
        return Role.EITHER  # it comes from an object that is not here
    if backend.text.lower() != "none":
        return Role.SOLE
    # For policies alone it routes nothing, but it may still install the plugin, with the cloud's routes.
    return (
        Role.EITHER if any(each["name"].text == "install-cni" for each in containers(spec)) else Role.CHAINED
    )


def _cilium_role(data: Settings) -> Role:
    if setting(data, "cni-chaining-mode").text not in ("", "none", "portmap") or setting(
        data, "cni-chaining-target"
    ):
        return Role.CHAINED
    return Role.EITHER if not data or setting(data, "custom-cni-conf").text == "true" else Role.SOLE

"""The Services that ask for LBEX, and whether it could reach their backends."""

import re
from collections.abc import Iterable, Iterator

from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, DUPLICATE_ENTRY, IGNORED_SETTING, error, warning
from gen.kube.manifest import Manifest
from gen.values.field import Field

FAKE_UPSTREAMS = error(
    "lbex-fake-upstreams", "LBEX would send connections to fake nodes, where nothing answers."
)
EXTERNAL_ADDRESS = warning(
    "lbex-external-address",
    "A node without an ExternalIP makes LBEX's nginx refuse the configuration, which stops reloads for all "
    "Services.",
)
PENDING_SERVICE = warning(
    "lbex-pending-service",
    "LBEX writes no status, so a Service of type LoadBalancer stays pending unless another controller "
    "takes it.",
)

_PORT_NUMBER = re.compile(r"[1-9][0-9]{0,4}")


class Service:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.field = manifest.field
        self.annotations = self.field["metadata"]["annotations"]
        self.ports = self.field["spec"]["ports"]
        self.is_in_kube_system = manifest.identity.namespace == "kube-system"

    def __str__(self) -> str:
        return f"the {self.manifest.identity}"

    def annotation(self, name: str) -> Field:
        return self.annotations[f"loadbalancer.lbex/{name}"]

    def listeners(self) -> Iterator[tuple[Field, Field]]:
        """Each port that LBEX listens for, with the annotation that says where."""
        for port in self.ports:
            number = self.annotations[f"loadbalancer-port.lbex/{port['name'].text}"]
            if _PORT_NUMBER.fullmatch(number.text):
                yield port, number


def find_services(manifests: Iterable[Manifest]) -> Iterator[Service]:
    """Those of LBEX's class that have an address and name a port. Of two copies, the later is applied."""
    latest = {each.identity: each for each in manifests if each.group_kind == ("", "Service")}
    for service in map(Service, latest.values()):
        spec = service.field["spec"]
        if (
            service.annotations["kubernetes.io/loadbalancer-class"].text == "loadbalancer-lbex"
            and spec["type"].text != "ExternalName"
            and "None" not in (spec["clusterIP"].text, spec["clusterIPs"][0].text)
            and any(service.listeners())
        ):
            yield service


def check_service(service: Service, has_fake_nodes: bool) -> Iterator[Diagnostic]:
    if service.is_in_kube_system:
        yield service.field["metadata"]["namespace"].report(
            IGNORED_SETTING,
            "LBEX ignores every Service in kube-system",
            "move the Service and its pods to another namespace",
        )
    if (kind := service.field["spec"]["type"]).text == "LoadBalancer":
        message = "LBEX writes no status, so this Service would stay pending"
        yield kind.report(PENDING_SERVICE, message, "leave the type out")
    # LBEX takes a type of upstream that it does not know for "node".
    if service.annotation("upstream-type").text in ("pod", "cluster-ip"):
        yield from _other_upstreams(service)
    else:
        yield from _node_upstreams(service, has_fake_nodes)
    for port, _ in service.listeners():
        if port["targetPort"].text not in ("", port["name"].text):
            message = "LBEX does not serve a port whose targetPort is a name other than its own"
            yield port["targetPort"].report(IGNORED_SETTING, message, "use the number")


def _node_upstreams(service: Service, has_fake_nodes: bool) -> Iterator[Diagnostic]:
    if (kind := service.field["spec"]["type"]).text in ("", "ClusterIP"):
        yield kind.report(
            CONFLICTING_FIELDS,
            "node upstreams need a nodePort, and a ClusterIP Service has none",
            "use type: NodePort, or upstreamType: pod or cluster-ip",
        )
    if has_fake_nodes and (nodes := service.annotation("node-set")).text == "all":
        yield nodes.report(
            FAKE_UPSTREAMS, "all nodes include the fake ones, where nothing answers", "use host"
        )
    if (address := service.annotation("node-address-type")).text == "external":
        message = "one node without an ExternalIP would stop reloads for all Services"
        yield address.report(EXTERNAL_ADDRESS, message, "use internal, unless every node has one")


def _other_upstreams(service: Service) -> Iterator[Diagnostic]:
    for name, noun in (("node-set", "a node set"), ("node-address-type", "an address type")):
        if setting := service.annotation(name):
            message = f"LBEX reads {noun} only for node upstreams"
            yield setting.report(IGNORED_SETTING, message, "leave it out, or use upstreamType: node")


def check_node_ports(services: Iterable[Service]) -> Iterator[Diagnostic]:
    """A node port belongs to one Service, whatever the protocol."""
    owners: dict[int, Service] = {}
    for service in services:
        for number in filter(None, (port["nodePort"] for port in service.ports)):
            if owners.setdefault(number.number, service) is not service:
                message = f"another Service has the nodePort {number.number}"
                yield number.report(DUPLICATE_ENTRY, message, "leave it out, and the API server picks one")

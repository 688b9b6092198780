"""Services."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_labels
from gen.checks.objects.core.service_addresses import check_addresses
from gen.checks.vocabulary import (
    Scope,
    forbidden,
    in_range,
    optional_name,
    pointer_choice,
    port,
    port_or_name,
    required,
    unique,
    valid_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, warning
from gen.kube.names import dns_label_problem, dns_subdomain_problem, label_key_problem
from gen.values.field import Field

NODE_PORT_RANGE = warning(
    "node-port-range",
    "A node port is outside 30000-32767, so the API server refuses it unless --service-node-port-range "
    "includes it.",
)

_NOT_BALANCED = "unless the type is LoadBalancer"


def _service(service: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = service["spec"]
    kind = spec["type"].text or "ClusterIP"
    yield from check_labels(spec["selector"], scope)
    yield from _ports(spec, kind, scope)
    yield from check_addresses(service, kind, scope)
    yield from _traffic(spec, kind, scope)
    if kind == "ExternalName":
        yield from valid_name(
            spec["externalName"], lambda name: dns_subdomain_problem(name.removesuffix(".")), "DNS name"
        )
    if spec["sessionAffinity"].text == "ClientIP":
        yield from in_range(spec["sessionAffinityConfig"]["clientIP"]["timeoutSeconds"], 1, 86400)
    if scope.since(22) and kind != "LoadBalancer":
        yield from forbidden(spec["allocateLoadBalancerNodePorts"], _NOT_BALANCED)
        yield from forbidden(spec["loadBalancerClass"], _NOT_BALANCED)
    elif scope.since(22) and spec["loadBalancerClass"].is_set:
        yield from valid_name(spec["loadBalancerClass"], label_key_problem, "class name")


def _protocol(entry: Field) -> str:
    return entry["protocol"].text or "TCP"


def _with_protocol(number: Field) -> str:
    return f"{number.value}/{_protocol(number.parent)}" if number and number.parent is not None else ""


def _ports(spec: Field, kind: str, scope: Scope) -> Iterator[Diagnostic]:
    ports = spec["ports"]
    if kind != "ExternalName" and "None" not in (spec["clusterIP"].text, spec["clusterIPs"][0].text):
        yield from required(ports, "only a headless or ExternalName Service can do without")
    for entry in ports:
        if len(ports) > 1:
            yield from required(entry["name"], "each of several ports needs a name")
        yield from optional_name(entry["name"], dns_label_problem, "port name")
        yield from port(entry["port"])
        yield from port_or_name(entry["targetPort"]) if entry["targetPort"] else ()
        if scope.since(19) and entry["appProtocol"].is_set:
            yield from valid_name(entry["appProtocol"], label_key_problem, "protocol name")
        if entry["nodePort"] and kind == "ClusterIP":
            yield from forbidden(
                entry["nodePort"], "with the type ClusterIP", "remove it, or set type: NodePort"
            )
        elif kind != "ExternalName":
            yield from _node_port(entry["nodePort"])
    yield from unique((entry["name"] for entry in ports), "port name")
    yield from unique(ports, "port", lambda entry: _with_protocol(entry["port"]))
    yield from unique((entry["nodePort"] for entry in ports), "node port", _with_protocol)
    if kind == "LoadBalancer" and not scope.since(24) and len(set(map(_protocol, ports))) > 1:
        message = "before 1.24, a LoadBalancer's ports must share one protocol"
        yield ports.report(CONFLICTING_FIELDS, message, "make one Service for each protocol")


def _node_port(number: Field) -> Iterator[Diagnostic]:
    if number and not 30000 <= number.number <= 32767:
        message = f"{number.quoted} is outside the default range of node ports, 30000 to 32767"
        yield number.report(NODE_PORT_RANGE, message, "remove it to be given a free one")


def _traffic(spec: Field, kind: str, scope: Scope) -> Iterator[Diagnostic]:
    external, health = spec["externalTrafficPolicy"], spec["healthCheckNodePort"]
    has_external_ips = scope.since(28) and kind == "ClusterIP" and spec["externalIPs"]
    if external and kind not in ("NodePort", "LoadBalancer") and not has_external_ips:
        yield from forbidden(external, "on a Service that is not reached from outside")
    if kind == "LoadBalancer" and external.text == "Local":
        yield from _node_port(health)
    elif health:
        yield from forbidden(health, f"{_NOT_BALANCED} and externalTrafficPolicy is Local")
    if scope.since(22) and kind != "ExternalName":
        yield from pointer_choice(spec["internalTrafficPolicy"], ("Cluster", "Local"), "a traffic policy")
    if scope.since(31):
        choices = ("PreferClose", "PreferSameZone", "PreferSameNode")[: 3 if scope.since(34) else 1]
        yield from pointer_choice(spec["trafficDistribution"], choices, "a traffic distribution")


CHECKS = {("", "Service"): _service}

"""Endpoints, and the EndpointSlices that succeed them."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.addresses import check_ip, check_reachable_ip, is_readable
from gen.checks.objects.any_kind.metadata import check_labels
from gen.checks.vocabulary import (
    Check,
    Scope,
    all_of,
    at_most_items,
    choice,
    each,
    fields,
    optional_name,
    pointer_choice,
    port,
    required,
    since,
    valid_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import DUPLICATE_ENTRY, INVALID_VALUE, REQUIRED_FIELD
from gen.kube import names
from gen.kube.networks import parse_api_ip
from gen.values.field import Field

PROTOCOLS = ("TCP", "UDP", "SCTP")


def _backend(address: Field, scope: Scope) -> list[Diagnostic]:
    return check_reachable_ip(address, scope, "use one that other nodes can reach")


_node_name = valid_name(names.dns_subdomain_problem, "node name")
_PORT: dict[str, Check] = {
    "name": optional_name(names.dns_label_problem, "port name"),
    "appProtocol": since(19, valid_name(names.label_key_problem, "protocol name")),
}


def _subset(subset: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if not subset["addresses"] and not subset["notReadyAddresses"]:
        yield subset.report(REQUIRED_FIELD, "a subset needs addresses or notReadyAddresses")
    for entry in subset["ports"]:
        yield from port(entry["port"])
        if len(subset["ports"]) > 1:
            yield from required(entry["name"], "each of several ports needs a name")


_hostname = optional_name(names.dns_label_problem, "host name")
_addresses = each(fields({"ip": _backend, "hostname": _hostname, "nodeName": _node_name}, needs=("ip",)))
_ports = each(fields({**_PORT, "protocol": choice(PROTOCOLS, "a protocol")}))
_subsets = each(fields({"addresses": _addresses, "notReadyAddresses": _addresses, "ports": _ports}, _subset))


def _slice_address(address: Field, family: str, scope: Scope) -> Iterator[Diagnostic]:
    problems = _backend(address, scope) if scope.since(22) else check_ip(address, scope)
    if not is_readable(problems):
        yield from problems
    elif f"IPv{(ip := parse_api_ip(address.text)).version}" != family:
        yield address.report(INVALID_VALUE, f"{address.quoted} is not an {family} address")
    elif family == "IPv6" and scope.since(33) and address.text != str(ip):
        yield address.report(INVALID_VALUE, f"{address.quoted} is not in canonical form", f"write {ip}")
    else:
        yield from problems


def _slice(body: Field, scope: Scope) -> Iterator[Diagnostic]:
    family = body["addressType"].text
    for address in (address for endpoint in body["endpoints"] for address in endpoint["addresses"]):
        if family in ("IPv4", "IPv6"):
            yield from _slice_address(address, family, scope)
        elif family == "FQDN":
            yield from valid_name(
                address, lambda name: names.domain_problem(name.removesuffix(".")), "domain name"
            )
    if scope.since(18):
        yield from choice(body["addressType"], ("IPv4", "IPv6", "FQDN"), "an address type", needed=True)
    for entry in [entry for entry in body["ports"] if not entry["name"]][1:]:
        yield entry["name"].report(DUPLICATE_ENTRY, "only one port can be without a name")


def _hints(name: Check, noun: str) -> Check:
    return all_of(at_most_items(8), each(lambda hint, scope: name(hint["name"], scope), name=noun))


_endpoint = fields(
    {
        "addresses": at_most_items(100),
        "hostname": valid_name(names.dns_label_problem, "host name"),
        "nodeName": since(21, _node_name),
        "topology": all_of(at_most_items(16), check_labels),
        "hints": fields(
            {
                "forZones": since(24, _hints(valid_name(names.label_value_problem, "zone"), "zone")),
                "forNodes": since(33, _hints(_node_name, "node")),
            }
        ),
    },
    needs=("addresses",),
)
_slice_ports = each(fields({**_PORT, "protocol": pointer_choice(PROTOCOLS, "a protocol")}), name="port name")

CHECKS = {
    ("", "Endpoints"): fields({"subsets": _subsets}),
    ("discovery.k8s.io", "EndpointSlice"): fields(
        {"endpoints": all_of(at_most_items(1000), each(_endpoint)), "ports": _slice_ports}, _slice
    ),
}

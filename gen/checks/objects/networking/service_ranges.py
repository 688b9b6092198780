"""ServiceCIDRs, and the IPAddresses that are taken from them."""

from collections.abc import Iterator

from gen.checks.vocabulary import (
    Check,
    Scope,
    at_most_items,
    fields,
    optional_name,
    parsed,
    required,
    valid_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE
from gen.kube.names import dns_subdomain_problem, path_segment_problem
from gen.kube.networks import is_ip, parse_api_cidr, parse_api_ip
from gen.values.field import Field


def _canonical_cidr(cidr: Field, scope: Scope) -> Iterator[Diagnostic]:
    if problems := list(parsed(cidr, parse_api_cidr, "a CIDR")):
        yield from problems
    elif scope.since(33) and cidr.text != str(network := parse_api_cidr(cidr.text)):
        yield cidr.report(INVALID_VALUE, f"{cidr.quoted} is not in canonical form", f"write {network}")


def _service_cidr(body: Field, scope: Scope) -> Iterator[Diagnostic]:
    cidrs = body["spec"]["cidrs"]
    problems = [*required(cidrs), *at_most_items(cidrs, 2)]
    problems += [found for cidr in cidrs for found in _canonical_cidr(cidr, scope)]
    yield from problems
    if not problems and len({parse_api_cidr(cidr.text).version for cidr in cidrs}) < len(cidrs):
        yield cidrs[1].report(CONFLICTING_FIELDS, "of two CIDRs, one must be IPv4 and the other IPv6")


def _address_problem(name: str) -> str | None:
    if not is_ip(name):
        return "it must be the IP address itself"
    return None if name == str(address := parse_api_ip(name)) else f"write {address}"


_parent = fields(
    {
        "group": optional_name(dns_subdomain_problem, "API group"),
        **dict.fromkeys(("resource", "namespace", "name"), optional_name(path_segment_problem)),
    },
    needs=("resource", "name"),
)


def _ip_address(body: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from valid_name(body["metadata"]["name"], _address_problem)
    yield from optional_name(body["metadata"]["generateName"], lambda _: "an address cannot be generated")
    parent = body["spec"]["parentRef"]
    yield from _parent(parent, scope) if parent.is_set else required(parent)


CHECKS: dict[tuple[str, str], Check] = {
    ("networking.k8s.io", "IPAddress"): _ip_address,
    ("networking.k8s.io", "ServiceCIDR"): _service_cidr,
}

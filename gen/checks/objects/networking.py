"""The addresses in NetworkPolicies and ServiceCIDRs."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.addresses import check_cidr, is_readable
from gen.checks.vocabulary import Scope, each, fields, parsed
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.networks import parse_api_cidr
from gen.values.field import Field


def _ip_block(block: Field, scope: Scope) -> Iterator[Diagnostic]:
    problems = check_cidr(block["cidr"], scope)
    yield from problems
    if not is_readable(problems):
        return
    whole = parse_api_cidr(block["cidr"].text)
    for exception in block["except"]:
        problems = check_cidr(exception, scope)
        yield from problems
        if not is_readable(problems):
            continue
        part = parse_api_cidr(exception.text)
        # Go compares an IPv4-mapped subnet with IPv4 ones, so two families are left to the server.
        is_mapped = any(getattr(each.network_address, "ipv4_mapped", None) for each in (whole, part))
        if not is_mapped and (part.network_address not in whole or part.prefixlen <= whole.prefixlen):
            yield exception.report(INVALID_VALUE, f"{exception.quoted} is not a smaller part of {whole}")


def _canonical_cidr(cidr: Field, scope: Scope) -> Iterator[Diagnostic]:
    if problems := list(parsed(cidr, parse_api_cidr, "a CIDR")):
        yield from problems
    elif scope.since(33) and cidr.text != str(network := parse_api_cidr(cidr.text)):
        yield cidr.report(INVALID_VALUE, f"{cidr.quoted} is not in canonical form", f"write {network}")


_peers = each(fields({"ipBlock": _ip_block}))
_rules = each(fields({"from": _peers, "to": _peers}))

CHECKS = {
    ("networking.k8s.io", "NetworkPolicy"): fields({"spec": fields({"ingress": _rules, "egress": _rules})}),
    ("networking.k8s.io", "ServiceCIDR"): fields({"spec": fields({"cidrs": each(_canonical_cidr)})}),
}

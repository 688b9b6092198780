"""NetworkPolicies."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.addresses import check_cidr, is_readable
from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.objects.core.endpoints import PROTOCOLS
from gen.checks.vocabulary import (
    Scope,
    all_of,
    at_most_items,
    choice,
    each,
    fields,
    forbidden,
    in_range,
    pointer_choice,
    port_or_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, REQUIRED_FIELD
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


def _peer(peer: Field, scope: Scope) -> Iterator[Diagnostic]:
    selectors = [peer[key] for key in ("podSelector", "namespaceSelector") if peer[key].is_set]
    for selector in selectors:
        yield from check_label_selector(selector, scope)
    if peer["ipBlock"].is_set:
        yield from _ip_block(peer["ipBlock"], scope)
        if selectors:
            yield from forbidden(peer["ipBlock"], f"beside {selectors[0].key}", "make it an item of its own")
    elif not selectors:
        message = "one of podSelector, namespaceSelector or ipBlock is required"
        yield peer.report(REQUIRED_FIELD, message, "a selector that matches everything is written {}")


def _port_range(entry: Field, scope: Scope) -> Iterator[Diagnostic]:
    if not scope.since(22):
        return
    if isinstance(entry["port"].value, int):
        yield from in_range(entry["endPort"], min(entry["port"].number, 65535), 65535)
    else:
        yield from forbidden(entry["endPort"], "unless port is a number")


_port = fields({"protocol": pointer_choice(PROTOCOLS, "a protocol"), "port": port_or_name()}, _port_range)
_rules = each(fields({"from": each(_peer), "to": each(_peer), "ports": each(_port)}))
_types = all_of(at_most_items(2), each(choice(("Ingress", "Egress"), "a policy type", even_empty=True)))
_spec = fields(
    {"podSelector": check_label_selector, "ingress": _rules, "egress": _rules, "policyTypes": _types}
)

CHECKS = {("networking.k8s.io", "NetworkPolicy"): fields({"spec": _spec})}

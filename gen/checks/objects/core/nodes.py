"""Nodes. Nothing here reads a Node's name or labels, which lets its copies skip these checks."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.addresses import check_cidr, is_readable
from gen.checks.vocabulary import Scope, at_most_items, choice, unique, valid_name
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, OUT_OF_RANGE
from gen.kube.names import extended_resource_problem, label_key_problem, label_value_problem
from gen.kube.networks import parse_api_cidr
from gen.kube.quantities import is_whole, parse_quantity
from gen.kube.taints import EFFECTS
from gen.values.field import Field


def _node(node: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _taints(node["spec"]["taints"])
    yield from _pod_cidrs(node["spec"], scope)
    for key in ("capacity", "allocatable"):
        yield from _resources(node["status"][key])


def _taints(taints: Field) -> Iterator[Diagnostic]:
    for taint in taints:
        yield from valid_name(taint["key"], label_key_problem, "taint key")
        yield from valid_name(taint["value"], label_value_problem, "taint value")
        yield from choice(taint["effect"], EFFECTS, "an effect", needed=True)
    yield from unique(taints, "taint", lambda taint: f"{taint['key'].text}:{taint['effect'].text}")


def _pod_cidrs(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    single, both = spec["podCIDR"], spec["podCIDRs"]
    # Where the two disagree, the older field wins; and without dual stack, the first of the list.
    cidrs = (
        [single] if single and single.text != both[0].text else list(both)[: None if scope.since(21) else 1]
    )
    problems = [found for cidr in cidrs for found in check_cidr(cidr, scope)]
    yield from problems
    if not is_readable(problems):
        return
    if len(cidrs) > 2:
        yield from at_most_items(both, 2)
    else:
        yield from unique(cidrs, "family", lambda cidr: f"IPv{parse_api_cidr(cidr.text).version}")


def _resources(resources: Field) -> Iterator[Diagnostic]:
    for name, quantity in resources.items():
        amount = parse_quantity(str(quantity.value or 0).strip(" "))
        if amount < 0:
            yield quantity.report(OUT_OF_RANGE, f"it must be at least 0, not {quantity.quoted}")
        elif not is_whole(amount) and (name == "pods" or not extended_resource_problem(name)):
            yield quantity.report(INVALID_VALUE, f"{name} is counted in whole units, not {quantity.quoted}")


CHECKS = {("", "Node"): _node}

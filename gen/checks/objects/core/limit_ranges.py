"""LimitRanges."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from gen.checks.objects.core.pod.resources import container_resource_problem, stored_amounts
from gen.checks.objects.core.quotas import quota_resource_problem
from gen.checks.vocabulary import choice, each, fields, forbidden, required, valid_name, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, OUT_OF_RANGE
from gen.kube.names import is_native_resource, label_key_problem
from gen.kube.quantities import UNIT
from gen.values.field import Field

_RISING = ("min", "defaultRequest", "default", "max")
_RATIO = "maxLimitRequestRatio"


def _any_resource_problem(name: str) -> str | None:
    return None if name == "storage" else quota_resource_problem(name)


@word
def _type(kind: Field) -> Iterator[Diagnostic]:
    if "/" in kind.text:
        return valid_name(kind, label_key_problem, "type of limit")
    return choice(kind, ("Container", "Pod", "PersistentVolumeClaim"), "a type of limit")


@word
def _fits_type(limit: Field) -> Iterator[Diagnostic]:
    kind = limit["type"].text
    problem = container_resource_problem if kind in ("Container", "Pod") else _any_resource_problem
    for key in (*_RISING, _RATIO):
        if kind == "Pod" and key.startswith("default") and limit[key]:
            yield from forbidden(limit[key], "for the type Pod", "move it to a limit of the type Container")
        for _, entry in limit[key].items():
            yield from valid_name(entry.as_key, problem, "resource name")
    if kind == "PersistentVolumeClaim" and "storage" not in {**limit["min"].mapping, **limit["max"].mapping}:
        yield from required(limit["max"]["storage"], "give min.storage or max.storage")


@word
def _in_order(limit: Field) -> Iterator[Diagnostic]:
    amounts = {key: stored_amounts(limit[key]) for key in _RISING}
    for name in dict.fromkeys(name for bounds in amounts.values() for name in bounds):
        given = {key: bounds[name] for key, bounds in amounts.items() if name in bounds}
        for low, high in combinations(given, 2):
            if given[low] > given[high]:
                lower, upper = limit[low][name], limit[high][name]
                message = f"{low} {lower.quoted} is above {high} {upper.quoted}"
                yield lower.report(OUT_OF_RANGE, message, "", upper.note(f"{high} is here"))
                break
        else:
            yield from _not_overcommitted(limit, name, given)


def _not_overcommitted(limit: Field, name: str, given: dict[str, int]) -> Iterator[Diagnostic]:
    if is_native_resource(name) and not name.startswith("hugepages-"):
        return
    # A container's default limit is its max, unless it is given.
    key = "max" if "default" not in given and limit["type"].text == "Container" else "default"
    if key in given and given.get("defaultRequest", given[key]) != given[key]:
        message = f"{name} cannot be overcommitted, so defaultRequest must equal {key}"
        yield limit["defaultRequest"][name].report(CONFLICTING_FIELDS, message)


@word
def _ratios(limit: Field) -> Iterator[Diagnostic]:
    least, most = stored_amounts(limit["min"]), stored_amounts(limit["max"])
    for name, amount in stored_amounts(limit[_RATIO]).items():
        ratio = limit[_RATIO][name]
        if amount < UNIT:
            yield ratio.report(OUT_OF_RANGE, f"it must be at least 1, not {ratio.quoted}")
        elif least.get(name) and name in most and Fraction(amount, UNIT) > Fraction(most[name], least[name]):
            message = f"{ratio.quoted} is above max divided by min"
            yield ratio.report(OUT_OF_RANGE, message, "lower it, or widen the range")


_limit = fields({"type": _type()}, _fits_type(), _in_order(), _ratios(), needs=("type",))

CHECKS = {("", "LimitRange"): fields({"spec": fields({"limits": each(_limit, type="type")})})}

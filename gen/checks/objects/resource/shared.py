"""What claims, classes and slices have in common."""

import re
from collections.abc import Iterator

from gen.checks.objects.core.pod.conditions import NEEDS_GATE
from gen.checks.objects.core.pod.storage import driver_name_problem
from gen.checks.vocabulary import Check, Scope, all_of, at_most_items, each
from gen.diagnostics import Diagnostic
from gen.values.field import Field

GROUP = "resource.k8s.io"
FIRST_MINOR = 31  # before it, kinds of the same names had other fields


def up_to(most: int, check: Check, **distinct: str) -> Check:
    return all_of(at_most_items(most), each(check, **distinct))


def attribute_name_problem(name: str) -> str | None:
    domain, slash, identifier = name.rpartition("/")
    if "/" in domain:
        return None  # the server checks only names of one or two parts
    if slash and (problem := driver_name_problem(domain)):
        return f'before the "/", {problem}'
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,31}", identifier):
        return None
    return 'after any domain, it needs 1 to 32 letters, digits and "_", and no digit first'


def needs_gate(field: Field, scope: Scope, gate: str, default: int) -> Iterator[Diagnostic]:
    """For a field that an object cannot do without, and that is dropped before the minor `default`."""
    if field and not scope.since(default):
        yield field.report(NEEDS_GATE, f"{field.key} is refused without the feature gate {gate}")

"""The group scheduling.k8s.io: PriorityClasses."""

from collections.abc import Iterator

from gen.checks.vocabulary import Scope, pointer_choice
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_NAME, OUT_OF_RANGE
from gen.kube.priorities import SYSTEM_PRIORITIES
from gen.values.field import Field

_HIGHEST_PRIORITY = 1_000_000_000


def _priority_class(priority: Field, scope: Scope) -> Iterator[Diagnostic]:
    name, value = priority["metadata"]["name"], priority["value"]
    if name.text.startswith("system-"):
        if SYSTEM_PRIORITIES.get(name.text) != value.number or priority["globalDefault"]:
            message = 'names that start with "system-" belong to the built-in classes, which cannot change'
            yield name.report(INVALID_NAME, message, "choose another name")
    elif value.number > _HIGHEST_PRIORITY:
        yield value.report(OUT_OF_RANGE, f"it must be at most {_HIGHEST_PRIORITY}, not {value.quoted}")
    if scope.since(19):
        choices = ("PreemptLowerPriority", "Never")
        yield from pointer_choice(priority["preemptionPolicy"], choices, "a preemption policy")


CHECKS = {("scheduling.k8s.io", "PriorityClass"): _priority_class}

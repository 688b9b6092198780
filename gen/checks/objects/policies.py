"""The small kinds that govern pods: Namespace, PriorityClass and PodDisruptionBudget."""

import re
from collections.abc import Iterator

from gen.checks.objects.metadata import check_finalizer, check_label_selector
from gen.checks.objects.scope import Scope
from gen.checks.objects.values import choice, int_or_percent, pointer_choice
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_NAME, INVALID_VALUE, OUT_OF_RANGE
from gen.kube.priorities import SYSTEM_PRIORITIES
from gen.values.field import Field

_POD_SECURITY = tuple(f"pod-security.kubernetes.io/{mode}" for mode in ("enforce", "audit", "warn"))
_HIGHEST_PRIORITY = 1_000_000_000


def _namespace(namespace: Field, scope: Scope) -> Iterator[Diagnostic]:
    for finalizer in namespace["spec"]["finalizers"]:
        yield from check_finalizer(finalizer)
    for key, label in namespace["metadata"]["labels"].items() if scope.since(23) else ():
        if key.removesuffix("-version") in _POD_SECURITY:
            yield from _pod_security(key, label)


def _pod_security(key: str, label: Field) -> Iterator[Diagnostic]:
    """The labels that the PodSecurity admission plugin reads."""
    if not key.endswith("-version"):
        yield from choice(label, ("privileged", "baseline", "restricted"), "a security level", needed=True)
    elif not re.fullmatch(r"latest|v1\.(0|[1-9][0-9]*)", label.text):
        yield label.report(
            INVALID_VALUE, f"{label.quoted} is not a policy version", "write latest, or like v1.34"
        )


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


def _disruption_budget(budget: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = budget["spec"]
    if spec["minAvailable"].is_set and spec["maxUnavailable"].is_set:
        message = "minAvailable and maxUnavailable cannot both be set"
        yield spec.report(CONFLICTING_FIELDS, message, "keep one of them")
    yield from int_or_percent(spec["minAvailable"])
    yield from int_or_percent(spec["maxUnavailable"])
    yield from check_label_selector(spec["selector"], scope)
    if scope.since(27):
        choices = ("IfHealthyBudget", "AlwaysAllow")
        yield from pointer_choice(spec["unhealthyPodEvictionPolicy"], choices, "an eviction policy")


CHECKS = {
    ("", "Namespace"): _namespace,
    ("policy", "PodDisruptionBudget"): _disruption_budget,
    ("scheduling.k8s.io", "PriorityClass"): _priority_class,
}

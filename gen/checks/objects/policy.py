"""The group policy: PodDisruptionBudgets."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.vocabulary import Scope, int_or_percent, pointer_choice
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS
from gen.values.field import Field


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


CHECKS = {("policy", "PodDisruptionBudget"): _disruption_budget}

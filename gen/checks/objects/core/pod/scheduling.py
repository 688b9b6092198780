"""Tolerations, topology spread and gates."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.objects.core.pod.affinity import check_label_keys, keys_in_selector, label_key
from gen.checks.vocabulary import (
    Scope,
    choice,
    each,
    fields,
    forbidden,
    in_range,
    optional_name,
    pointer_choice,
    since,
    unique,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS
from gen.kube.names import label_key_problem, label_value_problem
from gen.values.field import Field


def _toleration(toleration: Field, _scope: Scope) -> Iterator[Diagnostic]:
    key, operator, value = toleration["key"], toleration["operator"], toleration["value"]
    yield from optional_name(key, label_key_problem, "taint key")
    yield from choice(operator, ("Equal", "Exists", "Gt", "Lt"), "a toleration operator")
    if operator.text == "Exists":
        if value:
            hint = "remove the value, or use Equal"
            yield operator.report(CONFLICTING_FIELDS, "the operator Exists takes no value", hint)
    elif not key:
        hint = "name a key, or set operator: Exists to tolerate every taint"
        yield operator.report(CONFLICTING_FIELDS, "with no key, the operator must be Exists", hint)
    elif operator.text in ("", "Equal"):
        yield from optional_name(value, label_value_problem, "taint value")
    if toleration["tolerationSeconds"].is_set and toleration["effect"].text != "NoExecute":
        message = "with tolerationSeconds, the effect must be NoExecute"
        yield toleration["effect"].report(CONFLICTING_FIELDS, message)


@word
def _min_domains(domains: Field) -> Iterator[Diagnostic]:
    yield from in_range(domains, 1)
    if domains.parent is not None and domains.parent["whenUnsatisfiable"].text == "ScheduleAnyway":
        yield from forbidden(domains, "with ScheduleAnyway", "remove it, or use DoNotSchedule")


def _spread_keys(constraint: Field, scope: Scope) -> Iterator[Diagnostic]:
    if constraint.mapping.get("matchLabelKeys"):
        yield from keys_in_selector(constraint, merged=scope.since(34))


def _spread_identity(constraint: Field) -> str:
    return f"{constraint['topologyKey'].text}, {constraint['whenUnsatisfiable'].text}"


_inclusion = since(26, pointer_choice(("Honor", "Ignore"), "a policy"))
_constraints = each(
    fields(
        {
            "maxSkew": in_range(1),
            "minDomains": since(27, _min_domains()),
            "nodeAffinityPolicy": _inclusion,
            "nodeTaintsPolicy": _inclusion,
            "labelSelector": since(27, check_label_selector),
            "matchLabelKeys": since(27, check_label_keys),
        },
        since(27, _spread_keys),
        needs=("maxSkew", "topologyKey", "whenUnsatisfiable"),
    )
)

check_tolerations = each(_toleration)
check_readiness_gates = each(fields({"conditionType": label_key}, needs=("conditionType",)))
check_scheduling_gates = each(fields({"name": label_key}, needs=("name",)), name="scheduling gate")


def check_spread(constraints: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _constraints(constraints, scope)
    yield from unique(constraints, "constraint", _spread_identity)

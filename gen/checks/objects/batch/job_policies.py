"""The policies by which a Job fails or succeeds early."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import (
    Scope,
    at_most_items,
    choice,
    exactly_one,
    in_range,
    pointer_choice,
    required,
    unique,
    valid_name,
)
from gen.diagnostics import Diagnostic, quote
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, REQUIRED_FIELD
from gen.kube.names import label_key_problem
from gen.kube.workloads import containers
from gen.values.field import Field

_MOST_RULES = 20


def check_failure_policy(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    policy, pod = spec["podFailurePolicy"], spec["template"]["spec"]
    if scope.since(29):
        choices = ("Failed",) if policy.is_set else ("Failed", "TerminatingOrFailed")
        yield from pointer_choice(spec["podReplacementPolicy"], choices, "a replacement policy for this Job")
    yield from at_most_items(policy["rules"], _MOST_RULES)
    for rule in policy["rules"]:
        yield from required(rule["action"])
        if rule["action"].text == "FailIndex" and not spec["backoffLimitPerIndex"].is_set:
            yield rule["action"].report(CONFLICTING_FIELDS, "FailIndex needs the Job's backoffLimitPerIndex")
        if rule["onPodConditions"] or not rule["onExitCodes"].is_set:
            yield from _conditions(rule)
        if rule["onExitCodes"].is_set:
            yield from _exit_codes(rule["onExitCodes"], pod)


def _conditions(rule: Field) -> Iterator[Diagnostic]:
    conditions = rule["onPodConditions"]
    yield from exactly_one(rule, ("onExitCodes", "onPodConditions"))
    yield from required(conditions) if conditions.is_set else ()
    yield from at_most_items(conditions, _MOST_RULES)
    for condition in conditions:
        yield from valid_name(condition["type"], label_key_problem, "condition type")
        yield from choice(condition["status"], ("True", "False", "Unknown"), "a condition's status")


def _exit_codes(requirement: Field, pod: Field) -> Iterator[Diagnostic]:
    yield from required(requirement["operator"])
    names = [container["name"].text for container in containers(pod)]
    yield from pointer_choice(requirement["containerName"], names, "a container of the pod")
    values = requirement["values"]
    yield from required(values)
    yield from at_most_items(values, 255)
    yield from unique(values, "exit code", lambda code: str(code.number))
    codes = [code.number for code in values]
    if codes != sorted(codes):
        yield values.report(INVALID_VALUE, "the exit codes must be in ascending order")
    if 0 in codes and requirement["operator"].text == "In":
        yield values[codes.index(0)].report(INVALID_VALUE, "the exit code 0 is no failure", "remove it")


def check_success_policy(policy: Field, completions: int) -> Iterator[Diagnostic]:
    yield from required(policy["rules"]) if policy.is_set else ()
    yield from at_most_items(policy["rules"], _MOST_RULES)
    for rule in policy["rules"]:
        indexes, count = rule["succeededIndexes"], rule["succeededCount"]
        if not indexes.is_set and not count.is_set:
            yield rule.report(REQUIRED_FIELD, "one of succeededIndexes or succeededCount is required")
        try:
            most = _count_indexes(indexes.text, completions) if indexes.is_set else completions
        except ValueError as error:
            yield indexes.report(INVALID_VALUE, f"{indexes.quoted} is not a list of indexes", str(error))
        else:
            yield from in_range(count, 0, most)


def _count_indexes(text: str, completions: int) -> int:
    total, previous = 0, -1
    for part in text.split(",") if text else ():
        if not (match := re.fullmatch(r"(\+?[0-9]{1,18})(?:-(\+?[0-9]{1,18}))?", part)):
            raise ValueError("write it like 1,3-5,7")
        first, last = int(match[1]), int(match[2] or match[1])
        if first <= previous or (match[2] and last <= first):
            raise ValueError(f"the indexes must ascend, and do not at {quote(part)}")
        if last >= completions:
            raise ValueError(f"an index must be below completions, which is {completions}")
        total, previous = total + last - first + 1, last
    return total

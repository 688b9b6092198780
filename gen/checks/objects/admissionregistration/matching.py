"""Which requests a webhook or a policy gets."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.objects.any_kind.wildcards import wildcard_alone
from gen.checks.vocabulary import (
    Check,
    Scope,
    all_of,
    choice,
    each,
    fields,
    optional_name,
    pointer_choice,
    required,
    unique,
)
from gen.diagnostics import Diagnostic, quote
from gen.diagnostics.rules import CONFLICTING_FIELDS
from gen.kube.names import path_segment_problem
from gen.values.field import Field

GROUP = "admissionregistration.k8s.io"
_OPERATIONS = ("CREATE", "UPDATE", "DELETE", "CONNECT", "*")

check_failure_policy = pointer_choice(("Fail", "Ignore"), "a failure policy")
check_reinvocation_policy = pointer_choice(("Never", "IfNeeded"), "a reinvocation policy")
SELECTION: dict[str, Check] = {
    "matchPolicy": pointer_choice(("Equivalent", "Exact"), "a match policy"),
    "namespaceSelector": check_label_selector,
    "objectSelector": check_label_selector,
}


def _overlaps(resources: Field, _scope: Scope) -> Iterator[Diagnostic]:
    """The server minds the order: it takes [pods, "*"] and [pods/log, pods/*], but neither reversed."""
    earlier: set[str] = set()
    plain = [resource for resource in resources if resource and "/" not in resource.text]
    covered = [(plain[-1], "*")] if plain and plain[-1].text != "*" and "*" in resources.value else []
    for resource in resources:
        name, slash, part = resource.text.partition("/")
        covered += [(resource, wide) for wide in (f"{name}/*", f"*/{part}") if slash and wide in earlier][:1]
        earlier.add(resource.text)
    for resource, wide in covered:
        yield resource.report(CONFLICTING_FIELDS, f"{quote(wide)} covers {resource.quoted}", "remove it")


def _names(names: Field, _scope: Scope) -> Iterator[Diagnostic]:
    for name in names:
        yield from optional_name(name, path_segment_problem)
    yield from unique(names, "name")


check_rule = fields(
    {
        "operations": all_of(wildcard_alone(), each(choice(_OPERATIONS, "an operation", even_empty=True))),
        "apiGroups": wildcard_alone(),
        "apiVersions": all_of(wildcard_alone(), each(required())),
        "resources": all_of(wildcard_alone("*/*"), each(required()), _overlaps),
        "resourceNames": _names,
        "scope": pointer_choice(("Cluster", "Namespaced", "*"), "a scope"),
    },
    needs=("operations", "apiGroups", "apiVersions", "resources"),
)
check_match_resources = fields(
    {**SELECTION, "resourceRules": each(check_rule), "excludeResourceRules": each(check_rule)}
)

"""Validating and mutating admission policies, and their bindings."""

import re
from collections.abc import Iterator

from gen.checks.objects.admissionregistration.expressions import check_expression, check_match_conditions
from gen.checks.objects.admissionregistration.matching import (
    GROUP,
    check_failure_policy,
    check_match_resources,
    check_reinvocation_policy,
)
from gen.checks.objects.any_kind.metadata import byte_length, check_label_selector
from gen.checks.vocabulary import (
    Check,
    Scope,
    all_of,
    at_most_items,
    choice,
    each,
    fields,
    forbidden,
    needing,
    optional_name,
    pointer_choice,
    required,
    since,
    unique,
    valid_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, OUT_OF_RANGE, REQUIRED_FIELD
from gen.kube import names
from gen.kube.cel import escaped
from gen.values.field import Field

_MOST_AUDIT_BYTES = 5 * 1024
_PATCHES = {"ApplyConfiguration": "applyConfiguration", "JSONPatch": "jsonPatch"}


def _api_version_problem(text: str) -> str | None:
    group, _, version = text.rpartition("/")
    return (names.dns_subdomain_problem(group) if group else None) or names.service_name_problem(version)


def _kind_problem(kind: str) -> str | None:
    valid = not names.service_name_problem(kind.lower())
    return None if valid else 'it may hold up to 63 letters, digits and "-", and must start with a letter'


def _variable_problem(name: str) -> str | None:
    if not re.fullmatch(r"[_a-zA-Z][_a-zA-Z0-9]*", name):
        return 'it may hold only letters, digits and "_", and may not start with a digit'
    return "CEL reserves this word" if escaped(name) == f"__{name}__" else None


def _audit_key_problem(key: str) -> str | None:
    return names.label_value_problem(key) if key else "it is empty"


def _declared(field: Field) -> list[str]:
    return [variable["name"].text for variable in field.root["spec"]["variables"]]


def _variables(variables: Field, _scope: Scope) -> Iterator[Diagnostic]:
    declared = _declared(variables)
    for index, variable in enumerate(variables):
        yield from valid_name(variable["name"], _variable_problem, "variable name")
        yield from check_expression(variable["expression"], variables=declared[:index])


def _validation(validation: Field, _scope: Scope) -> Iterator[Diagnostic]:
    declared, message = _declared(validation), validation["message"]
    yield from check_expression(validation["expression"], ("bool",), variables=declared)
    if computed := validation["messageExpression"]:
        yield from check_expression(computed, ("string",), variables=declared, authorizer=False)
    if message and not re.fullmatch(r"[^\r\n]+", message.text.strip()):
        yield message.report(INVALID_VALUE, "a message must be one line of text")
    reasons = ("Forbidden", "Invalid", "RequestEntityTooLarge")
    yield from pointer_choice(validation["reason"], reasons, "a reason that a policy may give")


def _audit_annotation(annotation: Field, _scope: Scope) -> Iterator[Diagnostic]:
    value = annotation["valueExpression"]
    yield from required(annotation.root["metadata"]["name"], "the keys of auditAnnotations start with it")
    yield from valid_name(annotation["key"], _audit_key_problem, "key")
    yield from check_expression(value, ("string", "null"), variables=_declared(annotation))
    if (size := byte_length(value.text.strip())) > _MOST_AUDIT_BYTES:
        yield value.report(OUT_OF_RANGE, f"it has {size} bytes, and {_MOST_AUDIT_BYTES} is the most")


def _some_effect(spec: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if not spec["validations"] and not spec["auditAnnotations"]:
        yield spec.report(REQUIRED_FIELD, "a policy needs validations or auditAnnotations")


def _mutation(mutation: Field, _scope: Scope) -> Iterator[Diagnostic]:
    chosen = mutation["patchType"].text
    yield from choice(mutation["patchType"], _PATCHES, "a patch type", needed=True)
    for name, key in _PATCHES.items() if chosen in _PATCHES else ():
        if name == chosen:
            yield from check_expression(mutation[key]["expression"], variables=_declared(mutation))
        else:
            yield from forbidden(mutation[key], f"with the patchType {chosen}")


def _no_deletions(match: Field, _scope: Scope) -> Iterator[Diagnostic]:
    for rule in match["resourceRules"]:
        for operation in rule["operations"]:
            if operation.text == "DELETE":
                yield operation.report(INVALID_VALUE, "a policy cannot mutate a DELETE", "remove it")


def _actions(actions: Field, _scope: Scope) -> Iterator[Diagnostic]:
    for action in actions:
        yield from choice(action, ("Deny", "Warn", "Audit"), "a validation action", even_empty=True)
    yield from unique(actions, "action")
    if {"Deny", "Warn"} <= set(actions.value):
        yield actions.report(CONFLICTING_FIELDS, "Deny and Warn cannot be used together", "keep one of them")


def _params(reference: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if reference["name"]:
        yield from forbidden(reference["selector"], "together with a name")
    elif not reference["selector"].is_set:
        yield reference.report(REQUIRED_FIELD, "one of name or selector is required")
    action = reference["parameterNotFoundAction"]
    has_default = reference.root["apiVersion"].text.endswith("/v1alpha1")
    yield from choice(action, ("Allow", "Deny"), "an action", needed=action.is_set or not has_default)


_constraints = all_of(check_match_resources, needing("resourceRules"))
_POLICY: dict[str, Check] = {
    "failurePolicy": check_failure_policy,
    "matchConditions": check_match_conditions,
    "paramKind": fields(
        {
            "apiVersion": valid_name(_api_version_problem, "API version"),
            "kind": valid_name(_kind_problem, "kind"),
        },
        needs=("apiVersion", "kind"),
    ),
    "variables": _variables,
}
_BINDING: dict[str, Check] = {
    "policyName": valid_name(names.dns_subdomain_problem),
    "paramRef": fields(
        {"name": optional_name(names.path_segment_problem), "selector": check_label_selector},
        since(28, _params),
    ),
}
_SPECS = {
    "ValidatingAdmissionPolicy": fields(
        {
            **_POLICY,
            "matchConstraints": _constraints,
            "validations": each(_validation),
            "auditAnnotations": all_of(at_most_items(20), each(_audit_annotation, key="key")),
        },
        _some_effect,
        needs=("matchConstraints",),
    ),
    "ValidatingAdmissionPolicyBinding": fields(
        {**_BINDING, "matchResources": check_match_resources, "validationActions": _actions},
        since(27, needing("validationActions")),
        needs=("policyName",),
    ),
    "MutatingAdmissionPolicy": fields(
        {
            **_POLICY,
            "matchConstraints": all_of(_constraints, _no_deletions),
            "mutations": each(_mutation),
            "reinvocationPolicy": check_reinvocation_policy,
        },
        needs=("matchConstraints", "mutations", "reinvocationPolicy"),
    ),
    "MutatingAdmissionPolicyBinding": fields(
        {**_BINDING, "matchResources": all_of(check_match_resources, _no_deletions)}, needs=("policyName",)
    ),
}
CHECKS = {(GROUP, kind): fields({"spec": spec}, needs=("spec",)) for kind, spec in _SPECS.items()}

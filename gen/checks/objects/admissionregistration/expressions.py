"""The CEL of webhooks and policies: its syntax, the names that it reads, and the type of its result.

Most functions are left to the server, which has many of its own.
"""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from gen.checks.vocabulary import Scope, at_most_items, unique, valid_name
from gen.diagnostics import Diagnostic, choices_hint, did_you_mean, quote
from gen.diagnostics.rules import INVALID_VALUE, REQUIRED_FIELD
from gen.kube.cel import is_available, syntax_problem, without_literals
from gen.kube.names import label_key_problem
from gen.values.field import Field

_INPUTS = ("object", "oldObject", "request", "namespaceObject", "authorizer", "params", "variables")
_LANGUAGE = frozenset(
    {
        *("true", "false", "null", "in", "bool", "bytes", "double", "dyn", "int", "list", "map", "string"),
        *("uint", "type", "null_type", "optional_type", "Object", "JSONPatch"),
        # The namespaces of functions and types.
        *("base64", "cel", "cidr", "format", "google", "ip", "jsonpatch", "kubernetes", "lists", "math"),
        *("net", "optional", "regex", "semver", "sets", "strings"),
    }
)
_REQUEST = (
    *("kind", "resource", "subResource", "requestKind", "requestResource", "requestSubResource"),
    *("name", "namespace", "operation", "userInfo", "dryRun", "options"),
)
# Any function may be one of Kubernetes' own, but none differs from these in case alone.
_FUNCTIONS = {
    name.lower(): name
    for name in ("startsWith", "endsWith", "contains", "matches", "size", "has", "orValue", "hasValue")
}
# A name that starts a path, with its first step. Neither is a function, or a field of Object{name: ...}.
_READ = re.compile(r"(?<![\w.])(?<!\.\?)([A-Za-z_]\w*+)(?![(\"])(?:\.\??(\w++)(?!\())?", re.ASCII)
_LABEL = re.compile(r"(?<=[{,])\??\w+:|`[^`]*`")
_BOUND = re.compile(r"\.\w+\((\w+),(?:(\w+),)?")
_UNTYPED_PATH = re.compile(r'(object|oldObject|params)(\.\w+|\[(\d+|"")\])*')


def check_expression(
    field: Field, results: Collection[str] = (), *, variables: Collection[str] = (), authorizer: bool = True
) -> Iterator[Diagnostic]:
    """`results` are the CEL types that it may give, and `variables` those of the policy that it may read."""
    if not field.text.strip():
        yield field.report(REQUIRED_FIELD, f"{quote(field.key)} needs a CEL expression")
    elif problem := syntax_problem(field.text):
        yield field.report(INVALID_VALUE, "this is not a CEL expression", problem)
    else:
        code = re.sub(r"\s+", " ", without_literals(field.text))
        code = re.sub(r" (?!\w)|(?<!\w) ", "", re.sub(r"\bin\b", "|", code))
        faults = dict(_unknown_names(code, field.root, variables, authorizer))
        for message, hint in (faults or dict(_wrong_result(field.text, code, results))).items():
            yield field.report(INVALID_VALUE, message, hint)


def _unknown_names(
    code: str, owner: Field, variables: Collection[str], authorizer: bool
) -> Iterator[tuple[str, str]]:
    for name in re.findall(r"(\w++)\(", code):
        if (known := _FUNCTIONS.get(name.lower(), name)) != name:
            yield f"there is no function {quote(name)}", f"write {known}"
    bound = {name for names in _BOUND.findall(code) for name in names}
    for name, step in _READ.findall(_LABEL.sub("", code)):
        if name in bound or name in _LANGUAGE:
            continue
        if name not in _INPUTS:
            yield f"the expression reads the unknown name {quote(name)}", did_you_mean(name, _INPUTS)
        elif name == "params" and not owner["spec"]["paramKind"].is_set:
            yield "the expression reads params, which only a policy with a paramKind has", ""
        elif name == "authorizer" and not authorizer:
            yield "this expression cannot use the authorizer", ""
        elif name == "request" and step and step.strip("_") not in _REQUEST:
            yield f"a request has no field {quote(step)}", choices_hint(step, _REQUEST)
        elif name == "variables" and step and step not in variables and step.strip("_") not in variables:
            hint = did_you_mean(step, variables) or "a variable is known after its entry in spec.variables"
            yield f"there is no variable {quote(step)} here", hint


@cache
def _environment() -> Any:
    from cel_expr_python import cel

    return cel.NewEnv(variables=dict.fromkeys(_INPUTS, cel.Type.DYN))


def _wrong_result(expression: str, code: str, results: Collection[str]) -> Iterator[tuple[str, str]]:
    if not results or not is_available():
        return
    wanted = next(iter(results))
    if _UNTYPED_PATH.fullmatch(code):
        hint = "add == true" if wanted == "bool" else f"wrap it in {wanted}()"
        yield f"the expression must give a {wanted}, and the server does not know this field's type", hint
        return
    try:
        found = _environment().compile(expression.encode(errors="replace").decode()).return_type()
    except RuntimeError:  # it may call what only Kubernetes has
        return
    if (name := found.name().lower()) not in (*results, "dyn"):
        yield f"the expression must give a {wanted}, and its type is {name}", ""


def check_match_conditions(conditions: Field, scope: Scope) -> Iterator[Diagnostic]:
    if not scope.since(28) and not conditions.root["spec"]:  # a webhook's are dropped unread
        return
    yield from at_most_items(conditions, 64)
    for condition in conditions:
        yield from valid_name(condition["name"], label_key_problem)
        yield from check_expression(condition["expression"], ("bool",))
    yield from unique((condition["name"] for condition in conditions), "name")

"""The x-kubernetes-validations of a CRD's schema, as the server checks them before it runs any."""

import re
from collections.abc import Iterator

from gen.checks.objects.apiextensions.field_paths import schema_at
from gen.checks.objects.apiextensions.rule_costs import MOST_COST, Node, most_copies
from gen.checks.objects.apiextensions.rule_names import RuleError, check_names
from gen.checks.objects.apiextensions.structure import EMBEDDED, INT_OR_STRING
from gen.checks.vocabulary import Scope, forbidden, pointer_choice, required
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, OUT_OF_RANGE
from gen.kube.cel import syntax_problem, without_literals
from gen.values.field import Field

RULES = "x-kubernetes-validations"

_REASONS = ("FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired")
_LINE_BREAK = re.compile(r"[\r\n]")
_OLD_SELF = re.compile(r"(?<![\w.])oldSelf\b")


def check_rules(
    node: Field, scope: Scope, *, resource: bool, has_old_self: bool, copies: int | None
) -> Iterator[Diagnostic]:
    """`copies` is how often the value may stand in an object, if the schema limits that."""
    if not (node["type"] or node[INT_OR_STRING]):
        yield from forbidden(node[RULES], "in a schema with no type", "give it a type")
        return
    own = node.mapping | {EMBEDDED: resource}
    for entry in node[RULES]:
        rule = entry["rule"]
        if not rule:
            yield from required(rule)
            continue
        variables = {"self": own, "oldSelf": {} if entry["optionalOldSelf"] else own}
        yield from _expression(rule, variables, "bool", scope, most_copies(own) if copies is None else copies)
        yield from _message(entry)
        if entry["messageExpression"] and scope.since(27):
            yield from _expression(entry["messageExpression"], variables, "string", scope)
        if scope.since(28):
            yield from pointer_choice(entry["reason"], _REASONS, "a reason")
            yield from _field_path(entry["fieldPath"], node)
        if not _OLD_SELF.search(without_literals(rule.text)):
            yield from (
                forbidden(entry["optionalOldSelf"], "in a rule without oldSelf") if scope.since(30) else ()
            )
        elif not has_old_self:
            message = "oldSelf cannot be used in the items of a list that has no keys"
            yield rule.report(CONFLICTING_FIELDS, message, "move the rule up, or make the list's type map")


def _expression(
    field: Field, variables: dict[str, Node], result: str, scope: Scope, runs: int = 1
) -> Iterator[Diagnostic]:
    if problem := syntax_problem(field.text):
        yield field.report(INVALID_VALUE, f"{field.quoted} is not a CEL expression", problem)
        return
    try:
        cost = runs * check_names(field.text, variables, result, keywords=scope.since(31))
    except RuleError as error:
        yield field.report(INVALID_VALUE, f"the expression does not compile: {error}", error.hint)
        return
    if cost > MOST_COST:
        message = f"the expression's estimated cost is at least {cost:,}, and {MOST_COST:,} is the most"
        hint = (
            "set maxItems, maxProperties and maxLength on what it reads, and on the lists and maps around it"
        )
        yield field.report(OUT_OF_RANGE, message, hint)


def _message(entry: Field) -> Iterator[Diagnostic]:
    message = entry["message"]
    if message and (not message.text.strip() or _LINE_BREAK.search(message.text.strip())):
        yield message.report(INVALID_VALUE, "a message must be one line of text")
    elif _LINE_BREAK.search(entry["rule"].text.strip()):
        yield from required(message, "a rule of several lines needs one")


def _field_path(path: Field, node: Field) -> Iterator[Diagnostic]:
    try:
        schema_at(path.text, node)
    except ValueError as error:
        yield path.report(INVALID_VALUE, f"{path.quoted} is not the path of a field", str(error))

"""jsonschema's verdict on a value, in our own words and at the user's line."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

import jsonschema
from jsonschema.exceptions import ValidationError

from gen.diagnostics import (
    Diagnostic,
    choices_hint,
    did_you_mean,
    is_secret,
    listed,
    nearest,
    quote,
    rules,
    span,
)
from gen.diagnostics.referred import used_at
from gen.files.yaml.invisible import RETYPE, invisible_in
from gen.schema.accept import Node, matches
from gen.schema.formats import FORMATS
from gen.schema.go_keywords import GO_KEYWORDS, MULTIPLE, is_multiple
from gen.schema.graph import SchemaGraph, types_of
from gen.schema.misplaced import name_hint, place_hint
from gen.values.blame import template_at_fault
from gen.values.field import Field

_TYPES = {
    "object": "a mapping",
    "array": "a list",
    "string": "a string",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}
_BOUNDS = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be above {}",
    "exclusiveMaximum": "must be below {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "must have at least {} characters",
    "maxLength": "must have at most {} characters",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {} items",
    "minProperties": "must have at least {} keys",
    "maxProperties": "must have at most {} keys",
}
_MOST_SUGGESTIONS = 200  # each is a search, and a file can hold a million unknown keys


def _pattern(validator: Any, pattern: str, instance: Any, schema: Node) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not matches(pattern, instance):
        yield ValidationError("pattern")


def _multiple_of(validator: Any, factor: float, instance: Any, schema: Node) -> Iterator[ValidationError]:
    if validator.is_type(instance, "number") and not is_multiple(instance, factor):
        yield ValidationError("multipleOf")


def _go_keyword(
    keyword: str, validator: Any, argument: Any, instance: Any, schema: Node
) -> Iterator[ValidationError]:
    if problem := GO_KEYWORDS[keyword](argument, instance):
        yield ValidationError(problem)


_KEYWORDS = {"pattern": _pattern, "multipleOf": _multiple_of} | {
    keyword: partial(_go_keyword, keyword) for keyword in GO_KEYWORDS
}
_FORMATS = jsonschema.FormatChecker(formats=())
for _name, _format in FORMATS.items():
    _FORMATS.checks(_name)(_format.accepts)
_Validator = jsonschema.validators.extend(jsonschema.Draft202012Validator, _KEYWORDS)  # type: ignore[no-untyped-call]


def explain(schema: SchemaGraph, root: Field) -> list[Diagnostic]:
    errors = _Validator(schema.bundled, format_checker=_FORMATS).iter_errors(root.value)
    explainer = _Explainer(schema, root)
    found: dict[tuple[str, str], Diagnostic] = {}
    for error in errors:
        for diagnostic in explainer.describe(error):
            # A value of the wrong type is also none of the choices. Once is enough.
            same = diagnostic.message if error.validator == "required" else str(diagnostic.origin)
            found.setdefault((diagnostic.path, same), diagnostic)
    return list(found.values())


def schema_problems(schema: Field) -> list[Diagnostic]:
    """What is wrong with a schema that a user wrote."""
    checker = jsonschema.FormatChecker(formats=["regex"])
    errors = jsonschema.Draft202012Validator(_Validator.META_SCHEMA, format_checker=checker).iter_errors(
        schema.value
    )
    fields = {(field := schema.at(*error.absolute_path)).path: field for error in errors}
    return [
        field.report(rules.INVALID_VALUE, f"{field.quoted} is not valid JSON Schema here")
        for field in fields.values()
    ]


class _Explainer:
    def __init__(self, schema: SchemaGraph, root: Field) -> None:
        self.schema = schema
        self.root = root
        self.suggestions = 0

    def describe(self, error: ValidationError) -> Iterator[Diagnostic]:
        field, keyword = self.root.at(*error.absolute_path), str(error.validator)
        node: Node = dict(error.schema) if isinstance(error.schema, dict) else {}
        if "propertyNames" in error.absolute_schema_path and isinstance(field.value, dict):
            field = Field(error.instance, field, str(error.instance))
        if keyword == "additionalProperties":
            yield from self._unknown_keys(field, node, list(error.absolute_path))
        elif keyword == "required":
            yield from _missing_keys(field, node)
        elif keyword in GO_KEYWORDS:
            rule = rules.OUT_OF_RANGE if keyword == MULTIPLE else rules.INVALID_VALUE
            yield _naming_invisible(field.report(rule, f"{field.quoted} {error.message}"), field)
        elif keyword in ("anyOf", "oneOf"):
            yield from self._alternatives(field, error, node[keyword])
        else:
            found = _naming_invisible(_bad_value(field, node, keyword), field)
            place = keyword == "type" and name_hint(self.schema, self.root, list(error.absolute_path))
            yield found._replace(hint=place) if place else found

    def _alternatives(
        self, field: Field, error: ValidationError, branches: list[Node | bool]
    ) -> Iterator[Diagnostic]:
        """The faults under the one alternative that is of the value's type."""
        causes = [cause for cause in error.context or () if cause.relative_schema_path]  # `false` has none
        unfit = {
            cause.relative_schema_path[0] for cause in causes if cause.validator == "type" and not cause.path
        }
        fitting = [
            index for index in range(len(branches)) if index not in unfit and branches[index] is not False
        ]
        if not fitting and not unfit:
            yield _bad_value(field, {}, "not")
        elif not fitting:
            types = [kind for each in branches for kind in types_of(self.schema.resolved(each))]
            yield _naming_invisible(_wrong_type(field, types), field)
        elif len(fitting) == 1:
            for cause in causes:
                if cause.relative_schema_path[0] == fitting[0]:
                    yield from self.describe(cause)
        else:
            count = "none" if causes else "more than one"
            yield field.report(rules.INVALID_VALUE, f"{field.quoted} fits {count} of the forms allowed here")

    def _unknown_keys(self, field: Field, node: Node, path: list[str | int]) -> Iterator[Diagnostic]:
        known, patterns = node.get("properties", {}), node.get("patternProperties", ())
        for name in field.mapping:
            if name in known or any(re.search(pattern, name) for pattern in patterns):
                continue
            key = Field(name, field, name)
            if name in node.get("x-absent", ()):
                message = (
                    f"{quote(name)} exists only in {self.schema.release or 'releases'} "
                    f"{span(*node['x-absent'][name])}"
                )
                yield key.report(rules.NEEDS_VERSION, message)
            else:
                self.suggestions += 1
                hint = self._key_hint(name, node, path) if self.suggestions <= _MOST_SUGGESTIONS else ""
                message = f"unknown {node.get('x-key-noun', 'key')} {quote(name)}"
                yield _naming_invisible(key.report(rules.UNKNOWN_FIELD, message, hint), key)

    def _key_hint(self, name: str, node: Node, path: list[str | int]) -> str:
        known = node.get("properties", {})
        if name in node.get("x-hints", ()):
            return str(node["x-hints"][name])
        place = place_hint(self.schema, self.root, path, node, name)
        if nearest(name, known, cutoff=0.85):
            return did_you_mean(name, known) + (f"\nas it is spelt, {place}" if place else "")
        return place or name_hint(self.schema, self.root, path) or choices_hint(name, known)


def _naming_invisible(found: Diagnostic, field: Field) -> Diagnostic:
    """A character that cannot be seen is the likeliest cause of a fault in a word."""
    odd = not (field.is_secret or is_secret(field.value) or "\n" in field.text) and invisible_in(field.text)
    return found._replace(hint=f"it holds {odd}: {RETYPE}") if odd else found


def _missing_keys(field: Field, node: Node) -> Iterator[Diagnostic]:
    known = node.get("properties", {})
    unknown = (
        [key for key in field.mapping if key not in known]
        if node.get("additionalProperties") is False
        else []
    )
    for name in node["required"]:
        # A misspelt key is one mistake, and is reported as unknown.
        if name not in field.mapping and not nearest(name, unknown[:_MOST_SUGGESTIONS], cutoff=0.85):
            described = known.get(name)
            hint = described.get("description", "") if isinstance(described, dict) else ""
            yield field[name].report(rules.REQUIRED_FIELD, f"{quote(name)} is required", hint)


def _wrong_type(field: Field, types: list[str], keys: Collection[str] = ()) -> Diagnostic:
    wanted = listed(dict.fromkeys(_TYPES[kind] for kind in types if kind in _TYPES), "or") or "null"
    value, hint = field.value, ""
    if template := template_at_fault(field):
        if "string" in types:
            hint = (
                "use the yaml or join filter"
                if isinstance(value, dict | list)
                else 'write "{{ ... }}" in quotes'
            )
        message = f"expected {wanted}, but the template gives {field.quoted}"
        found = field.report(rules.WRONG_TYPE, message, hint, field.note("the value is set here"))
        return found._replace(origin=template)
    if "string" in types and isinstance(value, int | float):
        hint = (
            "$from keeps the type, and $template gives a text"
            if used_at(field.origin)
            else "put it in quotes"
        )
    elif (
        "string" in types and isinstance(value, dict) and field.origin and field.origin.source.name == "--set"
    ):
        hint = "write a key that holds dots in brackets: labels[example.com/a]=b"
    elif "array" in types and value is not None:
        hint = 'start each item with "- ", or put the items in [brackets]'
    elif keys and not re.search(r"\A\w+:\S", field.text):
        hint = f"its keys are {listed([*keys][:8])}" + (", among others" if len(keys) > 8 else "")
    elif "object" in types and isinstance(value, str) and re.search("[:=]", value):
        hint = 'write "key: value", with a space after the colon'
    elif "integer" in types and isinstance(value, str) and value.isdecimal():
        hint = "remove the quotes"
    return field.report(rules.WRONG_TYPE, f"expected {wanted}, not {field.quoted}", hint)


def _bad_value(field: Field, node: Node, keyword: str) -> Diagnostic:
    title = node.get("title")
    if keyword == "type":
        return _wrong_type(field, types_of(node), node.get("properties", ()))
    if keyword in ("enum", "const"):
        choices = node["enum"] if keyword == "enum" else [node["const"]]
        hint = node.get("x-hints", {}).get(field.text) or choices_hint(field.value, choices)
        return field.report(rules.INVALID_VALUE, f"{field.quoted} is not {title or 'a choice here'}", hint)
    if keyword == "format":
        known = FORMATS[node["format"]]
        problem = None if is_secret(field.value) else known.problem(field.text)  # it names the faulty part
        return field.report(known.rule, f"{field.quoted} is not {known.noun}", problem or "")
    if keyword == "pattern":
        fault = f"is not {title}" if title else f"does not match {node['pattern']}"
        return field.report(rules.INVALID_VALUE, f"{field.quoted} {fault}")
    if keyword in _BOUNDS:
        empty = keyword in ("minLength", "minItems", "minProperties") and node[keyword] == 1
        bound = "must not be empty" if empty else _BOUNDS[keyword].format(node[keyword])
        found = f", not {field.quoted}" if isinstance(field.value, int | float) else ""
        return field.report(rules.OUT_OF_RANGE, f"it {bound}{found}")
    if keyword == "None" or (keyword == "not" and not node.get("not")):
        return field.report(rules.INVALID_VALUE, "no value is allowed here")
    if keyword == "dependentRequired":
        needs = ((key, other) for key, others in node[keyword].items() for other in others)
        key, other = next(pair for pair in needs if pair[0] in field.value and pair[1] not in field.value)
        return field[key].report(rules.INVALID_VALUE, f"{key} needs {other} beside it")
    if keyword == "uniqueItems":
        repeat = next((item for item in field if item.value in field.value[: item.key]), field)
        return repeat.report(rules.DUPLICATE_ENTRY, f"{repeat.quoted} stands twice in the list")
    return field.report(rules.INVALID_VALUE, f"{field.quoted} is not allowed here (schema keyword {keyword})")

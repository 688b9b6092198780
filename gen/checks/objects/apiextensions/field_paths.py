"""The paths into a schema that selectable fields and validation rules give."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import Scope, at_most_items, required, unique
from gen.diagnostics import Diagnostic, did_you_mean, quote
from gen.diagnostics.rules import INVALID_VALUE
from gen.values.field import Field

_STEP = re.compile(r"\.([^.\[\]]+)|\['((?:[^'\\]|\\.)*)'\]")
_MOST_SELECTABLE = 8


def schema_at(path: str, node: Field) -> Field:
    """Raises ValueError, with a hint, for a path that leads nowhere."""
    position = 0
    while position < len(path):
        if not (step := _STEP.match(path, position)):
            raise ValueError("write it like .spec.size, with no index into a list")
        name, position = step[1] or re.sub(r"\\(.)", r"\1", step[2]), step.end()
        properties = node["properties"].mapping
        if name in properties:
            node = node["properties"][name]
        elif not properties and node["additionalProperties"].is_set:
            node = node["additionalProperties"]
        else:
            raise ValueError(did_you_mean(name, properties) or f"the schema has no {quote(name)} there")
    return node


def check_selectable_fields(selectable: Field, root: Field, scope: Scope) -> Iterator[Diagnostic]:
    if not scope.since(31):  # before, a feature gate is off and the server drops them
        return
    paths = [entry["jsonPath"] for entry in selectable]
    yield from at_most_items(selectable, _MOST_SELECTABLE)
    yield from unique(paths, "path")
    for path in paths:
        if not path:
            yield from required(path)
        elif problem := _selection_problem(path.text, root):
            yield path.report(INVALID_VALUE, f"{path.quoted} cannot be selected by", problem)


def _selection_problem(path: str, root: Field) -> str | None:
    if "[" in path:
        return "write it like .spec.size, with no brackets"
    if f"{path}.".startswith(".metadata."):
        return "name a field outside metadata"
    try:
        kind = schema_at(path, root)["type"].text
    except ValueError as error:
        return str(error)
    return None if kind in ("boolean", "integer", "string") else "name a string, an integer or a boolean"

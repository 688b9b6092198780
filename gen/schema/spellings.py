"""A schema widened for editors, which type a scalar by its looks where `Schema.typed` goes by its field."""

from collections.abc import Iterator
from typing import Any

from gen.files.yaml.scalars import BOOLEANS, resolve
from gen.schema.accept import Node
from gen.schema.graph import types_of

_NUMBER = r"^[-+]?(0_*[xXbBoO][0-9a-fA-F_]+|[0-9_.]*[0-9][0-9_.]*([eE][-+_]*[0-9_]+)?)$"
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_BOOLEAN = f"^({'|'.join(BOOLEANS)})$"


def in_any_spelling(node: Node) -> Node:
    """`node`, so that it also takes null, 2 for "2", and "2" for 2."""
    types, result = types_of(node), dict(node)
    patterns = {_NUMBER: "a number"} if {"integer", "number"} & {*types} else {}
    patterns |= {_BOOLEAN: "true or false"} if "boolean" in types else {}
    if "string" in types:
        if "number" not in types and (bounds := {key: result.pop(key) for key in _BOUNDS if key in node}):
            result |= {"if": {"type": "integer"}, "then": bounds}  # here 0.5 is a text
        types += ["number", "boolean"]
        if patterns and "pattern" in node:
            result["pattern"] = "|".join([node["pattern"], *patterns])
    elif patterns:
        types.append("string")
        message = f"Expected {' or '.join(patterns.values())}."
        result |= {"pattern": "|".join(patterns), "patternErrorMessage": message}
    if types:
        result["type"] = list(dict.fromkeys([*types, "null"]))
    if choices := [result.pop("const")] if "const" in node else node.get("enum"):
        spelt = [*choices, *(each for choice in choices for each in _spellings(choice)), None]
        result["enum"] = list({repr(each): each for each in spelt}.values())
    return result


def _spellings(choice: Any) -> Iterator[Any]:
    if isinstance(choice, bool):
        yield from (text for text, value in BOOLEANS.items() if value is choice)
    elif isinstance(choice, int | float):
        yield str(choice)
    elif isinstance(choice, str):
        yield resolve(choice)

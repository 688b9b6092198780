"""The branches of an `allOf` as one schema, so that they type, default and close a mapping together."""

from collections.abc import Iterator
from typing import Any

from gen.schema.accept import Node

ALSO = "x-also"  # what else the branches demand, which only jsonschema reads
_BY_NAME = ("properties", "patternProperties")
_JOINED = (*_BY_NAME, "items", "additionalProperties", "unevaluatedProperties", "required", "x-absent", ALSO)
_INHERITED = (
    "type",
    "enum",
    "const",
    "format",
    "default",
    "title",
    "description",
    "writeOnly",
    "anyOf",
    "oneOf",
)


def combined(own: Node, branches: list[Node]) -> Node:
    """`own` is what stands beside the `allOf`. The branches have no `$ref` or `allOf` at their top."""
    parts = [own, *branches]
    result = {key: part[key] for part in reversed(branches) for key in _INHERITED if key in part} | own
    result[ALSO] = [
        *(each for part in parts for each in part.get(ALSO, ())),
        *({key: value for key, value in part.items() if key not in _JOINED} for part in branches),
    ]
    for keyword in _BY_NAME:
        if maps := [part[keyword] for part in parts if keyword in part]:
            names = dict.fromkeys(name for each in maps for name in each)
            result[keyword] = {name: _all([each[name] for each in maps if name in each]) for name in names}
    if items := [part["items"] for part in parts if "items" in part]:
        result["items"] = _all(items)
    if required := [name for part in parts for name in part.get("required", ())]:
        result["required"] = list(dict.fromkeys(required))
    if absent := {name: span for part in parts for name, span in part.get("x-absent", {}).items()}:
        result["x-absent"] = absent
    keywords = ("additionalProperties", "unevaluatedProperties")
    if others := [part[keyword] for part in parts for keyword in keywords if keyword in part]:
        allowed = [each for each in others if each is not False]
        result["additionalProperties"] = _all(allowed) if allowed else False
        result["properties"] = _conditional_properties([own, *result[ALSO]]) | result.get("properties", {})
    return result


def _all(schemas: list[Any]) -> Any:
    """Flat and without repeats, or a schema that holds itself would grow at each level."""
    unique: list[Any] = []
    for schema in schemas:
        for each in schema["allOf"] if isinstance(schema, dict) and [*schema] == ["allOf"] else [schema]:
            if each not in unique:
                unique.append(each)
    return unique[0] if len(unique) == 1 else {"allOf": unique}


def _conditional_properties(parts: list[Node]) -> Node:
    """Keys that only a condition names are no typos, and have a type if all conditions agree on it."""
    found: Node = {}
    for branch in (branch for part in parts for branch in _conditions(part)):
        for name, field in branch.get("properties", {}).items():
            typed = {"type": field["type"]} if isinstance(field, dict) and "type" in field else {}
            found[name] = typed if found.get(name, typed) == typed else {}
    return found


def _conditions(node: Node) -> Iterator[Node]:
    listed = [each for keyword in ("anyOf", "oneOf", "allOf") for each in node.get(keyword, ())]
    for branch in (node.get("then"), node.get("else"), *listed, *node.get("dependentSchemas", {}).values()):
        if isinstance(branch, dict):
            yield branch
            yield from _conditions(branch)

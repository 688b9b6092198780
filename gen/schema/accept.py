"""The fast way for a value to pass its schema. Where this says no, jsonschema has the last word.

Importing jsonschema would add 80 ms to a render of 200. jsonschema-rs adds 30, with compiling its
schemas, and needs a copy of each value since it refuses subclasses of str. This reads only the part of a
schema that a value touches. A test holds its verdicts to jsonschema's.
"""

import re
from collections.abc import Callable
from typing import Any

from gen.schema.formats import FORMATS
from gen.schema.go_keywords import GO_KEYWORDS
from gen.values.origins import Embedded, Integer, Map, Real, Record, Seq, Text, Unquoted

Node = dict[str, Any]
Definitions = Callable[[str], Node]

DEFS = "#/$defs/"
_LEFT_TO_JSONSCHEMA = frozenset(
    """allOf oneOf not if contains prefixItems unevaluatedItems patternProperties dependentRequired
    dependentSchemas unevaluatedProperties exclusiveMinimum exclusiveMaximum multipleOf $dynamicRef""".split()  # noqa: SIM905
)
_TYPES: dict[type, str] = {
    **dict.fromkeys((str, Text, Unquoted, Embedded), "string"),
    **dict.fromkeys((dict, Map, Record), "object"),
    **dict.fromkeys((list, Seq), "array"),
    **dict.fromkeys((int, Integer), "integer"),
    **dict.fromkeys((float, Real), "number"),
    bool: "boolean",
    type(None): "null",
}


def matches(pattern: str, text: str) -> bool:
    """As everywhere but in Python, `$` does not match before a final line break."""
    return re.search(re.sub(r"(?<!\\)\$$", r"\\Z", pattern), text) is not None


def accepts(value: Any, node: Node | bool, definitions: Definitions) -> bool:
    if isinstance(node, bool):
        return node
    kind = _TYPES.get(type(value)) or ("string" if isinstance(value, str) else "no JSON")
    # For one type name, `in` finds a substring, and no name is a part of another.
    if len(node) == 1 and "type" in node and kind in node["type"]:  # most fields of an API type
        return True
    if not _LEFT_TO_JSONSCHEMA.isdisjoint(node):
        return False
    if "$ref" in node:
        fits = accepts(value, definitions(node["$ref"].removeprefix(DEFS)), definitions)
        if not fits or len(node) == 1:
            return fits
    wanted = node.get("type", kind)
    if kind not in wanted and not (kind == "integer" and "number" in wanted):
        return False
    if ("enum" in node and not _is_among(value, node["enum"])) or (
        "const" in node and not _is_among(value, [node["const"]])
    ):
        return False
    if "anyOf" in node and not any(accepts(value, branch, definitions) for branch in node["anyOf"]):
        return False
    if kind in _BY_TYPE:
        return _BY_TYPE[kind](value, node, definitions)
    return kind in ("boolean", "null")


def _is_among(value: Any, choices: list[Any]) -> bool:
    """To Python 1 equals true, in a list or a mapping too."""
    if isinstance(value, str) or value is None:
        return value in choices
    return not isinstance(value, dict | list) and any(
        choice == value and isinstance(choice, bool) == isinstance(value, bool) for choice in choices
    )


def _breaks_go_keyword(value: Any, node: Node) -> bool:
    return any(keyword in node and problem(node[keyword], value) for keyword, problem in GO_KEYWORDS.items())


def _number(value: float, node: Node, _: Definitions) -> bool:
    if _breaks_go_keyword(value, node):
        return False
    return bool(node.get("minimum", value) <= value <= node.get("maximum", value))


def _string(value: str, node: Node, _: Definitions) -> bool:
    if "format" in node and (known := FORMATS.get(node["format"])) and not known.accepts(value):
        return False
    if ("pattern" in node and not matches(node["pattern"], value)) or _breaks_go_keyword(value, node):
        return False
    return bool(node.get("minLength", 0) <= len(value) <= node.get("maxLength", len(value)))


def _object(value: dict[str, Any], node: Node, definitions: Definitions) -> bool:
    fields, others = node.get("properties", {}), node.get("additionalProperties", True)
    for key, item in value.items():
        if not accepts(item, fields.get(key, others), definitions):
            return False
    if "propertyNames" in node and not all(accepts(key, node["propertyNames"], definitions) for key in value):
        return False
    if "required" in node and not all(map(value.__contains__, node["required"])):
        return False
    return bool(node.get("minProperties", 0) <= len(value) <= node.get("maxProperties", len(value)))


def _array(value: list[Any], node: Node, definitions: Definitions) -> bool:
    items = node.get("items", True)
    for item in value:
        if not accepts(item, items, definitions):
            return False
    if node.get("uniqueItems") and len({item for item in value if not isinstance(item, dict | list)}) < len(
        value
    ):
        return False
    return bool(node.get("minItems", 0) <= len(value) <= node.get("maxItems", len(value)))


_BY_TYPE: dict[str, Callable[[Any, Node, Definitions], bool]] = {
    "integer": _number,
    "number": _number,
    "string": _string,
    "object": _object,
    "array": _array,
}

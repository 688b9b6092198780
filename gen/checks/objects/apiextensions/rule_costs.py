"""The sizes by which a server estimates the cost of a CRD's rule. Where ours may differ, they are smaller."""

from typing import Any

Node = dict[str, Any]  # a schema; an empty one stands for a value of which we know nothing

MOST_COST = 10_000_000
NOT_TEXT = ("byte", "date", "date-time", "duration")  # formats that give a string another type in CEL

_REQUEST_BYTES = 3 * 1024 * 1024
_LONGEST_FORMAT = 22
_FEWEST_BYTES = {"boolean": 4, "integer": 1, "number": 1}


def inner_schema(node: Node) -> Node:
    """Of a list's items, or a map's values."""
    inner = node.get("items" if node.get("type") == "array" else "additionalProperties")
    return inner if isinstance(inner, dict) else {}


def _fewest_bytes(node: Node) -> int:
    if node.get("format") in NOT_TEXT:
        return _LONGEST_FORMAT
    properties, needed = node.get("properties") or {}, node.get("required") or ()
    return _FEWEST_BYTES.get(node.get("type", ""), 2) + sum(
        len(name.encode(errors="replace")) + 4 + _fewest_bytes(child or {})
        for name, child in properties.items()
        if name in needed and (child or {}).get("default") is None
    )


def stated_size(node: Node) -> int | None:
    """The limit that a list or a map sets itself."""
    limit = node.get("maxItems" if node.get("type") == "array" else "maxProperties")
    return None if limit is None else max(int(limit), 0)


def most_entries(node: Node) -> int:
    """With no stated limit, a list or a map may fill a request."""
    if not (inner := inner_schema(node)):
        return 0
    if (stated := stated_size(node)) is not None:
        return stated
    return (_REQUEST_BYTES - 2) // (_fewest_bytes(inner) + (1 if node.get("type") == "array" else 6))


def most_copies(node: Node) -> int:
    """How often a value may stand in an object, if a list or a map around it has no limit."""
    return _REQUEST_BYTES // (_fewest_bytes(node) + 1)


def reading_cost(node: Node) -> int:
    """Of going through a string once."""
    if node.get("type") != "string" or node.get("format") in NOT_TEXT:
        return 0
    if node.get("maxLength") is not None:
        return max(int(node["maxLength"]), 0) * 4 // 10
    return 0 if node.get("enum") else _REQUEST_BYTES // 10 - 1

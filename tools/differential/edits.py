"""The ways in which one value can be changed, each with its name."""

from collections.abc import Iterator
from typing import Any

from gen.schema import Node
from gen.schema.catalog import Catalog
from tools.differential.samples import resolved

Edit = tuple[str, Any]

_NAMES = ("Bad_Name", "has space", "-dash", "dot.ted", "a/b/c", "1st", "a" * 64, "a" * 254)
_PATHS = ("../up", "/absolute", "..")
_NUMBERS = (-1, 0, 1, 101, 512, 65536, 2**31 - 1, 2**31)
_QUANTITIES = ("-1", "0", "0.5", "100Ti", "1GB", "1e3")
_PORTS_AND_SHARES = ("0%", "101%", "5", "name", 0, 70000)
_ADDRESSES = ("10.0.0.256", "127.0.0.1", "0.0.0.0", "fd00::1", "10.0.0.1/24", "10.0.0.0/33", "010.0.0.1")
_KEYS = ("bad key", "Example.com/a", "a/b/c", "plain", "kubernetes.io/a", "k" * 64, "")


def replacements(value: Any, schema: Node) -> Iterator[Edit]:
    yield "null", None
    yield "empty", type(value)()
    for other in ("text", 7, 1.5, True, ["a"], {"a": "b"}):
        if type(other) is not type(value):
            yield "wrong type", other
    if isinstance(value, list):
        yield from (("duplicate item", [*value, item]) for item in value)
        yield "reverse", value[::-1]
    elif isinstance(value, dict):
        yield from _key_edits(value, schema)
    elif isinstance(value, bool):
        yield "flip", not value
    else:
        yield from _scalar_edits(value, schema)


def additions(schema: Node, catalog: Catalog, depth: int = 2) -> list[Any]:
    """Values of the right type for a field that is absent: the empty one first, a plausible one last."""
    schema = resolved(schema, catalog)
    types = schema.get("type", ())
    if "enum" in schema:
        return ["Bogus", *filter(None, schema["enum"])]
    if "boolean" in types:
        return [False, True]
    if "integer" in types or "number" in types:
        return [0, -1, 1]
    if "array" in types:
        return [[], *([item] for item in additions(schema["items"], catalog, depth))]
    if "properties" in schema:
        required = schema.get("required", ()) if depth else ()
        return [{}, {key: additions(schema["properties"][key], catalog, depth - 1)[-1] for key in required}]
    if "object" in types:
        return [{}, {"bad key": "1"}, {"cpu": "1"}]
    return ["", "Bad Name!", "extra"]


def _key_edits(value: dict[str, Any], schema: Node) -> Iterator[Edit]:
    is_struct = "properties" in schema
    if is_struct:
        yield "unknown key", {**value, "bogus": "a"}
    for old in value:
        for new in (old.swapcase(), *(() if is_struct else _KEYS)):
            yield f"rename {old}", {new if key == old else key: item for key, item in value.items()}


def _scalar_edits(value: Any, schema: Node) -> Iterator[Edit]:
    yield from (("other choice", choice) for choice in schema.get("enum", ()) if choice)
    if schema.get("format") == "quantity":
        yield from (("quantity", each) for each in _QUANTITIES)
    elif {"string", "integer"} <= set(schema.get("type", ())):
        yield from (("number or name", each) for each in _PORTS_AND_SHARES)
    if isinstance(value, int):
        yield from (("number", each) for each in _NUMBERS)
    elif isinstance(value, str):
        yield from (("case", each) for each in (value.upper(), value.lower()))
        yield from (("typo", each) for each in (value[:-1], f"{value} ", f"{value}."))
        if value.count(".") == 3 and value[0].isdigit():
            yield from (("address", each) for each in _ADDRESSES)
        elif "enum" not in schema:
            yield from (("name", each) for each in (*_NAMES, *_PATHS))

"""Where a key belongs that is unknown where it stands."""

from collections.abc import Iterator, Sequence

from gen.diagnostics import listed
from gen.schema.accept import Node
from gen.schema.graph import SchemaGraph
from gen.values.field import Field

_MOST_PLACES = 4


def place_hint(schema: SchemaGraph, root: Field, path: Sequence[str | int], node: Node, name: str) -> str:
    """For `name` in the mapping at `path`, whose schema is `node`. It looks in, then out, then next door."""
    if inside := _under(schema, node, name, root.at(*path)):
        return f"it belongs under {inside}"
    holders = [schema.root]
    for step in path:
        holders.append(schema.child(holders[-1], step))
    for depth in reversed(range(len(path))):
        if name in _fields(schema, holders[depth]):
            return f"it belongs further out, in {root.at(*path[:depth]).path or 'the top level'}"
    if path and (beside := _under(schema, holders[-2], name, root.at(*path[:-1]))):
        return f"it belongs under {beside}, not under {path[-1]}"
    return ""


def name_hint(schema: SchemaGraph, root: Field, path: Sequence[str | int]) -> str:
    """For a key that stands among names of the user's choice, though it is a field of what they name."""
    holder = schema.root
    for step in path[:-1]:
        holder = schema.child(holder, step)
    if not path or path[-1] in _fields(schema, holder) or isinstance(key := path[-1], int):
        return ""
    if key not in _fields(schema, schema.child(holder, key)):
        return ""
    return f"{key} is read as a name here: it belongs under {root.at(*path[:-1]).path}.<name>"


def _fields(schema: SchemaGraph, node: Node) -> Node:
    fields: Node = schema.shaped(node, "object").get("properties", {})
    return fields


def _under(schema: SchemaGraph, node: Node, name: str, typed: Field) -> str:
    """The places one level down that take `name`. Those that the user has written go before all others."""
    places = dict(_places(schema, node, name))
    written = [place for key, place in places.items() if key in typed.mapping]
    return listed((written or [*places.values()])[:_MOST_PLACES], "or")


def _places(schema: SchemaGraph, node: Node, name: str) -> Iterator[tuple[str, str]]:
    for key in _fields(schema, node):
        child = schema.child(node, key)
        if name in _fields(schema, child):
            yield key, key
        elif name in _fields(schema, schema.child(child, 0)):
            yield key, f"an item of {key}"
        elif name in _fields(schema, schema.shaped(child, "object").get("additionalProperties", {})):
            yield key, f"{key}.<name>"

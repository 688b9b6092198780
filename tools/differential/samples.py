"""The valid objects, as one minor can take them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from gen.schema import Node
from gen.schema.catalog import Catalog

Body = dict[str, Any]


class Sample(NamedTuple):
    body: Body
    schema: Node


def samples(catalog: Catalog, minor: int) -> Iterator[Sample]:
    """Each kind in the first of its API versions that the minor serves, and in those marked `x-always`."""
    chosen: dict[str, str] = {}
    files = sorted(Path(__file__).with_name("samples").glob("*.yaml"))
    for body in (body for file in files for body in YAML(typ="safe").load(file)):
        kind = catalog.kind(body["apiVersion"], body["kind"])
        if kind is None or not kind.exists or _is_newer(body, minor):
            continue
        if body.get("x-always") or chosen.setdefault(kind.name, kind.api_version) == kind.api_version:
            schema = catalog.definition(kind.definition)
            yield Sample(pruned(body, schema, catalog, minor), schema)


def resolved(schema: Node, catalog: Catalog) -> Node:
    return catalog.definition(schema["$ref"].rpartition("/")[2]) if "$ref" in schema else schema


def inner(schema: Node, key: str | int, catalog: Catalog) -> Node | None:
    """The schema of an item or an entry, or None for a key that the minor does not know."""
    if isinstance(key, int):
        return resolved(schema.get("items", {}), catalog)
    found = schema.get("properties", {}).get(key, schema.get("additionalProperties", {}))
    return None if found is False else resolved(found, catalog)


def _is_newer(value: object, minor: int) -> bool:
    return isinstance(value, dict) and value.get("x-since", 0) > minor


def pruned(value: Any, schema: Node, catalog: Catalog, minor: int) -> Any:
    if not isinstance(value, dict | list):
        return value
    kept = {
        key: pruned(item, item_schema, catalog, minor)
        for key, item in (value.items() if isinstance(value, dict) else enumerate(value))
        if not _is_newer(item, minor) and (item_schema := inner(schema, key, catalog)) is not None
    }
    return kept if isinstance(value, dict) else list(kept.values())

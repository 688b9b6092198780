"""Turns the tables of KubeletConfiguration and KubeProxyConfiguration fields into schemas."""

from collections.abc import Mapping

from tools.pack_schemas.dialect import QUANTITY
from tools.pack_schemas.ranges import Schema, Span

# A dotted path, with `[]` after a list, to rows of Go type, first minor and last minor.
Fields = Mapping[str, list[tuple[str, int, int]]]

_SCALARS: dict[str, Schema] = {
    "bool": {"type": "boolean"},
    "duration": {"type": "string", "format": "duration"},
    "duration-or-int": {"type": ["string", "integer"], "format": "duration"},
    "float32": {"type": "number"},
    "float64": {"type": "number"},
    "int32": {"type": "integer", "format": "int32"},
    "int64": {"type": "integer", "format": "int64"},
    "quantity": QUANTITY,
    "string": {"type": "string"},
    "time": {"type": "string", "format": "date-time"},
    "uint32": {"type": "integer", "format": "int64", "minimum": 0},
}


def pack_components(tables: Mapping[str, Schema], span: Span) -> Schema:
    kinds, definitions = {}, {}
    for kind, table in tables.items():
        kinds[f"{table['apiVersion']} {kind}"] = {"definition": kind}
        header = {"apiVersion": {"type": "string"}, "kind": {"type": "string"}}
        definitions[kind] = {"type": "object", "properties": header | _properties("", table["fields"], span)}
    return {"kinds": kinds, "definitions": definitions}


def _properties(parent: str, fields: Fields, span: Span) -> dict[str, Schema]:
    properties = {}
    for path, rows in sorted(fields.items()):
        owner, _, name = path.rpartition(".")
        if owner == parent:
            by_minor: dict[int, Schema] = {}
            for go_type, first, last in rows:
                by_minor |= dict.fromkeys(range(first, last + 1), _shape(go_type, path, fields, span))
            properties[name] = span.fold(by_minor)
    return properties


def _shape(go_type: str, path: str, fields: Fields, span: Span) -> Schema:
    if go_type == "object":
        return {"type": "object", "properties": _properties(path, fields, span)}
    if go_type.startswith("list["):
        return {"type": "array", "items": _shape(go_type[5:-1], f"{path}[]", fields, span)}
    if go_type.startswith("map["):
        return {"type": "object", "additionalProperties": _shape(go_type[4:-1], path, fields, span)}
    return _SCALARS[go_type]

"""Rewrites one of upstream's field schemas in the dialect that `gen` reads."""

from tools.pack_schemas.ranges import Schema
from tools.pack_schemas.upstream import Definitions, short_name

REFERENCE = "#/$defs/"
QUANTITY: Schema = {"type": ["string", "number"], "format": "quantity"}

# The two source archives spell these differently, and neither says what the string must hold.
_SCALARS: dict[str, Schema] = {
    "api.resource.Quantity": QUANTITY,
    "util.intstr.IntOrString": {"type": ["string", "integer"], "format": "int32"},
}
_FORMATS = {"int32", "int64", "byte", "date-time"}
_PATCH_KEYS = {"x-kubernetes-patch-merge-key": "x-merge-key", "x-kubernetes-patch-strategy": "x-patch"}


def convert(field: Schema, definitions: Definitions) -> Schema:
    patching = {ours: field[theirs] for theirs, ours in _PATCH_KEYS.items() if theirs in field}
    if "x-patch" in patching:
        patching["x-patch"] = patching["x-patch"].replace("|", ",")
    return _shape(field, definitions) | patching


def referent(field: Schema) -> str | None:
    """The definition that a converted field holds, directly or in a list or map."""
    if "$ref" in field:
        return str(field["$ref"]).removeprefix(REFERENCE)
    inner = field.get("items") or field.get("additionalProperties")
    return referent(inner) if inner else None


def _shape(field: Schema, definitions: Definitions) -> Schema:
    if "$ref" in field:
        name = short_name(field["$ref"])
        if name in _SCALARS:
            return dict(_SCALARS[name])
        if "properties" in definitions[name]:
            return {"$ref": REFERENCE + name}
        return _shape(definitions[name], definitions)
    if "type" not in field:
        return {}
    types = [field["type"]] if isinstance(field["type"], str) else field["type"]
    (only,) = (name for name in types if name != "null")
    shape: Schema = {"type": only}
    if field.get("format") in _FORMATS:
        shape["format"] = field["format"]
    for key in ("items", "additionalProperties"):
        if isinstance(field.get(key), dict):
            shape[key] = _shape(field[key], definitions)
    return shape

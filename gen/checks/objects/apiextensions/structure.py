"""What makes a schema structural: each field has one type, which no allOf, anyOf, oneOf or not changes."""

from collections.abc import Iterator

from gen.checks.objects.apiextensions.list_types import LIST_TYPE, MAP_KEYS, MAP_TYPE
from gen.checks.vocabulary import forbidden, required
from gen.diagnostics import Diagnostic, quote
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, REQUIRED_FIELD
from gen.values.field import Field

EMBEDDED = "x-kubernetes-embedded-resource"
PRESERVE = "x-kubernetes-preserve-unknown-fields"
INT_OR_STRING = "x-kubernetes-int-or-string"

_JUNCTORS = frozenset({"allOf", "anyOf", "oneOf", "not"})
_IN_BRANCH = "under allOf, anyOf, oneOf or not"
_OUTSIDE_ONLY = frozenset(
    {
        "type",
        "title",
        "description",
        "nullable",
        "default",
        "additionalProperties",
        "x-kubernetes-validations",
    }
    | {EMBEDDED, PRESERVE, INT_OR_STRING, LIST_TYPE, MAP_KEYS, MAP_TYPE}
)
# Go keeps these behind pointers, so that zero and false count as set.
_POINTERS = frozenset(
    {
        "default",
        "additionalProperties",
        "items",
        "not",
        "minimum",
        "maximum",
        "multipleOf",
        LIST_TYPE,
        MAP_TYPE,
    }
    | {f"{bound}{what}" for bound in ("min", "max") for what in ("Length", "Items", "Properties")}
)
_UNREAD = ("example", "externalDocs")


def branches(node: Field) -> list[Field]:
    keys = node.mapping
    if _JUNCTORS.isdisjoint(keys):
        return []
    listed = [*node["allOf"], *node["anyOf"], *node["oneOf"]]
    return listed if keys.get("not") is None else [*listed, node["not"]]


def _said(node: Field) -> list[str]:
    """The keywords that have an effect."""
    keys = node.mapping
    return [
        key
        for key, value in keys.items()
        if key != "items" or isinstance(value, dict)
        if key not in _UNREAD and (value is not None if key in _POINTERS else value)
    ]


def check_root(root: Field) -> Iterator[Diagnostic]:
    if root["type"].text not in ("", "object"):
        yield root["type"].report(INVALID_VALUE, "the root of a schema must be an object")
    yield from forbidden(root["additionalProperties"], "at the root")
    if not root[EMBEDDED]:
        yield from _resource_fields(root)
    metadata, reason = root["properties"]["metadata"], "in the top-level metadata"
    hint = "only name and generateName can be restricted"
    for key in _said(metadata):
        if key not in ("type", "default", "properties"):
            yield from forbidden(metadata[key], reason, hint)
    for name, field in metadata["properties"].items():
        if name not in ("name", "generateName"):
            yield field.report(CONFLICTING_FIELDS, f"{name} cannot be set {reason}", hint)
    for branch in branches(root):
        yield from _declared_outside(branch, root)


def _declared_outside(branch: Field, outside: Field) -> Iterator[Diagnostic]:
    """The server asks this only of the root's branches."""
    for inner in branches(branch):
        yield from _declared_outside(inner, outside)
    pairs = [(field, outside["properties"][name]) for name, field in branch["properties"].items()]
    if "items" in _said(branch):
        pairs.append((branch["items"], outside["items"]))
    for field, declared in pairs:
        if declared.is_set:
            yield from _declared_outside(field, declared) if field else ()
        else:
            message = f"{quote(field.key)} stands only {_IN_BRANCH}"
            yield field.report(REQUIRED_FIELD, message, "declare it outside too, with its type")


def _resource_fields(node: Field) -> Iterator[Diagnostic]:
    properties = node["properties"]
    for name, wanted in (("apiVersion", "string"), ("kind", "string"), ("metadata", "object")):
        if name in properties.mapping and (kind := properties[name]["type"]).text != wanted:
            yield kind.report(INVALID_VALUE, f"a resource's {name} must have the type {wanted}")


def check_structure(node: Field) -> Iterator[Diagnostic]:
    """A schema outside all branches."""
    keys = node.mapping
    if keys.get(EMBEDDED):
        yield from _embedded(node)
    elif not (keys.get("type") or keys.get(PRESERVE) or keys.get(INT_OR_STRING)):
        yield from required(node["type"], f"give a type, or {PRESERVE}: true for any value")
    if keys.get("type") == "array" and keys.get("items") is None:
        yield from required(node["items"])
    for key in (PRESERVE, EMBEDDED) if keys.get(INT_OR_STRING) else ():
        yield from forbidden(node[key], f"with {INT_OR_STRING}") if node[key] else ()


def _embedded(node: Field) -> Iterator[Diagnostic]:
    if node["type"].text != "object":
        yield node["type"].report(INVALID_VALUE, "an embedded resource must have the type object")
    yield from forbidden(node["additionalProperties"], "in an embedded resource")
    if not node[PRESERVE]:
        yield from required(node["properties"], f"list the resource's fields, or set {PRESERVE}: true")
    yield from _resource_fields(node)


def check_branch(node: Field) -> Iterator[Diagnostic]:
    """A schema at any depth in a branch."""
    for key in _said(node):
        if key == "additionalProperties" and node[key].value is False:
            continue  # newer servers take it
        if key in _OUTSIDE_ONLY and not (key == "type" and _spells_int_or_string(node)):
            yield from forbidden(node[key], _IN_BRANCH, "move it outside")
    if "metadata" in node["properties"].mapping:
        yield node["properties"]["metadata"].report(
            CONFLICTING_FIELDS, f"metadata cannot be set {_IN_BRANCH}"
        )


def _spells_int_or_string(branch: Field) -> bool:
    """`anyOf: [{type: integer}, {type: string}]` may stand in a field's schema, or first in its allOf."""
    pair = branch.parent
    if pair is None or pair.key != "anyOf" or (holder := pair.parent) is None:
        return False
    if isinstance(holder.key, int) and (holder.key or holder.parent is None or holder.parent.key != "allOf"):
        return False
    return [(_said(each), each["type"].text) for each in pair] == [
        (["type"], "integer"),
        (["type"], "string"),
    ]

"""The extensions of a CRD's schema that say how lists and maps are merged."""

from collections.abc import Iterator

from gen.checks.vocabulary import Scope, forbidden, pointer_choice, required, unique
from gen.diagnostics import Diagnostic, did_you_mean
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, REQUIRED_FIELD
from gen.values.field import Field

LIST_TYPE = "x-kubernetes-list-type"
MAP_TYPE = "x-kubernetes-map-type"
MAP_KEYS = "x-kubernetes-list-map-keys"


def check_merging(node: Field, scope: Scope) -> Iterator[Diagnostic]:
    list_type, items = node[LIST_TYPE], node["items"]
    yield from pointer_choice(list_type, ("atomic", "map", "set"), "a list type")
    if node["type"].text != "array":
        yield from forbidden(list_type, "unless the type is array")
    if scope.since(17):
        yield from pointer_choice(node[MAP_TYPE], ("atomic", "granular"), "a map type")
        if node["type"].text != "object":
            yield from forbidden(node[MAP_TYPE], "unless the type is object")
    if list_type.text == "map":
        yield from _map_keys(node[MAP_KEYS], items, scope)
    elif node[MAP_KEYS]:
        yield from forbidden(node[MAP_KEYS], f"without {LIST_TYPE}: map")
    if list_type.text == "set":
        yield from _set_items(items, scope)
    if list_type.text in ("map", "set") and items["nullable"] and scope.since(18):
        yield from forbidden(items["nullable"], f"in the items of a {list_type.text}")


def _set_items(items: Field, scope: Scope) -> Iterator[Diagnostic]:
    message = "the items of a set must be atomic"
    if items["type"].text == "array" and items[LIST_TYPE].text in ("map", "set"):
        yield items[LIST_TYPE].report(CONFLICTING_FIELDS, message, "write atomic")
    elif items["type"].text == "object" and items[MAP_TYPE].text != "atomic" and scope.since(17):
        yield items[MAP_TYPE].report(CONFLICTING_FIELDS, message, f"set {MAP_TYPE}: atomic")


def _map_keys(keys: Field, items: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from required(keys, "name the fields that tell the items apart")
    if items["type"].text != "object":
        yield items["type"].report(CONFLICTING_FIELDS, f"with {LIST_TYPE}: map, the items must be objects")
        return
    yield from unique(keys, "key", lambda key: key.text)
    properties, needed = items["properties"], [name.text for name in items["required"]]
    for key in keys:
        field = properties[key.text]
        if key.text not in properties.mapping:
            hint = did_you_mean(key.text, properties.mapping)
            yield key.report(INVALID_VALUE, f"the items have no property {key.quoted}", hint)
        elif field["type"].text in ("array", "object"):
            yield key.report(
                INVALID_VALUE, f"the key {key.quoted} must be a scalar, not an {field['type'].text}"
            )
        elif scope.since(18) and field["nullable"]:
            yield from forbidden(field["nullable"], "in a key of a list")
        elif scope.since(18) and key.text not in needed and not field["default"].is_set:
            yield key.report(REQUIRED_FIELD, f"the key {key.quoted} must be required or have a default")

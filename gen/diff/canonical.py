"""One form for all the ways to write an object, so that equal objects compare equal."""

import base64
from contextlib import suppress
from typing import Any

from gen.diff.defaults import defaults_of
from gen.diff.model import NODE, SECRET
from gen.kube.manifest import LAST_APPLIED, Manifest
from gen.kube.quantities import parse_quantity
from gen.schema import Node
from gen.schema.catalog import catalog_for
from gen.values.field import Field

_METADATA = ("labels", "annotations", "finalizers", "ownerReferences")
_BOOKKEEPING = frozenset(
    {
        LAST_APPLIED,
        "batch.kubernetes.io/job-tracking",
        "deployment.kubernetes.io/revision",
        "deprecated.daemonset.template.generation",
    }
)
_NODE_STATUS = ("capacity", "allocatable", "addresses", "daemonEndpoints", "nodeInfo")
_NEVER_COMPARED = frozenset(
    {("ObjectMeta", "creationTimestamp"), ("Taint", "timeAdded")}
    | {("PersistentVolumeClaim", key) for key in ("apiVersion", "kind", "status")}
)
# For these, empty is not the same as absent.
_TELLING_TYPES = ("LabelSelector", "EmptyDirVolumeSource", "CustomResourceSubresourceStatus")
_TELLING_KEY = "storageClassName"


class Quantity(str):
    """It prints as it was spelt, and equals any other spelling."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        with suppress(ValueError):
            return parse_quantity(str(self)) == parse_quantity(str(other))
        return str(self) == str(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return 0


class Struct(dict[str, Any]):
    """A mapping without its defaults. Those that were written are kept aside, to be shown in a change."""

    __slots__ = ("omitted",)
    omitted: dict[str, Any]


class Keyed(list[Any]):
    """A list whose items are told apart by one of their fields."""

    __slots__ = ("key",)
    key: str


def canonical(manifest: Manifest) -> dict[str, Any]:
    """Without its identity, status, bookkeeping, defaults and empty values."""
    field = Field(manifest.body)
    body = {key: value for key, value in manifest.body.items() if key not in ("apiVersion", "kind", "status")}
    metadata = body["metadata"] = {key: field["metadata"][key].value for key in _METADATA}
    metadata["annotations"] = {
        key: value for key, value in Field(metadata)["annotations"].mapping.items() if key not in _BOOKKEEPING
    }
    if manifest.group_kind == NODE:
        body["status"] = {key: field["status"][key].value for key in _NODE_STATUS}
        if taints := list(field["spec"]["taints"]):
            taints.sort(key=lambda taint: (taint["key"].text, taint["effect"].text))
            body["spec"] = {**body["spec"], "taints": [taint.value for taint in taints]}
    elif manifest.group_kind == SECRET:
        body["data"] = secret_data(field)
        body.pop("stringData", None)
    kind = catalog_for(None).kind(manifest.api_version, manifest.kind)
    if kind and kind.definition:
        return _struct(body, kind.definition)
    return body | {"metadata": _struct(metadata, "meta.v1.ObjectMeta")}


def secret_data(secret: Field) -> dict[str, str]:
    data = {key: "".join(str(value.value or "").split()) for key, value in secret["data"].items()}
    for key, value in secret["stringData"].items():
        data[key] = base64.b64encode(str(value.value or "").encode(errors="replace")).decode()
    return data


def _value(value: Any, node: Node) -> Any:
    if isinstance(value, dict):
        if "$ref" in node:
            return _struct(value, node["$ref"].rpartition("/")[2])
        if isinstance(each := node.get("additionalProperties"), dict):
            return {key: "" if item is None else _value(item, each) for key, item in value.items()}
    elif isinstance(value, list) and "items" in node:
        items = [_value(item, node["items"]) for item in value]
        if "x-merge-key" not in node:
            return items
        keyed = Keyed(items)
        keyed.key = node["x-merge-key"]
        return keyed
    elif node.get("format") == "quantity" and isinstance(value, str | int | float):
        return Quantity(value)
    return value


def _struct(value: dict[str, Any], definition: str) -> dict[str, Any]:
    properties = catalog_for(None).definition(definition).get("properties")
    if not properties:
        return value
    type_name = definition.rpartition(".")[2]
    defaults = defaults_of(type_name, value)
    result = Struct()
    result.omitted = {}
    for key, written in value.items():
        if written is None or (type_name, key) in _NEVER_COMPARED:
            continue
        node = properties.get(key, {})
        tidy = _value(written, node)
        is_empty = isinstance(tidy, str | list | dict) and not tidy
        if (key in defaults and tidy == defaults[key]) or (
            is_empty and key != _TELLING_KEY and not node.get("$ref", "").endswith(_TELLING_TYPES)
        ):
            result.omitted[key] = tidy
        else:
            result[key] = tidy
    return result

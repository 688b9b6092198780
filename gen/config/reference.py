"""The config's schema as documentation: for editors, for `explain`, and for the reference page."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gen.addons.addon import Addon
from gen.addons.upstream import SOURCES, upstream_addon
from gen.config.settings import settings_schema
from gen.diagnostics import choices_hint, listed, nearest, quote
from gen.schema import Node, Schema
from gen.schema.catalog import catalog_for
from gen.schema.graph import types_of
from gen.schema.spellings import in_any_spelling

_TYPE_NAMES = {"object": "map", "array": "list"}
ANY_NAME = "<name>"
REFERENCES = {
    "$from": "Stands for the value at a path of the merged config, with its defaults: {$from: vars.pool}.",
    "$template": 'Stands for what Jinja makes of cluster, pools and vars: {$template: "{{ vars.x }}"}.',
    "$env": "Stands for a secret in an environment variable, which is read when it is needed: {$env: TOKEN}.",
    "$file": "Stands for a secret in a file, which is read when it is needed: {$file: secrets/token}.",
}
_OF_A_PLAIN_MAPPING = {"type", "description", "title", "default", "properties", "additionalProperties"}
# Our formats mean nothing to editors, or something else. The others judge a whole, and a layer is a part.
_NOT_FOR_A_LAYER = {
    *("format", "required", "minProperties", "dependentRequired", "dependentSchemas"),
    *("if", "then", "else", "contains", "oneOf"),  # the last comes back as anyOf
}
_REFERENCE = "genmanifests.Reference"  # among the editor's definitions


class Entry(NamedTuple):
    """One field of the config."""

    path: str
    node: Node
    schema: Schema
    definition: str = ""  # the name that its `$ref` gave

    @property
    def description(self) -> str:
        return str(self.node.get("description", ""))

    @property
    def type(self) -> str:
        branches = [self.schema.resolved(branch) for branch in self.node.get("anyOf", [self.node])]
        if choices := [
            choice for each in branches for choice in each.get("enum", ()) if choice not in ("", None)
        ]:
            return listed(choices, "or")
        names = [
            _TYPE_NAMES.get(kind, kind) for each in branches for kind in types_of(each) if kind != "null"
        ]
        return listed(dict.fromkeys(names), "or") or "any"

    @property
    def default(self) -> str:
        if "default" not in self.node:
            return str(self.node.get("x-default", ""))
        value = self.node["default"]
        return value if value and isinstance(value, str) else json.dumps(value)

    def children(self) -> Iterator["Entry"]:
        """The fields of this mapping, or of this list's items."""
        node, path = self.schema.shaped(self.node, "object"), self.path
        if "properties" not in node and (item := self.schema.child(self.node, 0)):
            node, path = self.schema.shaped(item, "object"), f"{path}[]"
        for name, written in node.get("properties", {}).items():
            definition = written.get("$ref", "").rpartition("/")[2] if isinstance(written, dict) else ""
            yield Entry(f"{path}.{name}".lstrip("."), self.schema.child(node, name), self.schema, definition)
        if "properties" in (named := self.schema.resolved(node.get("additionalProperties"))):
            yield Entry(f"{path}.{ANY_NAME}", named, self.schema)


def whole_schema(addons: dict[str, Addon]) -> Schema:
    """The config's schema for any Kubernetes version, with each addon's options in their place."""
    catalog = catalog_for(None)
    root = dict(settings_schema(catalog).bundled)
    definitions, options = dict(root.pop("$defs")), {}
    for name, addon in addons.items():
        bundled = dict(addon.schema(catalog).bundled)
        if any(definitions.get(key, node) != node for key, node in bundled.get("$defs", {}).items()):
            bundled = _prefixed(bundled, f"{name}_")
        definitions |= bundled.pop("$defs", {})
        options[name] = bundled
    upstream = upstream_addon(ANY_NAME).schema(catalog).root
    slot = root["properties"]["addons"] | {"properties": options, "additionalProperties": upstream}
    root["properties"] = root["properties"] | {"addons": slot}
    return Schema(root, definitions.__getitem__)


def _prefixed(bundled: Node, prefix: str) -> Node:
    """A schema with its definitions renamed, for when two addons mean different things by one name."""
    renamed: Node = json.loads(json.dumps(bundled).replace('"#/$defs/', f'"#/$defs/{prefix}'))
    return renamed | {"$defs": {prefix + name: node for name, node in renamed["$defs"].items()}}


def find_entry(schema: Schema, steps: Sequence[str | int]) -> Entry:
    """Raises LookupError with a message and a hint."""
    entry = Entry("", schema.root, schema)
    for step in (step for step in steps if isinstance(step, str)):
        if entry.path == "vars":
            break  # its keys are the user's
        children = {child.path.rpartition(".")[2]: child for child in entry.children()}
        if step not in children and ANY_NAME in children and not nearest(step, children, cutoff=0.8):
            fields = {child.path.rpartition(".")[2]: child for child in children[ANY_NAME].children()}
            entry = fields.get(step, children[ANY_NAME])  # `nodePools.taints` may skip the name
        elif step in children:
            entry = children[step]
        else:
            children.pop(ANY_NAME, None)
            raise LookupError(
                f"{entry.path or 'the config'} has no field {quote(step)}", choices_hint(step, children)
            )
    return entry


def editor_schema(addons: dict[str, Addon]) -> Node:
    """A schema for one file, which may be a layer: any key may be null, or a reference."""
    root = _for_layer(whole_schema(addons).bundled)
    for key in ("apiVersion", "extends"):  # they are read before there is anything to refer to
        root["properties"][key] = root["properties"][key]["anyOf"][0]
    slot = root["properties"]["addons"]
    slot = slot.get("anyOf", [slot])[0]
    root["$defs"]["upstream"] = slot["additionalProperties"]
    has_source = {"type": "object", "anyOf": [{"required": [key]} for key in SOURCES]}
    upstream = {"$ref": "#/$defs/upstream"}
    # Without --config, a name that we do not know may be that of the user's own addon.
    slot["additionalProperties"] = {"anyOf": [upstream, {"type": ["object", "null"]}]}
    for name in (name for name, addon in addons.items() if addon.built_in):
        slot["properties"][name] = {"if": has_source, "then": upstream, "else": slot["properties"][name]}
    root["$defs"][_REFERENCE] = {
        "description": "A reference, which stands for a value.",
        "type": "object",
        "properties": {key: {"description": text, "type": "string"} for key, text in REFERENCES.items()},
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root}


def _or_reference(node: Any) -> Any:
    if not isinstance(node, dict) or not node.keys() - {"description"}:
        return node
    reference = {"$ref": f"#/$defs/{_REFERENCE}"}
    if node.get("type") == ["object", "null"] and node.keys() <= _OF_A_PLAIN_MAPPING:
        # An editor's messages are clearer where it need not choose between alternatives.
        keys = "|".join(map(re.escape, REFERENCES))
        dependent = dict.fromkeys(REFERENCES, reference)
        return node | {"patternProperties": {f"^({keys})$": True}, "dependentSchemas": dependent}
    shown = {key: node[key] for key in ("description", "default") if key in node}
    return shown | {"anyOf": [node, reference]}


def _for_layer(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    result = {key: value for key, value in node.items() if key not in _NOT_FOR_A_LAYER and key[:2] != "x-"}
    if node.get("not"):  # an empty one forbids the key
        del result["not"]
    for keyword in node.keys() & {"properties", "patternProperties"}:
        result[keyword] = {name: _or_reference(_for_layer(each)) for name, each in node[keyword].items()}
    if "$defs" in node:
        result["$defs"] = {name: _for_layer(each) for name, each in node["$defs"].items()}
    for keyword in node.keys() & {"items", "additionalProperties"}:
        result[keyword] = _or_reference(_for_layer(node[keyword]))
    if "propertyNames" in node:
        result["propertyNames"] = _for_layer(node["propertyNames"])
    if "prefixItems" in node:
        result["prefixItems"] = [_or_reference(_for_layer(each)) for each in node["prefixItems"]]
    if "allOf" in node:
        result["allOf"] = [_for_layer(branch) for branch in node["allOf"]]
    if branches := node.get("anyOf") or node.get("oneOf"):  # widened, more than one may fit
        result["anyOf"] = [_for_layer(branch) for branch in branches]
    return in_any_spelling(result)

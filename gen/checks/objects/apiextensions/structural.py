"""A CRD's structural schema: its translation to JSON Schema, and the defaults that it gives a value."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from gen.checks.vocabulary import unique
from gen.diagnostics import Diagnostic, InputError
from gen.diagnostics.rules import LIMIT_EXCEEDED, warning
from gen.files import limits
from gen.kube.go_patterns import go_pattern
from gen.kube.versions import Version
from gen.schema import Node, go_keywords
from gen.values.field import Field
from gen.values.origins import derived

NOT_CHECKED = warning(
    "not-checked",
    "genmanifests could not evaluate a CEL rule, a pattern or a CRD, so an API server may still refuse the "
    "resource.",
)

_JUNCTORS = ("allOf", "anyOf", "oneOf")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_PRESERVE = "x-kubernetes-preserve-unknown-fields"
_INT_OR_STRING = "x-kubernetes-int-or-string"
EMBEDDED = "x-kubernetes-embedded-resource"


def json_schema(node: Any, *, closed: bool, version: Version | None = None) -> Node:
    """With `closed`, the keys that the server would prune are refused, as kubectl's strict mode has it.

    CEL rules are left out, and so is a pattern that cannot be run here.
    """
    if not isinstance(node, dict):
        return {}
    node = {keyword: value for keyword, value in node.items() if value is not None}
    schema = _value_keywords(node) | _go_keywords(node, version)
    translate = partial(json_schema, version=version)
    for keyword in filter(node.get, _JUNCTORS):
        schema[keyword] = [translate(branch, closed=False) for branch in node[keyword]]
    if node.get("not") and _is_exact(node["not"]):
        schema["not"] = translate(node["not"], closed=False)
    if "oneOf" in schema and not _is_exact(node["oneOf"]):
        schema.setdefault("allOf", []).append({"anyOf": schema.pop("oneOf")})
    if "items" in node:
        schema["items"] = translate(node["items"], closed=closed and not node.get(_PRESERVE))
    properties = {key: translate(each, closed=closed) for key, each in node.get("properties", {}).items()}
    if node.get(EMBEDDED):
        properties = {"apiVersion": {"type": "string"}, "kind": {"type": "string"}} | properties
        properties["metadata"] = {"$ref": "#/$defs/meta.v1.ObjectMeta"}
        schema["required"] = list(dict.fromkeys([*schema.get("required", ()), "apiVersion", "kind"]))
    if properties:
        schema["properties"] = properties
    if isinstance(others := node.get("additionalProperties"), dict):
        schema["additionalProperties"] = translate(others, closed=closed)
    elif others is False or (
        closed and not others and node.get("type") == "object" and not node.get(_PRESERVE)
    ):
        schema["additionalProperties"] = False
    return schema


def _is_exact(node: Any) -> bool:
    """Whether nothing is left out of a schema: under `not` or `oneOf`, that would make it stricter."""
    if isinstance(node, list):
        return all(map(_is_exact, node))
    if not isinstance(node, dict):
        return True
    pattern = node.get("pattern")
    is_unread = isinstance(pattern, str) and pattern and not go_pattern(pattern)
    return not is_unread and all(map(_is_exact, node.values()))


def _go_keywords(node: Node, version: Version | None) -> Node:
    schema: Node = {}
    if node.get("multipleOf", 0) > 0:
        # A newer server than those we have asked gets the benefit of the doubt for its rounding.
        schema[go_keywords.MULTIPLE if version and version.minor <= 34 else "multipleOf"] = node["multipleOf"]
    if (pattern := node.get("pattern")) and go_pattern(pattern):
        schema[go_keywords.PATTERN] = pattern
    if name := node.get("format"):
        from gen.kube.crd_formats import crd_format

        if (known := crd_format(name)) and (version is None or version.minor >= known.since):
            schema[go_keywords.FORMAT] = name
    return schema


def _value_keywords(node: Node) -> Node:
    schema: Node = {keyword: node[keyword] for keyword in _COUNTS if node.get(keyword, -1) >= 0}
    if types := ["integer", "string"] if node.get(_INT_OR_STRING) else list(filter(None, [node.get("type")])):
        schema["type"] = [*types, "null"] if node.get("nullable") else types
    if node.get("enum") and "$ref" not in str(node["enum"]):  # Schema would take it for a reference
        schema["enum"] = [*node["enum"], None] if node.get("nullable") else node["enum"]
    if node.get("required"):
        schema["required"] = list(dict.fromkeys(filter(None, node["required"])))
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if bound in node:
            schema[exclusive if node.get(exclusive) else bound] = node[bound]
    if node.get("x-kubernetes-list-type") == "set":
        schema["uniqueItems"] = True
    return schema


def _child(node: Field, key: str) -> Field:
    return node["properties"][key] if key in node["properties"].mapping else node["additionalProperties"]


def defaulted(value: Any, node: Field) -> Any:
    """`value` as the server validates it: without the nulls that are not nullable, and with defaults."""
    return _Defaulter().complete(value, node)


class _Defaulter:
    """Defaults within defaults grow like aliases of aliases, and have the same limit."""

    def __init__(self) -> None:
        self._added = 0
        self._known: dict[int, tuple[Any, int]] = {}  # by schema: its completed default, and its nodes

    def complete(self, value: Any, node: Field) -> Any:
        if value is None and not node["nullable"]:
            return self._default(node)
        if isinstance(value, list) and node["items"]:
            return derived([self.complete(item, node["items"]) for item in value], value)
        if not isinstance(value, dict) or not node.mapping:
            return value
        result = {}
        for key, item in value.items():
            child = _child(node, key)
            if (
                (completed := self.complete(item, child)) is not None
                or child["nullable"]
                or not child.mapping
            ):
                result[key] = completed
        for key, child in node["properties"].items():
            if key not in value and child["default"].is_set:
                result[key] = self._default(child)
        return derived(result, value)

    def _default(self, node: Field) -> Any:
        default, before = node["default"], self._added
        if default.value is None:
            return None
        if id(node.value) not in self._known:
            completed = self.complete(default.value, node)
            self._known[id(node.value)] = completed, self._added - before + _nodes(default.value)
        completed, nodes = self._known[id(node.value)]
        self._added = before + nodes
        if self._added > limits.ALIAS_NODES:
            message = f"a CRD's defaults expand past the limit of {limits.ALIAS_NODES:,} nodes"
            raise InputError([default.report(LIMIT_EXCEEDED, message)])
        return completed


def _nodes(value: Any) -> int:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(_nodes, items))


def described(field: Field, node: Field) -> Iterator[tuple[Field, Field]]:
    """Each part of a value that is set and has a schema, with that schema."""
    if field.is_set and node.mapping:
        yield field, node
        for item in field:
            yield from described(item, node["items"])
        for key, item in field.items():
            yield from described(item, _child(node, key))


def repeated_map_keys(field: Field, node: Field) -> Iterator[Diagnostic]:
    """JSON Schema has no word for a list whose items are unique by some of their keys."""
    for items, schema in described(field, node):
        if keys := [key.text for key in schema["x-kubernetes-list-map-keys"]]:
            yield from unique(items, "key", partial(_map_key, keys))


def _map_key(keys: list[str], item: Field) -> str:
    return ", ".join(f"{key}={item[key].value}" for key in keys)


def unread_patterns(field: Field, node: Field) -> Iterator[Diagnostic]:
    """Says so where `json_schema` has left out a pattern of this one place."""
    own = [node.mapping.get(keyword) for keyword in (*_JUNCTORS, "not")]
    if not _is_exact([*own, {"pattern": node["pattern"].text}]):
        hint = "this needs google-re2, which is not installed or cannot read the pattern"
        yield field.report(NOT_CHECKED, "a pattern was not checked", hint)

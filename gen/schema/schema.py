"""A schema together with the definitions that it refers to."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NoReturn, cast

from gen import limits
from gen.diagnostics import Diagnostic, Origin
from gen.field import Field
from gen.schema.accept import DEFS, Definitions, Node, accepts
from gen.schema.formats import QUANTITIES
from gen.values import Record, Unquoted, derived, located, origin_of
from gen.yamlio.scalars import BOOLEANS, resolve, resolve_number

_REFERENCE = re.compile(r'"\$ref": "#/\$defs/([^"]+)"')


def _undefined(name: str) -> NoReturn:
    raise KeyError(name)


def types_of(node: Node) -> list[str]:
    types = node.get("type", [])
    return [types] if isinstance(types, str) else list(types)


class Schema:
    """`definitions` gives what a `$ref` names."""

    def __init__(self, root: Node, definitions: Definitions = _undefined, release: str = "") -> None:
        self.root = root
        self.release = release  # what the root's version ranges count, such as "Kubernetes"
        self.definition = definitions

    def resolved(self, node: Any) -> Node:
        """`node` with its references followed. Its own keywords win over those that it refers to."""
        if not isinstance(node, dict):
            return {}
        for _ in range(limits.NESTING):
            if "$ref" not in node:
                return cast(Node, node)
            own = {keyword: value for keyword, value in node.items() if keyword != "$ref"}
            target = self.definition(node["$ref"].removeprefix(DEFS))
            node = target | own if own else target
        raise ValueError(f"{node['$ref']} refers to itself")

    def shaped(self, node: Any, shape: str) -> Node:
        """`node`, or the one of its alternatives that takes an "object", an "array" or a "scalar"."""
        resolved = self.resolved(node)
        for branch in map(self.resolved, resolved.get("anyOf") or resolved.get("oneOf") or ()):
            types = types_of(branch)
            if shape in types or (shape == "scalar" and set(types) - {"object", "array", "null"}):
                return resolved | branch
        return resolved

    def child(self, node: Any, key: str | int) -> Node:
        """The schema of a key's value or of an item. It is empty where anything goes or nothing does."""
        if isinstance(key, int):
            return self.resolved(self.shaped(node, "array").get("items"))
        node = self.shaped(node, "object")
        return self.resolved(node.get("properties", {}).get(key, node.get("additionalProperties")))

    @cached_property
    def bundled(self) -> Node:
        """The schema as one document, with every definition that it needs."""
        needed: dict[str, Node] = {}
        pending = [self.root]
        while pending:
            for name in _references(pending.pop()):
                if name not in needed:
                    needed[name] = self.definition(name)
                    pending.append(needed[name])
        return {**self.root, "$defs": needed} if needed else self.root

    def verify(self) -> None:
        """Raises ValueError unless every reference leads somewhere."""
        try:
            for name in self.bundled.get("$defs", ()):
                self.resolved({"$ref": DEFS + name})
        except KeyError as error:
            raise ValueError(f"nothing defines {DEFS}{error.args[0]}") from None

    def typed(self, value: Any, node: Node | None = None, *, defaults: bool = False) -> Any:
        """`value` with each scalar given the type that the schema wants, from its text as typed."""
        node = self.root if node is None else node
        if node.get("x-typed-later") and value != "":
            return value
        if isinstance(value, str):
            return _typed_scalar(value, self.shaped(node, "scalar"))
        if isinstance(value, list):
            item = self.child(node, 0)
            return derived([self.typed(each, item, defaults=defaults) for each in value], value)
        if not isinstance(value, dict):
            return value
        node = self.shaped(node, "object")
        result = {
            key: self.typed(each, self.child(node, key), defaults=defaults) for key, each in value.items()
        }
        return self._completed(result, node, origin_of(value)) if defaults else derived(result, value)

    def _completed(self, mapping: dict[str, Any], node: Node, origin: Origin | None) -> dict[str, Any]:
        """A field with no value is unset and takes its default. A map's entry with no value is empty."""
        fields = node.get("properties", {})
        for key in [key for key, value in mapping.items() if value is None]:
            entry = self.child(node, key)
            if key in fields:
                del mapping[key]
            elif "string" in types_of(entry):
                mapping[key] = derived("", key)
            elif "object" in types_of(entry):
                mapping[key] = self.typed(derived({}, key), entry, defaults=True)
        if not fields:
            return located(mapping, origin)
        record = Record(mapping)
        record.origin, record.declared = origin, frozenset((*fields, *node.get("x-absent", ())))
        for name, field in fields.items():
            if name not in record and "default" in (field := self.resolved(field)):
                record[name] = self.typed(field["default"], field, defaults=True)
        return record

    def check(self, field: Field) -> list[Diagnostic]:
        if accepts(field.value, self.root, self.definition):
            return []
        from gen.schema.explain import explain  # slow to import

        return explain(self, field)


def _references(node: Any) -> Iterator[str]:
    return iter(_REFERENCE.findall(json.dumps(node)))


def _typed_scalar(text: str, node: Node) -> Any:
    types, unquoted, origin = types_of(node), isinstance(text, Unquoted), origin_of(text)
    if unquoted and not text:
        return None
    if not types and all(isinstance(choice, str) for choice in node.get("enum", [None])):
        types = ["string"]
    as_text = located(str(text), origin) if unquoted else text
    if not types:
        return located(resolve(str(text)), origin) if unquoted else text
    if "string" in types and (not unquoted or node.get("format") in QUANTITIES):
        return as_text
    if "boolean" in types and text in BOOLEANS:
        return BOOLEANS[text]
    number = resolve_number(text) if "integer" in types or "number" in types else None
    if number is None or (isinstance(number, float) and "number" not in types and "string" in types):
        return as_text
    return located(number, origin)

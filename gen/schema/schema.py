"""A schema applied to values: it types them, fills in defaults, and checks them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

from gen.diagnostics import Diagnostic, Origin
from gen.files.yaml.scalars import BOOLEANS, resolve, resolve_number
from gen.schema.accept import Node, acceptor
from gen.schema.formats import QUANTITIES
from gen.schema.graph import SchemaGraph, types_of
from gen.values.blame import Declared
from gen.values.field import Field
from gen.values.origins import Record, StandIn, Text, Unquoted, derived, located, origin_of

_CLASSES: dict[str, Any] = {
    "array": list,
    "boolean": bool,
    "integer": int | float,
    "number": int | float,
    "object": dict,
    "string": str,
}


class Schema(SchemaGraph):
    def typed(self, value: Any, node: Node | None = None, *, defaults: bool = False) -> Any:
        """`value` with each scalar given the type that the schema wants, from its text as typed."""
        node = self.root if node is None else node
        if node.get("x-typed-later") and value != "":
            return value
        result = self._typed(value, node, defaults)
        return _declared(result, self.resolved(node)) if defaults and result is not value else result

    def _typed(self, value: Any, node: Node, defaults: bool) -> Any:
        if isinstance(value, str):
            if isinstance(value, StandIn):
                value = self._fitted(value, self.shaped(node, "scalar"))
            return _typed_scalar(value, self.shaped(node, "scalar"))
        if isinstance(value, list):
            node = self.shaped(node, "array")
            items = [
                self.typed(each, self.child(node, at), defaults=defaults) for at, each in enumerate(value)
            ]
            return derived(items, value)
        if not isinstance(value, dict):
            return value
        node = self.shaped(node, "object")
        result = {
            key: self.typed(each, self.child(node, key), defaults=defaults) for key, each in value.items()
        }
        return self._completed(result, node, origin_of(value)) if defaults else derived(result, value)

    def _fitted(self, value: StandIn, node: Node) -> StandIn:
        from gen.schema.stand_ins import fitted

        schema = Schema(node, self.definition)
        return fitted(value, node, lambda text: not schema.check(Field(_typed_scalar(text, node))))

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

    @cached_property
    def accepts(self) -> Callable[[Any], bool]:
        return acceptor(self.root, self.definition)

    def check(self, field: Field) -> list[Diagnostic]:
        if self.accepts(field.value):
            return []
        from gen.schema.explain import explain  # slow to import

        return explain(self, field)


def _declared(value: Any, node: Node) -> Any:
    """Marks a value that we have just made, if it has the only type that its schema takes."""
    types, origin = set(types_of(node)) - {"null"}, origin_of(value)
    if (
        origin
        and (len(types) == 1 or types == {"integer", "number"})
        and isinstance(value, _CLASSES[min(types)])
    ):
        value.origin = Declared(*origin)
    return value


def _typed_scalar(text: str, node: Node) -> Any:
    types, unquoted, origin = types_of(node), isinstance(text, Unquoted), origin_of(text)
    if unquoted and not text:
        return None
    if not types and all(isinstance(choice, str) for choice in node.get("enum", [node.get("const")])):
        types = ["string"]
    as_text = located(str(text), origin) if unquoted or type(text) is Text else text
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

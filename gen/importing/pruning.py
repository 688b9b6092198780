"""A component's document without what says nothing, and without what the component does not know."""

from collections.abc import Sequence
from typing import Any

from gen.importing.defaults import ZERO_COUNTS, is_default, is_zero
from gen.importing.ledger import Ledger
from gen.importing.references import referring
from gen.importing.secrets import holds_secret, names_secret
from gen.schema import Node, Schema
from gen.values.field import Field

SECRET = "left out, as it may hold a secret"
HEADER = ("apiVersion", "kind")
# Maps whose keys are the user's, for plugin arguments, which have no schema here. Each entry counts.
_MAPS = ("matchLabels", "matchExpressions", "thresholds", "targetThresholds")


class Pruner:
    def __init__(self, schema: Schema, ledger: Ledger, opaque: Sequence[Field] = ()) -> None:
        """We know neither the keys nor the defaults of the `opaque` fields, so all in them counts."""
        self._opaque = {each.path for each in opaque}
        self._schema = schema
        self._ledger = ledger

    def settings(self, document: Field, defaults: dict[str, Any]) -> dict[str, Any]:
        kept = self._record(document, self._schema.root, defaults)
        return {key: value for key, value in kept.items() if key not in HEADER}

    def _record(self, record: Field, node: Node, defaults: dict[str, Any]) -> dict[str, Any]:
        known = self._schema.shaped(node, "object").get("properties")
        kept = {}
        for key, field in record.items():
            default = defaults.get(key)
            if _says_nothing(key, field.value, default):
                continue
            if known and key not in known:
                if self._value(field, {}, default):
                    self._ledger.leave(field, "unknown in this place or release")
                continue
            value = self._value(field, self._schema.child(node, key), default)
            if value and (names_secret(key) or holds_secret(value)) and not self._is_reference(key, value):
                self._ledger.leave(field, SECRET)
            elif value != {} or not field.value:
                kept[key] = value
        return kept

    @staticmethod
    def _is_reference(key: str, value: Any) -> bool:
        """The descheduler's authToken only names a Secret."""
        return key == "authToken" and isinstance(value, dict)

    def _value(self, field: Field, node: Node, default: Any) -> Any:
        if field.path in self._opaque:
            return referring(field.value, field.path, self._ledger)
        if field.key in _MAPS or isinstance(node.get("additionalProperties"), dict):
            return field.value
        if isinstance(field.value, list):
            return [self._value(item, self._schema.child(node, 0), default) for item in field]
        if isinstance(field.value, dict):
            return self._record(field, node, default if isinstance(default, dict) else {})
        return field.value


def _says_nothing(key: str, value: Any, default: Any) -> bool:
    if value is None or is_default(value, default):
        return True
    return is_zero(value) and default is not True and key not in ZERO_COUNTS

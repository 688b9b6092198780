"""What a template computed, as JSON values of a bounded size."""

from collections.abc import Iterable
from operator import is_
from typing import Any

from jinja2 import Undefined

from gen.files import limits
from gen.values.origins import derived
from gen.values.text import text

SCALARS = (str, int, float)


class RunawayError(Exception):
    """A template passed a limit."""


def as_data(value: Any) -> tuple[Any, int]:
    """The value, and roughly its bytes. Unchanged subtrees stay the same objects."""
    conversion = _Conversion()
    return conversion.data(value, 0), conversion.characters + conversion.nodes * 8


class _Conversion:
    """Measures a value on the way: a list that holds another twice over doubles at no cost in steps."""

    nodes = characters = 0

    def data(self, value: Any, depth: int) -> Any:
        if isinstance(value, str):
            self.characters += len(value)
            return value
        if value is None or isinstance(value, SCALARS):
            return value
        if isinstance(value, Undefined):
            value._fail_with_undefined_error()
        if not isinstance(value, Iterable):
            raise ValueError(f"a {type(value).__name__} is not data; is a call missing its ()?")
        parts = value if isinstance(value, dict | list) else list(value)
        self.nodes += len(parts)
        if depth > limits.NESTING or self.nodes > limits.ALIAS_NODES:
            limit = f"{limits.NESTING} levels or {limits.ALIAS_NODES:,} nodes"
            raise RunawayError(f"a value grows past the limit of {limit}")
        if isinstance(value, dict):
            entries = {text(key): self.data(item, depth + 1) for key, item in value.items()}
            if len(entries) < len(value):
                raise ValueError("two keys of a mapping are the same as text")
            same = all(value.get(key) is item for key, item in entries.items())
            return value if same else derived(entries, value)
        items = [self.data(item, depth + 1) for item in parts]
        return value if parts is value and all(map(is_, items, parts)) else derived(items, value)

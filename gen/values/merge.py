"""One tree laid over another."""

from collections.abc import Sequence
from typing import Any

from gen.values.origins import derived, origin_of
from gen.values.references import is_reference


def _merges(value: Any) -> bool:
    return isinstance(value, dict) and not is_reference(value)


def merge(base: Any, over: Any) -> Any:
    """Maps merge, anything else replaces, and null removes a key. A reference counts as one value."""
    if not _merges(over):
        return over
    below = base if _merges(base) else {}
    # A key is blamed on the layer that wrote it last, but a mapping's on the one that brought it in.
    later = {key: key for key in over}
    merged = {
        key if _merges(over.get(key)) and origin_of(key) else later.get(key, key): value
        for key, value in below.items()
    }
    for key, value in over.items():
        if value is None:
            merged.pop(key, None)
            continue
        merged[key] = merge(below.get(key), value)
        if key not in below and value and not merged[key]:
            del merged[key]  # a removal makes no parents, which could turn an addon on
    return derived(merged, over, base)


def updated(tree: Any, path: Sequence[str | int], value: Any) -> Any:
    """A copy of `tree` with `value` at `path`. Mappings on the way are made as needed."""
    if not path:
        return value
    key = path[0]
    if isinstance(key, int):
        return derived([*tree[:key], updated(tree[key], path[1:], value), *tree[key + 1 :]], tree)
    mapping = tree if _merges(tree) else {}
    return derived({**mapping, key: updated(mapping.get(key), path[1:], value)}, tree)

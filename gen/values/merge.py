"""One tree laid over another."""

from collections.abc import Sequence
from typing import Any

from gen.values.origins import derived, origin_of


def merge(base: Any, over: Any) -> Any:
    """Maps merge, anything else replaces, and null removes a key."""
    if not isinstance(over, dict):
        return over
    below = base if isinstance(base, dict) else {}
    # A key is blamed on the layer that wrote it last, but a mapping's on the one that brought it in.
    later = {key: key for key in over}
    merged = {
        key if isinstance(over.get(key), dict) and origin_of(key) else later.get(key, key): value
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
    mapping = tree if isinstance(tree, dict) else {}
    return derived({**mapping, key: updated(mapping.get(key), path[1:], value)}, tree)

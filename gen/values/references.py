"""The mappings in a config that stand for another value."""

from typing import Any

from gen.values.origins import Map

REFERENCE_KEYS = frozenset(["$from", "$template", "$env", "$file"])


class Spliced(Map):
    """A reference to a list, whose items take its place in the list that holds it."""

    __slots__ = ()


def is_reference(value: Any) -> bool:
    return isinstance(value, dict) and len(value) == 1 and not REFERENCE_KEYS.isdisjoint(value)


def mentions_reference(value: Any) -> bool:
    """Whether a reference's key stands anywhere in a tree."""
    if isinstance(value, dict):
        return not REFERENCE_KEYS.isdisjoint(value) or any(map(mentions_reference, value.values()))
    return isinstance(value, list) and any(map(mentions_reference, value))

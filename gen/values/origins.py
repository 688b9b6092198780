"""JSON values that remember where they were typed.

They are subclasses of the built-in types, so they pass through templates and merges as themselves.
Booleans and null cannot be subclassed; their key's origin stands in. Values of our own making are
plain. Trees share subtrees, so nothing changes one in place.
"""

import json
from typing import Any, TypeVar, cast

from gen.diagnostics import Origin

_T = TypeVar("_T")


class Text(str):
    __slots__ = ("origin",)
    origin: Origin | None


class Unquoted(Text):
    """A scalar as typed, whose type a schema has yet to decide."""

    __slots__ = ()


class Embedded(Text):
    """YAML text that we wrote, with the documents it was written from and so with their origins."""

    __slots__ = ("documents",)
    documents: list[Any]


class StandIn(Text):
    """One of two values that take the place of a secret. A schema may exchange it for one that fits."""

    __slots__ = ("name", "variant")
    name: str
    variant: int

    @classmethod
    def of(cls, text: str, name: str, variant: int, origin: Origin | None) -> "StandIn":
        value = cls(text)
        value.name, value.variant, value.origin = name, variant, origin
        return value


class Integer(int):
    origin: Origin | None


class Real(float):
    __slots__ = ("origin",)
    origin: Origin | None


class Map(dict[str, Any]):
    __slots__ = ("origin",)
    origin: Origin | None


class Record(Map):
    """A mapping that knows which keys its schema declares, so that unset can be told from misspelt."""

    __slots__ = ("declared",)
    declared: frozenset[str]


class Seq(list[Any]):
    __slots__ = ("origin",)
    origin: Origin | None


_LOCATED: dict[type, type] = {str: Text, int: Integer, float: Real, dict: Map, list: Seq}


def origin_of(value: object) -> Origin | None:
    return getattr(value, "origin", None)


def located(value: _T, origin: Origin | None) -> _T:
    """`value` with an origin, if it can carry one and has none of its own."""
    kind = _LOCATED.get(type(value))
    if kind is None or origin is None:
        return value
    result = kind(value)
    result.origin = origin
    return cast(_T, result)


def derived(value: _T, *sources: object) -> _T:
    """`value`, placed where the first of the values that it was worked out from was typed."""
    return located(value, next(filter(None, map(origin_of, sources)), None))


class _Lookalike:
    """Equal to a key. A dict that looks this up compares it with its own key, and so hands that over."""

    __slots__ = ("key",)

    def __init__(self, key: str) -> None:
        self.key = key

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and other == self.key:
            self.key = other
            return True
        return False


def key_in(mapping: dict[Any, Any], key: str) -> str:
    """The mapping's own key object, which knows where it was typed."""
    lookalike = _Lookalike(key)
    return lookalike.key if lookalike in mapping else key


_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


def plain(value: _T) -> _T:
    """A copy of built-in types only."""
    return cast(_T, json.loads(_encode(value)))

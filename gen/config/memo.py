"""Results that the clusters of one run share, each under a key made of all its inputs."""

import json
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeVar

from gen.values.field import Field
from gen.values.origins import Map, Seq, Text, Unquoted

_T = TypeVar("_T")

_MOST_BYTES = 16 * 2**20
_BYTES_OF_A_VALUE = 200
_BYTES_FOR_ONE_OF_JSON = 6
_BYTES_FOR_ONE_OF_YAML = 30

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Memo:
    """Two inputs are the same only if their types, their order and their origins are, at every depth.

    So no cluster can be given a value, or be blamed at a place, that it does not have itself. Any other
    input, such as a manifest, is the same only as itself. Nothing may change an input or a result.
    """

    def __init__(self) -> None:
        self._size = 0
        self._results: dict[Hashable, Any] = {}
        self._by_content: dict[Hashable, object] = {}
        self._by_identity: dict[int, object] = {}
        self._plain: dict[int, Hashable] = {}
        self._held: list[object] = []  # holding a value keeps its id its own

    @property
    def is_full(self) -> bool:
        return self._size > _MOST_BYTES

    def recall(self, work: Callable[..., _T], /, *inputs: Any) -> _T:
        """`work(*inputs)`, for work that reads nothing else."""
        key = self.key(work, *inputs)
        result: _T = self._results[key] if key in self._results else self.keep(key, work(*inputs))
        return result

    def recall_plain(self, work: Callable[[Any], _T], body: Any) -> _T:
        """`work(body)`, for work that neither reads nor gives an origin."""
        key = work, self.plain_key(body)
        result: _T = self._results[key] if key in self._results else self.keep(key, work(body))
        return result

    def plain_key(self, body: Any) -> Hashable:
        """The same for the same JSON, wherever it was typed."""
        if (key := self._plain.get(id(body))) is None:
            try:
                text = None if self.is_full else _encode(body)
            except (TypeError, ValueError, RecursionError):  # the checks have yet to see it
                text = None
            if text is None:
                self._size = _MOST_BYTES + 1  # its size is unknown
                return object()
            self._size += _BYTES_FOR_ONE_OF_JSON * len(text)
            self._held.append(body)
            key = self._plain[id(body)] = self._by_content.setdefault(text, object())
        return key

    def key(self, *inputs: Any) -> Hashable:
        """A full memo gives a key that it has never seen."""
        return object() if self.is_full else tuple(self._keys(inputs))

    def get(self, key: Hashable) -> Any:
        return self._results.get(key)

    def keep(self, key: Hashable, result: _T, size: int = 0) -> _T:
        """`size` is in bytes, for what the result holds beyond a text or its inputs."""
        if not self.is_full:
            self._size += _BYTES_OF_A_VALUE + (len(result) if isinstance(result, str) else size)
            self._results[key] = result
        return result

    def charge(self, yaml: str) -> None:
        """Counts a config's text and the values made from it, which one field in a key keeps alive."""
        self._size += _BYTES_FOR_ONE_OF_YAML * len(yaml)

    def _keys(self, values: Any) -> list[Hashable]:
        keys: list[Hashable] = []
        known = self._by_identity.get
        for each in values:
            if type(each) is str:
                self._size += len(each)  # also for what is made from it
                keys.append(each)
            else:
                keys.append(known(id(each)) or self._new_key(each))
        return keys

    def _new_key(self, value: Any) -> Hashable:
        kind: Any = type(value)
        content: Any
        if self._size > _MOST_BYTES:
            return object()
        if kind is Text or kind is Unquoted:
            self._size += len(value)
            content = kind, str(value), value.origin, type(value.origin)
        elif isinstance(value, dict):
            content = kind, self._attributes(value), *self._keys(value), *self._keys(value.values())
        elif isinstance(value, list | tuple):
            content = kind, self._attributes(value), *self._keys(value)
        elif isinstance(value, str | int | float):
            content = kind, self._attributes(value), repr(value)
        elif isinstance(value, Field):
            # Walking the value would cost as much as most checks do. One that was recalled has the same id.
            others = (getattr(value, name, None) for name in _slots(kind) if name != "value")
            content = kind, id(value.value), *self._keys(others)
        else:
            content = kind, value if kind is frozenset else id(value)
        self._size += _BYTES_OF_A_VALUE
        self._held.append(value)
        key = self._by_identity[id(value)] = self._by_content.setdefault(content, object())
        return key

    def _attributes(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind is dict or kind is list:
            return None
        if kind is Map or kind is Seq:
            return value.origin, type(value.origin)
        attributes = [getattr(value, name, None) for name in _slots(kind)]
        return tuple(self._keys((*attributes, *getattr(value, "__dict__", {}).items())))


@cache
def _slots(kind: type) -> list[str]:
    return [name for each in kind.__mro__ for name in getattr(each, "__slots__", ())]

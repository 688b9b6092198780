"""A cursor into a document, with which checks read values and report on them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gen.diagnostics import Diagnostic, Note, Origin, Rule, quote
from gen.values.origins import key_in, origin_of

_SIMPLE_KEY = re.compile(r"[\w$-]+")
_JOIN_TOKEN = re.compile(r"\bbootstrapTokens?(?:\[\d+\])?(?:\.token)?\Z")
_COLLECTIONS = (dict, list)
_new = object.__new__


def join_path(path: str, key: str | int) -> str:
    """A field path in the API server's notation: `spec.ports[0].name`, `labels[example.com/a]`."""
    if isinstance(key, int) or not _SIMPLE_KEY.fullmatch(key):
        return f"{path}[{key}]"
    return f"{path}.{key}" if path else key


class Field:
    """A value and the way to it. Stepping to what is absent gives a field whose value is None.

    As in Go, a field is false when it is absent, null, zero or empty.
    """

    __slots__ = ("key", "parent", "value")

    def __init__(self, value: Any, parent: Field | None = None, key: str | int = "") -> None:
        self.value = value
        self.parent = parent
        self.key = key

    def __getitem__(self, key: str | int) -> Field:
        # The rules' commonest step, which takes a third less without a call of __init__.
        field = _new(Field)
        field.parent = self
        field.key = key
        value = self.value
        if isinstance(value, dict):
            field.value = value.get(key)
        elif value is not None and isinstance(value, list) and isinstance(key, int) and key < len(value):
            field.value = value[key]
        else:
            field.value = None
        return field

    def at(self, *keys: str | int) -> Field:
        field = self
        for key in keys:
            field = field[key]
        return field

    def get(self, *keys: str) -> Any:
        """The value that `at` would lead to. A rule that seldom applies asks this first, for speed."""
        value = self.value
        for key in keys:
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    def each(self, key: str) -> list[Field]:
        """The items of the list at `key`."""
        value = self.value
        if not isinstance(value, dict) or not isinstance(items := value.get(key), list):
            return []
        holder = Field(items, self, key)
        return [Field(item, holder, index) for index, item in enumerate(items)]

    def set_in_each(self, key: str, inner: str) -> list[Field]:
        """The field `inner` of those items of the list at `key` that set it."""
        found = []
        if isinstance(items := self.get(key), list):
            for index, item in enumerate(items):
                if isinstance(item, dict) and item.get(inner) is not None:
                    found.append(self[key][index][inner])
        return found

    def __bool__(self) -> bool:
        return bool(self.value)

    def __len__(self) -> int:
        return len(self.value) if isinstance(self.value, _COLLECTIONS) else 0

    def __iter__(self) -> Iterator[Field]:
        """The items of a list."""
        if isinstance(self.value, list):
            for index, item in enumerate(self.value):
                yield Field(item, self, index)

    def items(self) -> Iterator[tuple[str, Field]]:
        """The entries of a mapping."""
        if isinstance(self.value, dict):
            for key, item in self.value.items():
                yield key, Field(item, self, key)

    @property
    def is_set(self) -> bool:
        """Present and not null: what a Go pointer tells apart from zero."""
        return self.value is not None

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def number(self) -> int:
        return self.value if isinstance(self.value, int) else 0

    @property
    def mapping(self) -> dict[str, Any]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def as_key(self) -> Field:
        """This entry's key as a field of its own, to check it or to point at it."""
        key = key_in(self.parent.mapping, str(self.key)) if self.parent is not None else self.key
        return Field(key, self.parent, self.key)

    @property
    def path(self) -> str:
        return "" if self.parent is None else join_path(self.parent.path, self.key)

    @property
    def root(self) -> Field:
        return self if self.parent is None else self.parent.root

    @property
    def origin(self) -> Origin | None:
        """The closest place that the user typed: the value, else its key, else what holds it."""
        if self.parent is None:
            return origin_of(self.value)
        own, key = origin_of(self.value), origin_of(self.as_key.value)
        # A block starts at its first entry, which would put the blame on that entry.
        if isinstance(self.value, dict | list) and key and (not own or own.source is key.source):
            return key
        return own or key or self.parent.origin

    @property
    def is_secret(self) -> bool:
        if self.parent is None:
            return False
        if self.parent.mapping.get("kind") == "Secret" and self.key not in ("apiVersion", "kind", "type"):
            return self.key != "metadata"
        return self._is_join_secret or self.parent.is_secret

    @property
    def _is_join_secret(self) -> bool:
        """A token or a key by which a node joins, also where it stands in place of its mapping."""
        if self.key in ("certificateKey", "tlsBootstrapToken"):
            return True
        may_be = self.key == "token" or not isinstance(self.value, dict | list)
        return may_be and _JOIN_TOKEN.search(self.path) is not None

    @property
    def quoted(self) -> str:
        """The value as a message may show it."""
        return "the value" if self.is_secret else quote(self.value)

    @property
    def _subject(self) -> str:
        root = self.root
        return root.subject if isinstance(root, Document) else ""

    def report(self, rule: Rule, message: str, hint: str = "", *notes: Note) -> Diagnostic:
        return Diagnostic(rule, message, self.origin, hint, self.path, self._subject, notes, self.is_secret)

    def note(self, text: str) -> Note:
        return Note(None if self.is_secret else self.origin, text, self._subject)


class Document(Field):
    """The top of an object, with its name for messages and the place to blame for what we supplied."""

    __slots__ = ("fallback", "subject")

    def __init__(self, value: Any, subject: str = "", fallback: Origin | None = None) -> None:
        super().__init__(value)
        self.subject = subject
        self.fallback = fallback

    @property
    def origin(self) -> Origin | None:
        return origin_of(self.value) or self.fallback

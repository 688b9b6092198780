"""YAML that kubectl reads exactly as meant.

ruamel's emitter leaves strings such as `yes`, `0X1F` and `.5e3` unquoted, which kubectl then reads as
other types, and it is 150 times as slow. So we write the small part of YAML that we need ourselves.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from gen.files.yaml.scalars import BOOLEANS, NULLS

_KEYWORDS = frozenset(word.lower() for word in (*BOOLEANS, *NULLS))
# Text that no reader of YAML 1.1 or 1.2 takes for anything else: words, paths, flags and images;
# sizes, durations and percentages; IPv4 addresses.
_PLAIN = re.compile(
    r"(?:[A-Za-z/]|--[A-Za-z])(?:[-\w./=@+,$()]++|:(?=[\w/])| (?=[\w(]))*+"
    r"|[0-9]+(?:\.[0-9]+)?(?:[KMGTPE]i|[kMGTm%])|(?:[0-9]+(?:ms|[hms]))+"
    r"|[0-9]+(?:\.[0-9]+){3}(?:[/:][0-9]+)?",
    re.ASCII,
)
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# What a literal block cannot hold exactly, or an editor that trims lines would change.
_NOT_LITERAL = re.compile(rf"[\x00-\x08\x0b-\x1f]|{_ESCAPED.pattern}|\A\s|[ \t]$|\n\n\Z", re.MULTILINE)
_LONGEST_SIMPLE_KEY = 1000
BLANK = "\ud800"  # a lone surrogate, which no file that we read can hold


def write_document(document: Any) -> str:
    return next(write_documents([document]))


def write_documents(documents: Iterable[Any]) -> Iterator[str]:
    """Each document's text, without separators."""
    writer = _Writer()
    for document in documents:
        yield writer.document(document)


def document_writer() -> Callable[[Any], str]:
    """Like `write_document`, and quicker for documents that share subtrees."""
    return _Writer().document


def fill_blanks(document: str, texts: Iterable[str]) -> Iterator[str]:
    """A written document once for each text of one line, which takes the place of each BLANK value."""
    parts = document.split(inline(BLANK))
    return (inline(text).join(parts) for text in texts)


def inline(value: Any) -> str:
    """A scalar, or an empty collection, on one line."""
    if isinstance(value, str):
        if _PLAIN.fullmatch(value) and value.lower() not in _KEYWORDS:
            return value
        return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
    return json.dumps(value)


_inline_text = lru_cache(maxsize=4096)(inline)  # most keys and many values recur


class _Writer:
    """Remembers the last entry written under each key: the Nodes of a pool share most of their values."""

    def __init__(self) -> None:
        self.entries: dict[str, tuple[Any, str, str]] = {}

    def document(self, value: Any) -> str:
        if value and isinstance(value, dict | list):
            return self._block(value, "")
        return f"{inline(value)}\n"

    def _block(self, value: dict[str, Any] | list[Any], indent: str) -> str:
        if isinstance(value, list):
            return self._list(value, indent)
        lines = []
        for key, item in value.items():
            last = self.entries.get(key)
            if last is None or last[0] is not item or last[1] != indent:
                last = self.entries[key] = item, indent, self._entry(key, item, indent)
            lines.append(last[2])
        return "".join(lines)

    def _entry(self, key: str, value: Any, indent: str) -> str:
        name = _inline_text(key)
        if len(name) > _LONGEST_SIMPLE_KEY:
            name = f"? {name}\n{indent}"
        if isinstance(value, str):
            return f"{indent}{name}: {_string(value, indent)}\n"
        if value and isinstance(value, dict | list):
            return (
                f"{indent}{name}:\n{self._block(value, indent + '  ' if isinstance(value, dict) else indent)}"
            )
        return f"{indent}{name}: {inline(value)}\n"

    def _list(self, items: list[Any], indent: str) -> str:
        lines = []
        for item in items:
            if item and isinstance(item, dict | list):
                lines.append(f"{indent}- {self._block(item, indent + '  ')[len(indent) + 2 :]}")
            else:
                lines.append(
                    f"{indent}- {_string(item, indent) if isinstance(item, str) else inline(item)}\n"
                )
        return "".join(lines)


def _string(text: str, indent: str) -> str:
    if "\n" not in text or _NOT_LITERAL.search(text):
        return _inline_text(text)
    lines = (f"{indent}  {line}" if line else "" for line in text.removesuffix("\n").split("\n"))
    return "\n".join(["|" if text.endswith("\n") else "|-", *lines])

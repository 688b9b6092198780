"""A packed file as chunks that can each be parsed alone: some documents, or some items of a long List."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from gen.config.recognition import holds_settings
from gen.diagnostics import Diagnostic, InputError, Source
from gen.files.packed import ITEMS, JSON_OBJECT, PackedSource, Piece
from gen.files.text import BLOCK_BYTES, line_breaks
from gen.files.yaml import Dialect, Excerpt, read_documents, split_documents

_LIST = r"""["']?\bkind["']?: *["']?\w*List\b"""
# What makes a List of some items.
_AROUND_YAML = "apiVersion: v1\nkind: List\nitems:\n", ""
_AROUND_JSON = '{"apiVersion": "v1", "kind": "List", "items": [\n', "]}\n"


class NotSeparableError(Exception):
    """Only a reading of the whole file can tell what it holds, or what is wrong with it."""


class Chunk(NamedTuple):
    source: PackedSource
    piece: Piece
    around: tuple[str, str] = ("", "")
    is_guessed: bool = False  # it was cut inside a document, so a fault in it may be the cut's
    heading: tuple[tuple[str, str], ...] = ()  # of a typed List, whose items may have none of their own

    @property
    def size(self) -> int:
        return self.piece.end - self.piece.start

    def documents(self) -> list[tuple[int, str]]:
        """Each one's first line and text."""
        before, after = self.around
        text, first = self.source.store.text(self.piece), self.piece.first_line - before.count("\n")
        if self.is_guessed and "\n---" in text:
            raise NotSeparableError
        if before:
            # A key of the List's own would pass unnoticed among the items.
            if not after and re.search(r"\n(?:[^-\s#]|-\S)", text):
                raise NotSeparableError
            return [(first, before + text + after)]
        documents = [(first + line, each) for line, each in split_documents(text + after)]
        if any(len(each) > 4 * BLOCK_BYTES and _seems_list(each) for _, each in documents):
            raise NotSeparableError  # to read one item again would take as long as to read them all
        if self.is_guessed and len(documents) == 1:  # or else splitting it has shown that it is JSON
            try:
                json.loads(text)
            except (ValueError, RecursionError):
                raise NotSeparableError from None
        return documents

    def read(self, excerpt: Excerpt, warnings: list[Diagnostic], *, origins: bool = True) -> Iterator[Any]:
        """Parses one of `documents`."""
        for document in read_documents(
            self.source, Dialect.KUBECTL, warnings=warnings, origins=origins, excerpt=excerpt
        ):
            if self.heading:
                document.update(self.heading)
            yield document


def _seems_list(document: str) -> bool:
    """By its own kind, as against one that a CRD's descriptions or a file in a ConfigMap name."""
    brace = re.match(r"(?:---.*)?\s*\{(\n[ \t]+)?", document)
    margin = (brace[1] or "") if brace else "(?m)^"
    return re.search(margin + _LIST, document) is not None


def chunks_of(source: PackedSource) -> list[Chunk]:
    sections: list[list[Piece]] = []
    for piece in source.pieces:
        if piece.cut_at:
            sections[-1].append(piece)
        else:
            sections.append([piece])
    chunks: list[Chunk] = []
    for pieces in sections:
        if len(pieces) == 1:
            # JSON objects may follow each other only in a file that has no separator.
            chunks.append(Chunk(source, pieces[0], ("", "" if chunks or len(sections) == 1 else "---\n")))
        elif pieces[1].cut_at != JSON_OBJECT:
            chunks += _items_of(source, pieces)
        elif len(sections) == 1:
            chunks += (Chunk(source, piece, is_guessed=True) for piece in pieces)
        else:
            raise NotSeparableError
    return chunks


def _items_of(source: PackedSource, pieces: Sequence[Piece]) -> list[Chunk]:
    first, *middle, last = pieces
    opening, closing = source.store.text(first), source.store.text(last)
    items = re.search(ITEMS, opening)
    assert items  # that is why it was cut
    indent = items["indent"]
    around, head = _AROUND_JSON if indent else _AROUND_YAML, opening[: items.start(items.lastindex or 0)]
    end = re.search(rf"(?m)^{indent}\]|\Z" if indent else r"(?m)^[^-\s#]|\Z", closing)
    assert end
    whole = _only_document(source, first.first_line, head + closing[end.start() :])
    before = _only_document(source, first.first_line, head + around[1])
    kind = whole.get("kind")
    is_list = isinstance(kind, str) and kind.endswith("List") and not holds_settings(whole)
    if not is_list or whole.get("items") or "items" not in before:
        raise NotSeparableError
    heading: tuple[tuple[str, str], ...] = ()
    if (whole.get("apiVersion"), kind) != ("v1", "List"):
        # A finding may point at the List's API version, whose line is known only above the items.
        if not isinstance(version := before.get("apiVersion"), str):
            raise NotSeparableError
        heading = ("apiVersion", version), ("kind", str(kind))
    first = first._replace(first_line=first.first_line + line_breaks(head), start=first.start + len(head))
    for text in map(source.store.text, (first, *middle)) if indent else ():
        if not text.endswith(",\n") or f"\n{indent}]" in text:  # what follows is another key's
            raise NotSeparableError
    last = last._replace(end=last.start + end.start())
    return [
        Chunk(source, piece, around, is_guessed=True, heading=heading) for piece in (first, *middle, last)
    ]


def _only_document(source: Source, first_line: int, text: str) -> dict[str, Any]:
    """Empty unless the text is one mapping with nothing to report."""
    warnings: list[Diagnostic] = []
    excerpt = Excerpt()
    excerpt.first_line, excerpt.text = first_line, text
    with suppress(InputError):
        documents = list(read_documents(source, Dialect.KUBECTL, warnings=warnings, excerpt=excerpt))
        is_one = len(documents) == 1 and "\n---" not in text and "<<" not in text
        if is_one and isinstance(documents[0], dict) and not warnings:
            return documents[0]
    return {}


def plain_documents(source: Source) -> Iterator[Any]:
    """Without origins, to tell what a file is. A long List comes as several, and some may come twice."""
    if isinstance(source, PackedSource):
        excerpt = Excerpt()
        with suppress(NotSeparableError):
            for chunk in chunks_of(source):
                try:
                    for excerpt.first_line, excerpt.text in chunk.documents():
                        yield from chunk.read(excerpt, [], origins=False)
                except InputError:
                    if chunk.is_guessed:
                        raise NotSeparableError from None
                    raise
            return
    yield from read_documents(source, Dialect.KUBECTL, origins=False)

"""Long inputs, kept compressed and in pieces. A pipe cannot be read twice, and a file may change."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from gen.diagnostics import Source
from gen.files.text import BLOCK_BYTES, Budget, line_breaks, source_name, stream_text

_MOST_PLAIN = 256 * 1024  # characters of a run that stay as they are, so a small run packs nothing
_SEPARATOR = re.compile(r"\n---(?=\s)")
# The line that opens a List's items, and the start of the first item, in YAML and in indented JSON.
# Only a document's own key counts: a pod's volumes have items too, and so may a file in a ConfigMap.
ITEMS = (
    r"(?m)^items:\n(?P<dash> *- )"
    r"|\A(?:(?:---.*|#.*)?\n)*+\{\n(?=(?P<indent>[ \t]+))(?:(?P=indent).*\n)*?"
    r'(?P=indent)"items": \[\n(?P<brace>[ \t]+\{\n)'
)
JSON_OBJECT = "{"


class Piece(NamedTuple):
    """Whole lines of a source."""

    first_line: int  # from 0
    block: int
    start: int
    end: int
    cut_at: str  # empty where a document starts, or else the text that seems to start an item of a long one


class Store:
    """The texts of one run. Short ones share a block, as each would compress badly alone."""

    def __init__(self) -> None:
        self._plain_left = _MOST_PLAIN
        self._blocks: list[bytes] = []
        self._open = ""
        self._unpacked = lru_cache(8)(self._unpack)
        self.lines = lru_cache(8)(self._split)

    def read(self, path: str | Path, budget: Budget) -> Source:
        """As `read_source`."""
        blocks, first = stream_text(path, budget), []
        for block in blocks:
            first.append(block)
            self._plain_left -= len(block)
            if self._plain_left < 0:
                return PackedSource(source_name(path), self, tuple(self._add(chain(first, blocks))))
        return Source(source_name(path), "".join(first))

    def text(self, piece: Piece) -> str:
        block = self._unpacked(piece.block) if piece.block < len(self._blocks) else self._open
        return block[piece.start : piece.end]

    def _add(self, blocks: Iterable[str]) -> Iterator[Piece]:
        import zlib

        line = 0
        for text, cut_at in _cut(blocks):
            yield Piece(line, len(self._blocks), len(self._open), len(self._open) + len(text), cut_at)
            line += line_breaks(text)
            self._open += text
            if len(self._open) > BLOCK_BYTES // 2:
                self._blocks.append(zlib.compress(self._open.encode(), 1))
                self._open = ""

    def _unpack(self, block: int) -> str:
        import zlib

        return zlib.decompress(self._blocks[block]).decode()

    def _split(self, piece: Piece) -> list[str]:
        return Source("", self.text(piece)).lines


class PackedSource(Source):
    """Its `text` and `lines` take the memory that packing saves, so ask for its parts or for one line."""

    def __init__(self, name: str, store: Store, pieces: tuple[Piece, ...]) -> None:
        self.name, self.store, self.pieces = name, store, pieces
        self._found: dict[str, bool] = {}

    @property
    def text(self) -> str:  # type: ignore[override]
        return "".join(self.parts())

    @property
    def secret_places(self) -> set[tuple[int, int]]:  # type: ignore[override]
        return set()  # only a config marks any

    @property
    def size(self) -> int:
        return sum(piece.end - piece.start for piece in self.pieces)

    def parts(self) -> Iterator[str]:
        return map(self.store.text, self.pieces)

    def has(self, pattern: str) -> bool:
        """A search unpacks all of it, and each large CRD asks the same."""
        if pattern not in self._found:
            self._found[pattern] = super().has(pattern)
        return self._found[pattern]

    def line(self, number: int) -> str:
        if number < 1:
            return ""
        piece = self.pieces[bisect_left(self.pieces, number, key=lambda each: each.first_line) - 1]
        lines, at = self.store.lines(piece), number - 1 - piece.first_line
        return lines[at] if at < len(lines) else ""


def _cut(blocks: Iterable[str]) -> Iterator[tuple[str, str]]:
    """About one text for each block, with its `cut_at`."""
    held: list[str] = []
    cut_at, item = "", None
    for block in blocks:
        starts = [found.start() for found in _SEPARATOR.finditer(f"\n{block}")]
        if starts and (cut_at or len(block) > BLOCK_BYTES // 8):
            done = starts[0] if cut_at else 0
            if cut_at:
                yield "".join([*held, block[:done]]), cut_at
                held = []
            if text := "".join([*held, block[done : starts[-1]]]):
                yield text, ""
            held, cut_at, item = [block[starts[-1] :]], "", None
            continue
        if item is None and len(held) > 1:
            item = _item_start("".join(held))
        if item and not starts and (at := f"\n{block}".rfind(f"\n{item}")) >= 0:
            yield "".join([*held, block[:at]]), cut_at
            held, cut_at = [block[at:]], item
        else:
            held.append(block)
    yield "".join(held), cut_at


def _item_start(text: str) -> str:
    """How each item starts, if this looks like a List or like JSON objects one after another."""
    if found := re.search(ITEMS, text):
        return found["dash"] or found["brace"]
    return JSON_OBJECT if text.startswith("{") else ""

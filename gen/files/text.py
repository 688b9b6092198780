"""Files as people save them, read into clean text."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from gen.diagnostics import InputError, Origin, Source, did_you_mean, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED, UNREADABLE_FILE
from gen.files import limits

STDIN = "-"
BLOCK_BYTES = 64 * 1024

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Budget:
    """The bytes that a group of files may have between them."""

    def __init__(self, limit: int, what: str) -> None:
        self.limit = self.left = limit
        self.what = what

    @classmethod
    def for_config(cls) -> "Budget":
        return cls(limits.CONFIG_BYTES, "a config with all its layers")

    @classmethod
    def for_one(cls, what: str) -> "Budget":
        return cls(limits.CONFIG_BYTES, what)

    @classmethod
    def for_manifests(cls) -> "Budget":
        return cls(limits.MANIFEST_BYTES, "manifests")

    def spend(self, size: int, name: str) -> None:
        self.left -= size
        if self.left < 0:
            message = f"the limit for {self.what} is {self.limit // limits.MIB} MiB"
            raise refusal(LIMIT_EXCEEDED, message, Origin(Source(name)))

    def read(self, stream: BinaryIO, name: str) -> Iterator[bytes]:
        while block := stream.read(BLOCK_BYTES):
            self.spend(len(block), name)
            yield block


def read_source(path: str | Path, budget: Budget, named_at: Origin | None = None) -> Source:
    """A file, or standard input for `-`. `named_at` is the config line that asks for the file."""
    return Source(source_name(path), "".join(stream_text(path, budget, named_at)))


def stream_text(path: str | Path, budget: Budget, named_at: Origin | None = None) -> Iterator[str]:
    """The text of `read_source`, some whole lines at a time."""
    name = source_name(path)
    try:
        if path == STDIN and not sys.stdin:
            yield "\n"
            return
        with nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb") as stream:
            yield from _clean_lines(_decode(budget.read(stream, name), name))
    except (OSError, ValueError) as error:
        raise unreadable(Path(path), error, named_at) from None


def line_breaks(text: str) -> int:
    """As a YAML parser counts them."""
    return text.count("\n") if text.isascii() else sum(map(text.count, "\n\x85\u2028\u2029"))


def source_name(path: str | Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


def locate_file(path: str, origin: Origin | None) -> Path:
    """A path from a config, which is relative to the file that it was typed in."""
    folder = Path(origin.source.name).parent if origin else Path()
    return folder / file_name(path)


def file_name(text: str) -> str:
    """A config is Unicode in any locale, and file names are UTF-8 in practice."""
    return os.fsdecode(text.encode(errors="surrogateescape"))


def typed_text(name: str) -> str:
    """The reverse, for a file name or an argument: an ASCII locale leaves their UTF-8 as escaped bytes."""
    return name.encode(errors="surrogateescape").decode(errors="surrogateescape")


def unreadable(path: Path, error: Exception, named_at: Origin | None = None) -> InputError:
    reason = getattr(error, "strerror", None) or str(error)
    hint = ""
    if isinstance(error, FileNotFoundError) and path.is_symlink():
        reason = f"it is a link to {path.readlink()}, which does not exist"
    elif isinstance(error, FileNotFoundError) and os.access(path.parent, os.R_OK):
        hint = did_you_mean(typed_text(path.name), (typed_text(each.name) for each in path.parent.glob("*")))
    if named_at:
        return refusal(UNREADABLE_FILE, f"cannot read {path}: {reason}", named_at, hint)
    return refusal(UNREADABLE_FILE, f"cannot read it: {reason}", Origin(Source(str(path))), hint)


def _decode(blocks: Iterator[bytes], name: str) -> Iterator[str]:
    first = next(blocks, b"")
    bom, encoding = next((each for each in _BOMS if first.startswith(each[0])), (b"", "utf-8"))
    if not bom and len(first) > 1 and first[:2].count(0) == 1:  # UTF-16 without its mark
        encoding = "utf-16-le" if first[0] else "utf-16-be"
    decoder = codecs.getincrementaldecoder(encoding)()
    place = 1, 1
    try:
        for block in chain([first[len(bom) :]], blocks):
            yield (text := decoder.decode(block))
            place = _place_after(text, *place)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        for _ in blocks:  # they count for the limit
            pass
        place = _place_after(error.object[: error.start].decode(encoding, errors="replace"), *place)
        message = (
            f"the byte 0x{error.object[error.start]:02X} is not {encoding[: 6 if bom else None].upper()}"
        )
        cause = "it looks like Latin-1 or Windows-1252; " if encoding == "utf-8" else ""
        origin = Origin(Source(name), *place)
        raise refusal(UNREADABLE_FILE, message, origin, f"{cause}save the file as UTF-8") from None


def _place_after(text: str, line: int, column: int) -> tuple[int, int]:
    breaks = text.count("\n")
    return line + breaks, len(text) - text.rfind("\n") if breaks else column + len(text)


def _clean_lines(texts: Iterator[str]) -> Iterator[str]:
    def clean(text: str) -> str:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        # Files that were joined with cat bring their marks along.
        return text.removeprefix("\ufeff").replace("\n\ufeff", "\n")

    unfinished: list[str] = []
    is_empty = True
    for text in texts:
        # A carriage return at the end may be half of a line break.
        if end := max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1:
            yield clean("".join([*unfinished, text[:end]]))
            unfinished, is_empty = [], False
        unfinished.append(text[end:])
    if (last := clean("".join(unfinished))) or is_empty:
        yield last if last.endswith("\n") else f"{last}\n"

"""Files as people save them, read into clean text."""

import codecs
import os
import sys
from pathlib import Path
from typing import BinaryIO

from gen.diagnostics import InputError, Origin, Source, did_you_mean, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED, UNREADABLE_FILE
from gen.files import limits

STDIN = "-"


_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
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

    def read(self, stream: BinaryIO, name: str) -> bytes:
        chunks = []
        while chunk := stream.read(limits.MIB):
            self.spend(len(chunk), name)
            chunks.append(chunk)
        return b"".join(chunks)


def read_source(path: str | Path, budget: Budget, named_at: Origin | None = None) -> Source:
    """A file, or standard input for `-`. `named_at` is the config line that asks for the file."""
    name = source_name(path)
    try:
        if path == STDIN:
            return _decode(budget.read(sys.stdin.buffer, name) if sys.stdin else b"", name)
        with Path(path).open("rb") as stream:
            return _decode(budget.read(stream, name), name)
    except (OSError, ValueError) as error:
        raise unreadable(Path(path), error, named_at) from None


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


def _decode(data: bytes, name: str) -> Source:
    encoding = next((encoding for bom, encoding in _BOMS if data.startswith(bom)), "utf-8")
    if encoding == "utf-8" and len(data) > 1 and data[:2].count(0) == 1:  # UTF-16 without its mark
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, errors="replace").split("\n")
        origin = Origin(Source(name), len(before), len(before[-1]) + 1)
        message = f"the byte 0x{data[error.start]:02X} is not {encoding.upper()}"
        cause = "it looks like Latin-1 or Windows-1252; " if encoding == "utf-8" else ""
        raise refusal(UNREADABLE_FILE, message, origin, f"{cause}save the file as UTF-8") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined with cat bring their marks along.
    text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
    return Source(name, text if text.endswith("\n") else f"{text}\n")

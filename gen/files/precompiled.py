"""Shipped YAML and templates in a form that loads quickly, as .pyc files are for modules.

Parsing and compiling them takes more time than all else in a small render. So the package's build does it,
with `python -m gen.commands.build`. A run only reads the results, and only while they match their sources.
"""

import marshal
import sys
import zlib
from pathlib import Path
from typing import Any

from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents


def _place(source: Path) -> Path:
    return source.parent / "__pycache__" / f"{source.name}.{sys.implementation.cache_tag}.gen"


def _stamp(source: Path, maker: bytes) -> int:
    return zlib.crc32(source.read_bytes(), zlib.crc32(maker))


def load_precompiled(source: Path, maker: bytes = b"") -> Any:
    """What was stored for a file, or None. `maker` stands for the code that made it."""
    try:
        stamp, value = marshal.loads(_place(source).read_bytes())
    except (OSError, EOFError, ValueError, TypeError):
        return None
    return value if stamp == _stamp(source, maker) else None


def store(source: Path, value: Any, maker: bytes = b"") -> None:
    _place(source).parent.mkdir(exist_ok=True)
    _place(source).write_bytes(marshal.dumps((_stamp(source, maker), value)))


def parse_shipped(path: Path) -> dict[str, Any]:
    """Plain values: a fault in one is blamed on the config line that brought it in."""
    source = Source(path.name, path.read_text(encoding="utf-8"))
    document: dict[str, Any] = next(read_documents(source, Dialect.DATA, origins=False))
    return document


def shipped_yaml(path: Path) -> dict[str, Any]:
    return load_precompiled(path) or parse_shipped(path)

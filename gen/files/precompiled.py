"""Shipped YAML as JSON, and shipped templates as Python source, which every supported Python can load.

Parsing and compiling them takes more time than all else in a small render. So the package's build does it,
with `python -m gen.commands.build`. A result's name holds a stamp of its source and of the code that made
it, so a run never finds one that is stale.
"""

import json
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents

FOLDER = "_precompiled"
_PACKAGE = Path(__file__).parents[1]
_READER = ("files", "files/yaml", "values")


@cache
def code_stamp(*packages: str) -> int:
    """Changes with any module of these packages of gen."""
    stamp = 0
    for package in packages:
        for module in sorted(path for path in (_PACKAGE / package).iterdir() if path.suffix == ".py"):
            stamp = zlib.crc32(module.read_bytes(), stamp)
    return stamp


def result_path(source: Path, content: bytes, suffix: str, maker: int = 0) -> Path:
    """Where the result for a file belongs. `maker` is a stamp of the code that made it, past the reader."""
    stamp = zlib.crc32(content, code_stamp(*_READER) ^ maker)
    return source.parent / FOLDER / f"{source.name}.{stamp:08x}{suffix}"


def store(path: Path, text: str) -> None:
    """Writes a result whole or not at all, in place of the earlier ones for its source."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
    for other in path.parent.glob(f"{Path(path.stem).stem}.????????{path.suffix}"):
        if other != path:
            other.unlink()


def parse_shipped(path: Path) -> dict[str, Any]:
    """Plain values: a fault in one is blamed on the config line that brought it in."""
    source = Source(str(path), path.read_text(encoding="utf-8"))
    document: dict[str, Any] = next(read_documents(source, Dialect.DATA, origins=False))
    return document


def precompile_yaml(path: Path) -> tuple[Path, str]:
    return result_path(path, path.read_bytes(), ".json"), json.dumps(
        parse_shipped(path), separators=(",", ":")
    )


def shipped_yaml(path: Path) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(result_path(path, path.read_bytes(), ".json").read_bytes())
    except (OSError, ValueError):
        return parse_shipped(path)
    return document

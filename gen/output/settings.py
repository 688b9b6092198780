"""The merged, defaulted config, and where each of its values was set."""

import json
from collections.abc import Iterator
from typing import Any

from gen.config import Config
from gen.diagnostics import HIDDEN, Origin, Source, is_secret
from gen.diagnostics.referred import used_at
from gen.files.yaml import Dialect, read_documents, resolve, write_document
from gen.files.yaml.writer import inline
from gen.values.field import Field
from gen.values.origins import Unquoted, origin_of


def settings_as(output_format: str, config: Config, origins: bool, twin: Config | None = None) -> str:
    """`twin` is the config with other stand-ins for its secrets."""
    settings = _printable(config.settings, (twin or config).settings)
    if output_format == "json":
        places = {leaf.path: _place(leaf) for leaf in _leaves(config.field)}
        return json.dumps({"config": settings, "origins": places} if origins else settings, indent=2) + "\n"
    text = write_document(settings)
    if not origins:
        return text
    # Reading the text back tells which line each value went to.
    lines, written = text.split("\n"), Field(next(read_documents(Source("", text), Dialect.CONFIG)))
    comments = {
        place.line: _place(leaf)
        for leaf, copy in zip(_leaves(config.field), _leaves(written), strict=True)
        if (place := copy.origin)
    }
    return "\n".join(
        f"{line}  # {comments[number]}" if number in comments else line
        for number, line in enumerate(lines, 1)
    )


def _printable(value: Any, twin: Any) -> Any:
    """A patch's scalars are still untyped, and are printed so that they read back the same."""
    if isinstance(value, dict):
        return {key: _printable(item, Field(twin)[key].value) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item, Field(twin)[at].value) for at, item in enumerate(value)]
    if (is_secret(value) and value != "") or (value is not twin and value != twin):
        return HIDDEN
    if isinstance(value, Unquoted) and (not value or inline(resolve(value)) == value):
        return resolve(value)
    return value


def _leaves(field: Field) -> Iterator[Field]:
    children = [*field, *(child for _, child in field.items())]
    for child in children:
        yield from _leaves(child)
    if not children:
        yield field


def _place(leaf: Field) -> str:
    origin = origin_of(leaf.value) or origin_of(leaf.key)
    if origin is None and isinstance(leaf.key, int) and leaf.parent:
        origin = origin_of(leaf.parent.value)
    if origin is None:
        return "default"
    use = used_at(origin)
    return f"{_line(origin)}, through {_line(use)}" if use else _line(origin)


def _line(origin: Origin) -> str:
    return (
        origin.source.name if origin.source.name.startswith("--") else f"{origin.source.name}:{origin.line}"
    )

"""The secret values of one config, and diagnostics that are freed of them."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from gen.diagnostics.diagnostic import Diagnostic

HIDDEN = "(hidden)"

_SHORTEST = 4  # a shorter text turns up by chance, and is known only by its origin
_QUOTED = r"""(?<!\w)(["'])(.{4,}?)(?:\.\.\.)?\1(?!\w)"""


def scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from scalars(item)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield value


def is_secret(value: object) -> bool:
    """Whether a value was typed as a secret, or was worked out from one and has its origin."""
    origin = getattr(value, "origin", None)
    return origin is not None and (origin.line, origin.column) in origin.source.secret_places


class Secrets:
    """Whatever learns of a secret adds it here, and all that is told about the config passes through here."""

    def __init__(self) -> None:
        # A secret may then stand on any line: in a comment, in a layer below, or under a misspelt key.
        self.hides_lines = False
        # Whether stand-ins take the place of $env and $file values, which no source should then judge.
        self.has_stand_ins = False
        self._texts: dict[str, set[str]] = {}  # by how they start

    def __bool__(self) -> bool:
        return self.hides_lines

    def add(self, value: Any) -> None:
        """Makes a secret of a scalar, or of each in a mapping or a list."""
        self.hides_lines = True
        for scalar in scalars(value):
            if origin := getattr(scalar, "origin", None):
                origin.source.secret_places.add((origin.line, origin.column))
            for line in map(str.strip, str(scalar).splitlines()):
                if len(line) >= _SHORTEST and line not in ("true", "false"):
                    spellings = line, json.dumps(line)[1:-1], repr(line)[1:-1], line.replace("'", "''")
                    for text in spellings:
                        self._texts.setdefault(text[:_SHORTEST], set()).add(text)

    def within(self, value: Any) -> bool:
        """Whether a value is a secret, or holds one at any depth or as a part of a text."""
        return self.hides_lines and any(
            is_secret(each) or (isinstance(each, str) and any(self._spans(each))) for each in scalars(value)
        )

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for start in range(len(text)):
            for secret in self._texts.get(text[start : start + _SHORTEST], ()):
                if text.startswith(secret, start):
                    yield start, start + len(secret)

    def masked(self, text: str) -> str:
        kept, position = [], 0
        for start, end in self._spans(text):
            if start >= position:
                kept += [text[position:start], HIDDEN]
            position = max(position, end)
        return "".join([*kept, text[position:]])

    def concealed(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        if not self:
            return list(diagnostics)
        texts = [text for some in self._texts.values() for text in some]
        whole, size = "\n".join(texts), _SHORTEST
        runs = {text[at : at + size] for text in texts for at in range(len(text))}

        def piece(found: re.Match[str]) -> str:
            return HIDDEN if found[2][:size] in runs and found[2] in whole else found[0]

        def told(text: str) -> str:
            """A message may quote just a piece: the start of a long value, or the part that is wrong."""
            return self.masked(re.sub(_QUOTED, piece, text))

        return [
            found._replace(
                message=told(found.message),
                hint=told(found.hint),
                path=self.masked(found.path),
                subject=self.masked(found.subject),
                notes=tuple(note._replace(text=told(note.text)) for note in found.notes),
                secret=found.secret or not (found.origin and found.origin.source.name.endswith(".j2")),
            )
            for found in diagnostics
        ]

"""The secret values of one config, and diagnostics that are freed of them."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from gen.diagnostics.diagnostic import Diagnostic
from gen.diagnostics.origin import Origin
from gen.diagnostics.rules import INVALID_NAME, INVALID_VALUE, OUT_OF_RANGE, WRONG_TYPE

HIDDEN = "(hidden)"

_SHORTEST = 4  # a shorter text turns up by chance, and is known only by its origin
_GO_JSON = {ord(each): f"\\u{ord(each):04x}" for each in "<>&"}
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


class SecretReference(NamedTuple):
    kind: str  # $env or $file
    name: str


def _place(origin: Origin | None) -> object:
    return origin and (origin.source.name, origin.line, origin.column)


class Secrets:
    """Whatever learns of a secret adds it here, and all that is told about the config passes through here."""

    def __init__(
        self, real: Mapping[SecretReference, str] = {}, varied: Collection[SecretReference] = ()
    ) -> None:
        self.real = real  # the references that were read; the others get stand-ins
        self.varied = varied  # those that get their second stand-in
        self.references: dict[SecretReference, Origin | None] = {}
        self._referred: dict[object, str] = {}  # by its place, each reference's stand-in if it has one
        # A secret may then stand on any line: in a comment, in a layer below, or under a misspelt key.
        self.hides_lines = False
        # Whether stand-ins take the place of $env and $file values, which no source should then judge.
        self.has_stand_ins = False
        self._texts: set[str] = set()
        self._lengths: dict[str, set[int]] = {}  # by how they start, which many tokens have in common

    def __bool__(self) -> bool:
        return self.hides_lines

    def add(self, value: Any) -> None:
        """Makes a secret of a scalar, or of each in a mapping or a list."""
        self._learn(value)
        self.hides_lines = self.hides_lines or not self.is_referred(value)

    def add_referred(self, value: str, is_stand_in: bool) -> None:
        """Its line holds only the reference, and may be quoted."""
        self._referred[_place(getattr(value, "origin", None))] = value if is_stand_in else ""
        self.has_stand_ins |= is_stand_in
        self._learn(value)

    def add_made(self, text: str, parts: Any) -> None:
        """A `$template` that takes in a referred secret is one too."""
        places = [_place(getattr(each, "origin", None)) for each in scalars(parts)]
        if found := [self._referred[place] for place in places if place in self._referred]:
            self._referred[_place(getattr(text, "origin", None))] = max(found)
            self._learn(text)

    def is_referred_at(self, origin: Origin | None) -> bool:
        return origin is not None and _place(origin) in self._referred

    def is_stand_in(self, value: object) -> bool:
        return bool(self._referred.get(_place(getattr(value, "origin", None))))

    def stand_in_of(self, reference: SecretReference) -> str:
        return self._referred.get(_place(self.references[reference]), "")

    def is_referred(self, value: Any) -> bool:
        """Whether all that was typed of a value is references to secrets."""
        origins = [getattr(each, "origin", None) for each in scalars(value)]
        return bool(self.references) and all(each is None or self.is_referred_at(each) for each in origins)

    def without_stand_ins(self, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
        """Drops what finds fault with a stand-in. The real value is checked when it is read."""
        starts = {text[:8] for text in self._referred.values() if text}
        for found in diagnostics:
            is_about_value = found.rule.waivable or found.rule in (INVALID_NAME, INVALID_VALUE, OUT_OF_RANGE)
            if self._referred.get(_place(found.origin)):
                is_false = is_about_value
            else:  # a chart may print it where YAML would take the real one for a number
                may_be = (is_about_value or found.rule == WRONG_TYPE) and bool(found.subject or found.path)
                is_false = may_be and any(start in found.message for start in starts)
            if not is_false:
                yield found

    def without_stand_in_texts(self, text: str) -> str:
        for stand_in in filter(None, self._referred.values()):
            text = text.replace(stand_in, HIDDEN)
        return text

    def _learn(self, value: Any) -> None:
        for scalar in scalars(value):
            if origin := getattr(scalar, "origin", None):
                origin.source.secret_places.add((origin.line, origin.column))
            for line in map(str.strip, str(scalar).splitlines()):
                if len(line) >= _SHORTEST and line not in ("true", "false"):
                    spellings = line, json.dumps(line)[1:-1], repr(line)[1:-1], line.replace("'", "''")
                    in_go = json.dumps(line, ensure_ascii=False)[1:-1]  # as a server or helm quotes it
                    for text in (*spellings, in_go, in_go.translate(_GO_JSON)):
                        self._texts.add(text)
                        self._lengths.setdefault(text[:_SHORTEST], set()).add(len(text))

    def within(self, value: Any) -> bool:
        """Whether a value is a secret, or holds one at any depth or as a part of a text."""
        return bool(self.hides_lines or self.references) and any(
            is_secret(each) or (isinstance(each, str) and any(self._spans(each))) for each in scalars(value)
        )

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for start in range(len(text)):
            for length in self._lengths.get(text[start : start + _SHORTEST], ()):
                if start + length <= len(text) and text[start : start + length] in self._texts:
                    yield start, start + length

    def masked(self, text: str) -> str:
        kept, position = [], 0
        for start, end in self._spans(text):
            if start >= position:
                kept += [text[position:start], HIDDEN]
            position = max(position, end)
        return "".join([*kept, text[position:]])

    def concealed(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        if not (self or self.references):
            return list(diagnostics)
        diagnostics = list(diagnostics)
        layers = {origin.source.name for origin in self.references.values() if origin}
        for origin in filter(None, (found.origin for found in diagnostics)):
            origin.source.is_open = origin.source.name in layers and not self.hides_lines
        texts = sorted(self._texts)
        whole, size = "\n".join(texts), _SHORTEST
        runs = {text[at : at + size] for text in texts for at in range(len(text))}

        def piece(found: re.Match[str]) -> str:
            return HIDDEN if found[2][:size] in runs and found[2] in whole else found[0]

        def told(text: str) -> str:
            """A message may quote just a piece: the start of a long value, or the part that is wrong."""
            return self.masked(re.sub(_QUOTED, piece, text))

        def hides_line(found: Diagnostic) -> bool:
            if not self.hides_lines:
                return found.secret and not (found.origin and found.origin.source.is_open)
            return found.secret or not (found.origin and found.origin.source.name.endswith(".j2"))

        return [
            found._replace(
                message=told(found.message),
                hint=told(found.hint),
                path=self.masked(found.path),
                subject=self.masked(found.subject),
                notes=tuple(note._replace(text=told(note.text)) for note in found.notes),
                secret=hides_line(found),
            )
            for found in diagnostics
        ]

"""Values that a reference brought from elsewhere, so that a mistake in one is told at both ends."""

from collections.abc import Iterable
from functools import cached_property

from gen.diagnostics.diagnostic import Diagnostic, Note
from gen.diagnostics.origin import Origin, Source

_MOST_NOTES = 6


class Use(Note):
    """The place of a `$from`."""

    __slots__ = ()


class Referred(Source):
    """A source as seen through one reference. Places in it differ from those that another one reaches."""

    def __init__(self, source: Source, *notes: Note) -> None:
        self.name, self.text, self.secret_places = source.name, source.text, source.secret_places
        self.inner = source
        self.notes = notes

    @cached_property
    def lines(self) -> list[str]:
        return self.inner.lines


def other_ends(origin: Origin | None) -> list[Note]:
    """The references that a value passed, from where it was typed to where it is used."""
    notes: list[Note] = []
    source = origin and origin.source
    while isinstance(source, Referred):
        notes[:0], source = source.notes, source.inner
    return notes if len(notes) <= _MOST_NOTES else [*notes[: _MOST_NOTES - 1], notes[-1]]


def used_at(origin: Origin | None) -> Origin | None:
    """The last `$from` that a value passed."""
    return next((note.origin for note in reversed(other_ends(origin)) if isinstance(note, Use)), None)


def with_other_ends(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [
        found._replace(notes=(*ends, *found.notes))
        if (ends := [note for note in other_ends(found.origin) if note not in found.notes])
        else found
        for found in diagnostics
    ]

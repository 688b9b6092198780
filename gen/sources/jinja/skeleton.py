"""A template's output with holes where its values go, parsed once and filled many times.

Values never pass through YAML text, so no user's text can become structure, and each keeps its origin.
The marks are lone surrogates, which no file that we read can hold.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from operator import is_, itemgetter
from typing import Any

from gen.diagnostics import Diagnostic, InputError, Note, Origin, Source, quote, refusal
from gen.diagnostics.rules import DUPLICATE_KEY, TEMPLATE_ERROR
from gen.files.yaml import Dialect, read_documents, resolve
from gen.sources.jinja.lines import aligned
from gen.values.origins import Unquoted, derived, key_in, located, origin_of
from gen.values.text import joined, text

HOLE = "\ud800{}\ud801"  # around the index of a value
LINE = "\ud802{}\n"  # ends a line of the template, with the index of its origin

_HOLE = re.compile("\ud800([0-9]+)\ud801")
_LINE = re.compile("\ud802([0-9]+)$", re.MULTILINE)
_SEPARATOR = re.compile("^---(?=[\\s\ud802])", re.MULTILINE)
# The same holes in characters that a YAML parser takes.
_SLOT = re.compile("\ue000([0-9]+)\ue001")
_MERGE = re.compile("<<(?=: +\ue000([0-9]+)\ue001)")
_MERGE_KEY = "\ue002"

Fill = Callable[[Sequence[Any]], Any]


class HoleError(ValueError):
    """The value with this index cannot stand in a text."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


def fill_text(output: str, values: Sequence[Any]) -> str:
    return _filled(_HOLE.split(_LINE.sub("", output)), values)


def _filled(parts: list[str], values: Sequence[Any]) -> str:
    """`parts` holds text and the index of a value, in turn."""
    filled = parts[:1]
    for index, following in zip(map(int, parts[1::2]), parts[2::2], strict=True):
        try:
            filled += text(aligned(values[index], filled)), following
        except ValueError as error:
            raise HoleError(str(error), index) from None
    return joined(filled)


class Skeletons:
    """Parses each distinct document skeleton once. `lines` gives the origin that a line mark stands for."""

    def __init__(self, lines: Sequence[Origin]) -> None:
        self._lines = lines
        self._parsed: dict[tuple[str, ...], Fill] = {}

    def fill(self, output: str, values: Sequence[Any]) -> Iterator[Any]:
        """The documents of a template's output."""
        for document in _SEPARATOR.split(output):
            parts = _HOLE.split(document)
            pieces = tuple(parts[::2])
            fill = self._parsed.get(pieces) or self._parsed.setdefault(pieces, self._parse(pieces))
            if (filled := fill([values[int(index)] for index in parts[1::2]])) is not None:
                yield filled

    def _parse(self, pieces: tuple[str, ...]) -> Fill:
        marked = "".join(f"{piece}\ue000{slot}\ue001" for slot, piece in enumerate(pieces[:-1])) + pieces[-1]
        source = Source("", _MERGE.sub(rf"{_MERGE_KEY}\1", _LINE.sub("", marked)))
        places: list[Origin] = []
        for line in marked.split("\n") if self._lines else ():
            # Only the last line of a template can lack its mark.
            mark = _LINE.search(line)
            places.append(self._lines[int(mark[1])] if mark else places[-1] if places else self._lines[-1])

        def locate(line: int, column: int, length: int) -> Origin | None:
            place = places[min(line, len(places) - 1)] if places else None
            return place and Origin(place.source, place.line, column + 1, length)

        tree = next(read_documents(source, Dialect.CONFIG, locate=locate, origins=bool(places)), None)
        return _compile(tree)[0]


def _compile(node: Any) -> tuple[Fill, list[int]]:
    """A parsed skeleton as a function of the holes' values, and the holes that it reads."""
    if not isinstance(node, dict | list):
        return _scalar(node)
    build, slots = _mapping(node) if isinstance(node, dict) else _list(node)
    return _sharing(build, slots), slots


def _scalar(node: str | None, is_key: bool = False) -> tuple[Fill, list[int]]:
    origin, typed = origin_of(node), isinstance(node, Unquoted) and not is_key
    if node is None or "\ue000" not in node:
        value = None if node is None else located(resolve(str(node)) if typed else str(node), origin)
        return (lambda _: value), []
    parts = _SLOT.split(node)
    slots = [int(slot) for slot in parts[1::2]]
    if typed and parts[::2] == ["", ""]:
        return itemgetter(slots[0]), slots

    def interpolate(values: Sequence[Any]) -> str:
        try:
            return located(_filled(parts, values), origin)
        except ValueError as error:
            raise refusal(TEMPLATE_ERROR, str(error), origin_of(node)) from None

    return interpolate, slots


def _list(node: list[Any]) -> tuple[Fill, list[int]]:
    items, origin = [_compile(item) for item in node], origin_of(node)

    def build(values: Sequence[Any]) -> list[Any]:
        return located([item for fill, _ in items if (item := fill(values)) is not None], origin)

    return build, [slot for _, slots in items for slot in slots]


def _mapping(node: dict[str, Any]) -> tuple[Fill, list[int]]:
    entries: list[tuple[str | Fill | None, Fill, Origin | None]] = []
    slots, origin = [], origin_of(node)
    for key, value in node.items():
        (name, key_slots), (fill, value_slots) = _scalar(key, is_key=True), _compile(value)
        entries.append(
            (None if key[:1] == _MERGE_KEY else name if key_slots else name(()), fill, origin_of(key))
        )
        slots += key_slots + value_slots

    def build(values: Sequence[Any]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        computed: dict[str, Origin | None] = {}
        for key, fill, place in entries:
            if (value := fill(values)) is None:
                continue
            if isinstance(key, str):
                if key in computed:
                    raise _repeated(key, computed[key], place)
                mapping[key] = value
            elif key is None and isinstance(value, dict):
                mapping.update(value)
            elif key is None:
                raise refusal(TEMPLATE_ERROR, f"<< takes a mapping, not {quote(value)}", place)
            elif (name := text(key(values))) in mapping:
                raise _repeated(name, origin_of(name) or place, origin_of(key_in(mapping, name)))
            else:
                mapping[derived(name, value)] = value
                computed[name] = origin_of(name) or place
        return located(mapping, origin) if origin else mapping

    return build, slots


def _repeated(key: str, origin: Origin | None, other: Origin | None) -> InputError:
    notes = (Note(other, "it also stands here"),) if other and other != origin else ()
    return InputError([Diagnostic(DUPLICATE_KEY, f"the key {quote(key)} stands twice", origin, notes=notes)])


def _sharing(build: Fill, slots: list[int]) -> Fill:
    """Gives the previous subtree again while its holes hold the same values, as for a pool's Nodes."""
    last: tuple[Sequence[Any], Any] | None = None
    # The skeleton's holes are numbered in order, so those of a subtree are a run.
    run = slice(min(slots), max(slots) + 1) if slots else slice(0)

    def fill(values: Sequence[Any]) -> Any:
        nonlocal last
        own = values[run]
        if last is None or not all(map(is_, own, last[0])):
            last = own, build(values)
        return last[1]

    return fill

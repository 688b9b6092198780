"""The fast way to read YAML in block style, a line at a time. Where this gives up, the parser reads the text.

The parser's events alone cost half as much as all that kubectl does with a manifest. Yet most lines of a
manifest are `key: word`, which one pattern takes apart. Any other value goes to the parser on its own, and
this module reports no fault. A test holds its trees and their origins to the parser's.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from gen.diagnostics import Origin, Source
from gen.files import limits
from gen.files.yaml.events import probe_memory
from gen.files.yaml.scalars import BOOLEANS, NOT_FINITE, NULLS, NUMBER_STARTS, resolve
from gen.values.origins import Map, Seq, Text, located

# Takes the YAML of one entry or item, its line and its depth. Gives its value in a list, or an empty list.
ParseEntry = Callable[[str, int, int], list[Any]]

_MOST = 10_000  # words or lines of one value, since a pattern needs memory for each
_END = r"[ ]*+(?:(?<![^ \n])\#[ -~]*+)?\n"
_QUOTED = r""""[ !\#-\[\]-~]*+"|'[ -&(-~]*+'"""  # with no escape
_FURTHER_IN = r"\1(?(2)[ ][ ])[ ]"  # than the key, or else than the dash
_LINE = re.compile(
    rf"""
    ([ ]*+)  # the indentation, then "key: ", "- key: ", "- " or none of these
    (?: (-[ ])? ([A-Za-z_][\w./-]{{0,200}}+) : (?:[ ]|(?=\n)) | (-[ ]) | )
    (?:
        {_END}  # no value, a word or quoted text that ends here, or any other with all its lines
      | (?: ((?:[\w./$]|-[\w-]) (?:[!-9;-~]++ | :(?=[!-~]) | [ ]++(?=[!"$-9;-~])){{0,{_MOST}}})
          | ({_QUOTED})
        ) {_END} (?!{_FURTHER_IN})
      | (.*+\n (?:{_FURTHER_IN}.*+\n | [ ]*+\n){{0,{_MOST}}})
    )""",
    re.ASCII | re.VERBOSE,
)
_START = re.compile(f"---{_END}")
_LITERAL = re.compile(r"\|(-?)\n( ++)([!-~][ -~]*+\n(?:\2[ -~]*+\n|\n)*)")
_ITEM = re.compile(rf"(?:\w[\w./-]*+|{_QUOTED})", re.ASCII)
_BRACKETS = re.compile(rf"(?:\{{\}}|\[(?:{_ITEM.pattern}(?:, ?{_ITEM.pattern}){{0,99}})?\])\n", re.ASCII)
_MOST_AT_ONCE = 32 * 1024  # characters
_LINES_BETWEEN_PROBES = 4099  # a prime, so that no document's length keeps in step with it
_OTHER_BREAKS = "\r\x85\u2028\u2029"
_NO_TEXTS = frozenset([*NULLS, *BOOLEANS, *NOT_FINITE])
_new = tuple.__new__  # makes an Origin in half the time of its own constructor


def read_blocks(  # noqa: C901 - one long loop, since calls for each line would be most of its time
    text: str, source: Source | None, line: int, parse_entry: ParseEntry
) -> dict[str, Any] | None:
    """The mapping in `text`, which follows `line` lines of `source`. Without a source, values are plain."""
    if not text.endswith("\n") or any(map(text.__contains__, _OTHER_BREAKS)):
        return None
    start = _START.match(text)
    line += bool(start)
    top: dict[str, Any] = {}
    holder: Any = top  # the mapping or list that we are in
    edge, in_list = -1, False  # the column of its keys or dashes, and which of those it has
    around: list[tuple[Any, int, bool]] = []  # the same for those that hold it
    awaiting: str | None = "document"  # its last key, if a block may follow that
    key: Any
    value: Any
    for indent, dash, key, lone_dash, word, quoted, other in _parts(text, start.end() if start else 0):
        line += 1
        if not line % _LINES_BETWEEN_PROBES:
            probe_memory()
        if not (key or lone_dash):
            if word or quoted or other:
                return None
            continue
        column, is_item = len(indent), dash != lone_dash  # at most one is not empty

        if awaiting is not None and (column > edge or (is_item and column == edge)):
            around.append((holder, edge, in_list))
            if len(around) + 2 > limits.NESTING:  # this line may open two more levels
                return None
            value = holder[awaiting] = _holder(is_item, source, line, column)
            holder, edge, in_list = value, column, is_item
        else:
            while column < edge or (column == edge and in_list and not is_item):
                holder, edge, in_list = around.pop()
            if column != edge or is_item is not in_list:
                return None
        awaiting = None

        if is_item:
            column += 2
        if dash:
            around.append((holder, edge, in_list))
            holder.append(value := _holder(False, source, line, column))
            holder, edge, in_list = value, column, False
        if key:
            if key in holder or key in _NO_TEXTS:
                return None
            length = len(key)
            if source:
                key = Text(key)
                key.origin = _new(Origin, (source, line, column + 1, length))
            column += length + 2

        if word and word[0] not in NUMBER_STARTS and word not in _NO_TEXTS:  # _scalar's commonest case
            value = word
            if source:
                value = Text(word)
                value.origin = _new(Origin, (source, line, column + 1, len(word)))
        elif word in NOT_FINITE:
            return None
        elif word or quoted:
            value = _scalar(word or quoted, source, line, column)
        elif other:
            if (lines := other.count("\n")) > _MOST:
                return None
            if (value := _familiar(other, source, line, column)) is None:
                entry = f"{' ' * edge}{key}: {other}" if key else indent + lone_dash + other
                if not (parsed := parse_entry(entry, line - 1, len(around))):
                    return None
                [value] = parsed
            line += lines - 1
        elif key:
            value, awaiting = None, key
        else:
            return None
        if key:
            holder[key] = value
        else:
            holder.append(value)
    return document if isinstance(document := top.get("document"), dict) else None


def _parts(text: str, start: int) -> Iterable[tuple[str, ...]]:
    """Of each line. All at once is quicker, but would take too much memory for a long text."""
    if len(text) < _MOST_AT_ONCE:
        return _LINE.findall(text, start)
    return (match.groups("") for match in _LINE.finditer(text, start))


def _holder(is_list: bool, source: Source | None, line: int, column: int) -> Any:
    if not source:
        return [] if is_list else {}
    holder = Seq() if is_list else Map()
    holder.origin = _new(Origin, (source, line, column + 1, 1))
    return holder


def _scalar(typed: str, source: Source | None, line: int, column: int) -> Any:
    value = typed[1:-1] if typed[0] in "\"'" else resolve(typed)
    return located(value, _new(Origin, (source, line, column + 1, len(typed)))) if source else value


def _familiar(typed: str, source: Source | None, line: int, column: int) -> Any:
    """A text after | or |-, as CRDs have many, or {}, or a list such as [a, "b"]. Otherwise None."""
    if literal := _LITERAL.fullmatch(typed):
        strip, margin, lines = literal.groups()
        text = lines.replace(f"\n{margin}", "\n").rstrip("\n") + ("" if strip else "\n")
        return located(text, _new(Origin, (source, line, column + 1, 1))) if source else text
    if not _BRACKETS.fullmatch(typed):
        return None
    holder = _holder(typed[0] == "[", source, line, column)
    for item in _ITEM.finditer(typed):
        holder.append(_scalar(item[0], source, line, column + item.start()))
    return holder

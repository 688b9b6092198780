"""Schedules, as the cron library of Kubernetes reads them."""

import re
from typing import NamedTuple

from gen.diagnostics import choices_hint, quote
from gen.kube.durations import parse_duration


class _Column(NamedTuple):
    noun: str
    low: int
    high: int
    names: str = ""


_COLUMNS = (
    _Column("minute", 0, 59),
    _Column("hour", 0, 23),
    _Column("day of the month", 1, 31),
    _Column("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _Column("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)
_DESCRIPTORS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")


def check_schedule(text: str) -> None:
    """Raises ValueError at the first fault. A leading TZ= or CRON_TZ= is skipped."""
    if text.startswith(("TZ=", "CRON_TZ=")):
        text = text.partition(" ")[2].strip()
    if text.startswith("@every "):
        parse_duration(text.removeprefix("@every "))
    elif text.startswith("@"):
        if text not in _DESCRIPTORS:
            raise ValueError(choices_hint(text, (*_DESCRIPTORS, "@every 1h")))
    elif len(words := text.split()) != len(_COLUMNS):
        raise ValueError(f"write five fields, not {len(words)}: minute, hour, day, month and day of the week")
    else:
        for word, column in zip(words, _COLUMNS, strict=True):
            for part in filter(None, word.split(",")):
                _check_range(part, column)


def _check_range(part: str, column: _Column) -> None:
    span, slash, step = part.partition("/")
    if slash and not _number(step):
        raise ValueError(f"in {quote(part)}, the step must be a number above 0")
    first, dash, last = span.partition("-")
    if first in ("*", "?"):
        return
    start = _position(first, column)
    if dash and start > _position(last, column):
        raise ValueError(f"the range {quote(span)} runs backwards; write it as two ranges")


def _position(word: str, column: _Column) -> int:
    names = column.names.split()
    number = names.index(word.lower()) + column.low if word.lower() in names else _number(word)
    if number is None or not column.low <= number <= column.high:
        also = f" or {names[0]} to {names[-1]}" if names else ""
        raise ValueError(f"the {column.noun} must be {column.low} to {column.high}{also}, not {quote(word)}")
    return number


def _number(word: str) -> int | None:
    return int(word) if re.fullmatch(r"\+?[0-9]{1,18}", word) else None

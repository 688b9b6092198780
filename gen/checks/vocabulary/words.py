"""The checks of one field, or of a few side by side.

As in Go, most take an absent value for the zero of its type, and leave it to `required`.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence

from gen.checks.vocabulary.shape import word
from gen.diagnostics import Diagnostic, choices_hint, listed, quote
from gen.diagnostics.rules import (
    CONFLICTING_FIELDS,
    DUPLICATE_ENTRY,
    INVALID_NAME,
    INVALID_VALUE,
    OUT_OF_RANGE,
    REQUIRED_FIELD,
)
from gen.kube.durations import parse_duration
from gen.kube.names import port_name_problem
from gen.values.field import Field

Problem = Callable[[str], str | None]

_NUMBERS = (int, float)


@word
def required(field: Field, hint: str = "") -> Iterator[Diagnostic]:
    """The field is neither absent nor empty."""
    if not field:
        fault = "must not be empty" if field.is_set else "is required"
        subject = quote(field.key) if isinstance(field.key, str) else "an item"
        yield field.report(REQUIRED_FIELD, f"{subject} {fault}", hint)


@word
def forbidden(field: Field, reason: str, hint: str = "remove it") -> Iterator[Diagnostic]:
    """The field is absent or null. `reason` ends the sentence: "with the type Recreate"."""
    if field.is_set:
        yield field.report(CONFLICTING_FIELDS, f"{field.key} cannot be set {reason}", hint)


@word
def valid_name(field: Field, problem: Problem, noun: str = "name") -> Iterator[Diagnostic]:
    """The text, even if empty, passes a function of gen.kube.names."""
    if reason := problem(field.text):
        if field.is_set:
            yield field.report(INVALID_NAME, f"{field.quoted} is not a valid {noun}", reason)
        else:
            yield from required(field)


@word
def optional_name(field: Field, problem: Problem, noun: str = "name") -> Iterator[Diagnostic]:
    if field.value and problem(field.text):
        yield from valid_name(field, problem, noun)


@word
def parsed(field: Field, parse: Callable[[str], object], noun: str) -> Iterator[Diagnostic]:
    """The text, even if empty, passes a parser of gen.kube. `noun` has its article: "a CIDR"."""
    try:
        parse(field.text)
    except ValueError as error:
        yield field.report(INVALID_VALUE, f"{field.quoted} is not {noun}", str(error))


@word
def choice(
    field: Field, choices: Collection[str], noun: str, *, needed: bool = False, even_empty: bool = False
) -> Iterator[Diagnostic]:
    """`noun` has its article. Absent or empty passes, as where the server has a default.

    It is missing if `needed`, and a wrong choice like any other if `even_empty`, as in a list or a key.
    """
    if (field.value or even_empty) and field.value not in choices:
        yield field.report(INVALID_VALUE, f"{field.quoted} is not {noun}", choices_hint(field.value, choices))
    elif needed and not field:
        yield from required(field, choices_hint("", choices))


@word
def pointer_choice(field: Field, choices: Collection[str], noun: str) -> Iterator[Diagnostic]:
    """A choice behind a Go pointer: absent passes, and empty does not."""
    return choice(field, choices, noun, needed=field.is_set)


@word
def in_range(field: Field, low: int, high: int | None = None) -> Iterator[Diagnostic]:
    """Absent passes."""
    if isinstance(field.value, _NUMBERS) and (field.value < low or (high is not None and field.value > high)):
        bounds = f"at least {low}" if high is None else f"from {low} to {high}"
        yield field.report(OUT_OF_RANGE, f"it must be {bounds}, not {field.quoted}")


def seconds(field: Field) -> float:
    """The length of a Go duration. Absent is 0."""
    return parse_duration(field.text or "0")


@word
def duration_in_range(field: Field, low: str = "0s", high: str = "") -> Iterator[Diagnostic]:
    """Absent or zero passes."""
    length = seconds(field)
    if length and (length < parse_duration(low) or (high and length > parse_duration(high))):
        bounds = f"from {low} to {high}" if high else f"at least {low}"
        yield field.report(OUT_OF_RANGE, f"it must be {bounds}, not {field.quoted}")


@word
def not_negative(parent: Field, *keys: str) -> Iterator[Diagnostic]:
    for key in keys:
        if parent.get(key):
            yield from in_range(parent[key], 0)


@word
def at_most_items(field: Field, most: int) -> Iterator[Diagnostic]:
    if len(field) > most:
        yield field.report(OUT_OF_RANGE, f"it has {len(field)} items, and {most} is the most")


@word
def port(field: Field) -> Iterator[Diagnostic]:
    """A port number that must be there."""
    return in_range(field, 1, 65535) if field.is_set else required(field)


@word
def port_or_name(field: Field) -> Iterator[Diagnostic]:
    """A port number or name that must be there."""
    return valid_name(field, port_name_problem, "port name") if isinstance(field.value, str) else port(field)


def unique(
    fields: Iterable[Field], noun: str, key: Callable[[Field], Hashable] | None = None
) -> Iterator[Diagnostic]:
    """No two fields have the same value, or the same `key`. Empty ones are not compared."""
    seen: dict[Hashable, Field] = {}
    for field in fields:
        value = key(field) if key else field.value
        if value and (first := seen.setdefault(value, field)) is not field:
            shown = quote(value) if key else field.quoted
            yield field.report(
                DUPLICATE_ENTRY, f"the {noun} {shown} is used twice", "", first.note("the first is here")
            )


def unique_in(items: Field, key: str, noun: str) -> Iterable[Diagnostic]:
    """No two items of a list have the same value at `key`."""
    if len(items) < 2:
        return ()
    values = {item.get(key) or None for item in items.value if isinstance(item, dict)}
    return () if len(values) == len(items.value) else unique((item[key] for item in items), noun)


@word
def at_most_one(parent: Field, keys: Sequence[str]) -> Iterator[Diagnostic]:
    """Blames each that is set after the first, in the order of `keys`."""
    present = [key for key in keys if parent.mapping.get(key) is not None]
    for key in present[1:]:
        yield parent[key].report(
            CONFLICTING_FIELDS, f"{present[0]} and {key} cannot both be set", "keep one of them"
        )


@word
def exactly_one(parent: Field, keys: Sequence[str]) -> Iterator[Diagnostic]:
    if all(parent.mapping.get(key) is None for key in keys):
        yield parent.report(REQUIRED_FIELD, f"one of {listed(keys, 'or')} is required")
    yield from at_most_one(parent, keys)


def percent_of(field: Field) -> int | None:
    """The 25 of "25%"."""
    digits = field.text[:-1]
    valid = field.text.endswith("%") and digits.isascii() and digits.isdigit()
    return int(digits.lstrip("0")[:20] or 0) if valid else None


@word
def int_or_percent(field: Field, *, capped: bool = True) -> Iterator[Diagnostic]:
    """A count from 0, or a percentage: up to 100 if `capped`. Absent passes."""
    if not isinstance(field.value, str):
        yield from in_range(field, 0)
    elif (percent := percent_of(field)) is None:
        hint = "remove the quotes, or add %" if field.text.isdecimal() else "write it like 1 or 25%"
        yield field.report(INVALID_VALUE, f"{field.quoted} is neither a number nor a percentage", hint)
    elif capped and percent > 100:
        yield field.report(OUT_OF_RANGE, f"it must be at most 100%, not {field.quoted}")

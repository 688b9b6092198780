"""Unquoted scalars, typed as kubectl types them: YAML 1.1, but for dates and base 60."""

import re


def _cases(*words: str) -> list[str]:
    return [form for word in words for form in (word, word.capitalize(), word.upper())]


NULLS = frozenset(["", "~", *_cases("null")])
BOOLEANS = dict.fromkeys(_cases("y", "yes", "on", "true"), True) | dict.fromkeys(
    _cases("n", "no", "off", "false"), False
)
NOT_FINITE = frozenset(
    [".nan", ".NaN", ".NAN", *(f"{sign}.{word}" for sign in ("", "+", "-") for word in _cases("inf"))]
)

_INTEGER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|(0[0-7]*)|[1-9][0-9]*)")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
NUMBER_STARTS = frozenset("+-.0123456789")
_LONGEST_NUMBER = 400


def resolve(text: str) -> str | bool | int | float | None:
    """The value of an unquoted scalar. A string comes back as the same object."""
    if text in NULLS:
        return None
    if text[0] not in NUMBER_STARTS:
        return BOOLEANS.get(text, text)
    number = resolve_number(text)
    return text if number is None else number


def resolve_number(text: str) -> int | float | None:
    if text[:1] not in NUMBER_STARTS or len(text) > _LONGEST_NUMBER:
        return None
    if len(text) < 19 and text[0] != "0" and text.isdigit() and text.isascii():  # the commonest
        return int(text)
    if text[0] == "." and re.search(r"(?<![0-9])_|_(?![0-9])", text):
        return None
    digits = text.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        whole = int(digits, 8 if match[1] else 0)
        if -(2**63) <= whole < 2**64:
            return whole
    if not _FLOAT.fullmatch(digits) or abs(real := float(digits)) == float("inf"):
        return None
    # kubectl sends JSON, in which 2.0 and 1e3 are whole numbers.
    return int(real) if real.is_integer() and abs(real) < 2**63 else real

"""A value of several lines inside a longer text, such as a file in a `|` block."""

import re
from typing import Any

from gen.values.origins import Embedded, derived
from gen.values.text import embedded_text

_LEAD = re.compile(r" *(- +)*")
_KEY = re.compile(r" *(- +)*[\w./-]+: +")
_OPENS_BLOCK = re.compile(r"(:|[:-] +[|>][-+0-9]*) *$")


def aligned(value: Any, before: list[Any]) -> Any:
    """`value` with all its lines under its first, where indentation has a meaning.

    That is so for what the yaml filter wrote, and for any text below a line that opens a YAML block, unless
    the template has indented it already. Elsewhere, as in a shell script, added spaces could change a text.
    `before` holds the parts that precede the value: the template's own text and other values, in turn.
    """
    if not isinstance(value, str) or "\n" not in value:
        return value
    _, newline, lead = before[-1].rpartition("\n")
    if not lead or not (newline or len(before) == 1):
        return value
    if isinstance(value, Embedded):
        if _KEY.fullmatch(lead) and any(isinstance(each, dict | list) and each for each in value.documents):
            raise ValueError("YAML of a mapping or a list cannot follow a key; indent it on the next line")
        return embedded_text(_indented(value, lead), value.documents) if _LEAD.fullmatch(lead) else value
    if lead.strip(" ") or all(line.startswith(lead) for line in value.split("\n")[1:] if line):
        return value
    return derived(_indented(value, lead), value) if _is_in_block(before, lead) else value


def _indented(value: str, lead: str) -> str:
    return re.sub(r"\n(?=[^\n])", "\n" + " " * len(lead), value)


def _is_in_block(before: list[Any], lead: str) -> bool:
    parts = list(before)
    parts[1::2] = ["x\n" if value.endswith("\n") else "x" for value in before[1::2]]
    lines = reversed("".join(parts).split("\n"))
    parent = next((line for line in lines if line.strip() and not line.startswith(lead)), "")
    return _OPENS_BLOCK.search(parent) is not None

"""Values that take the place of a secret which is not read, made to fit the schema of where they stand."""

import hashlib
import re
from collections.abc import Callable, Iterator
from re import _parser  # type: ignore[attr-defined]  # libraries that invert a pattern draw by chance
from typing import Any

from gen.diagnostics import refusal
from gen.diagnostics.rules import MISPLACED_SECRET
from gen.schema.accept import Node
from gen.schema.graph import types_of
from gen.values.origins import StandIn

_LETTERS = ("acegikmoqsuwy", "bdfhjlnprtvxz")  # none in common, so that any part of two stand-ins differs
_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.:/+=@ "
_CLASSES = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\s"}
_FORMS = (
    *(
        "{text}",
        "/{text}",
        "--{text}",
        "{text}.invalid/{text}",
        "{text}:NoSchedule",
        "https://{text}.invalid",
    ),
    *("{number}", "{number}s", "198.18.{byte}.1", "198.18.{byte}.0/24", "2{byte:03}-01-01T00:00:00Z"),
)


def _digest(name: str) -> bytes:
    return hashlib.sha256(name.encode(errors="surrogateescape")).digest()


def stand_in(name: str, variant: int) -> StandIn:
    """The first or the second for a reference. It is a DNS label and base64, and the two differ in length."""
    letters = _LETTERS[variant]
    text = "".join(letters[byte % len(letters)] for byte in _digest(name)[: 16 + 4 * variant])
    return StandIn.of(text, name, variant, None)


def holds_stand_in(text: str) -> bool:
    return isinstance(text, StandIn) or any(re.search(f"[{letters}]{{16}}", text) for letters in _LETTERS)


def first_stand_ins_in(text: str) -> list[str]:
    """Each piece of a text that may be a first stand-in, as it was before a schema exchanged it."""
    if isinstance(text, StandIn):
        return [stand_in(text.name, 0)]
    return re.findall(f"(?=([{_LETTERS[0]}]{{16}}))", text)


def fitted(value: StandIn, node: Node, accepts: Callable[[str], bool]) -> StandIn:
    """One that `accepts` takes, if we can make it. Otherwise the value stays as it is."""
    if "enum" in node or "const" in node or list(types_of(node)) == ["boolean"]:
        hint = "type the choice itself, or take it from vars with $from"
        raise refusal(MISPLACED_SECRET, "one of a few choices cannot be a secret", value.origin, hint)
    if accepts(value):
        return value
    text = next(filter(accepts, _candidates(value, node)), value)
    return StandIn.of(text, value.name, value.variant, value.origin)


def _candidates(value: StandIn, node: Node) -> Iterator[str]:
    seed, variant = int.from_bytes(_digest(value.name)[:4]), value.variant
    high = int(node.get("maximum", node.get("exclusiveMaximum", 2**31) - 1))
    low = int(node.get("minimum", node.get("exclusiveMinimum", min(0, high - 2)) + 1))
    number = low + (seed + variant) % max(1, min(high - low + 1, 30_000))
    shortest = node.get("minLength", 0)
    text = (value * (shortest // len(value) + 1))[: max(shortest, len(value))][: node.get("maxLength")]
    yield from (form.format(text=text, number=number, byte=(seed + variant) % 256) for form in _FORMS)
    for pattern in (each["pattern"] for each in (node, *node.get("anyOf", ())) if "pattern" in each):
        for length in (len(text), 1):
            yield _matching(_parser.parse(pattern), length, seed + variant)


def _matching(parts: Any, length: int, choice: int) -> str:
    """A text for a parsed pattern, whose repeats come as close to `length` as they may."""
    text = ""
    for kind, detail in parts:
        if kind.name == "LITERAL":
            text += chr(detail)
        elif kind.name.endswith("_REPEAT"):
            text += _matching(detail[2], 1, choice) * min(max(detail[0], length), detail[1])
        elif kind.name in ("SUBPATTERN", "BRANCH"):
            text += _matching(detail[3] if kind.name == "SUBPATTERN" else detail[1][0], length, choice)
        elif kind.name in ("IN", "ANY", "NOT_LITERAL"):
            allowed = [each for each in _CHARACTERS if kind.name != "IN" or _is_in(each, detail)][:26] or [""]
            text += allowed[choice % len(allowed)]
    return text


def _is_in(character: str, members: Any) -> bool:
    def is_member(kind: str, detail: Any) -> bool:
        if kind == "CATEGORY":
            return bool(re.match(_CLASSES[detail.name.split("_")[-1]], character)) != ("NOT" in detail.name)
        return bool(detail[0] <= ord(character) <= detail[1] if kind == "RANGE" else detail == ord(character))

    return any(is_member(kind.name, detail) for kind, detail in members) != (str(members[0][0]) == "NEGATE")

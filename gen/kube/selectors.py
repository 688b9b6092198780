"""Label selectors, from their text form and from their object forms."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gen.diagnostics import quote
from gen.kube.names import label_key_problem, label_value_problem

_WORD = r"[^\s,()=!<>]"
_REQUIREMENT = re.compile(
    rf"\s*+(?:!\s*+(?P<absent>{_WORD}++)|(?P<key>{_WORD}++)"
    rf"(?:\s*+(?P<sign>==|=|!=|<|>)\s*+(?P<value>{_WORD}*+)|\s++(?P<set>in|notin)\s*+\((?P<values>[^()]*+)\))?)"
    r"\s*+(?:,(?!\s*\Z)|\Z)"
)
_OPERATORS = {"=": "In", "==": "In", "in": "In", "!=": "NotIn", "notin": "NotIn", "<": "Lt", ">": "Gt"}
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")


class Requirement(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.operator == "In" and len(self.values) == 1:
            return f"{self.key}={self.values[0]}"
        values = f" ({', '.join(self.values)})" if self.values else ""
        return f"{self.key} {self.operator}{values}"

    def matches(self, labels: Mapping[str, str]) -> bool:
        value = labels.get(self.key)
        if self.operator in ("Exists", "DoesNotExist"):
            return (value is not None) == (self.operator == "Exists")
        if self.operator in ("In", "NotIn"):
            return (value in self.values) == (self.operator == "In")
        if value is None or len(self.values) != 1 or not all(map(_INTEGER.fullmatch, (value, *self.values))):
            return False
        difference = int(value) - int(self.values[0])
        return difference > 0 if self.operator == "Gt" else difference < 0


def parse_selector(text: str) -> list[Requirement]:
    """The requirements of a selector such as `tier=web,zone in (a, b),!canary`."""
    requirements, position, end = [], 0, len(text.rstrip())
    while position < end:
        match = _REQUIREMENT.match(text, position)
        if not match:
            raise ValueError("write requirements like key=value, key!=value, key in (a,b), key or !key")
        requirements.append(_requirement(match))
        position = match.end()
    return requirements


def _requirement(match: re.Match[str]) -> Requirement:
    key = match["absent"] or match["key"]
    if problem := label_key_problem(key):
        raise ValueError(f"the key {quote(key)} is not valid: {problem}")
    operator = _OPERATORS.get(match["sign"] or match["set"])
    if operator is None:
        return Requirement(key, "DoesNotExist" if match["absent"] else "Exists")
    values = (
        (match["value"],) if match["sign"] else tuple(part.strip() for part in match["values"].split(","))
    )
    for value in values:
        if problem := label_value_problem(value):
            raise ValueError(f"the value {quote(value)} is not valid: {problem}")
    if operator in ("Lt", "Gt") and not _INTEGER.fullmatch(values[0]):
        raise ValueError(f"{match['sign']} compares whole numbers")
    return Requirement(key, operator, values)


def requirements_of(selector: Mapping[str, Any]) -> list[Requirement]:
    """The requirements of a LabelSelector or a NodeSelectorTerm."""
    labels = selector.get("matchLabels") or {}
    expressions = filter(None, selector.get("matchExpressions") or ())
    return [Requirement(key, "In", (value or "",)) for key, value in labels.items()] + [
        Requirement(
            item.get("key") or "",
            item.get("operator") or "",
            tuple(v or "" for v in item.get("values") or ()),
        )
        for item in expressions
    ]


def selects(requirements: Iterable[Requirement], labels: Mapping[str, str]) -> bool:
    return all(requirement.matches(labels) for requirement in requirements)

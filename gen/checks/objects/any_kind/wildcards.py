"""Lists in which "*" stands for everything."""

from collections.abc import Iterator

from gen.checks.vocabulary import word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS
from gen.values.field import Field


@word
def wildcard_alone(items: Field, wildcard: str = "*") -> Iterator[Diagnostic]:
    if len(items) > 1 and wildcard in items.value:
        yield items[items.value.index(wildcard)].report(
            CONFLICTING_FIELDS,
            f'"{wildcard}" must be the only item of {items.key}',
            "remove it, or the others",
        )

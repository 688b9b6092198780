"""Slips such as `$form`, in the places where no schema would notice them."""

from collections.abc import Iterator

from gen.diagnostics import Diagnostic, quote
from gen.diagnostics.rules import UNKNOWN_FIELD
from gen.values.field import Field
from gen.values.references import REFERENCE_KEYS

# Only the same letters count, as other keys with a $, such as `$ref`, are in real use.
_BY_LETTERS = {tuple(sorted(key)): key for key in REFERENCE_KEYS}


def misspelt_references(root: Field) -> Iterator[Diagnostic]:
    yield from _within(root["vars"])
    for _, addon in root["addons"].items():
        yield from _within(addon["objects"])
        yield from _within(addon["values"]) if addon["chart"] else ()


def _within(field: Field) -> Iterator[Diagnostic]:
    for key, child in field.items() if len(field) == 1 else ():
        if (meant := _BY_LETTERS.get(tuple(sorted(str(key).lower())), key)) != key and child.text:
            yield child.as_key.report(
                UNKNOWN_FIELD, f"{quote(key)} is no reference", f"did you mean {quote(meant)}?"
            )
    for child in [*field, *(child for _, child in field.items())]:
        yield from _within(child)

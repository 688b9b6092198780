"""Whose mistake a value of the wrong type is: the config's, or the template's that printed it."""

from gen.diagnostics import Origin, Source
from gen.values.field import Field
from gen.values.origins import origin_of


class TemplateSource(Source):
    """The text of a template."""


class Declared(Origin):
    """The place of a value whose type a schema has settled, so that no way of typing it gives another."""

    __slots__ = ()


def template_at_fault(field: Field) -> Origin | None:
    """The line of the template that put a value with a settled type here."""
    step = field if isinstance(origin_of(field.value), Declared) else None
    while step is not None:
        for origin in (origin_of(step.value), origin_of(step.as_key.value)):
            if origin and isinstance(origin.source, TemplateSource):
                return origin
        step = step.parent
    return None

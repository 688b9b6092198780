"""Keys that slipped between the config's top, `addons` and an addon's options, which no one schema spans."""

from collections.abc import Iterator

from gen.addons.addon import Addon
from gen.diagnostics import Diagnostic, listed
from gen.diagnostics.rules import UNKNOWN_FIELD
from gen.schema.catalog import Catalog, own_schema
from gen.values.field import Field

_AT_THE_TOP = "it belongs further out, in the top level"


def with_places(
    problems: list[Diagnostic], root: Field, known: dict[str, Addon], catalog: Catalog
) -> list[Diagnostic]:
    """`problems`, of which those about such a key say first where it belongs."""
    places = dict(_places(root, known, catalog))
    return [
        each._replace(hint=f"{places[each.path]}\n{each.hint}".strip())
        if each.rule is UNKNOWN_FIELD and each.path in places and "belongs" not in each.hint
        else each
        for each in problems
    ]


def _places(root: Field, known: dict[str, Addon], catalog: Catalog) -> Iterator[tuple[str, str]]:
    top, addons = own_schema("config")["properties"], root["addons"]
    options = {
        name: addon.schema(catalog).root["properties"]
        for name, addon in known.items()
        if name in addons.mapping
    }
    yield from ((field.path, "it belongs under addons") for key, field in root.items() if key in known)
    for name, addon in addons.items():
        if name in top:
            yield addon.path, _AT_THE_TOP
        elif takers := [each for each in options if name in options[each]]:
            yield addon.path, f"it belongs under {listed(takers, 'or')}"
        for key, field in addon.items():
            if key in known or key in top:
                yield field.path, "it belongs further out, in addons" if key in known else _AT_THE_TOP

"""Builds checks from tables of fields. Only what is set is visited, which keeps large runs quick."""

from collections.abc import Iterator, Mapping

from gen.checks.vocabulary.shape import Check, Scope
from gen.checks.vocabulary.words import required, unique_in
from gen.diagnostics import Diagnostic
from gen.values.field import Field


def fields(table: Mapping[str, Check], *across: Check, needs: tuple[str, ...] = ()) -> Check:
    """Checks a mapping: `needs` are not empty, each key passes its entry, and the whole passes `across`."""

    def check(parent: Field, scope: Scope) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        mapping = parent.value if isinstance(parent.value, dict) else {}
        for key in needs:
            if not mapping.get(key):
                found += required(parent[key])
        for key, value in mapping.items():
            if key in table and (value or (value is not None and key not in needs)):
                found += table[key](Field(value, parent, key), scope)
        for whole in across:
            found += whole(parent, scope)
        return found

    return check


def needing(*keys: str) -> Check:
    return fields({}, needs=keys)


def each(check: Check, **distinct: str) -> Check:
    """Checks a list's items. `name="port name"` says that no two share a name, and what to call it."""

    def check_list(items: Field, scope: Scope) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        if isinstance(items.value, list):
            for index, item in enumerate(items.value):
                found += check(Field(item, items, index), scope)
            for key, noun in distinct.items():
                found += unique_in(items, key, noun)
        return found

    return check_list


def entries(check_key: Check, check_value: Check) -> Check:
    """Checks a mapping whose keys the user chooses."""

    def check(parent: Field, scope: Scope) -> Iterator[Diagnostic]:
        for _, entry in parent.items():
            yield from check_key(entry.as_key, scope)
            yield from check_value(entry, scope)

    return check


def setting(document: Field, path: str) -> Field:
    """The field at a dotted path."""
    return document.at(*path.split("."))


def settings(table: Mapping[str, Check]) -> Check:
    """Checks a program's config by dotted paths. Unlike in `fields`, zero means the default, and passes."""
    rows = [(path.split("."), entry) for path, entry in table.items()]

    def check(document: Field, scope: Scope) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        mapping = document.mapping
        for keys, entry in rows:
            if keys[0] in mapping and (field := document.at(*keys)):
                found += entry(field, scope)
        return found

    return check


def all_of(*checks: Check) -> Check:
    return lambda field, scope: [found for check in checks for found in check(field, scope)]


def since(minor: int, check: Check) -> Check:
    """Older servers lack the rule, or drop the field unread while its feature gate is off."""
    return lambda field, scope: check(field, scope) if scope.minor >= minor else ()

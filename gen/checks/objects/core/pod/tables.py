"""Builds checks from tables of fields. Only what a manifest sets is visited, which keeps large runs quick."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from gen.checks.objects.scope import Check, Scope
from gen.checks.objects.values import required, unique
from gen.diagnostics import Diagnostic
from gen.values.field import Field


def plain(check: Callable[..., Iterable[Diagnostic]], *args: object) -> Check:
    """A check that is the same in every minor."""
    return lambda field, _scope: check(field, *args)


def fields(table: Mapping[str, Check], *across: Check, needs: tuple[str, ...] = ()) -> Check:
    """Checks a mapping: `needs` are not empty, each key passes its entry, and the whole passes `across`."""

    def check(parent: Field, scope: Scope) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        mapping = parent.mapping
        missing = [key for key in needs if not mapping.get(key)] if needs else []
        for key in missing:
            found += required(parent[key])
        for key, value in mapping.items():
            if key in table and value is not None and key not in missing:
                found += table[key](Field(value, parent, key), scope)
        for whole in across:
            found += whole(parent, scope)
        return found

    return check


def needing(*keys: str) -> Check:
    return fields({}, needs=keys)


def each(check: Check, **distinct: str) -> Check:
    """Checks a list's items. `name="port name"` says that no two share a name, and what to call it."""

    def check_list(items: Field, scope: Scope) -> Iterator[Diagnostic]:
        for item in items:
            yield from check(item, scope)
        if distinct and len(items) > 1:
            for key, noun in distinct.items():
                yield from unique((item[key] for item in items), noun)

    return check_list


def all_of(*checks: Check) -> Check:
    return lambda field, scope: [found for check in checks for found in check(field, scope)]


def since(minor: int, check: Check) -> Check:
    """Older servers lack the rule, or drop the field unread while its feature gate is off."""
    return lambda field, scope: check(field, scope) if scope.since(minor) else ()

"""Picks mutations of the samples: seeded, without repeats, and evenly over kinds and then over fields."""

import copy
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import zip_longest
from random import Random
from typing import Any, NamedTuple

from gen.schema import Node
from gen.schema.catalog import Catalog
from gen.values.field import join_path
from tools.differential.edits import Edit, additions, replacements
from tools.differential.samples import Body, Sample, inner

Steps = tuple[str | int, ...]

_REMOVED = object()
# Without these there is no URL to ask.
_FIXED = {("apiVersion",), ("kind",)}


class Mutation(NamedTuple):
    sample: Body
    steps: Steps
    edit: str
    value: Any

    @property
    def body(self) -> Body:
        changed: Body = _replaced(self.sample, self.steps, self.value)
        return changed

    def __str__(self) -> str:
        subject = f"{self.sample['kind']}/{self.sample.get('metadata', {}).get('name', '')}".rstrip("/")
        shown = "" if self.value is _REMOVED else f" -> {json.dumps(self.value)[:120]}"
        return f"{subject} {reduce(join_path, self.steps, '')}: {self.edit}{shown}"


def mutations(samples: Iterable[Sample], catalog: Catalog, random: Random) -> Iterator[Mutation]:
    by_kind: dict[str, list[list[Mutation]]] = defaultdict(list)
    absent: dict[str, list[list[Mutation]]] = defaultdict(list)
    seen = set()
    for body, schema in samples:
        seen.add(json.dumps(body, sort_keys=True))
        for steps, edits in _fields(body, schema, catalog, ()):
            if steps not in _FIXED:
                group = absent if edits[0][0] == "add" else by_kind
                group[body["kind"]].append([Mutation(body, steps, *edit) for edit in edits])
    kinds = [_of_kind(fields, absent[kind], random) for kind, fields in by_kind.items()]
    for mutation in _in_turn(kinds):
        text = json.dumps(mutation.body, sort_keys=True)
        if text not in seen and (mutation.steps or _keeps_kind(mutation)):
            seen.add(text)
            yield mutation


def _keeps_kind(mutation: Mutation) -> bool:
    return isinstance(mutation.value, dict) and all(key in mutation.value for (key,) in _FIXED)


def _of_kind(
    present: list[list[Mutation]], absent: list[list[Mutation]], random: Random
) -> Iterator[Mutation]:
    """Absent fields outnumber the others, so they get one turn in four between them."""
    changes, added = (
        _in_turn([_by_edit(field, random) for field in random.sample(fields, len(fields))])
        for fields in (present, absent)
    )
    return _in_turn([changes, changes, changes, added])


def _by_edit(field: list[Mutation], random: Random) -> Iterator[Mutation]:
    """Each way to edit is as likely as another, however many values it has."""
    by_edit = defaultdict(list)
    for mutation in random.sample(field, len(field)):
        by_edit[mutation.edit].append(mutation)
    yield from _in_turn(random.sample(list(by_edit.values()), len(by_edit)))


def _in_turn(sources: Iterable[Iterable[Mutation]]) -> Iterator[Mutation]:
    return (mutation for turn in zip_longest(*sources) for mutation in turn if mutation)


def _fields(value: Any, schema: Node, catalog: Catalog, steps: Steps) -> Iterator[tuple[Steps, list[Edit]]]:
    if not steps:
        yield steps, list(replacements(value, schema))
    if not isinstance(value, dict | list):
        return
    entries: dict[Any, Any] = value if isinstance(value, dict) else dict(enumerate(value))
    for key, item in entries.items():
        item_schema = inner(schema, key, catalog) or {}
        edits = [("remove", _REMOVED), *replacements(item, item_schema)]
        edits += [("sibling's value", other) for other in entries.values() if _can_stand_for(other, item)]
        yield (*steps, key), edits
        yield from _fields(item, item_schema, catalog, (*steps, key))
        if isinstance(value, list) and isinstance(item, dict):
            yield from _borrowed(item, value, (*steps, key))
    for key, absent in schema.get("properties", {}).items():
        if key not in entries:
            yield (*steps, key), [("add", each) for each in additions(absent, catalog)]


def _borrowed(item: Body, items: list[Body], steps: Steps) -> Iterator[tuple[Steps, list[Edit]]]:
    """An item takes a field from the next in its list, which makes clashes of names, ports and sources."""
    neighbour = items[(items.index(item) + 1) % len(items)]
    if edits := [
        ("neighbour's value", {**item, key: v}) for key, v in neighbour.items() if item.get(key) != v
    ]:
        yield steps, edits


def _can_stand_for(other: object, value: object) -> bool:
    return type(other) is type(value) and other != value and isinstance(value, str | int)


def _replaced(node: Any, steps: Steps, value: object) -> Any:
    if not steps:
        return value
    changed = copy.copy(node)
    if len(steps) == 1 and value is _REMOVED:
        del changed[steps[0]]
    else:
        changed[steps[0]] = _replaced(node[steps[0]], steps[1:], value) if steps[1:] else value
    return changed

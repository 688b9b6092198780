"""Who manages which field of a live object, by its managedFields.

A set of fields is a tree. `f:NAME` leads into a mapping, `k:KEYS` and `v:VALUE` lead to an item of a list,
and a node without children stands for its whole value.
"""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

Fields = dict[str, Any]
Path = tuple[str, ...]


def union(sets: Iterable[Fields]) -> Fields:
    result: Fields = {}
    for fields in sets:
        for step, below in fields.items():
            if step not in result:
                result[step] = below
            elif result[step] != below:
                itself: Fields = {} if result[step] and below else {".": {}}
                result[step] = union([result[step], below, itself])
    return result


def fields_of(value: Any) -> Fields:
    """Each list counts as one value, since only a schema tells its keys."""
    return {f"f:{key}": fields_of(each) for key, each in value.items()} if isinstance(value, dict) else {}


@cache
def _key(step: str) -> Any:
    return json.loads(step[2:])


def _is_item(step: str, item: Any) -> bool:
    if not step.startswith("k:"):
        return step.startswith("v:") and item == _key(step)
    # A manifest may leave out a key that has a default.
    return isinstance(item, dict) and all(
        (item.get(name) or "TCP") == value if name == "protocol" else item.get(name, value) == value
        for name, value in _key(step).items()
    )


def child(value: Any, step: str) -> Any:
    """None if it is absent."""
    if isinstance(value, dict):
        return value.get(step[2:]) if step.startswith("f:") else None
    return next((each for each in value if _is_item(step, each)), None) if isinstance(value, list) else None


def leaves(fields: Fields, old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """Each of the fields that `old` has, with its value there and in `new`."""
    for step, below in fields.items():
        if (was := child(old, step)) is not None:
            if below:
                yield from leaves(below, was, child(new, step), (*path, step))
            else:
                yield (*path, step), was, child(new, step)


def is_whole(fields: Fields, path: Path) -> bool:
    """Whether the set knows no parts of this field."""
    for step in path:
        fields = fields.get(step, {})
    return not fields


def within(fields: Fields, value: Any) -> Fields:
    """Those of the fields that `value` has."""
    return {
        step: within(below, child(value, step))
        for step, below in fields.items()
        if step == "." or child(value, step) is not None
    }


def projected(live: Any, wanted: Any, ours: Fields | None, known: Fields | None) -> Any:
    """`live` with only what is wanted or ours. `known` are the fields of all managers."""
    if known == {}:
        return live
    ours, known = ours or {}, known or {}
    if isinstance(live, dict):
        wanted = wanted if isinstance(wanted, dict) else {}
        return {
            key: projected(each, wanted.get(key), ours.get(f"f:{key}"), known.get(f"f:{key}"))
            if isinstance(each, dict | list)
            else each
            for key, each in live.items()
            if wanted.get(key) is not None or f"f:{key}" in ours
        }
    if not isinstance(live, list) or not known:
        return live
    items = []
    for item in live:
        step = next((each for each in known if _is_item(each, item)), None)
        if step is None:  # an admission plugin added it, or it is not tracked
            items += [item] if isinstance(wanted, list) and item in wanted else []
        elif step in ours or child(wanted, step) is not None:
            items.append(projected(item, child(wanted, step), ours.get(step), known[step]))
    return items

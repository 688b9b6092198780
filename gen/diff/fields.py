"""Two values compared, field by field and line by line."""

import json
from collections.abc import Iterator
from typing import Any

from gen.diff.canonical import Keyed, Struct
from gen.diff.model import Change, Item, Steps
from gen.values.sequences import Matcher, hunks

_CONTEXT = 2


def changes(old: Any, new: Any, path: Steps = ()) -> Iterator[Change]:
    if old == new:
        return
    if isinstance(old, dict | None) and isinstance(new, dict | None) and _opens(old, new, path):
        for key in {**(old or {}), **(new or {})}:
            if (old or {}).get(key) != (new or {}).get(key):
                yield from changes(_written(old, key), _written(new, key), (*path, key))
    elif isinstance(old, list | None) and isinstance(new, list | None) and (old or new):
        yield from _list_changes(old or [], new or [], path)
    elif isinstance(old, str | None) and isinstance(new, str | None) and "\n" in f"{old}{new}":
        yield Change(path, action(old, new), lines=line_diff(old or "", new or ""))
    else:
        yield Change(path, action(old, new), old, new)


def action(old: object, new: object) -> str:
    return "added" if old is None else "removed" if new is None else "changed"


def line_diff(old: str, new: str) -> tuple[str, ...]:
    # Where both end in a line break, it starts no further line.
    if all(text.endswith("\n") for text in (old, new) if text):
        old, new = (text[:-1] if text != "\n" else text for text in (old, new))
    before, after = (text.split("\n") if text else [] for text in (old, new))
    return tuple(hunks(before, after, _CONTEXT))


def _opens(old: dict[str, Any] | None, new: dict[str, Any] | None, path: Steps) -> bool:
    """A list item that comes or goes is shown whole, and so is an empty mapping."""
    return (old is not None and new is not None) or (bool(old or new) and not isinstance(path[-1], Item))


def _written(mapping: dict[str, Any] | None, key: str) -> Any:
    if isinstance(mapping, Struct) and key in mapping.omitted:
        return mapping.omitted[key]
    return (mapping or {}).get(key)


def _list_changes(old: list[Any], new: list[Any], path: Steps) -> Iterator[Change]:
    key = next((side.key for side in (old, new) if isinstance(side, Keyed)), "")
    before, after = _by_key(old, key), _by_key(new, key)
    if before is None or after is None:
        yield from _sequence_changes(old, new, path)
        return
    for label in before | after:
        yield from changes(before.get(label), after.get(label), (*path, Item(label, keyed=True)))
    orders = [[label for label in side if label in before and label in after] for side in (before, after)]
    if orders[0] != orders[1]:
        yield Change(path, "reordered", orders[0], orders[1])


def _by_key(items: list[Any], key: str) -> dict[str, Any] | None:
    """None where the key does not tell the items apart. DNS has one port number for two protocols."""
    if not all(isinstance(item, dict) and key in item for item in items):
        return None
    found = {
        f"{key}={item[key]}" + (f"/{item['protocol']}" if "protocol" in item else ""): item for item in items
    }
    return found if len(found) == len(items) else None


def _sequence_changes(old: list[Any], new: list[Any], path: Steps) -> Iterator[Change]:
    before, after = ([json.dumps(item, sort_keys=True) for item in side] for side in (old, new))
    for tag, start, end, new_start, new_end in Matcher(before, after).get_opcodes():
        if tag == "equal":
            continue
        if end - start == new_end - new_start:
            for position, item in enumerate(old[start:end], new_start):
                yield from changes(item, new[position], (*path, Item(str(position))))
        else:
            yield from (Change((*path, Item(str(at))), "removed", old=old[at]) for at in range(start, end))
            yield from (
                Change((*path, Item(str(at))), "added", new=new[at]) for at in range(new_start, new_end)
            )

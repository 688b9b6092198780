"""The strategic merge patch that leads from one workload to another."""

from typing import Any

# Lists in which a patch names items. The order of variables counts, and ports share their numbers.
_KEYS = {"containers": "name", "initContainers": "name", "volumes": "name", "volumeMounts": "mountPath"}
_REPLACED = ("env", "ports")


def merge_patch(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    patch: dict[str, Any] = {key: None for key in old if key not in new}
    for key, value in new.items():
        before = old.get(key)
        if value == before:
            continue
        if isinstance(value, dict) and isinstance(before, dict):
            patch[key] = merge_patch(before, value)
        elif before and key in _KEYS and _all_have(_KEYS[key], value):
            patch |= {key: items} if (items := _items(before, value, _KEYS[key])) else {}
        elif before and key in (*_REPLACED, *_KEYS) and isinstance(value, list):
            patch[key] = [*value, {"$patch": "replace"}]
        else:
            patch[key] = value
    return {key: value for key, value in patch.items() if value != {} or key not in old}


def _all_have(key: str, items: object) -> bool:
    return isinstance(items, list) and all(
        isinstance(each, dict) and isinstance(each.get(key), str) for each in items
    )


def _items(old: list[Any], new: list[Any], key: str) -> list[Any]:
    before, after = ({each[key]: each for each in items} for items in (old, new))
    changes = {name: merge_patch(before.get(name, {}), each) for name, each in after.items()}
    # Items that are only named keep their place before those that are new.
    items = [
        {key: name} | change for name, change in changes.items() if change or after.keys() - before.keys()
    ]
    return items + [{key: name, "$patch": "delete"} for name in before if name not in after]

"""Writes JSON that is small to parse and still diffs well: one entry of each table on a line."""

import json
from collections.abc import Mapping


def dumps(document: Mapping[str, object]) -> str:
    return "{" + ",\n".join(f"{_compact(key)}:{_table(value)}" for key, value in document.items()) + "}\n"


def _table(value: object) -> str:
    if not isinstance(value, dict) or not value:
        return _compact(value)
    return "{\n" + ",\n".join(f"{_compact(key)}:{_compact(entry)}" for key, entry in value.items()) + "\n}"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))

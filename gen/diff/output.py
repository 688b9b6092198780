"""Reports as text for a reviewer, or as JSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from gen.diff.model import NODE_FILE, Change, Effect, Entry, Item, Report, Steps
from gen.kube.manifest import Identity

_SIGNS = {"added": "+", "changed": "~", "removed": "-", "reordered": "~"}
_MOST_SHOWN = 3  # names in a heading


def as_text(reports: Sequence[Report]) -> str:
    return "\n".join("".join(f"{_inert(line)}\n" for line in _report(report)) for report in reports)


def _inert(line: str) -> str:
    """What a manifest holds must not drive the terminal, nor start a line that looks like a command."""
    return re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", lambda found: f"\\x{ord(found[0]):02x}", line)


def _report(report: Report) -> Iterator[str]:
    if report.cluster:
        yield f"=== cluster {report.cluster}"
    for entry in report.entries:
        yield f"{_SIGNS[entry.action]} {subject(entry.objects)}"
        yield from (f"    {line}".rstrip(" ") for change in entry.changes for line in _change(change))
    if report.effects:
        yield ""
    for heading, effects in groupby(report.effects, _heading):
        yield f"! {heading}"
        yield from (f"    {line}" for effect in effects for line in effect.commands)
    yield ""
    yield ", ".join(f"{count:,} {action}" for action, count in _summary(report).items())


def _heading(effect: Effect) -> str:
    """Removals share one, since their commands name the objects."""
    if effect.type == "not-deleted" and effect.commands:
        return effect.message
    about = subject(effect.objects)
    is_said_of_one = about[0].isdigit() and re.search(r"\bits?\b", effect.message)
    return f"{'each of ' if is_said_of_one else ''}{about}: {effect.message}"


def _summary(report: Report) -> dict[str, int]:
    counts = Counter(entry.action for entry in report.entries for _ in entry.objects)
    return {action: counts[action] for action in ("added", "changed", "removed")}


def subject(objects: list[Identity]) -> str:
    _, kind, namespace, name = objects[0]
    if kind == NODE_FILE:
        return f"{kind} {name} of {', '.join(each.namespace for each in objects)}"
    if len(objects) == 1:
        return str(objects[0])
    names = ", ".join(each.name for each in objects[:_MOST_SHOWN])
    plural = f"{kind}es" if kind.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", kind) + "s"
    where = f" in {namespace}" if namespace else ""
    return f"{len(objects):,} {plural}{where} ({names}{', ...' if len(objects) > _MOST_SHOWN else ''})"


def _change(change: Change) -> Iterator[str]:
    head = f"{_SIGNS[change.action]} {path_text(change.path)}:"
    if change.hidden:
        yield f"{head} (hidden)"
    elif change.lines and not change.path:
        yield from change.lines
    elif change.lines:
        yield head
        yield from (f"    {line}" for line in change.lines)
    else:
        values = [_value(value) for value in (change.old, change.new) if value is not None]
        yield f"{head} {'order ' if change.action == 'reordered' else ''}{' -> '.join(values)}"


def _value(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def path_text(steps: Steps) -> str:
    return "".join(map(_step, steps)).removeprefix(".")


def _step(step: str | Item) -> str:
    if isinstance(step, Item):
        return f"[{step.label}]"
    return f".{step}" if re.fullmatch(r"[\w-]+", step) else f"[{_value(step)}]"


def as_json(reports: Sequence[Report], **about: object) -> str:
    clusters = [
        {
            "name": report.cluster or None,
            "summary": _summary(report),
            "entries": list(map(_entry, report.entries)),
            "effects": list(map(_effect, report.effects)),
        }
        for report in reports
    ]
    return json.dumps({**about, "clusters": clusters}, indent=2) + "\n"


def _objects(objects: list[Identity]) -> dict[str, Any]:
    group, kind, namespace, name = objects[0]
    if kind == NODE_FILE:
        return {"kind": kind, "path": name, "pools": [each.namespace for each in objects]}
    return {"group": group, "kind": kind, "namespace": namespace, "names": [each.name for each in objects]}


def _entry(entry: Entry) -> dict[str, Any]:
    return {"action": entry.action, **_objects(entry.objects), "changes": list(map(_field, entry.changes))}


def _field(change: Change) -> dict[str, Any]:
    told = {
        "old": change.old,
        "new": change.new,
        "diff": change.lines or None,
        "hidden": change.hidden or None,
    }
    present = {key: value for key, value in told.items() if value is not None}
    return {"path": path_text(change.path), "action": change.action, **present}


def _effect(effect: Effect) -> dict[str, Any]:
    return {
        "type": effect.type,
        **_objects(effect.objects),
        "message": effect.message,
        "commands": effect.commands,
    }

"""Unites each definition over all minors, keeping only the constraints that a server enforces."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from tools.pack_schemas.dialect import convert, referent
from tools.pack_schemas.enums import allowed_values
from tools.pack_schemas.inputs import Corrections, Observation, matches
from tools.pack_schemas.ranges import Schema, Span
from tools.pack_schemas.upstream import Definitions

# Definition, then field, then minor.
_History = dict[str, dict[str, dict[int, Schema]]]


def pack_definitions(
    roots: list[str],
    upstream: Mapping[int, Definitions],
    corrections: Corrections,
    observed: Mapping[int, Observation],
) -> Definitions:
    history: _History = defaultdict(lambda: defaultdict(dict))
    for minor, definitions in upstream.items():
        for name, schema in definitions.items():
            for field, shape in schema.get("properties", {}).items():
                history[name][field][minor] = convert(shape, definitions)

    # A server discards or barely checks the status in a manifest.
    for name in _reachable(roots, history, skipping="status"):
        for field, by_minor in history[name].items():
            path = f"{name}.{field}"
            for minor, shape in by_minor.items():
                shape.get("items", shape).update(allowed_values(path, minor, corrections, observed))
            if not matches(path, corrections["notRequired"]):
                _mark_required(name, field, by_minor, upstream)

    span = Span(min(upstream), max(upstream))
    return {
        name: {
            "type": "object",
            "properties": {field: span.fold(by_minor) for field, by_minor in sorted(history[name].items())},
        }
        for name in sorted(_reachable(roots, history))
    }


def _mark_required(
    name: str, field: str, by_minor: dict[int, Schema], upstream: Mapping[int, Definitions]
) -> None:
    # When upstream stops calling a field required it is nearly always correcting the schema, not the
    # server, so only an unbroken run up to the field's last minor counts.
    for minor in sorted(by_minor, reverse=True):
        if field not in upstream[minor][name].get("required", []):
            return
        # An absent boolean decodes as false, which no validation can tell from a written one.
        if by_minor[minor].get("type") != "boolean":
            by_minor[minor]["x-required"] = True


def _reachable(roots: Iterable[str], history: _History, skipping: str | None = None) -> set[str]:
    found: set[str] = set()
    pending = set(roots)
    while pending:
        name = pending.pop()
        found.add(name)
        shapes = (
            s for field, by_minor in history[name].items() if field != skipping for s in by_minor.values()
        )
        pending |= {target for shape in shapes if (target := referent(shape)) and target not in found}
    return found

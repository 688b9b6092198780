"""The values that a string field takes in each minor, from the few minors that have a server."""

from collections.abc import Mapping

from tools.pack_schemas.inputs import Corrections, Observation
from tools.pack_schemas.ranges import Schema


def allowed_values(
    path: str, minor: int, corrections: Corrections, observed: Mapping[int, Observation]
) -> Schema:
    """`enum`, `x-known` where no server has confirmed the list, or nothing. Errs towards more values."""
    seen = {at: facts["enums"][path] for at, facts in observed.items() if path in facts["enums"]}
    if not seen or minor < corrections["enumEnforcedSince"].get(path, 0):
        return {}
    below = max((at for at in seen if at <= minor), default=min(seen))
    above = min((at for at in seen if at >= minor), default=max(seen))
    values = {*seen[below], *seen[above]}
    gained = {
        value for value, since in corrections["enumGainedValues"].get(path, {}).items() if minor >= since
    }
    return {"x-known" if gained - values else "enum": sorted(values | gained)}

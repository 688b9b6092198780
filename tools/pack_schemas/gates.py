"""Unites the table of feature gates with what real binaries reported. A binary wins."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from tools.pack_schemas.inputs import Programs
from tools.pack_schemas.ranges import Schema, version

_ABOUT = (
    "gates: each gate's [stage, first minor, last minor], inclusive; 16 means 1.16 or earlier. ga-locked "
    "is any gate that is locked on, deprecated-locked any that is locked off; 1.16 and 1.19 show no locks. "
    "off: the [first, last] minors in which a gate that is not alpha is off by default. "
    "notInKubeProxy: the recorded minors in which only the kubelet has a gate. "
    "Patch releases add gates, so an unlisted one may exist. No AllAlpha or AllBeta."
)


def pack_gates(table: Schema, recorded: Mapping[int, Programs], in_patches: Sequence[str]) -> Schema:
    stages = {
        name: {minor: stage for stage, first, last in rows for minor in range(first, last + 1)}
        for name, rows in table["gates"].items()
    }
    off = {
        name: {minor: "off" for first, last in rows for minor in range(first, last + 1)}
        for name, rows in table["off"].items()
    }
    kubelet_only: dict[str, list[int]] = {}
    for minor, facts in recorded.items():
        for name in stages.keys() - facts["gates"].keys() - set(in_patches):
            stages[name].pop(minor, None)
        for name, seen in facts["gates"].items():
            kind, _, default = seen.partition(" ")
            by_minor = stages.setdefault(name, {})
            by_minor[minor] = _stage(kind, default, by_minor.get(minor, "ga"))
            if default == "on":
                off.get(name, {}).pop(minor, None)
            elif default == "off" and kind != "alpha":
                off.setdefault(name, {})[minor] = "off"
        for name in facts["notInKubeProxy"]:
            kubelet_only.setdefault(name, []).append(minor)
    return {
        "about": _ABOUT,
        "newest": version(max(minor for by_minor in stages.values() for minor in by_minor)),
        "gates": {name: runs(by_minor) for name, by_minor in sorted(stages.items()) if by_minor},
        "off": {name: [run[1:] for run in runs(minors)] for name, minors in sorted(off.items()) if minors},
        "notInKubeProxy": dict(sorted(kubelet_only.items())),
    }


def _stage(kind: str, default: str, in_table: str) -> str:
    if kind in ("alpha", "beta"):
        return kind
    if kind == "locked":
        return "ga-locked" if default == "on" else "deprecated-locked"
    return "deprecated" if in_table.startswith("deprecated") else "ga"  # a binary does not tell them apart


def runs(by_minor: Mapping[int, str]) -> list[tuple[str, int, int]]:
    """Each value with the first and last of the consecutive minors that have it."""
    found = []
    numbered = enumerate(sorted(by_minor))
    for (value, _), run in groupby(numbered, lambda pair: (by_minor[pair[1]], pair[1] - pair[0])):
        minors = [minor for _, minor in run]
        found.append((value, minors[0], minors[-1]))
    return found

"""The shapes of the files in `data/`, and how they are read."""

import json
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypedDict

DATA = Path(__file__).parent / "data"
SERVERS = DATA / "servers"


class PackError(Exception):
    """The inputs cannot be had, or contradict each other."""


class Source(TypedDict):
    requirement: str
    file: str
    sha256: str
    first: int
    last: int


class Corrections(TypedDict):
    """Where upstream's definitions say less, or other, than a server does. Lists hold glob patterns."""

    notCreatable: list[str]
    clusterScoped: list[str]
    servedUntil: dict[str, int]
    betasOnByDefault: list[str]
    notRequired: list[str]
    enumEnforcedSince: dict[str, int]
    enumGainedValues: dict[str, dict[str, int]]
    kubeletFlagTypes: dict[str, str]


class Observation(TypedDict):
    """What the binaries of one minor reported."""

    namespaced: dict[str, bool]
    enums: dict[str, list[str]]
    kubeletFlags: dict[str, str]


def read(name: str) -> Any:
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def observations() -> dict[int, Observation]:
    found = {int(path.stem.split(".")[1]): read(f"servers/{path.name}") for path in SERVERS.glob("1.*.json")}
    return dict(sorted(found.items()))


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)

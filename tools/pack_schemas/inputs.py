"""The shapes of the files in `data/`, and how they are read."""

import json
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypedDict

DATA = Path(__file__).parent / "data"
SERVERS = DATA / "servers"
PROGRAMS = DATA / "programs"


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
    flagTypes: dict[str, str]
    gatesOfLaterPatches: list[str]


class Observation(TypedDict):
    """What the API server of one minor reported."""

    namespaced: dict[str, bool]
    enums: dict[str, list[str]]


class Programs(TypedDict):
    """What the kubelet and kube-proxy of one minor reported."""

    kubeletFlags: dict[str, str]
    kubeProxyFlags: dict[str, str]
    gates: dict[str, str]  # alpha, beta or locked, then on or off; or hidden, if unlisted and not locked
    notInKubeProxy: list[str]


def read(name: str) -> Any:
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def observations() -> dict[int, Observation]:
    return _by_minor(SERVERS)


def programs() -> dict[int, Programs]:
    return _by_minor(PROGRAMS)


def _by_minor(folder: Path) -> dict[int, Any]:
    found = {int(path.stem[2:]): read(f"{folder.name}/{path.name}") for path in folder.glob("1.*.json")}
    return dict(sorted(found.items()))


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)

"""The rows of the growth table. Each writes its input into an empty folder, and gives the command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from tools.bench.inputs import RENDER, SMALL, VALIDATE, config, deployment, fleet, nodes
from tools.bench.measure import Command


class Work(NamedTuple):
    size: int
    name: str
    command: Callable[[Path, int], Command]
    exit_code: int = 0
    least: int = 2  # the size that stands for start-up


def _grown(folder: Path, **settings: Any) -> Path:
    unchecked = {"networking": {"podSubnet": None}}  # or so many nodes would not fit
    return config(folder / "grown.json", extends=str(SMALL), cluster=unchecked, **settings)


def _pools(folder: Path, count: int) -> Command:
    real = {"extendedResources": {"example.com/seat": 1}, "extendedResourcesVia": "status"}
    pools = {f"p{n}": real if n % 2 else {"fake": True} for n in range(count)}
    return [*RENDER, _grown(folder, nodePools=pools)]


def _patches(folder: Path, count: int) -> Command:
    change = {"spec": {"unschedulable": True}}
    each = [{"target": {"kind": "Node", "name": f"p-{n}"}, "merge": change} for n in range(count)]
    return [*RENDER, _grown(folder, nodePools={"p": {"fake": True, "count": count}}, patches=each)]


def _validated(folder: Path, count: int) -> Command:
    (folder / "all.yaml").write_text("".join(map(deployment, range(count))))
    return [*VALIDATE, folder / "all.yaml"]


WORKS = [
    Work(10_000, "fake nodes", lambda folder, count: [*RENDER, nodes(folder, count)]),
    Work(200, "pools", _pools),
    Work(1_000, "patches, each on its own object", _patches),
    Work(20, "clusters", fleet),
    Work(500, "validated objects", _validated),
]

"""Two sides that grow, under `render --check`, `diff` and `apply`."""

import sys
from pathlib import Path

from tools.bench.growing.work import Work, config_map, grown, labelled_pools, workload, written
from tools.bench.inputs import GENMANIFESTS, RENDER
from tools.bench.measure import Command, cost

_DIFF = (GENMANIFESTS, "diff")


def _relabelled(folder: Path, count: int) -> tuple[Path, Path]:
    pool = {"fake": True, "count": count}
    old = grown(folder, "old.json", nodePools={"p": pool})
    return old, grown(folder, "new.json", nodePools={"p": pool | {"labels": {"example.com/new": "yes"}}})


def _check(folder: Path, count: int) -> Command:
    old, new = _relabelled(folder, count)
    cost([*RENDER, old, "--out", folder / "tree"])
    return [*RENDER, new.replace(old), "--out", folder / "tree", "--check"]


def _maps_and_readers(count: int, version: int) -> list[object]:
    maps = [config_map(f"a{n}", {"level": f"{n}-{version}"}) for n in range(count)]
    apps = [
        workload("Deployment", f"a{n}", {"envFrom": [{"configMapRef": {"name": f"a{n}"}}]})
        for n in range(count)
    ]
    return [*maps, *apps]


def _workloads(folder: Path, count: int) -> Command:
    return [*_DIFF, *(written(folder / f"{side}.yaml", _maps_and_readers(count, side)) for side in (1, 2))]


def _plan(folder: Path, count: int) -> Command:
    def side(version: int) -> Path:
        pool = {"fake": True, "count": count, "labels": {"example.com/version": f"v{version}"}}
        addon = {"objects": _maps_and_readers(count, version)}
        return grown(folder, f"{version}.json", nodePools={"p": pool}, addons={"apps": addon})

    return [sys.executable, "-m", "tools.bench.plan", side(1), side(2)]


def _pools(folder: Path, count: int) -> Command:
    pools = labelled_pools(count)
    tainted = {name: pool | {"taints": [f"team={name}:NoSchedule"]} for name, pool in pools.items()}
    return [*_DIFF, grown(folder, "old.json", nodePools=pools), grown(folder, "new.json", nodePools=tainted)]


def _lines(folder: Path, count: int) -> Command:
    def side(version: int) -> Path:
        text = "".join(f"{n} {n % 2 * version}\n" for n in range(count))
        return written(folder / f"{version}.yaml", [config_map("a", {"list": text})])

    return [*_DIFF, side(1), side(2)]


WORKS = [
    Work(300, "nodes with a new label, for `render --check`", _check, 1),
    Work(500, "nodes with a new label, for `diff`", lambda at, count: [*_DIFF, *_relabelled(at, count)], 1),
    Work(200, "changed ConfigMaps with their readers, for `diff`", _workloads, 1),
    Work(100, "pools with a new taint, for `diff`", _pools, 1),
    Work(10_000, "lines of which every other changes, for `diff`", _lines, 1, linear_from=210),
    Work(100, "changed nodes, ConfigMaps and readers, for the plan of `apply`", _plan),
]

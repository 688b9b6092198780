"""Upstream addons that grow."""

from pathlib import Path

from tools.bench.growing.work import Work, config_map, grown, workload, written
from tools.bench.inputs import GENMANIFESTS, HERE, RENDER, chart_values
from tools.bench.measure import Command


def _apps(count: int) -> list[object]:
    return [workload("Deployment", f"a{n}", {}) for n in range(count)]


def _with_manifests(folder: Path, count: int) -> Path:
    written(folder / "apps.yaml", _apps(count))
    return grown(folder, addons={"apps": {"manifests": ["apps.yaml"]}})


def _objects(folder: Path, count: int) -> Command:
    return [*RENDER, grown(folder, addons={"apps": {"objects": _apps(count)}})]


def _addons(folder: Path, count: int) -> Command:
    addons = {f"a{n}": {"objects": [config_map(f"a{n}", {"a": "b"})]} for n in range(count)}
    return [*RENDER, grown(folder, addons=addons), "--out", folder / "out"]


def _kustomization(folder: Path, count: int) -> Command:
    """Kustomize's own time grows with the square of its objects, so here the objects grow."""
    data = {f"k{n}": f"v{n}" for n in range(count // 10)}
    written(folder / "base/maps.yaml", (config_map(f"m{n}", data) for n in range(10)))
    written(folder / "base/kustomization.yaml", [{"resources": ["maps.yaml"]}])
    return [*RENDER, grown(folder, addons={"apps": {"kustomization": "base"}})]


def _chart(folder: Path, count: int) -> Command:
    addon = {"chart": str(HERE / "small-chart"), "valuesFiles": [str(chart_values(folder, count))]}
    return [*RENDER, grown(folder, addons={"apps": addon})]


WORKS = [
    Work(400, "objects in `manifests`", lambda folder, count: [*RENDER, _with_manifests(folder, count)]),
    Work(300, "objects in `objects`", _objects),
    Work(200, "addons, written as a tree", _addons),
    Work(2_000, "values in a kustomization", _kustomization),
    Work(500, "objects from a chart", _chart),
    Work(400, "`images`", lambda folder, count: [GENMANIFESTS, "images", _with_manifests(folder, count)]),
]

"""python -m tools.bench: prints tables in Markdown, and exits with 1 if a target is missed."""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gen
from gen.commands import build as precompile
from gen.files.shipped import TEMPLATES
from tools.bench.cluster import seconds_to_apply
from tools.bench.measure import Command, Cost, cost, median, ratio
from tools.testbed.programs import program

HERE = Path(__file__).parent
SMALL = HERE / "small.yaml"
GENMANIFESTS = Path(sys.executable).with_name("genmanifests")
RENDER = (GENMANIFESTS, "render")


class Work(NamedTuple):
    name: str
    ours: Command
    helm: list[Command]
    pairs: int
    most_ratio: float
    most_mebibytes: int
    kustomize: Path | None = None  # a config, whose rendered tree Kustomize builds


def _config(path: Path, **settings: Any) -> Path:
    path.write_text(json.dumps({"apiVersion": "genmanifests/v1", **settings}))
    return path


def _nodes(folder: Path, count: int) -> Path:
    pool = {"fake": True, "count": count, "zones": ["zone-a", "zone-b", "zone-c"]}
    return _config(
        folder / f"nodes-{count}.json",
        cluster={"kubernetesVersion": "v1.34.3"},
        nodePools={"node": pool},
        addons={"fake-nodes": {"controller": "kwok"}},
    )


def _fleet(folder: Path, count: int) -> Command:
    configs = [
        _config(
            folder / f"c{n}.json",
            extends=str(SMALL),
            cluster={"controlPlaneEndpoint": f"api.c{n}.example.com"},
        )
        for n in range(count)
    ]
    return [*RENDER, *configs, "--out", folder / "out"]


def _apps(folder: Path, count: int) -> Path:
    """Values with which small-chart gives `count` objects."""
    app = {"level": "info", "port": 80, "replicas": 2, "image": "app:1", "resources": ["pods"]}
    values = folder / "values.json"
    values.write_text(json.dumps({"apps": [{"name": f"app{n}", **app} for n in range(count // 5)]}))
    return values


def _works(folder: Path) -> Iterator[Work]:
    small: Command = [program("helm"), "template", HERE / "small-chart"]
    yield Work("25 objects, cold start", [*RENDER, SMALL], [small], 31, 2.5, 60, SMALL)
    for count, pairs, most_ratio, most_mebibytes in ((5_000, 7, 0.6, 100), (50_000, 3, 0.5, 300)):
        config = _nodes(folder, count)
        helm: Command = [program("helm"), "template", HERE / "nodes-chart", "--set", f"count={count}"]
        # No Kustomize here: it does not finish 5,000 objects in 45 seconds.
        yield Work(f"{count:,} fake nodes", [*RENDER, config], [helm], pairs, most_ratio, most_mebibytes)
    yield Work("100 clusters in one run", _fleet(folder, 100), [small] * 100, 5, 0.25, 150, None)


def _fresh(command: Command, folder: Path) -> Cost:
    """Each run writes its whole tree."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    return cost(command)


def _compare(folder: Path) -> bool:
    print(
        "| Work | CPU | Helm's CPU | Ratio | Target | Peak memory | Target | Helm's memory | Ratio to "
        "Kustomize |"
    )
    print("|---|---|---|---|---|---|---|---|---|")
    met = True
    for work in _works(folder):
        if work.kustomize:
            cost([*RENDER, work.kustomize, "--out", folder / "built"])
        ours, helm, kustomize = [], [], []
        for _ in range(work.pairs):
            ours.append(_fresh(work.ours, folder))
            helm.append(cost(*work.helm))
            kustomize += [cost([program("kustomize"), "build", folder / "built"])] if work.kustomize else []
        multiple, own, theirs = ratio(ours, helm), median(ours), median(helm)
        met &= multiple <= work.most_ratio and own.mebibytes <= work.most_mebibytes
        print(
            f"| {work.name} | {own.seconds:.2f} s | {theirs.seconds:.2f} s | {multiple:.2f} | "
            f"{work.most_ratio} "
            f"| {own.mebibytes:.0f} MiB | {work.most_mebibytes} MiB | {theirs.mebibytes:.0f} MiB "
            f"| {f'{ratio(ours, kustomize):.2f}' if kustomize else 'not run'} |",
            flush=True,
        )
    return met


def _growing_works(folder: Path) -> dict[str, tuple[int, Callable[[int], Command]]]:
    def with_small(**settings: Any) -> Command:
        unchecked = {"networking": {"podSubnet": None}}  # or so many nodes would not fit
        return [*RENDER, _config(folder / "grown.json", extends=str(SMALL), cluster=unchecked, **settings)]

    def pools(count: int) -> Command:
        real = {"extendedResources": {"example.com/seat": 1}, "extendedResourcesVia": "status"}
        return with_small(nodePools={f"p{n}": real if n % 2 else {"fake": True} for n in range(count)})

    def patches(count: int) -> Command:
        change = {"spec": {"unschedulable": True}}
        each = [{"target": {"kind": "Node", "name": f"p-{n}"}, "merge": change} for n in range(count)]
        return with_small(nodePools={"p": {"fake": True, "count": count}}, patches=each)

    def validated(count: int) -> Command:
        values = _apps(folder, count)
        cost(
            [
                program("helm"),
                "template",
                HERE / "small-chart",
                "-f",
                values,
                "--output-dir",
                folder / "chart",
            ]
        )
        return [GENMANIFESTS, "validate", "--kubernetes-version", "v1.34.3", folder / "chart"]

    return {
        "nodes": (5_000, lambda count: [*RENDER, _nodes(folder, count)]),
        "pools": (100, pools),
        "patches": (500, patches),
        "clusters": (20, lambda count: _fleet(folder, count)),
        "validated objects": (1_000, validated),
    }


def _growth(folder: Path) -> bool:
    print("\n| Work | CPU | CPU for ten times as many | Factor |\n|---|---|---|---|")
    met = True
    for name, (count, command) in _growing_works(folder).items():
        few, many = (_fresh(command(size), folder).seconds for size in (count, count * 10))
        met &= many / few < 15
        print(f"| {count:,} {name} | {few:.2f} s | {many:.2f} s | {many / few:.1f} |", flush=True)
    return met


def _chart(folder: Path) -> bool:
    """A chart may cost Helm's own run, and one and a half times what `validate` takes for its output."""
    print("\n| Chart | CPU | Helm's CPU | CPU of `validate` | Share of the allowance | Target |")
    print("|---|---|---|---|---|---|")
    os.environ["PATH"] = f"{program('helm').parent}{os.pathsep}{os.environ['PATH']}"
    met, cluster, output = True, {"kubernetesVersion": "v1.34.3"}, folder / "output.yaml"
    for count, rounds in ((25, 11), (1_000, 5)):
        values = _apps(folder, count)
        addon = {"chart": str(HERE / "small-chart"), "valuesFiles": [str(values)]}
        config = _config(folder / "chart.json", cluster=cluster, addons={"apps": addon})
        helm: Command = [program("helm"), "template", HERE / "small-chart", "-f", values]
        output.write_bytes(subprocess.check_output(helm))
        validate: Command = [GENMANIFESTS, "validate", "--kubernetes-version", "v1.34.3", output]
        runs = [(cost([*RENDER, config]), cost(helm), cost(validate)) for _ in range(rounds)]
        allowed = [Cost(theirs.seconds + 1.5 * check.seconds, 0) for _, theirs, check in runs]
        share = ratio([ours for ours, _, _ in runs], allowed)
        met &= share <= 1
        seconds = " | ".join(f"{median(each).seconds:.2f} s" for each in zip(*runs, strict=True))
        print(f"| {count:,} objects | {seconds} | {share:.2f} | 1 |", flush=True)
    return met


def _apply(folder: Path) -> bool:
    """By the clock, since most of the work is the server's. Each way gets an empty server of its own."""
    print("\n| 5,000 fake nodes | `apply` | The pipe | Ratio | Target |\n|---|---|---|---|---|")
    config = _config(folder / "owned.json", extends=str(_nodes(folder, 5_000)), owner="bench")
    ours, pipe = (seconds_to_apply(config, GENMANIFESTS, piped=piped) for piped in (False, True))
    for name, own, theirs in zip(("Into an empty cluster", "Again, unchanged"), ours, pipe, strict=True):
        print(f"| {name} | {own:.1f} s | {theirs:.1f} s | {own / theirs:.2f} | 1.5 |", flush=True)
    return all(own <= 1.5 * theirs for own, theirs in zip(ours, pipe, strict=True))


def main() -> int:
    tables = {"helm": _compare, "growth": _growth, "chart": _chart, "apply": _apply}
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("--only", choices=tables)
    only = parser.parse_args().only
    # As in an installed package, whatever has changed in this checkout since.
    precompile.main()
    for code in (Path(gen.__file__).parent, TEMPLATES):
        compileall.compile_dir(code, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        met = [table(Path(folder)) for name, table in tables.items() if only in (None, name)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

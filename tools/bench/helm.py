"""`render` beside `helm template` and `kustomize build`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tools.bench.inputs import HERE, RENDER, SMALL, fleet, nodes
from tools.bench.measure import Command, cost, fresh_cost, median, ratio
from tools.bench.table import Table


class Work(NamedTuple):
    name: str
    ours: Command
    helm: list[Command]
    pairs: int
    most_ratio: float
    most_mebibytes: int
    kustomize: Path | None = None  # a config, whose rendered tree Kustomize builds


def _works(folder: Path) -> Iterator[Work]:
    small: Command = ["helm", "template", HERE / "small-chart"]
    yield Work("25 objects, cold start", [*RENDER, SMALL], [small], 31, 2.2, 60, SMALL)
    for count, pairs, most_ratio, most_mebibytes in ((5_000, 7, 0.3, 100), (50_000, 3, 0.15, 300)):
        ours: Command = [*RENDER, nodes(folder, count)]
        helm: Command = ["helm", "template", HERE / "nodes-chart", "--set", f"count={count}"]
        # No Kustomize here: it does not finish 5,000 objects in 45 seconds.
        yield Work(f"{count:,} fake nodes", ours, [helm], pairs, most_ratio, most_mebibytes)
    yield Work("100 clusters in one run", fleet(folder, 100), [small] * 100, 5, 0.12, 150)


def rows(table: Table, folder: Path) -> None:
    for work in _works(folder):
        if not table.wants(work.name):
            continue
        if work.kustomize:
            cost([*RENDER, work.kustomize, "--out", folder / "built"])
        ours, helm, kustomize = [], [], []
        for _ in range(work.pairs):
            ours.append(fresh_cost(work.ours, folder))
            helm.append(cost(*work.helm))
            kustomize += [cost(["kustomize", "build", folder / "built"])] if work.kustomize else []
        multiple, own, theirs = ratio(ours, helm), median(ours), median(helm)
        table.add(
            {
                "Work": work.name,
                "CPU": f"{own.seconds:.2f} s",
                "Helm's CPU": f"{theirs.seconds:.2f} s",
                "Ratio": f"{multiple:.2f}",
                "Target": work.most_ratio,
                "Peak memory": f"{own.mebibytes:.0f} MiB",
                "Memory target": f"{work.most_mebibytes} MiB",
                "Helm's memory": f"{theirs.mebibytes:.0f} MiB",
                "Ratio to Kustomize": f"{ratio(ours, kustomize):.2f}" if kustomize else "not run",
            },
            met=multiple <= work.most_ratio and own.mebibytes <= work.most_mebibytes,
        )

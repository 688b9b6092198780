"""A chart may cost Helm's own run, and one and a half times what `validate` takes for its output."""

import subprocess
from pathlib import Path

from tools.bench.inputs import HERE, RENDER, VALIDATE, VERSION, chart_values, config
from tools.bench.measure import Command, Cost, cost, median, ratio
from tools.bench.table import Table


def rows(table: Table, folder: Path) -> None:
    output = folder / "output.yaml"
    for count, rounds in ((25, 11), (1_000, 5)):
        if not table.wants(name := f"{count:,} objects"):
            continue
        values = chart_values(folder, count)
        addon = {"chart": str(HERE / "small-chart"), "valuesFiles": [str(values)]}
        path = config(folder / "chart.json", cluster={"kubernetesVersion": VERSION}, addons={"apps": addon})
        helm: Command = ["helm", "template", HERE / "small-chart", "-f", values]
        output.write_bytes(subprocess.check_output(helm))
        runs = [(cost([*RENDER, path]), cost(helm), cost([*VALIDATE, output])) for _ in range(rounds)]
        allowed = [Cost(theirs.seconds + 1.5 * check.seconds, 0) for _, theirs, check in runs]
        share = ratio([ours for ours, _, _ in runs], allowed)
        ours, theirs, check = (f"{median(each).seconds:.2f} s" for each in zip(*runs, strict=True))
        table.add(
            {
                "Chart": name,
                "CPU": ours,
                "Helm's CPU": theirs,
                "CPU of `validate`": check,
                "Share of the allowance": f"{share:.2f}",
                "Target": 1,
            },
            met=share <= 1,
        )

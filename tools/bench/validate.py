"""`validate` beside kubectl, which only parses, and its memory for a large input."""

from collections.abc import Callable
from pathlib import Path

from gen.files.limits import MIB
from tools.bench.inputs import VALIDATE, deployment
from tools.bench.measure import Command, cost, median, ratio
from tools.bench.table import Table
from tools.testbed.programs import kubernetes

_PAIRS = 15
_MOST_RATIO = 2.0
_INPUT_MEBIBYTES = 100
_MOST_MEBIBYTES = 200


def speed_rows(table: Table, folder: Path) -> None:
    if not table.wants(name := "5,000 Deployments"):
        return
    manifests, kubeconfig = folder / "deployments.yaml", folder / "kubeconfig"
    manifests.write_text("".join(map(deployment, range(5_000))))
    kubeconfig.write_text("apiVersion: v1\nkind: Config\n")
    kubectl: Command = [kubernetes(34) / "kubectl", "--kubeconfig", kubeconfig, "--cache-dir", folder]
    parse: Command = [*kubectl, "annotate", "--local", "-o", "name", "-f", manifests, "a=b"]
    ours, theirs = zip(*((cost([*VALIDATE, manifests]), cost(parse)) for _ in range(_PAIRS)), strict=True)
    multiple = ratio(ours, theirs)
    table.add(
        {
            "`validate`": name,
            "CPU": f"{median(ours).seconds:.2f} s",
            "kubectl's CPU": f"{median(theirs).seconds:.2f} s",
            "Ratio": f"{multiple:.2f}",
            "Target": _MOST_RATIO,
            "Peak memory": f"{median(ours).mebibytes:.0f} MiB",
            "kubectl's memory": f"{median(theirs).mebibytes:.0f} MiB",
        },
        met=multiple <= _MOST_RATIO,
    )


def memory_rows(table: Table, folder: Path) -> None:
    layouts: dict[str, Callable[[int], str]] = {
        "one file": lambda _: "all.yaml",
        "a folder, 20 to a file": lambda n: f"group-{n // 1000}/apps-{n // 20}.yaml",
    }
    for number, (layout, file_of) in enumerate(layouts.items()):
        if table.wants(name := f"{_INPUT_MEBIBYTES} MiB of Deployments in {layout}"):
            root = folder / str(number)
            count = _fill(root, file_of)
            used = cost([*VALIDATE, *root.glob("*.yaml")] if number == 0 else [*VALIDATE, root])
            table.add(
                {
                    "`validate`": name,
                    "Objects": f"{count:,}",
                    "CPU": f"{used.seconds:.1f} s",
                    "Peak memory": f"{used.mebibytes:.0f} MiB",
                    "Target": f"{_MOST_MEBIBYTES} MiB",
                },
                met=used.mebibytes < _MOST_MEBIBYTES,
            )


def _fill(root: Path, file_of: Callable[[int], str]) -> int:
    """Writes piece by piece, since a child's peak memory starts at that of this process."""
    written = count = 0
    while written < _INPUT_MEBIBYTES * MIB:
        path = root / file_of(count)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            written += file.write("".join(map(deployment, range(count, count + 20))))
        count += 20
    return count

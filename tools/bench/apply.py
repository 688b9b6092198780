"""The wall time that it takes to get a config into a real API server."""

import os
import shlex
import subprocess
import time
from pathlib import Path

from tools.bench import inputs
from tools.bench.table import Table
from tools.testbed.control_plane import ControlPlane
from tools.testbed.programs import KUBERNETES_RELEASES


def rows(table: Table, folder: Path) -> None:
    """By the clock, since most of the work is the server's. Each way gets an empty server of its own."""
    config = inputs.config(folder / "owned.json", extends=str(inputs.nodes(folder, 5_000)), owner="bench")
    ours, pipe = (_seconds_to_apply(config, piped=piped) for piped in (False, True))
    for name, own, theirs in zip(("Into an empty cluster", "Again, unchanged"), ours, pipe, strict=True):
        table.add(
            {
                "5,000 fake nodes": name,
                "`apply`": f"{own:.1f} s",
                "The pipe": f"{theirs:.1f} s",
                "Ratio": f"{own / theirs:.2f}",
                "Target": 1.5,
            },
            met=own <= 1.5 * theirs,
        )


def _seconds_to_apply(config: Path, *, piped: bool) -> list[float]:
    """Of a first run and of a second."""
    with ControlPlane(max(KUBERNETES_RELEASES)) as plane:
        program, path, kubeconfig = (
            shlex.quote(str(each)) for each in (inputs.GENMANIFESTS, config, plane.kubeconfig)
        )
        line = (
            f"{program} render {path} | kubectl apply -f -"
            if piped
            else f"{program} apply {path} --yes --prune"
        )
        command = ["bash", "-o", "pipefail", "-c", f"{line} --kubeconfig {kubeconfig}"]
        variables = {
            "PATH": f"{plane.bin}{os.pathsep}{os.environ['PATH']}",
            "KUBECACHEDIR": str(plane.folder / "cache"),
        }
        seconds = []
        for _ in range(2):
            start = time.monotonic()
            subprocess.run(command, env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.monotonic() - start)
        return seconds

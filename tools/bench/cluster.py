"""The wall time that it takes to get a config into a real API server."""

import os
import shlex
import subprocess
import time
from pathlib import Path

from tools.testbed.control_plane import ControlPlane
from tools.testbed.programs import KUBERNETES_RELEASES


def seconds_to_apply(config: Path, genmanifests: Path, *, piped: bool) -> list[float]:
    """Of a first run and of a second."""
    with ControlPlane(max(KUBERNETES_RELEASES)) as plane:
        program, path, kubeconfig = (
            shlex.quote(str(each)) for each in (genmanifests, config, plane.kubeconfig)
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

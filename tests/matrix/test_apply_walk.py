"""The walk of `apply --prune` on the oldest server, which has Ingresses in two groups."""

from pathlib import Path

from tests.matrix.cases import MINORS
from tests.real.apply_walk import walk
from tools.testbed.control_plane import ControlPlane


def test_random_configs_by_apply_by_the_pipe_and_by_killed_runs(tmp_path: Path) -> None:
    with ControlPlane(min(MINORS)) as plane:
        walk(plane, tmp_path, 2, ["apply", "apply", "pipe", "pipe", "kill", "kill"])

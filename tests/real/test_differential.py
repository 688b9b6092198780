"""A small run of tools/differential; `make differential` is the large one."""

from tools.differential.comparison import compare
from tools.testbed.control_plane import ControlPlane


def test_we_refuse_what_the_server_refuses_and_nothing_else(control_plane: ControlPlane) -> None:
    comparison = compare(control_plane, count=600, seed=1)
    assert comparison.verdicts["refused"] > 200
    assert comparison.verdicts["accepted"] > 100
    assert comparison.passed, str(comparison)

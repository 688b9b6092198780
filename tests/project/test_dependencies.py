"""The libraries that come only as wheels are asked for only where those exist."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.tags import parse_tag

from tools.metadata_hook import takes_wheels


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("cp314-cp314-manylinux_2_28_aarch64", True),
        ("cp311-cp311-macosx_13_0_arm64", True),
        ("cp312-cp312-win_amd64", True),
        ("cp312-cp312-musllinux_1_2_x86_64", False),
        ("cp311-cp311-manylinux_2_26_x86_64", False),
        ("cp311-cp311-macosx_12_0_arm64", False),
        ("cp314-cp314t-manylinux_2_28_x86_64", False),
    ],
)
def test_the_build_knows_the_systems_that_no_marker_names(tag, expected):
    assert takes_wheels(parse_tag(tag)) is expected


@pytest.mark.parametrize(
    ("python", "machine", "expected"),
    [
        ("3.14", "x86_64", ["cel-expr-python", "google-re2"]),
        ("3.15", "aarch64", ["google-re2"]),
        ("3.16", "x86_64", []),
        ("3.11", "armv7l", []),
    ],
)
def test_markers_name_the_pythons_and_machines(python, machine, expected):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    wanted = map(Requirement, project["tool"]["hatch"]["metadata"]["hooks"]["custom"]["where-wheels-exist"])
    system = {"python_version": python, "platform_machine": machine, "sys_platform": "linux"}
    assert [each.name for each in wanted if each.marker.evaluate(system)] == expected

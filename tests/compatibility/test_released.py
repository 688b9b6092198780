"""What users stored with release a9bf8d5 still opens. It wrote the trees: never render them anew."""

import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "a9bf8d5"
FLEET = ["configs/fleet/dev.yaml", "configs/fleet/prod.yaml"]
TREES = {"single": ["configs/root.yaml"], "own-addon": ["configs/own-addon.yaml"], "fleet": FLEET}
CONFIGS = [*FLEET, *sorted(f"configs/{path.name}" for path in RELEASED.glob("configs/*.yaml"))]


@pytest.fixture(autouse=True)
def released(gm):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("config", CONFIGS)
def test_a_config_renders_without_a_warning(gm, config):
    code, _, err = gm("render", config, "--strict")
    assert code == 0, err


@pytest.mark.parametrize("tree", TREES)
def test_a_tree_passes_the_check_and_a_render_changes_no_cluster(gm, tree):
    command = ["render", *TREES[tree], "--out", f"trees/{tree}"]
    before = files("trees")
    assert gm(*command, "--check")[:2] == (0, "")
    assert gm(*command).code == 0
    changed = {path for path, _ in before.items() ^ files("trees").items()}
    assert changed == ({Path("trees/fleet/.genmanifests")} if tree == "fleet" else set())
    assert gm(*command, "--check")[:2] == (0, "")


def test_a_fleet_migrates_one_cluster_at_a_time_and_keeps_those_of_unknown_configs(gm):
    before = files("trees/fleet/prod")
    Path(FLEET[1]).rename("prod.yaml")
    code, _, err = gm("render", FLEET[0], "--out", "trees/fleet")
    assert (code, files("trees/fleet/prod")) == (0, before)
    assert "kept the cluster prod" in err
    index = Path("trees/fleet/.genmanifests")
    assert index.read_text().endswith("format 2\ncluster dev\t../../configs/fleet/dev.yaml\ncluster prod\n")
    shutil.rmtree("trees/fleet/prod")
    assert gm("render", FLEET[0], "--out", "trees/fleet").code == 0
    assert "prod" not in index.read_text()


def test_a_fleet_s_cluster_is_not_overwritten_by_another(gm):
    [found] = gm.diagnostics("render", FLEET[0], "--out", "trees/fleet/prod")
    assert found["rule"] == "other-tree"

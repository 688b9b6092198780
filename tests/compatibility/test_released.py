"""What users stored with release a9bf8d5 still opens. It wrote the trees: never render them anew."""

import shutil
from pathlib import Path

import pytest

from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents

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


def documents(text):
    return list(read_documents(Source("", text), Dialect.KUBECTL))


def without_carried_capacity(text):
    """The one correction since the release: fake Nodes' capacity reaches their controller."""
    objects = documents(text.decode())
    for each in objects:
        data = each.get("data", {})
        data.pop("NODE_INITIALIZATION_TEMPLATE", None)
        if "kwok.yaml" in data:
            stages = documents(data["kwok.yaml"])
            data["kwok.yaml"] = [one for one in stages if one.get("metadata") != {"name": "node-capacity"}]
        if each["kind"] == "Deployment":
            del each["spec"]["template"]["metadata"]["annotations"]["genmanifests/checksum"]
        if each["kind"] == "Node":
            for name in ("capacity", "allocatable", "resources"):
                each["metadata"].setdefault("annotations", {}).pop(f"genmanifests/{name}", None)
    return objects


@pytest.mark.parametrize("tree", TREES)
def test_a_render_changes_nothing_in_a_tree_but_how_fake_capacity_is_carried(gm, tree):
    command = ["render", *TREES[tree], "--out", f"trees/{tree}"]
    before = files("trees")
    corrected = set(Path("trees", tree).rglob("fake-nodes.yaml"))
    assert bool(gm(*command, "--check").code) == bool(corrected)
    assert gm(*command).code == 0
    after = files("trees")
    changed = {path for path, _ in before.items() ^ after.items()}
    indexes = {path.parent.parent / ".genmanifests" for path in corrected}
    assert changed - indexes == corrected | (
        {Path("trees/fleet/.genmanifests")} if tree == "fleet" else set()
    )
    for path in corrected:
        assert without_carried_capacity(after[path]) == without_carried_capacity(before[path])
    for path in indexes:
        lines = set(before[path].splitlines()) ^ set(after[path].splitlines())
        assert all(b"fake-nodes.yaml" in line for line in lines)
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

from pathlib import Path

import pytest

TWO_POOLS = "nodePools: {a: , b: }\naddons: {kube-proxy: }"
DROP_IN = "etc/systemd/system/kubelet.service.d/20-genmanifests.conf"


def snapshot(folder="tree"):
    return {
        str(path): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in Path(folder).rglob("*")
        if path.is_file()
    }


@pytest.fixture
def tree(gm):
    assert gm("render", gm.config(TWO_POOLS), "--out", "tree")[:2] == (0, "")
    return Path("tree")


def test_the_committed_render_is_fresh(gm, project):
    code, out, _ = gm("render", project / "config.yaml", "--out", project / "out", "--check")
    assert (code, out) == (0, ""), "run: make out"


def test_the_layout(tree):
    assert sorted(snapshot()) == [
        "tree/.genmanifests",
        "tree/kustomization.yaml",
        "tree/manifests/kube-proxy.yaml",
        f"tree/nodes/a/{DROP_IN}",
        f"tree/nodes/b/{DROP_IN}",
    ]


def test_a_second_run_touches_nothing(gm, tree):
    before = snapshot()
    gm("render", "config.yaml", "--out", tree)
    assert snapshot() == before


def test_stale_files_go_and_the_user_s_stay(gm, tree):
    gm.write("tree/manifests/mine.yaml", "mine")
    gm("render", gm.config("nodePools: {a: }"), "--out", tree)
    assert not (tree / "nodes/b").exists()
    assert [path.name for path in (tree / "manifests").iterdir()] == ["mine.yaml"]


def test_a_file_that_is_not_ours_is_never_replaced(gm):
    gm.write("tree/kustomization.yaml", "mine")
    before = snapshot()
    [found] = gm.diagnostics("render", gm.config(TWO_POOLS), "--out", "tree")
    assert found["rule"] == "foreign-file"
    assert snapshot() == before


def test_bad_input_leaves_the_tree_untouched(gm, tree):
    before = snapshot()
    assert gm("render", gm.config("nodePools: {a: {count: x}}"), "--out", tree).code == 2
    assert snapshot() == before


def test_check_shows_changed_missing_and_stale_files_and_writes_nothing(gm, tree):
    before = snapshot()
    config = gm.config("nodePools: {a: , c: }\naddons: {kube-proxy: {mode: ipvs}}")
    code, out, _ = gm("render", config, "--out", tree, "--check")
    assert code == 1
    assert "\n+    mode: ipvs\n" in out
    assert f"--- /dev/null\n+++ tree/nodes/c/{DROP_IN}\n" in out
    assert f"--- tree/nodes/b/{DROP_IN}\n+++ /dev/null\n" in out
    assert snapshot() == before


def test_check_does_not_create_the_folder(gm):
    assert gm("render", gm.config(TWO_POOLS), "--out", "tree", "--check").code == 1
    assert not Path("tree").exists()


def test_one_addon_s_options_leave_the_others_bytes(gm, tree):
    before = snapshot("tree/nodes")
    gm("render", "config.yaml", "--out", tree, "--set", "addons.kube-proxy.mode=ipvs")
    assert snapshot("tree/nodes") == before

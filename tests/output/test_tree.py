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


def test_a_user_s_file_in_place_of_ours_is_not_overwritten(gm, tree):
    mine = gm.write("tree/kustomization.yaml", "resources: [mine.yaml]\n")
    assert [found["rule"] for found in gm.diagnostics("render", "config.yaml", "--out", tree)] == [
        "foreign-file"
    ]
    assert mine.read_text() == "resources: [mine.yaml]\n"


@pytest.mark.parametrize("both_sides", [True, False])
def test_no_file_is_orphaned_by_a_merge_conflict_in_the_index(gm, tree, both_sides):
    index = tree / ".genmanifests"
    ours = index.read_text()
    gm("render", gm.config("nodePools: {a: , b: , c: }\naddons: {kube-proxy: , coredns: }"), "--out", tree)
    theirs = index.read_text()
    copy = gm.write("tree/manifests/mine.yaml", (tree / "manifests/coredns.yaml").read_text())
    index.write_text(f"<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> theirs\n")
    command = ["render", gm.config(TWO_POOLS), "--out", tree]
    assert "delete only the marker lines" in gm(*command).err
    index.write_text(ours + theirs * both_sides)
    assert [gm(*command, "--check").code, gm(*command).code, gm(*command, "--check").code] == [1, 0, 0]
    assert not (tree / "manifests/coredns.yaml").exists()
    assert not (tree / "nodes/c").exists()
    assert copy.exists()


SECRET = """\
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: default, annotations: {note: WORD-note}}
stringData: {token: WORD-token}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: open, namespace: default}
data: {colour: COLOUR}
"""
SHAPES = {
    "as written": lambda text: text,
    "conflict": lambda text: f"<<<<<<< HEAD\n{text}=======\n  token: hush-theirs\n>>>>>>> theirs\n",
    "no kind": lambda text: text.replace("kind: Secret\n", "").replace("stringData", "data"),
    "mistyped": lambda text: text.replace("Secret", "Secrt").replace("stringData", "data"),
    "split": lambda text: text.replace("stringData:", "---\ndata:"),
    "joined": lambda text: text.replace("---\n", ""),
    "escaped": lambda text: text.replace("Secret", '"\\x53ecret"').replace("stringData", "data"),
    "commented": lambda text: "".join(f"# {line}\n" for line in text.splitlines()),
    "not YAML": lambda text: text.replace("token: ", "token: ["),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("addons", ["{mine: }", "{}"])
def test_check_shows_no_secret(gm, shape, addons):
    head = "apiVersion: genmanifests/v1\nkind: Addon\ndescription: A.\n"
    gm.write("mine/addon.yaml", head + "outputs: [{template: a.j2}]")
    gm.write("mine/a.j2", SECRET.replace("WORD", "hush-old").replace("COLOUR", "red"))
    assert gm("render", gm.config("addonPaths: [mine]\naddons: {mine: }"), "--out", "tree").code == 0
    file = Path("tree/manifests/mine.yaml")
    file.write_text(SHAPES[shape](file.read_text()))
    gm.write("mine/a.j2", SECRET.replace("WORD", "hush-new").replace("COLOUR", "blue"))
    code, out, err = gm(
        "render", gm.config(f"addonPaths: [mine]\naddons: {addons}"), "--out", "tree", "--check"
    )
    assert code == 1
    assert "--- tree/manifests/mine.yaml" in out
    assert "hush" not in out + err
    if shape == "as written":
        assert "-# Secret login: the old content is not shown\n" in out
        assert "-  colour: red\n" in out

"""Layers, --set, fleets, and the commands that look across them."""

import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BASE = """
    cluster:
      kubernetesVersion: v1.34.3
      controlPlaneEndpoint: api.example.com
    nodePools:
      a: {count: 2, labels: {x: base, y: base}, taints: ["t:NoSchedule"]}
      b:
    addons:
      kube-proxy: {mode: ipvs}
      coredns:
    checks: {ignore: [host-bits]}
"""


@pytest.fixture
def merged(gm):
    def settings(text, *args):
        gm.write("layers/base.yaml", BASE)
        top = gm.write("top.yaml", f"apiVersion: genmanifests/v1\nextends: layers/base.yaml\n{text}")
        code, out, err = gm("config", top, "--format", "json", *args)
        assert code == 0, err
        return json.loads(out)

    return settings


def test_maps_merge_lists_replace_and_null_removes(merged):
    pools = merged("nodePools: {a: {labels: {x: top, y: null}, taints: ['u:NoExecute']}, b: null}")[
        "nodePools"
    ]
    assert list(pools) == ["a"]
    assert (pools["a"]["count"], pools["a"]["labels"], pools["a"]["taints"]) == (
        2,
        {"x": "top"},
        ["u:NoExecute"],
    )


def test_an_addon_with_no_value_stays_on_and_null_removes_it(merged):
    addons = merged("addons:\n  kube-proxy:\n  coredns: null\n  lbex: null")["addons"]
    assert addons["kube-proxy"]["mode"] == "ipvs"
    assert not {"coredns", "lbex"} & set(addons)


def test_a_mapping_with_no_value_changes_nothing_and_a_removal_makes_no_parents(merged):
    assert merged("cluster:\nnodePools: {a: {labels: }}", "--set", "addons.lbex.image=null") == merged("")


def test_waivers_add_up(merged):
    assert merged("checks: {ignore: [subnet-overlap]}")["checks"]["ignore"] == ["host-bits", "subnet-overlap"]


@pytest.mark.parametrize(
    ("setting", "key", "value"),
    [
        ("count=7", "count", 7),
        ("labels.x=1.30", "labels", {"x": "1.30", "y": "base"}),
        ("labels.x=null", "labels", {"y": "base"}),
        ("labels[a.io/b]=no", "labels", {"x": "base", "y": "base", "a.io/b": "no"}),
        (r"labels.a\.io/b=", "labels", {"x": "base", "y": "base", "a.io/b": ""}),
        ("taints=[a=b:NoSchedule, c=d:NoExecute]", "taints", ["a=b:NoSchedule", "c=d:NoExecute"]),
        ("taints[1]=a=b:NoSchedule", "taints", ["t:NoSchedule", "a=b:NoSchedule"]),
        ("zones[0]=a", "zones", ["a"]),
        ("taints[0]=a=b:NoSchedule", "taints", ["a=b:NoSchedule"]),
    ],
)
def test_set_is_the_top_layer(merged, setting, key, value):
    assert merged("", "--set", f"nodePools.a.{setting}")["nodePools"]["a"][key] == value


@pytest.mark.parametrize(
    ("setting", "column"),
    [("nodePools.a.count=x", 19), ("nodePools.a.cont=1", 13), ("nodePools", 10), ("a[3]=1", 1)],
)
def test_a_mistake_in_set_is_shown_in_its_text(gm, setting, column):
    found = gm.finding("", "--set", setting)
    assert (found["file"], found["column"]) == ("--set", column)


def test_later_files_win_and_a_shared_one_counts_once(gm):
    gm.write("base.yaml", BASE + "    patches: [{target: {kind: Service}, merge: {}}]")
    gm.write("one.yaml", "extends: base.yaml\nnodePools: {a: {count: 5}, b: {count: 5}}")
    gm.write("two.yaml", "extends: base.yaml\nnodePools: {b: {count: 6}}")
    top = gm.write("top.yaml", "apiVersion: genmanifests/v1\nextends: [one.yaml, two.yaml]")
    settings = json.loads(gm("config", top, "--format", "json").out)
    assert [pool["count"] for pool in settings["nodePools"].values()] == [5, 6]
    assert len(settings["patches"]) == 1


def test_a_mistake_is_told_in_the_layer_where_it_was_typed(gm):
    gm.write("base.yaml", "nodePools:\n  a: {count: x}")
    found = gm.finding("extends: base.yaml\nnodePools: {a: {role: worker}}")
    assert (found["file"], found["line"]) == ("base.yaml", 2)


def test_a_cycle_and_a_missing_layer_are_told_at_extends(gm):
    gm.write("base.yaml", "extends: config.yaml")
    assert gm.finding("extends: base.yaml")["message"].endswith("config.yaml -> base.yaml -> config.yaml")
    found = gm.finding("extends: [bse.yaml]")
    assert (found["rule"], found["typed"], found["hint"]) == (
        "unreadable-file",
        "bse.yaml]",
        'did you mean "base.yaml"?',
    )


@pytest.fixture
def fleet(gm, project):
    shutil.copytree(project / "examples/fleet", ".", dirs_exist_ok=True)
    return "dev.yaml", "prod.yaml"


def test_origins_name_the_file_and_line_and_the_output_renders_the_same(gm, fleet):
    printed = gm("config", "prod.yaml", "--origins", "--set", "addons.coredns.replicas=4").out
    for line in (
        "kubernetesVersion: v1.34.3  # base.yaml:2",
        "mode: nftables  # prod.yaml:23",
        "dnsDomain: cluster.local  # default",
        "replicas: 4  # --set",
    ):
        assert f" {line}\n" in printed
    assert (
        gm("render", "-", stdin=printed).out
        == gm("render", "prod.yaml", "--set", "addons.coredns.replicas=4").out
        != ""
    )


def test_a_fleet_has_a_folder_for_each_cluster_and_loses_that_of_a_dropped_one(gm, fleet):
    shutil.copy("dev.yaml", "qa.yaml")
    assert gm("render", *fleet, "qa.yaml", "--out", "tree").code == 0
    assert sorted(path.name for path in Path("tree").iterdir()) == [".genmanifests", "dev", "prod", "qa"]
    assert gm("render", "prod.yaml", "--out", "tree/prod", "--check").code == 0
    Path("qa.yaml").unlink()
    assert gm("render", *fleet, "--out", "tree", "--check").code == 1
    gm("render", *fleet, "--out", "tree")
    assert not Path("tree/qa").exists()


def test_one_broken_cluster_writes_nothing_for_any(gm, fleet):
    found = gm.diagnostics(
        "render", gm.config("a: 1"), *fleet, gm.config("b: 1", name="b.yaml"), "--out", "tree"
    )
    assert [each["file"] for each in found if each["severity"] == "error"] == ["config.yaml", "b.yaml"]
    assert not Path("tree").exists()


def test_two_clusters_of_one_name_are_refused(gm, fleet):
    [found] = gm.diagnostics("render", "dev.yaml", gm.config(name="other/dev.yaml"), "--out", "tree")
    assert found["message"] == 'other/dev.yaml is the second cluster named "dev"'


def test_a_fleet_shows_progress_on_a_terminal_only(gm, fleet):
    assert "[1/2]" not in gm("render", *fleet, "--out", "tree").err
    screen, terminal = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "gen", "render", *fleet, "--out", "tree"], stderr=terminal, check=True
    )
    assert b"[2/2] prod.yaml" in os.read(screen, 65536)


def test_images_are_listed_once_with_their_mirrors(gm, fleet):
    images = gm("images", *fleet).out.splitlines()
    assert images == sorted(set(images))
    assert {"mirror.example.com/k8s/kube-proxy:v1.34.3", "registry.example.com/lbex:0.1.12"} < set(images)
    pair = "registry.k8s.io/kube-proxy:v1.34.3 mirror.example.com/k8s/kube-proxy:v1.34.3\n"
    assert gm("images", *fleet, "--sources", "--only", "kube-proxy").out == pair


@pytest.mark.parametrize(
    ("image", "mirrored"),
    [
        ("a.io/x/y:1", "long.io/y:1"),
        ("a.io/xy:1", "short.io/xy:1"),
        ("a.io.evil/x:1", "a.io.evil/x:1"),
        ("a.io:5000/x:1", "a.io:5000/x:1"),
        ("a.io/x:1@sha256:" + "0" * 64, "long.io:1@sha256:" + "0" * 64),
    ],
)
def test_the_longest_prefix_of_whole_segments_is_mirrored(gm, image, mirrored):
    config = gm.config(
        f"cluster:\n  imageMirrors: {{a.io: short.io, a.io/x: long.io}}\naddons: "
        f"{{kube-proxy: {{image: '{image}'}}}}"
    )
    assert gm("images", config).out == f"{mirrored}\n"


def test_built_in_addons_copied_into_a_user_s_folder_render_the_same_bytes(gm, project):
    shutil.copytree(project / "templates", "addons")
    for example in ("config.yaml", "every-addon.yaml"):
        config = project / "examples" / example
        gm("render", config, "--out", example)
        assert gm("render", config, "--out", example, "--check", "--set", "addonPaths=[addons]")[:2] == (
            0,
            "",
        )
    Path("addons/kube-proxy/manifests.yaml.j2").write_text("")
    assert "name: kube-proxy" not in gm("render", config, "--set", "addonPaths=[addons]").out

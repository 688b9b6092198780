"""Several clusters in one folder, over many renders."""

import io
import os
import random
import shutil
from pathlib import Path

import pytest


def config(gm, path, text=""):
    return gm.config(f"{text}\nnodePools: {{a: }}", name=path)


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def clusters():
    return sorted(path.parent.name for path in Path("r").glob("*/kustomization.yaml"))


def refusal(gm, *args):
    before = files("r")
    [found] = gm.diagnostics("render", *args)
    assert files("r") == before
    return found["rule"]


@pytest.fixture
def fleet(gm):
    paths = [config(gm, f"clusters/{name}.yaml") for name in "abc"]
    assert gm("render", *paths, "--out", "r").code == 0
    return paths


def test_a_fleet_shrinks_to_one_cluster_and_names_what_it_drops(gm, fleet):
    fleet[2].unlink()
    assert (gm("render", fleet[0], "--out", "r").code, clusters()) == (0, ["a", "b", "c"])
    fleet[1].unlink()
    err = gm("render", fleet[0], "--out", "r").err
    assert "removed the cluster b: its config is gone" in err
    assert clusters() == ["a"]


def test_configs_may_each_have_a_folder(gm):
    paths = [gm.config(f"cluster:\n  name: {name}", name=f"clusters/{name}/config.yaml") for name in "ab"]
    gm("render", *paths, "--out", "r")
    shutil.rmtree("clusters/b")
    assert (gm("render", paths[0], "--out", "r").code, clusters()) == (0, ["a"])


@pytest.mark.parametrize(("path", "text"), [("theirs/x.yaml", ""), ("clusters/x.yaml", "owner: theirs")])
def test_another_team_s_cluster_stays_without_its_config(gm, fleet, path, text):
    assert gm("render", config(gm, path, text), "--out", "r").code == 0
    Path(path).unlink()
    assert (gm("render", *fleet, "--out", "r", "--check").code, gm("render", *fleet, "--out", "r").code) == (
        0,
        0,
    )
    assert clusters() == ["a", "b", "c", "x"]


def test_clusters_that_set_names_share_a_config(gm):
    for name in "ab":
        gm("render", config(gm, "any.yaml"), "--out", "r", "--fleet", "--set", f"cluster.name={name}")
    assert clusters() == ["a", "b"]


def test_a_single_tree_is_not_turned_into_a_fleet(gm):
    paths = [config(gm, "a.yaml"), config(gm, "b.yaml")]
    gm("render", paths[0], "--out", "r")
    assert refusal(gm, *paths, "--out", "r") == refusal(gm, paths[0], "--out", "r", "--fleet") == "other-tree"


def test_a_cluster_s_folder_is_not_given_to_another_config(gm, fleet):
    assert refusal(gm, fleet[1], "--out", "r/a") == "other-tree"
    for out in ("r", "r/a"):
        assert refusal(gm, config(gm, "theirs/a.yaml"), "--out", out) == "other-tree"
    assert gm("render", fleet[0], "--out", "r/a").code == 0


def test_the_index_is_the_same_in_any_checkout_and_from_any_folder(gm, fleet, monkeypatch):
    shutil.copytree("clusters", "copy/clusters")
    expected = Path("r/.genmanifests").read_text()
    monkeypatch.chdir("copy/clusters")
    gm("render", "c.yaml", Path("a.yaml").absolute(), "../clusters/b.yaml", "--out", "../r")
    assert Path("../r/.genmanifests").read_text() == expected


def ignore_case(monkeypatch):
    """Makes the disk find a name in any case, and keep the case that it was made with."""

    def stored(path):
        if not isinstance(path, str | Path):
            return path
        found = Path()
        for part in Path(path).parts:
            names = os.listdir(found) if os.access(f"{found}/.", os.R_OK) else []  # noqa: PTH208
            found /= next((name for name in names if name.casefold() == part.casefold()), part)
        return found

    def folded(call):
        return lambda path, *args, **how: call(stored(path), *args, **how)

    for name in ("stat", "lstat", "mkdir", "rmdir", "unlink", "chmod", "scandir"):
        monkeypatch.setattr(os, name, folded(getattr(os, name)))
    monkeypatch.setattr(io, "open", folded(io.open))
    move = os.replace
    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, lambda old, new: move(stored(old), stored(new.parent) / new.name))


@pytest.mark.parametrize("disk_ignores_case", [False, True])
def test_a_name_may_change_its_case(gm, monkeypatch, disk_ignores_case):
    gm("render", config(gm, "dev.yaml"), config(gm, "Prod.yaml"), "--out", "r")
    Path("Prod.yaml").rename("prod.yaml")
    with monkeypatch.context() as patch:
        if disk_ignores_case:
            ignore_case(patch)
        assert gm("render", "dev.yaml", "prod.yaml", "--out", "r").code == 0
    assert clusters() == ["dev", "prod"]
    assert gm("render", "dev.yaml", "prod.yaml", "--out", "r", "--check")[:2] == (0, "")


@pytest.mark.parametrize("seed", range(3))
def test_no_cluster_whose_config_exists_loses_or_moves_a_file(gm, seed):
    seeded, configs, rendered = random.Random(seed), {}, {}
    for step in range(25):
        team = seeded.choice(["red", "blue"])
        own = [name for name, path in configs.items() if path.parent.name == team]
        action = seeded.choice(["add", "add", "remove", "rename", "nothing"]) if own else "add"
        if action == "add":
            own.append(f"c{step}")
            text = f"cluster:\n  name: c{step}\nnodePools: {{p{step}: }}"
            configs[own[-1]] = gm.config(text, name=f"{team}/c{step}.yaml")
        elif action == "remove":
            configs.pop(own.pop(seeded.randrange(len(own)))).unlink()
        elif action == "rename":
            name = seeded.choice(own)
            configs[name] = configs[name].rename(f"{team}/renamed{step}.yaml")
        if not own:
            continue
        chosen = seeded.choice([own, seeded.sample(own, seeded.randint(1, len(own)))])
        command = ["render", *(configs[name] for name in chosen), "--out", "r", *["--fleet"] * (not rendered)]
        code, _, err = gm(*command)
        assert code == 0, err
        for name in chosen:
            rendered.setdefault(name, (team, files(f"r/{name}")))
        for name, (its_team, content) in rendered.items():
            if name in configs:
                assert files(f"r/{name}") == content != {}, (step, name)
            elif its_team == team and len(chosen) == len(own):
                assert not Path("r", name).exists(), (step, name)
        assert gm(*command, "--check")[:2] == (0, "")

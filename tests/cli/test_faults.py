"""`render --out` and the standard streams when things go wrong around them."""

import fcntl
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gen
from gen.output.disk import write_tree
from gen.output.streams import HEADER
from gen.output.tree import Tree

# Without -B, the file size limit would leave a cut .pyc behind for every later run.
COMMAND = [sys.executable, "-B", "-m", "gen"]
ENVIRONMENT = {"PYTHONPATH": str(Path(gen.__file__).parent.parent), "PATH": os.environ["PATH"]}
RENDER = ("render", "config.yaml", "--out", "tree")
SMALL = "nodePools: {a: }\naddons: {kube-proxy: }"
LARGE = "nodePools: {b: , f: {fake: true, count: 500}}\naddons: {kube-proxy: {mode: ipvs}}"
TEMPORARY = ".genmanifests-tmp"


def start(*args, wrapper=(), **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **how}
    return subprocess.Popen([*wrapper, *COMMAND, *args], env=ENVIRONMENT, text=True, **how)


def finish(process):
    with process:
        err = process.communicate(timeout=120)[1] or ""
    assert "Traceback" not in err
    assert "Exception ignored" not in err
    return process.returncode, err


def files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in paths}


def rendered(folder):
    return {name: text for name, text in files(folder).items() if name != ".genmanifests"}


def everything(folder):
    return files(folder), sorted(path.relative_to(folder) for path in Path(folder).rglob("*"))


@pytest.fixture
def tree(gm):
    """SMALL as rendered, under a config that has since become LARGE."""
    gm.config(SMALL)
    assert gm(*RENDER).code == 0
    gm.config(LARGE)
    return Path("tree")


def cluster(word):
    ours = ["kustomization.yaml", f"manifests/{word}.yaml"]
    bare = ["nodes/pool/kept.json", f"nodes/{word}/etc/own.json"]
    return Tree(dict.fromkeys(ours, f"{HEADER}\n{word}\n") | dict.fromkeys(bare, f'"{word}"\n'))


def fleet(word, *names):
    """Its configs are not on the disk, so a cluster that it leaves out counts as removed."""
    return Tree(clusters={name: cluster(word)._replace(config=Path(f"{name}.yaml")) for name in names})


def killed_while_writing(folder, tree, operations):
    """Writes in a child that is killed just before its nth change to the disk. False if it had fewer."""

    def count(event, arguments):
        nonlocal operations
        changes = event in ("os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.chmod")
        if changes or (event == "open" and arguments[2] & os.O_CREAT):
            if not operations:
                os.kill(os.getpid(), signal.SIGKILL)
            operations -= 1

    if (child := os.fork()) == 0:
        try:
            sys.addaudithook(count)
            write_tree(folder, tree)
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


CHANGES = {
    "a first render": (Tree(), cluster("new")),
    "one cluster": (cluster("old"), cluster("new")),
    "a fleet gains and loses": (fleet("old", "a", "b"), fleet("new", "b", "c")),
    "a first fleet": (Tree(), fleet("new", "a", "b")),
    "a fleet shrinks to one": (fleet("old", "a", "b"), fleet("new", "b")),
}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("change", CHANGES)
def test_after_a_kill_at_any_point_files_are_whole_and_any_next_run_repairs(gm, change):
    before, after = CHANGES[change]
    trees = {
        "old": before,
        "new": after,
        "other": fleet("other", "b", "d") if after.clusters else cluster("x"),
    }
    for name, tree in trees.items():
        gm.write(f"{name}/manifests/mine.yaml", "mine")
        write_tree(Path(name), tree)
    old, new, seeded, folder = files("old"), files("new"), random.Random(0), Path("tree")
    operations = 0
    while killed_while_writing(shutil.copytree("old", folder), trees["new"], operations):
        for name, text in files(folder).items():
            assert ".genmanifests" in name or text in (old.get(name), new.get(name))
        following = seeded.choice([name for name, tree in trees.items() if tree != Tree()])
        write_tree(folder, trees[following])
        assert everything(folder) == everything(following), (operations, following)
        shutil.rmtree(folder)
        operations += 1
    assert operations > 10


def test_a_full_disk_leaves_the_old_files_and_the_next_run_completes(gm, tree):
    before = rendered(tree)
    code, err = finish(
        start(*RENDER, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)))
    )
    assert code == 2
    assert "error[cannot-write]: tree/manifests/fake-nodes.yaml: File too large" in err
    assert rendered(tree) == before
    assert (gm(*RENDER).code, gm(*RENDER, "--check").code) == (0, 0)


@pytest.fixture
def unprivileged():
    """A wrapper under which file modes bind root too."""
    if os.geteuid():
        return []
    wrapper = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
    if not shutil.which("setpriv") or subprocess.run([*wrapper, "true"], capture_output=True).returncode:
        pytest.skip("root ignores file modes, and setpriv cannot take that right away here")
    return wrapper


def test_a_read_only_file_of_ours_is_replaced_and_stays_read_only(tree, unprivileged):
    file = tree / "manifests/kube-proxy.yaml"
    file.chmod(0o444)
    assert finish(start(*RENDER, wrapper=unprivileged))[0] == 0
    assert "mode: ipvs" in file.read_text()
    assert file.stat().st_mode & 0o777 == 0o444


@pytest.mark.parametrize(("name", "mode"), [(".", 0o555), ("manifests", 0o555), ("kustomization.yaml", 0)])
def test_what_cannot_be_written_or_read_is_named_and_nothing_changes(gm, tree, unprivileged, name, mode):
    before = rendered(tree)
    (tree / name).chmod(mode)
    code, err = finish(start(*RENDER, wrapper=unprivileged))
    (tree / name).chmod(0o755)
    assert code == 2
    assert f"error[cannot-write]: {tree / name}" in err
    assert "Permission denied" in err
    assert rendered(tree) == before
    assert (gm(*RENDER).code, gm(*RENDER, "--check").code) == (0, 0)


def test_two_runs_at_once_leave_the_tree_of_one(gm):
    configs = [gm.config(SMALL, name="a.yaml"), gm.config(LARGE, name="b.yaml")]
    runs = [start("render", config, "--out", "tree") for config in configs]
    assert [finish(run)[0] for run in runs] == [0, 0]
    assert sorted(gm("render", config, "--out", "tree", "--check").code for config in configs) == [0, 1]


def test_a_run_holds_the_lock_while_it_writes(gm, tree, monkeypatch):
    replace, locked = os.replace, []

    def probing(source, target):
        descriptor = os.open(tree, os.O_RDONLY)
        with pytest.raises(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.close(descriptor)
        locked.append(target)
        return replace(source, target)

    monkeypatch.setattr(os, "replace", probing)
    assert gm(*RENDER).code == 0
    assert locked


def test_a_pipe_that_closes_early_fails_the_run(gm):
    process = start("render", gm.config(LARGE))
    process.stdout.read(1)
    process.stdout.close()
    code, err = finish(process)
    assert code == 2
    assert "standard output is incomplete: Broken pipe" in err


def redirected(how):
    if "/dev/full" in how and not Path("/dev/full").exists():
        pytest.skip("there is no /dev/full")
    return ["sh", "-c", f'exec "$@" {how}', "sh"]


@pytest.mark.parametrize("command", ["render config.yaml", "init"])
@pytest.mark.parametrize(("how", "cause"), [(">&-", "it is closed"), (">/dev/full", "No space left")])
def test_a_closed_or_full_standard_output_fails_the_run(gm, command, how, cause):
    gm.config(SMALL)
    code, err = finish(start(*command.split(), wrapper=redirected(how)))
    assert code == 2
    assert f"standard output is incomplete: {cause}" in err


@pytest.mark.parametrize("how", ["2>&-", "2>/dev/full", ">&- <&-"])
def test_a_tree_needs_no_stream(gm, tree, how):
    assert finish(start(*RENDER, wrapper=redirected(how)))[0] == 0
    assert gm(*RENDER, "--check").code == 0


@pytest.fixture
def outside(gm):
    """A rendered tree beside ours, whose files look as much like ours as any could. It must not change."""
    assert gm("render", gm.config(SMALL, name="beside.yaml"), "--out", "outside").code == 0
    before = everything("outside")
    yield Path("outside").absolute()
    assert everything("outside") == before


@pytest.mark.parametrize(
    "name", ["../outside", "..", ".", "a/../../outside", "..\\outside", "a\nfile b", "%s"]
)
@pytest.mark.parametrize("text", ["cluster:\n  name: NAME", "nodePools: {NAME: }", "addons: {NAME: }"])
def test_a_name_cannot_lead_out_of_the_tree(gm, outside, text, name):
    name = name.replace("%s", str(outside)).encode("unicode_escape").decode()
    configs = [gm.config(text.replace("NAME", f'"{name}"')), gm.config(name="second.yaml")]
    assert gm("render", *configs, "--out", "tree").code == 2
    assert not Path("tree").exists()


def test_an_addon_s_node_file_cannot_lead_out_of_the_tree(gm, outside):
    output = "{template: a.j2, nodeFile: /../../../outside/a}"
    gm.write(
        "mine/addon.yaml", f"apiVersion: genmanifests/v1\nkind: Addon\ndescription: A.\noutputs: [{output}]"
    )
    gm.write("mine/a.j2", "a")
    gm.config("nodePools: {a: }\naddonPaths: [mine]\naddons: {mine: }")
    assert "nodeFile" in gm(*RENDER).err
    assert not Path("tree").exists()


@pytest.mark.parametrize(
    "name", [".genmanifests", "manifests", "manifests/kube-proxy.yaml", "nodes", "nodes/a/etc"]
)
def test_a_link_in_the_tree_is_not_followed(gm, tree, outside, name):
    (tree / name).rename("aside")
    (tree / name).symlink_to(outside / name)
    assert {found["rule"] for found in gm.diagnostics(*RENDER)} == {"foreign-file"}


def test_a_dropped_cluster_that_is_a_link_is_not_followed(gm, outside):
    assert gm("render", gm.config(SMALL), "--out", "tree", "--fleet").code == 0
    Path("tree/gone").symlink_to(outside)
    add_to_index("cluster gone\t../gone.yaml")
    Path("beside.yaml").unlink()
    assert {found["rule"] for found in gm.diagnostics(*RENDER)} == {"foreign-file"}


@pytest.mark.parametrize("name", [".genmanifests", "manifests/kube-proxy.yaml"])
@pytest.mark.parametrize("target", ["kustomization.yaml", "absent", "nodes"])
def test_a_link_at_a_temporary_name_is_not_followed(gm, tree, outside, name, target):
    (tree / f"{name}{TEMPORARY}").symlink_to(outside / target)
    assert (gm(*RENDER).code, gm(*RENDER, "--check").code) == (0, 0)


def test_a_user_s_file_that_looks_temporary_stays(gm, tree):
    mine = gm.write(tree / f"notes{TEMPORARY}", "mine")
    assert gm(*RENDER).code == 0
    assert mine.read_text() == "mine"


def add_to_index(line):
    with Path("tree/.genmanifests").open("a") as index:
        index.write(f"{line}\n")


@pytest.mark.parametrize(
    "line",
    [
        "file ../outside/kustomization.yaml",
        "file nodes/../../outside/kustomization.yaml",
        "file %s/kustomization.yaml",
        "cluster ../outside",
        "cluster ..",
        "cluster %s",
        "<<<<<<< HEAD",
    ],
)
def test_an_index_cannot_lead_out_of_the_tree(gm, tree, outside, line):
    add_to_index(line.replace("%s", str(outside)))
    assert [found["rule"] for found in gm.diagnostics(*RENDER)] == ["damaged-index"]


@pytest.mark.parametrize("name", ["README.md", "manifests/mine.yaml", "nodes/a/etc/mine.conf"])
def test_a_user_s_file_that_an_index_names_is_not_deleted(gm, tree, name):
    mine = gm.write(tree / name, "mine")
    add_to_index(f"file {name}")
    assert gm(*RENDER).code == 2
    assert mine.read_text() == "mine"

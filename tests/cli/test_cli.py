import io
import json
import re
import subprocess
import sys
import tarfile

import pytest

import gen
from gen.cli import main


def test_the_starter_config_renders_without_a_warning(gm):
    code, out, _ = gm("render", "-", "--strict", stdin=gm("init").out)
    assert code == 0
    assert "kind: DaemonSet" in out


def test_version(gm):
    assert gm("--version").out == f"genmanifests {gen.__version__}\n"


@pytest.mark.parametrize("command", main.list_commands(None))
def test_each_command_s_help_has_an_example(gm, command):
    assert f"genmanifests {command}" in gm(command, "--help").out.partition("Example")[2]


def test_bash_completes_a_command(gm):
    assert "complete -o nosort -F _genmanifests_completion genmanifests" in gm("completion", "bash").out
    asked = {
        "_GENMANIFESTS_COMPLETE": "bash_complete",
        "COMP_WORDS": "genmanifests node-s",
        "COMP_CWORD": "1",
    }
    answer = subprocess.run(
        [sys.executable, "-m", "gen"], env=asked, capture_output=True, text=True, check=True
    )
    assert answer.stdout == "plain,node-status\n"


@pytest.mark.parametrize(
    ("topic", "says"),
    [
        ("addons.kube-proxy.mode", "Default: iptables"),
        ("kube-proxy", "tolerateAll (boolean)"),
        ("nodePools.workers.taints", "effect (NoSchedule, PreferNoSchedule or NoExecute)"),
        ("addons.kube-proxy.config.ipvs", "strictARP (boolean)"),
        ("patched-kubelet", "warning, can be waived"),
        ("rules", "unknown-field (error)"),
    ],
)
def test_explain_describes_fields_and_rules(gm, topic, says):
    assert says in gm("explain", topic).out


def test_explain_suggests_a_field(gm):
    code, _, err = gm("explain", "cluster.netwrking")
    assert code == 2
    assert 'did you mean "networking"?' in err


def test_node_files_stay_out_of_the_stream_and_are_mentioned_in_one_line(gm, project):
    _, out, err = gm("render", project / "config.yaml")
    assert "ExecStart" not in out
    assert err.count("\n") == 1
    assert "genmanifests node-files" in err


def test_only_keeps_one_addon_and_its_namespace(gm):
    text = "nodePools: {a: {fake: true}}\naddons: {kube-proxy: , fake-nodes: {namespace: sim}}"
    names = list(gm.objects(text, "--only", "fake-nodes"))
    assert names[0] == "Namespace/sim"
    assert not [name for name in names if "proxy" in name]
    assert len(gm.objects(text, "--only", "kube-proxy")) == 6
    assert gm("render", "config.yaml", "--only", "kube-prox")[:2] == (2, "")


@pytest.mark.parametrize(
    "args", [["--check"], ["b.yaml"], ["--out", "x", "--only", "kubelet"], ["--out", ""]]
)
def test_a_call_that_makes_no_sense_is_refused(gm, args):
    assert gm("render", gm.config(), *args)[:2] == (2, "")


def test_the_archive_holds_a_pool_s_files_and_no_folders(gm, project):
    command = [
        sys.executable,
        "-m",
        "gen",
        "node-files",
        project / "config.yaml",
        "accelerated",
        "--format",
        "tar",
    ]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    folder = project / "out/nodes/accelerated"
    assert files == {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.conf")}


def test_node_files_of_a_fake_pool_are_refused(gm, project):
    code, _, err = gm("node-files", project / "config.yaml", "simulated")
    assert code == 2
    assert "control-plane and accelerated" in err


def test_node_status_holds_only_the_capacity(gm):
    config = gm.config("nodePools: {a: {fake: true, capacity: {cpu: 2}}}")
    capacity = {"cpu": "2", "memory": "256Gi", "pods": "110"}
    assert json.loads(gm("node-status", config, "--format", "json").out)["items"] == [
        {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": "a-0"},
            "status": {"capacity": capacity, "allocatable": capacity},
        }
    ]


def test_github_diagnostics_are_workflow_commands(gm):
    err = gm("render", gm.config("nodePools: {a: {role: 100%}}"), "--diagnostics", "github").err
    assert err == (
        '::error file=config.yaml,line=5,col=23,title=invalid-value::nodePools.a.role: "100%25" is not a role'
        "%0Athe choices are worker and control-plane\n"
    )


def test_help_lists_the_command_of_each_module_under_a_task(gm, project):
    modules = (path.stem for path in project.glob("gen/cli/[a-z]*.py"))
    listed = re.findall(r"^  ([a-z][a-z-]*)  +[A-Z]", gm("--help").out, re.MULTILINE)
    assert sorted(listed) == sorted(name.rstrip("_").replace("_", "-") for name in modules)
    assert "Check before you apply:\n  validate " in gm("--help").out


def test_a_render_imports_no_rule_source_or_library_that_it_does_not_need(project):
    command = [sys.executable, "-X", "importtime", "-m", "gen", "render", project / "tools/bench/small.yaml"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = set(re.findall(r"\| +([\w.]+)$", log, re.MULTILINE))
    assert "gen.pipeline.render" in imported
    if "jinja2.ext" in imported:  # an edit to a template has outdated what the build compiled
        imported.discard("dataclasses")
    assert not imported & {
        *("jsonschema", "pathspec", "subprocess", "tempfile", "pickle", "dataclasses"),
        *("gen.diff", "gen.importing", "gen.kubectl", "gen.kube.cel", "gen.pipeline.patches"),
        *("gen.sources.helm", "gen.checks.objects.apiextensions", "gen.checks.documents.kubeadm"),
        *("gen.checks.config.kubelet_flags", "gen.checks.objects.any_kind.groups"),
    }

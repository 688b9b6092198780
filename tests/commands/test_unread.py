"""Nothing passes by being unread."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import gen

GOOD = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a}\n"
BAD = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: B}\n"
CONFIG = {"apiVersion": "genmanifests/v1", "cluster": {"kubernetesVersion": "v1.34.3"}}
EMPTY = [
    "",
    "\ufeff\r\n",
    "# Source: chart/templates/a.yaml\n",
    "---\n# nothing\n---\nnull\n",
    '{"apiVersion": "v1", "kind": "List", "items": []}',
    "apiVersion: v1\nkind: NodeList\nitems:\n",
    "apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: List, items: []}]\n",
]


def found(gm, *args, stdin=None):
    return [(each["rule"], each["file"]) for each in gm.diagnostics("validate", *args, stdin=stdin)]


def in_a_process(*args, **options):
    """For a run that might hang."""
    command = [sys.executable, "-m", "gen", *args]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


@pytest.mark.parametrize(
    "stray", ["kind: Config", "kind: Addon", "kind:", "'kind': [a]", "kind: List\nitems: []", "metadata: {}"]
)
def test_a_config_with_a_stray_key_is_refused_as_a_config(gm, stray):
    good, bad = gm.config(name="good.yaml"), gm.config(f"{stray}\n")
    for command in (["validate", bad], ["diff", good, bad], ["diff", bad, good]):
        first = gm.diagnostics(*command)[0]
        assert (first["rule"], first["file"], first["line"]) == ("unknown-field", "config.yaml", 5)


def test_so_is_one_in_json_and_a_layer(gm):
    assert found(gm, "-", stdin=json.dumps({**CONFIG, "kind": "Config"})) == [("unknown-field", "<stdin>")]
    gm.write("base.yaml", "kind: Base\naddons: {}\n")
    assert found(gm, "base.yaml", gm.config("extends: base.yaml\n")) == [("unknown-field", "base.yaml")]


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        (f"{GOOD}---\napiVersion: genmanifests/v1\ncluster: {{}}\n", "wrong-type", 5),
        (f"{GOOD}---\naddons: {{}}\n", "wrong-type", 5),
        (f"apiVersion: genmanifests/v1\ncluster: {{}}\n---\n{GOOD}", "yaml-syntax", 4),
        (f"apiVersion: v1\nkind: List\nitems:\n- {json.dumps(CONFIG)}\n", "wrong-type", 4),
    ],
)
def test_a_config_among_other_documents_is_refused(gm, text, rule, line):
    for command in (["validate", "-"], ["diff", gm.write("a.yaml", GOOD), "-"]):
        assert [(each["rule"], each["line"]) for each in gm.diagnostics(*command, stdin=text)] == [
            (rule, line)
        ]


@pytest.mark.parametrize("text", EMPTY)
def test_empty_input_is_an_error_that_can_be_waived(gm, text):
    assert found(gm, "-", stdin=text) == [("empty-input", "<stdin>")]
    assert found(gm, "-", "--ignore", "empty-input", stdin=text) == []
    files = gm.write("m/a.yaml", GOOD), gm.write("m/b.yaml", text)
    assert found(gm, *files) == found(gm, "m") == [("empty-input", "m/b.yaml")]


def test_an_empty_document_beside_objects_and_an_empty_layer_are_fine(gm):
    assert found(gm, "-", stdin=f"---\n# Source: off.yaml\n---\n{GOOD}") == []
    assert found(gm, gm.write("base.yaml", "# nothing yet\n"), gm.config("extends: base.yaml\n")) == []


def test_a_run_that_checks_nothing_fails(gm, project):
    text = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches: []\n"
    for file in (gm.write("kustomization.yaml", text), project / "examples/addons/device-plugin/addon.yaml"):
        assert found(gm, file) == [("empty-input", str(file))]
        assert found(gm, file, gm.write("a.yaml", GOOD)) == []
    assert [each.rule for each in gen.validate([])] == ["empty-input"]


def test_a_linked_folder_is_read_once(gm):
    gm.write("m/a.yaml", GOOD)
    gm.write("shared/b.yaml", BAD)
    for link, target in {
        "m/one": "../shared",
        "m/two": "../shared",
        "m/self": ".",
        "shared/back": "../m",
    }.items():
        Path(link).symlink_to(target)
    assert found(gm, "m") == [("invalid-name", "m/one/b.yaml")]


@pytest.mark.parametrize("name", ["link", "link.yaml"])
@pytest.mark.parametrize(
    ("target", "reason"), [("gone", "link to gone"), ("", "symbolic links"), ("..", "holds")]
)
def test_a_link_that_cannot_be_followed_is_an_error_and_hides_no_other(gm, name, target, reason):
    gm.write("m/z.yaml", BAD)
    Path("m", name).symlink_to(target or name)
    assert found(gm, "m") == [("unreadable-file", f"m/{name}"), ("invalid-name", "m/z.yaml")]
    [refused] = gm.diagnostics("diff", "m/z.yaml", "m")
    assert reason in refused["message"]


def test_a_folder_that_cannot_be_listed_is_an_error(gm, monkeypatch):
    gm.write("m/a.yaml", GOOD)
    gm.write("m/locked/b.yaml", BAD)
    iterdir = Path.iterdir

    def locked(path):  # no mode keeps root out
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", locked)
    assert found(gm, "m") == [("unreadable-file", "m/locked")]


def test_pipes_sockets_and_devices_in_a_folder_are_reported_unopened(gm):
    gm.write("m/a.yaml", GOOD)
    os.mkfifo("m/pipe.yaml")
    os.mkfifo("m/no-manifest")
    Path("m/device.yaml").symlink_to(os.devnull)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("m/socket.yaml")
    for command in (["validate", "m"], ["diff", "m/a.yaml", "m"]):
        result = in_a_process(*command, "--diagnostics=json")
        assert result.returncode == 2
        assert [(each["file"], each["message"]) for each in json.loads(result.stderr)] == [
            (f"m/{kind}.yaml", f"this is a {kind}, not a file") for kind in ("device", "pipe", "socket")
        ]


@pytest.mark.parametrize(
    ("text", "said"), [(GOOD, "in 1 object"), (json.dumps(CONFIG), "in 1 config"), ("", "empty-input")]
)
def test_a_pipe_that_is_named_is_read(text, said):
    reader, writer = os.pipe()
    os.write(writer, text.encode())
    os.close(writer)
    result = in_a_process("validate", f"/dev/fd/{reader}", pass_fds=[reader])
    os.close(reader)
    assert said in result.stderr


def test_the_json_of_a_render_is_no_change_from_its_config(gm):
    config = gm.config("nodePools: {p: {fake: true, count: 1}}")
    assert gm("diff", "-", config, stdin=gm("render", config, "--format=json").out).code == 0

"""Which pools get a node file, and with which mode, in every form that one takes."""

import io
import json
import tarfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

import gen
from gen.cli import main
from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents

IN_TREE = Path("tree/nodes/a/etc/mine")


@pytest.fixture
def config(gm):
    def write(keys="", template="plain\n", options="{}", name="config.yaml"):
        gm.write("addons/mine/file.j2", template)
        gm.write(
            "addons/mine/addon.yaml",
            f"""
            apiVersion: genmanifests/v1
            kind: Addon
            description: A test.
            outputs: [{{template: file.j2, nodeFile: /etc/mine, {keys}}}]
            options: {{properties: {{token: {{type: string, writeOnly: true}}}}}}
            """,
        )
        pools = "{a: , main: {role: control-plane}}"
        return gm.config(f"addonPaths: [addons]\nnodePools: {pools}\naddons: {{mine: {options}}}", name=name)

    return write


def modes(gm, config):
    """The modes that /etc/mine has in the three formats and in Python."""
    (cloud,) = read_documents(Source("", gm("node-files", config, "a").out), Dialect.DATA)
    ignition = json.loads(gm("node-files", config, "a", "--format", "ignition").out)["storage"]["files"]
    archive = CliRunner().invoke(main, ["node-files", str(config), "a", "--format", "tar"]).stdout_bytes
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        return {
            next(int(each["permissions"], 8) for each in cloud["write_files"] if each["path"] == "/etc/mine"),
            next(each["mode"] for each in ignition if each["path"] == "/etc/mine"),
            tar.getmember("etc/mine").mode,
            gen.render(config).node_file_modes["a"]["/etc/mine"],
        }


@pytest.mark.parametrize(
    ("keys", "mode"), [("", 0o644), ("mode: '0755'", 0o755), ("mode: 0640", 0o640), ("mode: 400", 0o400)]
)
def test_a_mode_is_octal_however_it_is_typed(gm, config, keys, mode):
    assert modes(gm, config(keys)) == {mode}


@pytest.mark.parametrize(
    "keys", ["mode: rw", "mode: 4755", "mode: 0888", "mode: 0044", "roles: [master]", "roles: []"]
)
def test_a_bad_mode_or_role_is_refused_at_its_line(gm, config, keys):
    (found,) = gm.diagnostics("render", config(keys))
    assert (found["file"], found["line"]) == ("addons/mine/addon.yaml", 4)


@pytest.mark.parametrize("key", ["mode: '0600'", "roles: [worker]"])
def test_objects_have_no_mode_and_no_roles(gm, config, key):
    path, addon = config(key), Path("addons/mine/addon.yaml")
    addon.write_text(addon.read_text().replace("nodeFile: /etc/mine, ", ""))
    (found,) = gm.diagnostics("render", path)
    assert "needs nodeFile beside it" in found["message"]


@pytest.mark.parametrize(
    ("keys", "pools"), [("", {"a", "main"}), ("roles: [worker]", {"a"}), ("roles: [control-plane]", {"main"})]
)
def test_roles_choose_the_pools(config, keys, pools):
    files = gen.render(config(keys)).node_files
    assert {pool for pool in files if "/etc/mine" in files[pool]} == pools


@pytest.mark.parametrize("token", ["hunter2-hunter2", "{$env: TOKEN}"])
@pytest.mark.parametrize(
    "printed",
    [
        "options.token",
        "options | yaml",
        "options.token | b64encode",
        "'x' ~ options.token",
        "options | tojson",
    ],
)
def test_a_file_with_a_secret_is_private_whatever_its_output_says(gm, config, monkeypatch, token, printed):
    monkeypatch.setenv("TOKEN", "hunter2-hunter2")
    assert modes(gm, config("mode: '0755'", f"{{{{ {printed} }}}}\n", f"{{token: {token}}}")) == {0o600}


def test_a_secret_leaves_the_other_files_alone(config):
    found = gen.render(config("", "plain\n", "{token: kubelet}")).node_file_modes
    assert set(found["a"].values()) == {0o644}


def test_ignition_keeps_every_byte(gm, config):
    text = 'a+b %41 #? "é" \\ ,;\n'
    files = json.loads(gm("node-files", config("", text), "a", "--format", "ignition").out)["storage"][
        "files"
    ]
    (file,) = [each for each in files if each["path"] == "/etc/mine"]
    assert unquote(file["contents"]["source"].removeprefix("data:,")) == text
    assert file["overwrite"]


def test_a_tree_keeps_modes_through_a_checkout(gm, config):
    path = config("mode: '0750'")
    gm("render", path, "--out", "tree")
    assert IN_TREE.stat().st_mode & 0o777 == 0o750
    IN_TREE.chmod(0o755)
    assert gm("render", path, "--out", "tree", "--check").code == 0
    assert gm("diff", "tree", path).code == 0
    gm("render", path, "--out", "tree")
    assert IN_TREE.stat().st_mode & 0o777 == 0o750


def test_a_new_mode_is_a_change(gm, config):
    gm("render", config("mode: '0600'"), "--out", "tree")
    path = config()
    code, out, _ = gm("diff", "tree", path)
    assert code == 1
    assert "0600" in out
    assert "set its mode to 0644 on each node" in out
    assert "-mode 0600 nodes/a/etc/mine" in gm("render", path, "--out", "tree", "--check").out
    gm("render", path, "--out", "tree")
    assert IN_TREE.stat().st_mode & 0o777 == 0o644
    assert "format 1" in Path("tree/.genmanifests").read_text()


def test_a_secret_that_a_tree_had_is_not_shown(gm, config):
    gm("render", config("", "{{ options.token }}\n", "{token: hunter2-hunter2}"), "--out", "tree")
    path = config()
    for code, out, err in (gm("diff", "tree", path), gm("render", path, "--out", "tree", "--check")):
        assert code == 1
        assert "etc/mine" in out
        assert "hunter2" not in out + err


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        ("{}", 0o644),
        ("{token: abcdef.0123456789abcdef}", 0o600),
        ("{token: {$env: TOKEN}}", 0o600),
        (f"{{certificateKey: '{'ab' * 32}'}}", 0o600),
    ],
)
def test_kubeadm_s_files_are_private_with_a_token_or_a_key(gm, monkeypatch, options, mode):
    monkeypatch.setenv("TOKEN", "abcdef.0123456789abcdef")
    config = gm.config(f"nodePools: {{a: {{role: control-plane}}}}\naddons: {{kubeadm: {options}}}")
    found = gen.render(config).node_file_modes["a"]
    assert [found[f"/etc/kubernetes/kubeadm/{name}.yaml"] for name in ("init", "join")] == [mode, mode]

"""A marker stands in each place for a secret, and only render and node-files may print it."""

import base64
import random

import pytest

from gen.addons.library import Library

MARK = "zq7xk9wv"
ADDON = """
apiVersion: genmanifests/v1
kind: Addon
description: Takes secrets.
options:
  $defs: {key: {type: string, writeOnly: true, format: dns-label}}
  properties:
    token: {type: string, writeOnly: true, pattern: "^[a-z0-9]+$"}
    keys: {type: array, items: {$ref: "#/$defs/key"}}
    password: {type: string, maxLength: 20}
    replicas: {type: integer, default: 1}
outputs:
  - template: objects.yaml.j2
  - {template: token.j2, nodeFile: /etc/agent/token}
"""
OBJECTS = """
apiVersion: v1
kind: Secret
metadata: {name: agent, namespace: default}
data:
  password: {{ options.password | b64encode }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: agent, namespace: default}
data:
  url: https://{{ options.token }}@example.com
  encoded: {{ options.token | b64encode }}
  replicas: "{{ options.replicas }}"
"""
CONFIG = """
apiVersion: genmanifests/v1
cluster: {kubernetesVersion: v1.34.3}
nodePools: {workers: {}}
addonPaths: [addons]
addons:
  agent: {token: <0>, replicas: 1, password: <1>, keys: [<2>]}
patches:
  - target: {kind: Secret}
    merge: {stringData: {a: <3>}}
  - target: {kind: Secret}
    json: [{op: add, path: /stringData/b, value: <4>}]
"""
BROKEN = ["@!", "!@", "!a!@", "*@", "&@ &@", "'@", '"@\\q"', "[@]", "{a: @}", "@: x", "%@", "@ #@", "@\t: :"]
BROKEN += ["@" * 20, "'@\n\n  @ _'", "@é", "!!binary @=", "@\x01"]
SLIPS = [("replicas: 1", "replicas: x"), ("token", "tokn"), ("agent:", "agnt:"), ("addons:", "addon:")]
SLIPS += [("[addons]", "[gone]"), ("addonPaths", "addonPath"), ("stringData:", "data:"), ("merge", "marge")]
SLIPS += [
    ("op: add", "op: test"),
    ("kind: Secret", "kind: secret"),
    ("replicas", "token"),
    ("json:", "merge:"),
]
COMMANDS = [["render"], ["validate"], ["config"], ["config", "--origins", "--format=json"], ["placement"]]
COMMANDS += [["images"], ["node-files"], ["render", "--out=tree"]]


def config(gm, values=(), name="config.yaml", mark=MARK):
    gm.write("addons/agent/addon.yaml", ADDON)
    gm.write("addons/agent/objects.yaml.j2", OBJECTS)
    gm.write("addons/agent/token.j2", "{{ options.token }}\n")
    text = CONFIG
    for place in range(5):
        text = text.replace(f"<{place}>", dict(values).get(place, f"@{place}").replace("@", mark))
    return gm.write(name, text)


def shows(text):
    return MARK in text.lower() or base64.b64encode(MARK.encode()).decode()[:8] in text


@pytest.mark.parametrize("seed", range(4))
def test_only_render_and_node_files_print_a_secret(gm, seed):
    chance, refused = random.Random(seed), 0
    for _ in range(60):
        path = config(gm, {chance.randrange(5): chance.choice(BROKEN)} if chance.random() < 0.6 else {})
        if chance.random() < 0.4:
            path.write_text(path.read_text().replace(*chance.choice(SLIPS), 1))
        command = [*chance.choice(COMMANDS), path, "--diagnostics", chance.choice(["text", "json", "github"])]
        command += ["workers"] if command[0] == "node-files" else []
        if chance.random() < 0.25:
            option = chance.choice(["addons.agent.token=", "addons.agent.password=", "addons.agent.token:"])
            command += ["--set", option + chance.choice(BROKEN).replace("@", MARK)]
        code, out, err = gm(*command)
        refused += code == 2
        assert "Usage:" not in err
        assert not shows(err), (command, path.read_text())
        assert command[0] in ("render", "node-files") or not shows(out), (command, path.read_text())
    assert 10 < refused < 60


def test_render_prints_the_secrets_and_config_hides_only_them(gm):
    path = config(gm)
    assert gm("render", path).out.count(MARK) == 3
    out = gm("config", path).out
    assert out.count("(hidden)") == 5
    assert "replicas: 1" in out
    assert 'not "x"' in gm("render", path, "--set", "addons.agent.replicas=x").err


@pytest.mark.parametrize(
    "line",
    [
        "{{ options.token | seconds }}",
        "{{ options[options.token] }}",
        "{{ options.token | upper | cidr_host(1) }}",
        "{% include options.password %}",
        '{% do report("invalid-value", "bad " ~ options.token, hint=options.token | b64encode) %}',
        "{{ options.token }}",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a_{{ options.token }}, namespace: default}}",
    ],
)
def test_a_template_s_error_shows_no_secret(gm, line):
    path = config(gm)
    gm.write("addons/agent/objects.yaml.j2", f"{OBJECTS}---\n{line}\n")
    code, _, err = gm("render", path)
    assert code == 2
    assert not shows(err)


def test_all_options_are_secret_where_a_secret_s_data_cannot_be_followed(gm):
    path = config(gm, {1: "@" * 3})
    template = "{% set word = options.password %}\n---" + OBJECTS.replace("options.password", "word")
    gm.write("addons/agent/objects.yaml.j2", template)
    err = gm("render", path).err
    assert "addons.agent.password: it must have at most 20 characters" in err
    assert not shows(err + gm("config", config(gm)).out)


@pytest.mark.parametrize(
    "options", ["\n  agent:\n    token: @: x", " {agent: {token: @, token: a}}", " token=@"]
)
def test_a_broken_layer_shows_no_secret(gm, options):
    layer = gm.write("base.yaml", f"addons:{options.replace('@', MARK)}\n")
    config(gm)
    top = gm.config("extends: base.yaml\naddonPaths: [addons]\n")
    code, _, err = gm("validate", layer, top)
    assert code == 2
    assert not shows(err)


@pytest.mark.parametrize("style", ["text", "json"])
@pytest.mark.parametrize("old", ["config.yaml", "tree"])
def test_diff_hides_a_secret_outside_a_secret(gm, old, style):
    assert gm("render", config(gm), "--out", "tree").code == 0
    new = config(gm, name="new.yaml", mark=f"x{MARK}")
    changes = ["--set", f"addons.agent.token={MARK}new", "--set", "addons.agent.replicas=77"]
    code, out, err = gm("diff", old, new, "--format", style, *changes)
    assert code == 1
    assert all(text in out for text in ("data.url", "data.encoded", "/etc/agent/token", '"77"'))
    assert not shows(out + err)


def test_no_built_in_addon_makes_a_secret():
    for addon in Library().find().values():
        assert not any("\nkind: Secret" in path.read_text() for path in addon.folder.glob("*.j2"))

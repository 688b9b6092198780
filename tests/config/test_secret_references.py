"""Secrets from $env and $file, which only `render` and `node-files` print."""

import base64
import hashlib
import json
import random
from pathlib import Path

import pytest

import gen

ADDON = """
apiVersion: genmanifests/v1
kind: Addon
description: An agent.
options:
  type: object
  properties:
    token:
      type: string
      pattern: '^[a-z0-9]{6}\\.[a-z0-9]{16}$'
      writeOnly: true
      default: abcdef.0123456789abcdef
    join: {type: string, pattern: '^[a-z0-9]{6}\\.[a-z0-9]{16}$'}
    pin: {type: integer, minimum: 10000000, maximum: 99999999}
    blob: {type: string, format: byte}
    text: {type: string}
    image: {type: string, default: example.com/agent:1.0}
    level: {type: string, default: info}
    debug: {type: boolean}
hashesJobNames: true
outputs:
  - template: manifests.yaml.j2
  - {template: join.j2, nodeFile: /etc/agent/join}
  - {template: plain.j2, nodeFile: /etc/agent/plain}
"""
TEMPLATE = """
apiVersion: v1
kind: Secret
metadata: {name: agent, namespace: kube-system}
data:
  id: {{ options.token.split(".")[1] | b64encode }}
  blob: {{ options.blob or "" }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: agent, namespace: kube-system}
data:
  pin: {{ ((options.pin or 0) + 0) | text }}
  hash: {{ (options.text or "") | sha256 }}
  level: {{ options.level }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: kube-system}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
        - name: agent
          image: {{ options.image }}
          envFrom: [{secretRef: {name: agent}}, {configMapRef: {name: agent}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: setup, namespace: kube-system}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: setup, image: example.com/setup:1.0, args: [{{ options.text or "none" }}]}]
"""
TOKEN = "k3v9q1.w7e2r8t4y6u0i5o3"


@pytest.fixture
def agent(gm, monkeypatch):
    """Writes a config that gives an addon of the user's own these options."""
    gm.write("addons/agent/addon.yaml", ADDON)
    gm.write("addons/agent/manifests.yaml.j2", TEMPLATE)
    gm.write("addons/agent/join.j2", "token={{ options.join or 'none' }}\n")
    gm.write("addons/agent/plain.j2", "plain\n")
    for name in ("TOKEN", "OTHER"):
        monkeypatch.delenv(name, raising=False)

    def config(options, rest="", name="config.yaml"):
        head = "owner: us\naddonPaths: [addons]\nnodePools: {workers: {}}\n"
        return gm.config(f"{head}addons:\n  agent: {options}\n{rest}", name=name)

    return config


def files(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in Path(folder).rglob("*") if p.is_file()}


def printed(gm, *args):
    code, out, err = gm("render", "config.yaml", "--format", "json", *args)
    assert code == 0, err
    return {each["kind"]: each for each in json.loads(out)["items"]}


def live(gm):
    items = list(printed(gm).values())
    for each in items:
        each["metadata"] |= {"uid": "1", "resourceVersion": "1", "creationTimestamp": "2026-01-01T00:00:00Z"}
    return gm.write("live.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))


def test_a_tree_leaves_out_and_names_what_holds_a_secret(gm, agent):
    code, _, err = gm("render", agent("{token: {$env: TOKEN}, join: {$file: join.txt}}"), "--out", "tree")
    assert code == 0, err
    assert "left out Secret kube-system/agent," in err
    assert "left out nodes/workers/etc/agent/join," in err
    tree = files("tree")
    assert "kind: Secret" not in tree["manifests/agent.yaml"]
    assert "kind: Deployment" in tree["manifests/agent.yaml"]
    assert [name for name in tree if "etc/agent" in name] == ["nodes/workers/etc/agent/plain"]
    assert gm("render", "config.yaml", "--out", "tree", "--check").code == 0


def test_the_tree_and_the_secrets_together_are_the_render(gm, agent, monkeypatch):
    agent("{token: {$env: TOKEN}, text: {$env: TOKEN}}")
    monkeypatch.setenv("TOKEN", TOKEN)
    whole, secret = printed(gm), printed(gm, "--secrets")
    assert set(secret) == {"Secret", "ConfigMap", "Job"}
    assert base64.b64decode(secret["Secret"]["data"]["id"]).decode() == TOKEN.split(".")[1]
    rest = {each["kind"]: each for each in gen.render("config.yaml", secrets="omit").objects}
    assert rest | secret == whole
    assert gen.render("config.yaml", secrets="only").objects == list(secret.values())
    assert gen.render("config.yaml").objects == list(whole.values())


def test_checksums_and_job_names_follow_all_but_the_secret(gm, agent, monkeypatch):
    def hashes(token, *args):
        monkeypatch.setenv("TOKEN", token)
        objects = printed(gm, *args)
        return objects["Deployment"]["spec"]["template"]["metadata"], objects["Job"]["metadata"]["name"]

    agent("{token: {$env: TOKEN}, text: {$env: TOKEN}}")
    assert hashes(TOKEN) == hashes(TOKEN.replace("w", "x"))
    assert hashes(TOKEN)[0] != hashes(TOKEN, "--set", "addons.agent.level=debug")[0]


def test_only_the_secrets_of_what_is_printed_are_needed(gm, agent, monkeypatch):
    agent("{token: {$env: OTHER}, join: {$env: TOKEN}}")
    monkeypatch.setenv("TOKEN", TOKEN)
    assert f"token={TOKEN}" in gm("node-files", "config.yaml", "workers").out
    [found] = gm.diagnostics("render", "config.yaml")
    assert (found["rule"], found["line"]) == ("missing-secret", 9)
    assert "OTHER is not set" in found["message"]


@pytest.mark.parametrize(
    ("option", "value"), [("token", "Wrong-Token"), ("pin", "417"), ("pin", "soon"), ("blob", "not*base64")]
)
def test_a_real_value_is_checked_and_not_shown_but_its_line_is(gm, agent, monkeypatch, option, value):
    agent(f"{{{option}: {{$env: TOKEN}}}}")
    monkeypatch.setenv("TOKEN", value)
    assert gm("validate", "--strict", "config.yaml").code == 0
    code, out, err = gm("render", "config.yaml")
    assert (code, out) == (2, "")
    assert f"addons.agent.{option}" in err
    assert "{$env: TOKEN}" in err
    assert value not in err


def test_a_typed_secret_still_reaches_the_tree_and_hides_lines(gm, agent):
    agent(f"{{token: {TOKEN}, join: {{$env: TOKEN}}}}")
    assert gm("render", "config.yaml", "--out", "tree").code == 0
    assert "kind: Secret" in files("tree")["manifests/agent.yaml"]
    code, _, err = gm("validate", agent(f"{{token: {TOKEN}, join: {{$env: TOKEN}}, pin: 1}}"))
    assert code == 2
    assert TOKEN not in err


def test_a_typed_secret_that_a_reference_replaces_is_not_quoted(gm, agent):
    gm.write("base.yaml", f"addons: {{agent: {{token: {TOKEN}, debug: maybe}}}}")
    code, _, err = gm("validate", agent("{token: {$env: TOKEN}}", "extends: base.yaml"))
    assert code == 2
    assert "addons.agent.debug" in err
    assert TOKEN not in err


def test_string_data_is_compared_with_what_a_server_makes_of_it(gm, monkeypatch):
    gm.config("""
        addons:
          own:
            objects:
              - apiVersion: v1
                kind: Secret
                metadata: {name: a, namespace: default}
                stringData: {token: {$env: TOKEN}, user: me}
    """)
    stored = {
        "apiVersion": "v1",
        "kind": "Secret",
        "type": "Opaque",
        "data": {"token": "eA==", "user": "bWU="},
    }
    stored["metadata"] = {"name": "a", "namespace": "default", "uid": "1", "resourceVersion": "1"}
    assert gm("diff", gm.write("live.json", json.dumps(stored)), "config.yaml")[:2] == (0, "")
    del stored["data"]["token"]
    assert "data.token" in gm("diff", gm.write("live.json", json.dumps(stored)), "config.yaml").out


@pytest.mark.parametrize(
    ("content", "value"),
    [
        *(
            (each, "hush")
            for each in (b"hush", b"hush\n", b"\xef\xbb\xbfhush\r\n", "hush\n".encode("utf-16"))
        ),
        (b"one\r\ntwo\r\n", "one\ntwo\n"),
        (b"0123\n", "0123"),
    ],
)
def test_a_file_is_read_as_people_save_it(gm, agent, content, value):
    agent("{text: {$file: secret.txt}}")
    Path("secret.txt").write_bytes(content)
    assert printed(gm)["Job"]["spec"]["template"]["spec"]["containers"][0]["args"] == [value]


@pytest.mark.parametrize(
    ("content", "words"), [(b"\n", "is empty"), (b"a\xe9b", "not UTF-8"), (None, "No such")]
)
def test_an_unusable_file_is_refused(gm, agent, content, words):
    if content:
        Path("secret.txt").write_bytes(content)
    [found] = gm.diagnostics("render", agent("{text: {$file: secret.txt}}"))
    assert found["rule"] == "missing-secret"
    assert words in found["message"]


@pytest.mark.parametrize(
    "options",
    [
        "{debug: {$env: TOKEN}}",
        "{objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: {$env: TOKEN}}}]}",
    ],
)
def test_a_choice_or_a_name_cannot_be_a_secret(gm, agent, options):
    assert [(each["rule"], each["line"]) for each in gm.diagnostics("validate", agent(options))] == [
        ("misplaced-secret", 9)
    ]


def test_what_a_tree_leaves_out_is_no_difference(gm, agent, monkeypatch):
    agent("{token: {$env: TOKEN}, text: {$env: TOKEN}, join: {$env: TOKEN}}")
    monkeypatch.setenv("TOKEN", TOKEN)
    cluster = live(gm)
    monkeypatch.delenv("TOKEN")
    assert gm("render", "config.yaml", "--out", "tree").code == 0
    sides = ["config.yaml", "tree", "tree/manifests", cluster]
    for old, new in ((old, new) for old in sides for new in sides):
        assert gm("diff", old, new)[:2] == (0, ""), (old, new)
    assert gm("validate", "--strict", "tree").code == 0


def test_a_diff_still_tells_what_changes_beside_a_secret(gm, agent, monkeypatch):
    agent("{text: {$env: TOKEN}}")
    monkeypatch.setenv("TOKEN", TOKEN)
    code, out, _ = gm("diff", live(gm), "config.yaml", "--set", "addons.agent.level=debug")
    assert code == 1
    assert "data.level" in out
    assert "data.hash" not in out
    assert "data.hash" in gm("diff", "config.yaml", agent("{text: {$env: OTHER}}", name="new.yaml")).out
    gm("render", "config.yaml", "--out", "tree")
    out = gm("diff", "tree", gm.config("owner: us", name="none.yaml")).out
    assert "delete configmap" in out.lower()


EVERYWHERE = """\
    objects:
      - {apiVersion: v1, kind: Secret, metadata: {name: own}, stringData: {a: {$env: OBJECT}}}
      - {apiVersion: v1, kind: Secret, metadata: {name: coded, namespace: default}, data: {a: {$env: BLOB}}}
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: url, namespace: default}
        data:
          url: {$template: "https://u:{{ vars.password }}@example.com"}
          coded: {$template: "{{ vars.password | b64encode }}"}
vars: {password: {$file: password.txt}, text: {$env: FROM}}
patches:
  - target: {kind: Deployment, name: agent}
    merge: {metadata: {annotations: {a: {$env: MERGE}}}}
  - target: {kind: Secret, name: agent}
    json: [{op: add, path: /stringData, value: {a: {$env: JSON}}}]
"""


@pytest.mark.parametrize("seed", range(2))
def test_a_marker_reaches_only_what_render_and_node_files_print(gm, agent, monkeypatch, seed):
    chance = random.Random(seed)

    def word(length=16):
        return "".join(chance.choices("abcdefghijklmnopqrstuvwxyz0123456789", k=length))

    markers = {name: word() for name in ("OBJECT", "BLOB", "FROM", "MERGE", "JSON", "IMAGE", "SET", "FILE")}
    markers |= {"TOKEN": f"{word(6)}.{word()}", "JOIN": f"{word(6)}.{word()}"}
    markers["PIN"] = str(chance.randrange(10**7, 10**8))
    options = "token: {$env: TOKEN}", "join: {$env: JOIN}", "pin: {$env: PIN}", "text: {$from: vars.text}"
    options += "blob: {$env: BLOB}", "image: {$env: IMAGE}"
    agent("".join(f"\n    {each}" for each in options), EVERYWHERE)
    setting = "--set", "addons.agent.level={$env: SET}"

    def spellings(marker):
        marker = marker.split(".")[-1]
        return marker, base64.b64encode(marker.encode()).decode(), hashlib.sha256(marker.encode()).hexdigest()

    def found_in(text):
        return {name for name, marker in markers.items() if any(each in text for each in spellings(marker))}

    def run_the_others(tree):
        commands = [
            ("render", "config.yaml", "--out", tree, "--check"),
            ("render", "config.yaml", "--out", tree),
            ("validate", "config.yaml"),
            ("config", "config.yaml", "--origins"),
            ("config", "config.yaml", "--format", "json"),
            *((name, "config.yaml") for name in ("images", "placement", "node-status")),
            *(("diff", old, "config.yaml") for old in (tree, "config.yaml")),
        ]
        results = [gm(*each, *setting) for each in commands]
        assert [each.code for each in results] == [1, *[0] * 8, 1], results
        return repr((results, sorted(files(tree).items()), gen.validate("config.yaml"))).replace(tree, "")

    without = run_the_others("tree-1")
    for name, marker in markers.items():
        monkeypatch.setenv(name, marker)
    gm.write("password.txt", markers["FILE"] + "\n")
    assert run_the_others("tree-2") == without
    assert not found_in(without)

    objects, secrets = (
        gm("render", "config.yaml", *setting),
        gm("render", "config.yaml", "--secrets", *setting),
    )
    node = gm("node-files", "config.yaml", "workers", *setting)
    assert found_in(objects.out) == found_in(secrets.out) == markers.keys() - {"JOIN"}
    assert found_in(node.out) == {"JOIN"}
    assert not found_in(objects.err + secrets.err + node.err)
    applied = gm.write("applied.yaml", objects.out)
    for sides in ((applied, "config.yaml"), ("config.yaml", applied), (applied, "tree-1")):
        assert not found_in(repr(gm("diff", *sides)))

    for name, marker in markers.items():
        monkeypatch.setenv(name, f"{marker} !")
        for command in (("render", "config.yaml"), ("node-files", "config.yaml", "workers")):
            assert not found_in(gm(*command, *setting).err)
        monkeypatch.setenv(name, marker)


def test_a_workload_with_a_secret_mirror_stays_out_of_the_tree(gm, monkeypatch):
    monkeypatch.setenv("MIRROR", "private.example.org")
    config = "addons: {coredns: }"
    mirror = ("--set", "cluster.imageMirrors={registry.k8s.io: {$env: MIRROR}}")
    secret = gm.objects(config, *mirror, "--secrets")
    assert list(secret) == ["Deployment/coredns"]
    assert '"image": "private.example.org/' in json.dumps(secret)
    assert "left out Deployment" in gm("render", "config.yaml", *mirror, "--out", "tree").err
    assert "image:" not in Path("tree/manifests/coredns.yaml").read_text()

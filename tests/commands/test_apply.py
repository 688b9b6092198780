"""`apply` with a script in the place of kubectl, for what a real server does not do on demand."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from gen.commands.apply import writing

# `writes` has an error for each real write in turn, which the last object of the call gets.
KUBECTL = """
import json, os, signal, sys, time
state, words = json.load(open("state.json")), " ".join(sys.argv[1:])
sent = [json.loads(line) for line in sys.stdin]
print(words, file=open("calls", "a"))
for part, error in state["errors"].items():
    if part in words:
        sys.exit(error)
if "/version" in words or "--client" in words:
    print(json.dumps({"gitVersion": "v1.34.3", "clientVersion": {"gitVersion": "v1.34.3"}}))
elif "kubeadm-config" in words and state["endpoint"]:
    print(json.dumps({"data": {"ClusterConfiguration": "controlPlaneEndpoint: " + state["endpoint"]}}))
elif "--raw" in words:
    sys.exit("Error from server (NotFound): not found")
elif "get -f -" in words:
    print(*map(json.dumps, state["live"]))
elif " apply " in words and "--dry-run" not in words:
    error = state["writes"].pop(0) if state["writes"] else None
    with open("state.json", "w") as file:
        json.dump(state, file)
    for each in sent[:-1] if error else sent:
        print(each["kind"].lower() + "/" + each["metadata"]["name"], flush=True)
    if error in ("SIGINT", "SIGTERM"):
        time.sleep(0.2)
        os.kill(os.getppid(), getattr(signal, error))
        time.sleep(30)
    sys.exit(error)
"""
CONFIG = """
addons:
  mine:
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {k: new}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: default}, data: {k: new}}
"""
APPLY = ("apply", "config.yaml", "--kubeconfig=none", "--context=prod")
IMMUTABLE = 'The ConfigMap "a" is invalid: data: Forbidden: field is immutable when `immutable` is set'
STARTING = 'Error from server (InternalError): failed calling webhook "w": connection refused'


@pytest.fixture
def cluster(gm, monkeypatch):
    gm.config(CONFIG)
    script = gm.write("bin/kubectl", f"#!{sys.executable} -S{KUBECTL}")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(script.parent.absolute()))

    def prepare(live=(), errors=(), writes=(), endpoint=""):
        state = {"live": live, "errors": dict(errors), "writes": writes, "endpoint": endpoint}
        gm.write("state.json", json.dumps(state))

    prepare()
    return prepare


def writes():
    calls = Path("calls").read_text().splitlines()
    return [each for each in calls if " apply " in each and "--dry-run" not in each]


def live(owner="", manager="genmanifests", **fields):
    metadata = {
        "name": "a",
        "namespace": "default",
        "uid": "1",
        "labels": {"genmanifests/owner": owner} if owner else {},
        "managedFields": [{"manager": manager, "operation": "Apply", "fieldsV1": {"f:data": {"f:k": {}}}}],
    }
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"k": "old"}, **fields}


def rules(gm, *options):
    code, _, err = gm(*APPLY, *options, "--diagnostics=json")
    assert code == 2
    return [each["rule"] for each in json.loads(err) if each["severity"] == "error"]


def test_a_dry_run_gives_the_plan_as_json_and_exits_with_1(gm, cluster):
    code, out, _ = gm(*APPLY, "--dry-run", "--format=json")
    plan = json.loads(out)
    assert (code, plan["context"], plan["clusters"][0]["summary"]["added"], writes()) == (1, "prod", 2, [])


def test_without_a_terminal_it_needs_yes(gm, cluster):
    assert (rules(gm), writes()) == (["not-confirmed"], [])


@pytest.mark.parametrize(("answer", "code"), [(b"y\n", 0), (b"\n", 2)])
def test_on_a_terminal_it_asks_and_shows_progress(cluster, answer, code):
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    command = [sys.executable, "-m", "gen", *APPLY]
    ended = subprocess.run(command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE)
    os.close(theirs)
    shown = os.read(ours, 4096)
    os.close(ours)
    assert b"Apply this to prod? [y/N]" in shown
    assert (ended.returncode, b"applying [2/2]" in shown, bool(writes())) == (code, not code, not code)


@pytest.mark.parametrize(
    ("state", "rule"),
    [
        ({"live": [live(owner="them")]}, "not-ours"),
        ({"live": [live(manager="helm")]}, "field-conflict"),
        ({"live": [live()], "errors": {"--dry-run": IMMUTABLE}}, "immutable-change"),
        ({"errors": {"/version": "The connection to the server was refused"}}, "no-cluster"),
        ({"errors": {"get -f": 'a is forbidden: User "u" cannot get resource "x"'}}, "missing-right"),
        ({"errors": {"--dry-run": 'a is forbidden: User "u" cannot patch resource "x"'}}, "missing-right"),
    ],
)
def test_an_obstacle_stops_the_run_before_any_write(gm, cluster, state, rule):
    cluster(**state)
    assert (rules(gm, "--yes"), writes()) == ([rule], [])


def test_a_missing_kubectl_is_named(gm, cluster):
    Path("bin/kubectl").unlink()
    assert rules(gm, "--yes") == ["missing-program"]


@pytest.mark.parametrize(("failures", "code"), [(2, 0), (3, 2)])
def test_a_starting_webhook_is_tried_again_but_not_for_ever(gm, cluster, monkeypatch, failures, code):
    monkeypatch.setattr(writing, "_PAUSES", (0.01, 0.01))
    cluster(writes=[STARTING] * failures)
    assert (gm(*APPLY, "--yes").code, len(writes())) == (code, 3)


@pytest.mark.parametrize("ending", ["error: no", "SIGINT", "SIGTERM"])
def test_a_run_that_ends_half_way_says_what_is_left(gm, cluster, ending):
    cluster(writes=[ending])
    code, _, err = gm(*APPLY, "--yes")
    assert (code, len(writes())) == (2, 1)
    assert "1 of 2 objects applied" in err
    assert "not applied: ConfigMap default/b" in err


def test_the_servers_words_are_freed_of_a_secret_in_any_encoding(gm, cluster, monkeypatch):
    secret = (
        "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, stringData: {k: {$env: K}}}"
    )
    gm.config(f"addons: {{mine: {{objects: [{secret}]}}}}")
    monkeypatch.setenv("K", "hunter22")
    cluster(writes=['The Secret "s" is invalid: hunter22 aHVudGVyMjI=: Invalid value: []byte{0x68}: bad'])
    err = gm(*APPLY, "--yes").err
    assert "(hidden) (hidden): Invalid value: (hidden): bad" in err
    assert "hunter22" not in Path("calls").read_text()


def test_a_refusal_is_understood_when_a_secret_is_also_the_objects_name(gm, cluster):
    gm.config("""
addons:
  mine:
    objects:
      - {apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, stringData: {user: postgres}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: postgres, namespace: default}, data: {k: new}}
""")
    old = live()
    old["metadata"]["name"] = "postgres"
    cluster(live=[old], errors={"--dry-run": IMMUTABLE.replace('"a"', '"postgres"')})
    assert (rules(gm, "--yes"), writes()) == (["immutable-change"], [])


def test_a_denial_of_the_dry_run_is_freed_of_secrets(gm, cluster, monkeypatch):
    gm.config(CONFIG.replace("new", "{$env: K}"))
    monkeypatch.setenv("K", "hunter22")
    cluster(errors={"--dry-run": 'Error from server: forbidden: User "hunter22" cannot patch resource'})
    assert 'User "(hidden)" cannot patch' in gm(*APPLY, "--yes").err


@pytest.mark.parametrize(
    ("was", "data"),
    [
        ({"k": "old-word"}, "{moved: {{ options.token }}, shown: plain}"),
        ({"old-word": "admin"}, '{"{{ options.token }}": admin, shown: plain}'),
    ],
)
def test_a_secrets_old_value_is_not_shown_from_another_place_or_as_a_key(gm, cluster, was, data):
    options = "options: {properties: {token: {type: string, writeOnly: true}}}"
    head = "apiVersion: genmanifests/v1\nkind: Addon\ndescription: Mine.\noutputs: [{template: m.yaml.j2}]"
    start = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}"
    gm.write("own/mine/addon.yaml", f"{head}\n{options}")
    gm.write(
        "own/mine/m.yaml.j2",
        f"{start}\ndata: {data}",
    )
    gm.config("addonPaths: [own]\naddons: {mine: {token: new-word}}")
    old = live(data=was)
    old["metadata"]["managedFields"][0]["fieldsV1"] = {"f:data": {f"f:{key}": {} for key in was}}
    cluster(live=[old])
    code, out, _ = gm(*APPLY, "--dry-run")
    assert (code, "-word" in out, '+ data.shown: "plain"' in out) == (1, False, True), out


def test_the_guard_reads_a_secret_endpoint_that_no_object_holds(gm, cluster, monkeypatch):
    cluster(endpoint="private.example.com:6443")
    secret = ("--dry-run", "--set", "cluster.controlPlaneEndpoint={$env: ENDPOINT}")
    monkeypatch.delenv("ENDPOINT", raising=False)
    assert rules(gm, *secret) == ["missing-secret"]
    assert gm(*APPLY, *secret, "--set", "checks.ignore=[other-cluster]").code == 1
    monkeypatch.setenv("ENDPOINT", "private.example.com")
    assert gm(*APPLY, *secret).code == 1
    monkeypatch.setenv("ENDPOINT", "another.example.com")
    assert rules(gm, *secret) == ["other-cluster"]


@pytest.mark.parametrize("quoted", ['pä\\"ss<word', 'pä\\"ss\\u003cword'])
def test_a_secret_is_known_in_gos_quoting(gm, cluster, monkeypatch, quoted):
    gm.config(CONFIG.replace("new", "{$env: K}"))
    monkeypatch.setenv("K", 'pä"ss<word')
    cluster(writes=[f'Error from server: expected string, got {{"a":"{quoted}"}}'])
    assert 'got {"a":"(hidden)"}' in gm(*APPLY, "--yes").err

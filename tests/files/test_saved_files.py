"""Each kind of file that we read, saved as people save it, gives what a clean one gives."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from ruamel.yaml import YAML

import gen

FILES = {
    "config.yaml": """\
apiVersion: genmanifests/v1
extends: layer.yaml
addonPaths: [mine]
nodePools:
  a:
    count: 3
    labels: {team: a}
addons:
  mine: {greeting: grüß}
  descheduler:
    policyFile: policy.yaml
""",
    "layer.yaml": """\
cluster:
  kubernetesVersion: v1.34.3
nodePools:
  fake:
    fake: true
    count: 2
""",
    "policy.yaml": """\
maxNoOfPodsToEvictPerNode: 5
profiles:
  - name: default
    pluginConfig:
      - name: RemoveDuplicates
    plugins:
      balance:
        enabled: [RemoveDuplicates]
""",
    "mine/addon.yaml": """\
apiVersion: genmanifests/v1
kind: Addon
description: Says hello.
options:
  properties:
    greeting:
      type: string
    times:
      type: integer
      default: 2
outputs:
  - template: main.j2
""",
    "mine/main.j2": """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: hello
  namespace: default
data:
  text: |
    {{ options.greeting }}
    {{ options.times }} times, à bientôt
""",
    "kubeadm.yaml": """\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
controlPlaneEndpoint: api.test
networking:
  podSubnet: 10.244.0.0/16
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
maxPods: 64
""",
    "manifest.yaml": """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: hello
  namespace: default
data:
  text: |
    grüß
    dich
""",
}
COMMANDS = {"kubeadm.yaml": "import kubeadm.yaml", "manifest.yaml": "validate manifest.yaml"}
TEMPLATE = "mine/main.j2"


def as_json(text):
    return "".join(json.dumps(each, indent="\t") + "\n" for each in YAML(typ="safe").load_all(text))


def through_merge_keys(text):
    documents = (json.dumps(each) for each in YAML(typ="safe").load_all(text))
    return "---\n".join(f"<<: [&all {each}, *all]\n" for each in documents)


def crlf(text):
    return text.replace("\n", "\r\n")


WAYS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16 from PowerShell": lambda text: f"\ufeff{crlf(text)}".encode("utf-16-le"),
    "UTF-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "CRLF": lambda text: crlf(text).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "leading ---": lambda text: f"---\n{text}".encode(),
    "trailing ---": lambda text: f"{text}---".encode(),
    "comment-only documents": lambda text: f"# a\n---\n# b\n---\n{text}---\n# c\n".encode(),
    "non-ASCII comments": lambda text: f"# größe 集群 🚀\n{text}# конец\n".encode(),
    "JSON": lambda text: as_json(text).encode(),
    "anchors and merge keys": lambda text: through_merge_keys(text).encode(),
    "quoted numbers": lambda text: re.sub(r"(?m): ([0-9]+)$", r': "\1"', text).encode(),
}
NOT_FOR_A_TEMPLATE = ("JSON", "anchors and merge keys")  # it is no YAML until it has run


class Saved(NamedTuple):
    name: str
    text: str
    command: list[str]


@pytest.fixture
def files(gm):
    for name, text in FILES.items():
        gm.write(name, text)


@pytest.fixture(params=FILES)
def saved(request, files):
    name = request.param
    return Saved(name, FILES[name], COMMANDS.get(name, "render config.yaml").split())


def result(gm, saved):
    """An import keeps a value as it was typed, so what counts is the config that its output stands for."""
    outcome = gm(*saved.command)
    return gm("config", "-", stdin=outcome.out) if "import" in saved.command and outcome.out else outcome


def test_every_way_of_saving_gives_the_same_result(gm, saved):
    clean, differing = result(gm, saved), {}
    assert clean.code == 0, clean.err
    gm.write("clean.yaml", FILES["manifest.yaml"])
    for way, save in WAYS.items():
        if saved.name != TEMPLATE or way not in NOT_FOR_A_TEMPLATE:
            Path(saved.name).write_bytes(save(saved.text))
            if (outcome := result(gm, saved))[:2] != clean[:2]:
                differing[way] = outcome.err
            if saved.name == "manifest.yaml":
                assert gm("diff", "clean.yaml", saved.name).code == 0, way
    assert not differing


def test_standard_input_is_read_like_a_file(gm, files):
    piped = gm("render", "-", stdin=WAYS["UTF-16 from PowerShell"](FILES["config.yaml"]))
    assert piped[:2] == (0, gm("render", "config.yaml").out)


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda text: text.replace("\n  ", "\n\t", 1).encode(), "a tab cannot indent"),
        (lambda text: f"# größe\n{text}".encode("latin-1"), "Latin-1"),
    ],
    ids=["tabs", "Latin-1"],
)
def test_a_refusal_names_the_cause_and_the_file(gm, saved, save, cause):
    Path(saved.name).write_bytes(save(saved.text))
    code, out, err = gm(*saved.command)
    assert cause in err
    assert f"{saved.name}:" in err
    assert (code, out) == (2, "")


def test_a_key_in_the_wrong_case_is_named_as_such(gm, saved):
    keys = r"\b(addons|kubernetesVersion|profiles|outputs|namespace|networking):"
    gm.write(saved.name, re.sub(keys, lambda key: key[0].upper(), saved.text, count=1))
    assert "Upper and lower case matter" in gm(*saved.command).err


def in_ascii_locale(*args):
    environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment["PYTHONPATH"] = str(Path(gen.__file__).parent.parent)
    done = subprocess.run(
        [sys.executable, "-m", "gen", *args], env=environment, capture_output=True, timeout=120
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


@pytest.fixture
def abroad(gm):
    """Every path has letters beyond ASCII, and so have the clusters' names: one a file's, one typed."""
    paths = {
        "config.yaml": "zürich.yaml",
        "layer.yaml": "basé.yaml",
        "policy.yaml": "策略.yaml",
        "main.j2": "ñ.j2",
    }
    for name, text in FILES.items():
        for old, new in paths.items():
            name, text = name.replace(old, new), text.replace(old, new)
        gm.write(f"größe/{name}".replace("mine/", "é/mine/"), text.replace("[mine]", "[é]"))
    gm.write("größe/b.yaml", "apiVersion: genmanifests/v1\nextends: zürich.yaml\ncluster: {name: 東京}")


@pytest.mark.parametrize(
    "command",
    [
        "render größe/zürich.yaml --set addons.mine.greeting=¡hola!",
        "render größe/zürich.yaml --set addons.mine.grüße=a",
        "config größe/b.yaml --origins",
        "config größe/zürich.yaml --origins",
        "import größe/kubeadm.yaml",
        "validate größe/manifest.yaml größe/b.yaml größe/absent.yaml --diagnostics json",
        "diff größe/zürich.yaml größe/b.yaml",
    ],
)
def test_an_ascii_locale_changes_nothing(gm, abroad, command):
    assert in_ascii_locale(*command.split()) == gm(*command.split())


def test_an_ascii_locale_writes_the_same_fleet(gm, abroad):
    command = ["render", "größe/zürich.yaml", "größe/b.yaml", "--out", "bäume"]
    code, _, err = in_ascii_locale(*command)
    assert code == 0, err
    assert sorted(path.name for path in Path("bäume").iterdir()) == [".genmanifests", "zürich", "東京"]
    assert gm(*command, "--check")[:2] == (0, "")


def test_check_sees_through_git_s_line_ends_and_still_sees_a_change(gm, files):
    def git(*args):
        isolated = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(
            ["git", "-c", "core.autocrlf=true", *args], env=isolated, check=True, capture_output=True
        )

    gm.write("mine/addon.yaml", FILES["mine/addon.yaml"] + "  - {template: own.j2, nodeFile: /etc/own}\n")
    gm.write("mine/own.j2", "without our header\n")
    assert gm("render", "config.yaml", "--out", "tree").code == 0
    git("init")
    git("add", ".")
    git("checkout-index", "--all", "--prefix=windows/")
    assert b"\r\n" in Path("windows/tree/.genmanifests").read_bytes()
    command = ["render", "windows/config.yaml", "--out", "windows/tree"]
    assert gm(*command, "--check")[:2] == (0, "")

    code, out, _ = gm(*command, "--check", "--set", "addons.mine.times=3")
    assert code == 1
    assert len(re.findall(r"(?m)^[-+] ", out)) == 2
    assert gm(*command, "--set", "addons.mine=null").code == 0
    assert not Path("windows/tree/nodes/a/etc/own").exists()

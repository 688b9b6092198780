"""What diff and the checks make of a user's addon, by what it declares."""

import json

import pytest

UNIT = "/etc/systemd/system/kubelet.service.d/%s.conf"
DROP_IN = """
    [Service]
    ExecStart=
    ExecStart=/usr/bin/kubelet $KUBELET_ARGS --node-labels {{ pool.nodeLabels | pairs }}
"""
FLAGS = "options: {properties: {extraArgs: {$ref: '#/$defs/flags'}}}"
DAEMON = """
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: acme-w, namespace: kube-system, labels: {k8s-app: %s}}
    spec:
      selector: {matchLabels: {app: acme}}
      template:
        metadata: {labels: {app: acme}}
        spec:
          containers:
            - name: main
              image: acme.example/main:1
              env: [{name: OFFERS, value: "acme.example/a=1"}]
"""
ADVERTISES = "advertisesResources: {namePrefix: acme-, variable: OFFERS, annotation: acme.example/offers}"
OWN = "addonPaths: [own]\n"


def addon(gm, name, keys, template, node_file=""):
    output = {"template": "main.j2"} | ({"nodeFile": node_file} if node_file else {})
    head = f"apiVersion: genmanifests/v1\nkind: Addon\ndescription: Ours.\noutputs: [{json.dumps(output)}]\n"
    gm.write(f"own/{name}/addon.yaml", head + keys)
    gm.write(f"own/{name}/main.j2", template)


def commands(gm, old, new):
    [cluster] = json.loads(gm("diff", old, new, "--format=json").out)["clusters"]
    return [command for effect in cluster["effects"] for command in effect["commands"]]


@pytest.mark.parametrize(
    ("name", "keys", "file", "addons"),
    [
        ("acme", "configuresKubelets: true", "30-acme", "{acme: {}, kubelet: {enabled: false}}"),
        ("kubelet", "", "20-genmanifests", "{kubelet: {}}"),
    ],
)
def test_a_declaring_or_replacing_addon_configures_the_kubelets(gm, name, keys, file, addons):
    addon(gm, name, f"{keys}\n{FLAGS}", DROP_IN, UNIT % file)
    text = f"{OWN}addons: {addons}\n" + "nodePools: {w: {labels: {tier: %s}}}"
    old, new = (gm.config(text % tier, name=f"{tier}.yaml") for tier in "ab")
    assert gm("render", old, "--out", "tree").code == 0
    label = "kubectl label nodes -l 'genmanifests/pool=w,!genmanifests/fake' --overwrite tier=b"
    assert commands(gm, old, new)[-1] == commands(gm, "tree", new)[-1] == label
    [found] = gm.findings(text % "a", "--set", f"addons.{name}.extraArgs.max-pod=1")
    assert (found["rule"], found["path"]) == ("unknown-kubelet-flag", f"addons.{name}.extraArgs")


def test_two_addons_may_not_both_configure_the_kubelets(gm):
    addon(gm, "acme", "configuresKubelets: true", DROP_IN, UNIT % "30-acme")
    [found] = gm.findings(OWN + "nodePools: {w: {}}\naddons: {acme: {}}")
    assert (found["typed"], found["hint"]) == ("acme: {}}", "set addons.kubelet.enabled: false")


@pytest.mark.parametrize(("keys", "withdrawn"), [(ADVERTISES, True), ("", False)])
def test_a_declared_advertiser_s_resources_are_withdrawn_when_it_goes(gm, keys, withdrawn):
    addon(gm, "acme", keys, DAEMON % "acme")
    old = gm.config(OWN + "nodePools: {w: {}}\naddons: {acme: {}}", name="old.yaml")
    new = gm.config("nodePools: {w: {}}", name="new.yaml")
    assert any("kubectl patch" in each for each in commands(gm, old, new)) == withdrawn


@pytest.mark.parametrize(
    ("name", "keys", "end"),
    [
        ("acme", "", "to its tolerations"),
        ("acme", "toleratesAllWith: anywhere", "or set anywhere: true"),
        ("kube-proxy", "", "or set tolerateAll: true"),
    ],
)
def test_a_hint_names_only_the_proxy_s_own_option(gm, name, keys, end):
    addon(gm, name, keys, DAEMON % "kube-proxy")
    [found] = gm.findings(OWN + f"nodePools: {{w: {{taints: ['a:NoSchedule']}}}}\naddons: {{{name}: {{}}}}")
    assert found["rule"] == "pool-without-kube-proxy"
    assert found["hint"].endswith(end)

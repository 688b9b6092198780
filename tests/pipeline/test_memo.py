"""A fleet gives what its clusters give one by one."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from jinja2 import nodes

from gen.addons.library import Library
from gen.checks.objects import dispatch
from gen.config import memo
from gen.config.memo import Memo
from gen.diagnostics import InputError, Origin, Secrets, Source
from gen.output.diagnostics import as_text, json_parts
from gen.output.tree import cluster_tree
from gen.pipeline import objects
from gen.pipeline.applying import apply_advice
from gen.pipeline.render import Pipeline
from gen.sources.jinja.built_in import BuiltInSandbox
from gen.sources.jinja.render import Templates
from gen.sources.jinja.sharing import Reads
from gen.sources.jinja.tables import Program
from gen.values.blame import Declared
from gen.values.field import Document, Field
from gen.values.origins import Unquoted, located
from gen.values.text import embedded_text

BASE = """
apiVersion: genmanifests/v1
vars: {upstream: 192.0.2.53, word: shared-word}
cluster:
  kubernetesVersion: v1.34.3
  networking: {podSubnet: 10.244.0.0/16}
nodePools:
  control-plane: {role: control-plane, count: 3}
  workers: {count: 4, kubelet: {config: {maxPods: 64}}}
  simulated: {fake: true, count: 4, zones: [a, b]}
addons:
  kube-proxy: {mode: nftables}
  coredns: {upstreams: [192.0.2.53]}
  metrics-server: {}
"""
NOTE_ADDON = "{apiVersion: genmanifests/v1, kind: Addon, description: A note, outputs: [{template: note.j2}]}"
NOTE = """
apiVersion: v1
kind: ConfigMap
metadata: {name: FOLDER, namespace: default}
data:
  word: {{ vars.word }}
  cluster: {{ cluster.name }}
"""
WIDGET = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "size": 3}


def crd(size):
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"size": {"type": size}}}}
    spec = {"group": "example.com", "scope": "Cluster", "names": {"kind": "Widget", "plural": "widgets"}}
    spec["versions"] = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    header = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    return {**header, "metadata": {"name": "widgets.example.com"}, "spec": spec}


def holding(kind, value):
    data = {"stringData" if kind == "Secret" else "data": {"key": value}}
    body = {"apiVersion": "v1", "kind": kind, "metadata": {"name": "own", "namespace": "own"}, **data}
    return {"addons": {"own": {"objects": [body]}}}


def patch(kind, change, **target):
    return {"patches": [{"target": {"kind": kind, **target}, "merge": change}]}


WARNED = {"nodePools": {"workers": {"kubelet": {"config": {"maxPods": 400}}}}}
MISTYPED = {"addons": {"kube-proxy": {"mode": "ipv"}}}
REFUSED = patch("Deployment", {"spec": {"replicas": -1}})
SECRET = holding("Secret", {"$env": "TOKEN"})
UNKNOWN_KIND = {"addons": {"own": {"objects": [WIDGET]}}}
NOTED = {"addonPaths": ["addons"], "addons": {"note": {}}}
CHANGES = [
    {},
    *(WARNED, MISTYPED, REFUSED, SECRET, UNKNOWN_KIND),
    {"owner": "team"},
    {"cluster": {"kubernetesVersion": "v1.33.1"}},
    {"cluster": {"kubernetesVersion": "v1.28.0"}},
    {"cluster": {"controlPlaneEndpoint": None}},
    {"cluster": {"cloudProvider": "external"}},
    {"cluster": {"imageRepository": "example.com/k8s"}},
    {"cluster": {"imageMirrors": {"registry.k8s.io": "example.com/mirror"}}},
    {"cluster": {"networking": {"dnsDomain": "example.local"}}},
    {"cluster": {"networking": {"serviceSubnet": "10.100.0.0/16"}}},
    {"cluster": {"networking": {"podSubnet": "10.96.0.0/16"}}},
    {"nodePools": {"simulated": {"count": 7}}},
    {"nodePools": {"simulated": None}},
    {"nodePools": {"workers": {"labels": {"tier": "gold"}}}},
    {"nodePools": {"workers": {"kubelet": {"config": {"maxPod": 1}}}}},
    {"addons": {"kube-proxy": {"mode": "ipvs"}}},
    {"addons": {"kube-proxy": {"enabled": False}}},
    {"addons": {"coredns": {"upstreams": [{"$from": "vars.upstream"}]}}},
    {"addons": {"coredns": {"upstreams": ["127.0.0.1"]}}},
    {"addons": {"node-local-dns": {}}},
    {"addons": {"flannel": {}}},
    {"addons": {"kubeadm": {}}},
    {"addons": {"kubeadm": {}, "kube-proxy": None}},
    {"addons": {"descheduler": {}}},
    {"addons": {"descheduler": {"policyFile": "policy.json"}}},
    {"addons": {"kubelet": {"config": {"serverTLSBootstrap": True}}}},
    {"addons": {"kubelet": {"extraArgs": ["--eviction-hard=memory.available<1Gi"]}}},
    {"addons": {"fake-nodes": {"controller": "kwok"}}},
    NOTED,
    {"vars": {"upstream": "192.0.2.99", "word": "other-word"}},
    {"nodePools": {"workers": {"taints": ["example.com/a=b:NoSchedule"]}}},
    {"nodePools": {"workers": {"kubelet": {"config": {"imageGCHighThresholdPercent": 10}}}}},
    {"nodePools": {"simulated": {"extendedResources": {"example.com/seat": 2}}}},
    {"checks": {"ignore": [{"rule": "no-schema", "addon": "own"}]}},
    patch("ConfigMap", {"data": {"Corefile": ".:53 {\n nonsense\n}"}}, name="coredns"),
    patch("ConfigMap", {"data": {"more": "__PILLAR__DNS__DOMAIN__"}}, name="coredns"),
    {"addons": {"own": {"objects": [crd("integer"), WIDGET]}}},
    {"addons": {"own": {"objects": [crd("object"), WIDGET]}}},
    {"checks": {"ignore": ["max-pods-over-block"]}},
    patch("Node", {"spec": {"unschedulable": True}}, name="simulated-a-1"),
    patch("Deployment", {"spec": {"replicas": 5}}),
    holding("ConfigMap", {"$from": "vars.word"}),
    holding("Secret", {"$from": "vars.word"}),
    holding("Secret", "typed-secret"),
]


def policy(limit):
    plugins = {"balance": {"enabled": ["RemoveDuplicates"]}}
    profile = {"name": "p", "pluginConfig": [{"name": "RemoveDuplicates"}], "plugins": plugins}
    header = {"apiVersion": "descheduler/v1alpha2", "kind": "DeschedulerPolicy"}
    return json.dumps({**header, "profiles": [profile], "maxNoOfPodsToEvictPerNode": limit})


def fleet_of(gm, changes, choose=lambda places: places[0]):
    """A change stands in the cluster's own file, or in a layer of one of two folders.

    The folders have the same layers, but the files that these name differ.
    """
    for limit, folder in enumerate(["east", "west", "."], 1):
        gm.write(f"{folder}/base.yaml", BASE)
        gm.write(f"{folder}/policy.json", policy(limit))
        gm.write(f"{folder}/addons/note/addon.yaml", NOTE_ADDON)
        gm.write(f"{folder}/addons/note/note.j2", NOTE.replace("FOLDER", f"folder{limit}"))
        for number, change in enumerate(CHANGES):
            gm.write(f"{folder}/{number}.json", json.dumps(change, indent=1))
    gm.write("endpoint.yaml", "cluster: {controlPlaneEndpoint: api.example.com}")
    configs = []
    for number, own in enumerate(changes):
        typed = choose([{}, {}, *own[-1:]])
        names = ["base.yaml", *(f"{CHANGES.index(each)}.json" for each in own if each is not typed)]
        base, *layers = (f"{choose(['east', 'east', 'west'])}/{name}" for name in names)
        cluster = {"controlPlaneEndpoint": f"api.c{number}.example.com"} if number % 3 == 0 else {}
        config = {"apiVersion": "genmanifests/v1", "extends": [base, "endpoint.yaml", *layers], **typed}
        config["cluster"] = cluster | typed.get("cluster", {})
        configs.append(gm.write(f"c{number}.json", json.dumps(config, indent=1)))
    return configs


def outcomes(pipelines, configs):
    """Told only at the end, as a command does, so that a later cluster could still spoil an earlier one."""
    results = []
    for pipeline, config in zip(pipelines, configs, strict=True):
        try:
            cluster = pipeline.render(config)
        except InputError as error:
            results.append((error.diagnostics, None))
        else:
            tree = cluster_tree(cluster.manifests, cluster.node_files, cluster.config.memo)
            results.append(
                (cluster.warnings, (tree, apply_advice(cluster.manifests, "-", cluster.config.memo)))
            )
    return [(as_text(found), list(json_parts(found)), output) for found, output in results]


def same_together_and_alone(configs):
    together = outcomes([Pipeline()] * len(configs), configs)
    assert together == outcomes((Pipeline() for _ in configs), configs)
    return together


@pytest.mark.parametrize("change", CHANGES, ids=json.dumps)
def test_a_cluster_that_differs_gets_and_leaves_nothing_wrong(gm, change):
    same_together_and_alone(fleet_of(gm, [[], [], [change], [change], []]))


@pytest.mark.parametrize("seed", range(3))
def test_a_mixed_fleet(gm, seed):
    chance = random.Random(seed)
    some = chance.sample(CHANGES, 12)  # few enough to meet again
    changes = [chance.sample(some, chance.randrange(4)) for _ in range(30)]
    results = same_together_and_alone(fleet_of(gm, changes, chance.choice))
    assert {output is None for _, _, output in results} == {True, False}


def test_kubeadm_skips_kube_proxy_only_where_another_addon_replaces_it(gm):
    gm.write("base.yaml", BASE)
    gm.write("kubeadm.yaml", "addons: {kubeadm: {}, kube-proxy: null}")
    gm.write("chart/Chart.yaml", "{apiVersion: v2, name: cilium, version: 1.0.0}")
    pipeline, shared, skips = Pipeline(), Memo(), []
    for number, replaces in enumerate([False, True, False]):
        cilium = {"chart": "chart", "values": {"kubeProxyReplacement": replaces}}
        own = {"extends": ["base.yaml", "kubeadm.yaml"], "addons": {"cilium": cilium}}
        own["cluster"] = {"name": "same", "controlPlaneEndpoint": "api.example.com"}
        path = gm.write(f"c{number}.json", json.dumps({"apiVersion": "genmanifests/v1", **own}))
        config = pipeline.load(path)[0]
        config.memo = shared
        kubeadm = next(each for each in config.addons if each.addon.name == "kubeadm")
        files = Templates().render(kubeadm, config, Secrets()).node_files
        skips.append(any("proxy:\n  disabled: true" in file.text for file in files))
    assert skips == [False, True, False]


def test_a_custom_resource_is_judged_by_its_own_cluster_s_crd(gm):
    gm.write("widget.json", json.dumps({"addons": {"widget": {"objects": [WIDGET]}}}))
    configs = []
    for number, size in enumerate(["integer", "integer", "integer", "object"]):
        own = json.dumps({"crds": {"objects": [crd(size)]}})
        configs.append(gm.config(f"extends: widget.json\naddons: {own}", name=f"c{number}.yaml"))
    assert [output is None for _, _, output in same_together_and_alone(configs)] == [False] * 3 + [True]


def test_a_shared_value_is_a_secret_only_where_it_is_made_one(gm):
    wrong = patch("Deployment", {"spec": {"replicas": {"$from": "vars.word"}}})
    secret = holding("Secret", {"$from": "vars.word"})
    gm.write("base.yaml", BASE)
    head = {"apiVersion": "genmanifests/v1", "extends": "base.yaml"}
    head["cluster"] = {"controlPlaneEndpoint": "api.example.com"}
    changes = [{}, wrong, wrong | secret, {}, {}, wrong]
    configs = [gm.write(f"c{n}.json", json.dumps(head | each, indent=1)) for n, each in enumerate(changes)]
    shown = ["shared-word" in text for text, _, _ in same_together_and_alone(configs)]
    assert shown == [False, True, False, False, False, True]


@pytest.mark.parametrize(
    ("template", "is_refused"),
    [
        (NOTE.replace("FOLDER", "note"), False),
        ("{% do dict.update(pools[1].labels, leak=cluster.name) %}", True),
        ("{% set labels = pools[1].labels %}{% set labels.leak %}{{ cluster.name }}{% endset %}", True),
    ],
    ids=["reads", "update", "block"],
)
def test_an_own_addon_cannot_change_what_other_clusters_get(gm, template, is_refused):
    configs = fleet_of(gm, [[], [], [NOTED], []])
    gm.write("east/addons/note/note.j2", template)
    refused = [output is None for _, _, output in same_together_and_alone(configs)]
    assert refused == [False, False, is_refused, False]


def test_a_file_that_a_template_reads_is_read_for_each_cluster(gm):
    gm.write("base.yaml", "addons: {descheduler: {policyFile: policy.yaml}}")
    config, pipeline = gm.config("extends: base.yaml"), Pipeline()
    for limit in (771, 772, 773):
        gm.write("policy.yaml", policy(limit))
        assert f"PerNode: {limit}" in str([each.body for each in pipeline.render(config).manifests])


@pytest.mark.parametrize("change", [WARNED, MISTYPED, holding("Secret", "typed-secret")], ids=json.dumps)
def test_a_layer_that_is_a_pipe_is_read_once(gm, change):
    def last_of(*earlier):
        reading, writing = os.pipe()
        os.write(writing, json.dumps(change).encode())
        os.close(writing)
        config = {"apiVersion": "genmanifests/v1", "extends": [str(first), f"/dev/fd/{reading}"]}
        configs = [*earlier, gm.write("piped.json", json.dumps(config))]
        with os.fdopen(reading):
            text, _, output = outcomes([Pipeline()] * len(configs), configs)[-1]
        return text.replace(f"/dev/fd/{reading}", "pipe"), output

    [first] = fleet_of(gm, [[]])
    assert last_of(first) == last_of()


def test_only_what_differs_is_checked_again(gm, monkeypatch):
    checked, check = [], objects.check_objects

    def noting(manifests, *rest):
        checked.append([str(each.identity) for each in manifests])
        return check(manifests, *rest)

    monkeypatch.setattr(objects, "check_objects", noting)
    outcomes([Pipeline()] * 4, fleet_of(gm, [[]] * 4))
    assert checked[1:] == [[], ["ConfigMap kube-system/kube-proxy", "DaemonSet kube-system/kube-proxy"]]


def test_a_full_memo_changes_nothing(gm, monkeypatch):
    monkeypatch.setattr(memo, "_MOST_BYTES", 200_000)
    same_together_and_alone(fleet_of(gm, [[each] for each in CHANGES[:8]]))


def test_large_layers_do_not_pile_up(gm, monkeypatch):
    monkeypatch.setattr(memo, "_MOST_BYTES", 2**20)
    pipeline, memos = Pipeline(), []
    for number in range(7):
        gm.write(f"{number}.json", json.dumps({"vars": {f"v{n}": n for n in range(1500)}}))
        memos.append(pipeline.render(gm.config(f"extends: {number}.json")).config.memo)
    assert max(map(memos.count, memos)) == 2


def test_a_full_memo_takes_no_more(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_BYTES", 10_000)
    own = Memo()
    for number in range(1000):
        assert own.recall(str, [number]) == f"[{number}]"
    assert max(map(len, (own._results, own._by_content, own._by_identity))) < 100


def test_keys_tell_apart_all_that_code_could():
    place, other = Origin(Source("a"), 1), Origin(Source("a"), 1)

    def values():
        unquoted = Unquoted("1")
        unquoted.origin = place
        scalars = [1, 1.0, True, "1", None, 0, 0.0, -0.0, False, "", unquoted]
        collections = [[], {}, ["a", 1], ("a", 1), {"a": 1}, {"a": 1, "b": 1}, {"b": 1, "a": 1}]
        placed = [
            located(each, at) for each in ("1", 1, 1.0, [], {}) for at in (place, other, Declared(*place))
        ]
        more = [Field(1), Field(True), Field(1, Field(2)), Field(1, Field(3)), Field(1, key="a")]
        more += [Document(1), Document(1, "a"), Document(1, "", place)]
        more += [
            {located("a", place): 1},
            embedded_text("1", [1]),
            embedded_text("1", [2]),
        ]
        return [[each] for each in (*scalars, *collections, *placed, *more)]

    own = Memo()
    keys = list(map(own.key, values()))
    assert len(set(keys)) == len(keys)
    assert list(map(own.key, values())) == keys


def test_plain_keys_tell_apart_all_but_origins():
    values = [1, 1.0, True, "1", None, [1], {"a": 1, "b": 1}, {"b": 1, "a": 1}, "\U00010000", "\ud800\udc00"]
    own, place = Memo(), Origin(Source("a"), 1)
    keys = [own.plain_key([each]) for each in values]
    assert len(set(keys)) == len(keys)
    assert [own.plain_key([located(each, place)]) for each in values] == keys


def test_no_check_of_an_object_decides_by_an_origin():
    """Or an object that passed in one cluster could not be taken to pass in another."""
    folder = Path(dispatch.__file__).parent
    files = [*folder.rglob("*.py"), *folder.with_name("vocabulary").rglob("*.py")]
    pattern = r"\borigin_of\b|\.origin\b|\.cause\b|\bis_secret\b|\bUnquoted\b|\bEmbedded\b"
    lines = [
        line.strip() for file in files for line in file.read_text().splitlines() if re.search(pattern, line)
    ]
    assert all("Note(fault.origin" in line for line in lines), lines


def test_a_single_render_imports_nothing_that_shares(gm):
    command = [sys.executable, "-X", "importtime", "-m", "gen", "render", fleet_of(gm, [[]])[0]]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "gen.pipeline.render" in imported
    assert not re.search(
        r"gen\.(config\.memo|pipeline\.objects|sources\.jinja\.sharing|commands\.workers)", imported
    )


@pytest.mark.parametrize("addon", Library().find().values(), ids=lambda addon: addon.name)
def test_built_in_addons_name_what_they_read_of_the_cluster(addon):
    sandbox = BuiltInSandbox(addon.folder)
    for extension in ("jinja2.ext.do", "jinja2.ext.loopcontrols"):
        sandbox.add_extension(extension)
    texts = [Program(addon.tables).text, *(path.read_text() for path in addon.folder.glob("*.j2"))]

    def pairs(parent):
        for child in parent.iter_child_nodes():
            yield parent, child
            yield from pairs(child)

    for pair in (pair for text in texts for pair in pairs(sandbox.parse(text))):
        match pair:
            case nodes.Getattr(attr=key), nodes.Name(name="cluster"):
                assert not hasattr(dict, key)
                assert key in Reads(addon, Program(addon.tables))._settings
            case nodes.Call(node=nodes.Getattr(attr="fire")), nodes.Name(name="cluster"):
                pass  # a run with a finding is done again with all variables
            case parent, nodes.Name(name="cluster"):
                pytest.fail(f"gen/sources/jinja/sharing.py cannot tell what {parent} reads")
    # Only these are searched, so no other file of the addon may be a template.
    assert all(output.template.endswith(".j2") for output in addon.outputs)
    assert set(addon.folder.rglob("*.j2")) == set(addon.folder.glob("*.j2"))
    named = re.findall(
        r"""\b(?:load\(|include |import |from |extends )["']([\w-]+\.[\w.]+)""", "".join(texts)
    )
    assert all(name.endswith(".j2") for name in named)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there are no workers")
@pytest.mark.parametrize("last", [{}, MISTYPED, REFUSED], ids=["sound", "mistyped", "refused"])
def test_workers_give_what_one_process_gives(gm, last):
    configs = fleet_of(gm, [[], [WARNED], [SECRET], [UNKNOWN_KIND], [WARNED], [last]])

    def run(cores, *arguments):
        program = (
            f"import os; os.sched_getaffinity = lambda _: range({cores})\n"
            "os.register_at_fork(after_in_parent=lambda: open('forked', 'w').close())\n"
            "import gen.commands.workers as workers; workers._LEAST_SECONDS = 0.001\n"
            "from gen.__main__ import run; run()"
        )
        done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, check=False)
        return done.returncode, done.stdout, done.stderr

    commands = [("render", *configs, "--out", "tree", "--check"), ("images", *configs)]
    commands.append(("render", *configs, configs[1], "--out", "tree", "--diagnostics", "json"))
    alone = [run(1, *each) for each in commands]
    assert [code for code, _, _ in alone] == ([2, 2, 2] if last else [1, 0, 2])
    assert not Path("forked").exists()
    assert [run(3, *each) for each in commands] == alone
    assert Path("forked").exists()

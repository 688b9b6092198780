"""`diff`, as a reviewer reads it."""

import json

import pytest

POOLS = """
nodePools:
  plain: {count: 1}
  workers: {labels: {tier: a}, taints: ["a=b:NoSchedule"]}
  sim: {fake: true, count: 300, extendedResources: {example.com/gpu: 1}}
addons:
  kube-proxy:
"""
LIVE = {"uid": "1", "resourceVersion": "2"}


def manifest(kind, api_version="v1", metadata=(), **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "a", **dict(metadata)}, **fields}


def workload(kind="Deployment", metadata=(), container=(), **spec):
    template = {"spec": {"containers": [{"name": "c", "image": "i:1", **dict(container)}]}}
    if kind == "CronJob":
        return manifest(kind, "batch/v1", spec={"jobTemplate": {"spec": {"template": template}}})
    return manifest(
        kind, "batch/v1" if kind == "Job" else "apps/v1", metadata, spec={"template": template, **spec}
    )


def diff(gm, old, new, *args):
    return gm("diff", gm.write("old.json", json.dumps(old)), "-", *args, stdin=json.dumps(new))


def preview(gm, *settings):
    config = gm.config(POOLS)
    code, out, err = gm("diff", config, config, *(f"--set={each}" for each in settings))
    assert code == 1, err
    return out


def test_a_config_equals_its_tree_and_its_manifests(gm):
    config = gm.config(POOLS)
    gm("render", config, "--out", "tree")
    for side in ("tree", "tree/manifests"):
        assert gm("diff", side, config)[:2] == (0, "")


def test_one_change_to_many_nodes_is_one_entry(gm):
    out = preview(gm, "nodePools.sim.labels.x=z")
    assert out.startswith('~ 300 Nodes (sim-0, sim-1, sim-2, ...)\n    + metadata.labels.x: "z"\n\n')


def test_a_changed_config_map_is_a_line_diff_and_restarts_its_pods(gm):
    out = preview(gm, "addons.kube-proxy.mode=ipvs")
    assert "+mode: ipvs\n" in out
    assert "! DaemonSet kube-system/kube-proxy: its pods restart" in out


def test_what_is_said_of_one_workload_is_said_of_each(gm):
    def both(image):
        items = [workload(metadata={"name": name}, container={"image": image}) for name in "ab"]
        return {"apiVersion": "v1", "kind": "List", "items": items}

    assert (
        "! each of 2 Deployments in default (a, b): its pods restart"
        in diff(gm, both("i:1"), both("i:2")).out
    )


def test_the_controller_changes_capacity_and_drops_a_resource(gm):
    out = preview(gm, "nodePools.sim.capacity.cpu=4", "nodePools.sim.extendedResources=null")
    assert "controller sets the new capacity" in out
    assert "kubectl" not in out


def test_with_an_own_template_capacity_needs_node_status_and_a_dropped_resource_a_patch(gm):
    own = "addons.fake-nodes.nodeInitializationTemplate=x"
    out = preview(gm, "nodePools.sim.capacity.cpu=4", "nodePools.sim.extendedResources=null", own)
    assert "genmanifests node-status config.yaml --set=nodePools.sim.capacity.cpu=4" in out
    assert '{"capacity":{"example.com/gpu":null}' in out


def test_fleets_go_cluster_by_cluster(gm):
    configs = [gm.config(POOLS, name=name) for name in ("dev.yaml", "prod.yaml")]
    gm("render", *configs, "--out", "old")
    gm.config(POOLS.replace("tier", "rank").replace("a=b", "c"), name="prod.yaml")
    gm("render", *configs, "--out", "new")
    [cluster] = json.loads(gm("diff", "old", "new", "--format", "json").out)["clusters"]
    assert cluster["name"] == "prod"
    assert gm("diff", "old", "dev.yaml").code == 0


@pytest.mark.parametrize(
    ("kind", "spec", "effect"),
    [
        ("Deployment", {}, "restart"),
        ("Deployment", {"paused": True}, "no-restart"),
        ("DaemonSet", {"updateStrategy": {"type": "OnDelete"}}, "no-restart"),
        ("CronJob", {}, "no-restart"),
        ("Job", {}, "immutable"),
    ],
)
def test_what_a_new_image_does_depends_on_the_workload(gm, kind, spec, effect):
    out = diff(
        gm, workload(kind, **spec), workload(kind, container={"image": "i:2"}, **spec), "--format=json"
    ).out
    [cluster] = json.loads(out)["clusters"]
    assert cluster["entries"][0]["changes"][0]["path"].endswith("containers[name=c].image")
    assert [each["type"] for each in cluster["effects"]] == [effect]


def test_secret_values_are_never_shown(gm):
    old, new = manifest("Secret", data={"k": "aHVudGVy"}), manifest("Secret", stringData={"k": "one\ntwo"})
    assert diff(gm, old, new).out.startswith("~ Secret default/a\n    ~ data.k: (hidden)\n\n")
    assert "one" not in diff(gm, old, new, "--format=json").out
    assert diff(gm, old, manifest("Secret", stringData={"k": "hunter"})).code == 0


def test_defaults_and_spellings_are_ignored_but_other_values_are_not(gm):
    ours = workload(container={"resources": {"limits": {"cpu": 0.5}}})
    stored = {"resources": {"limits": {"cpu": "500m"}}, "imagePullPolicy": "IfNotPresent"}
    assert diff(gm, workload(metadata=LIVE, container=stored, replicas=1), ours).code == 0
    assert "- spec.replicas: 0" in diff(gm, workload(metadata=LIVE, container=stored, replicas=0), ours).out


@pytest.mark.parametrize(
    ("status", "code"),
    [
        ({"conditions": [{"type": "Ready"}], "images": [{"names": ["i"]}]}, 0),
        ({"addresses": [{"type": "InternalIP", "address": "192.0.2.1"}]}, 1),
        ({"daemonEndpoints": {"kubeletEndpoint": {"Port": 1}}}, 1),
    ],
)
def test_between_live_nodes_addresses_matter_and_heartbeats_do_not(gm, status, code):
    assert (
        diff(gm, manifest("Node", metadata=LIVE), manifest("Node", metadata=LIVE, status=status)).code == code
    )


def test_a_live_real_node_is_compared_with_its_pool(gm):
    labels = {"genmanifests/pool": "workers", "kubernetes.io/os": "linux", "tier": "b"}
    node = json.dumps(manifest("Node", metadata={**LIVE, "labels": labels}))
    out = gm("diff", "-", gm.config(POOLS), stdin=node).out
    assert "kubectl label node a --overwrite tier=a\n" in out
    assert out.endswith("1 changed, 0 removed\n")


@pytest.mark.parametrize(
    "args",
    [("-", "-"), ("missing", "a.json"), ("a.json", "a.json", "--set=a=b"), ("nameless.yaml", "a.json")],
)
def test_bad_input_exits_with_2_and_prints_no_result(gm, args):
    gm.write("a.json", json.dumps(manifest("ConfigMap")))
    gm.write("nameless.yaml", "apiVersion: v1\nkind: ConfigMap\n")
    assert gm("diff", *args)[:2] == (2, "")


def test_only_narrows_to_an_addon_s_objects(gm):
    config = gm.config("addons: {kube-proxy: , coredns: }")
    gm("render", config, "--out", "tree")
    change = ("diff", "tree", config, "--set", "addons.coredns.replicas=5", "--only")
    assert [gm(*change, addon).code for addon in ("kube-proxy", "coredns", "cordns")] == [0, 1, 2]

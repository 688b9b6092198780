"""The commands that `diff` prints, and those that it must not."""

import json

import pytest

from gen.diff.commands import in_context
from tests.diff.test_diff import LIVE, manifest, workload

RBAC = "rbac.authorization.k8s.io"
OURS = {"labels": {"genmanifests/owner": "us", "genmanifests/addon": "own"}}
ANCHOR = manifest("ConfigMap", metadata={"name": "anchor", **OURS})
SIM = "owner: us\nnodePools: {sim: {fake: true, count: 2}}"


def effects(gm, *args, stdin=None):
    code, out, err = gm("diff", *args, "--format=json", stdin=stdin)
    assert code < 2, err
    return [effect for cluster in json.loads(out)["clusters"] for effect in cluster["effects"]]


def commands(found):
    return [command for effect in found for command in effect["commands"]]


def between(gm, old, new, *args):
    for name, objects in (("old.yaml", old), ("new.yaml", new)):
        gm.write(name, "\n---\n".join(map(json.dumps, [ANCHOR, *objects])))
    return effects(gm, "old.yaml", "new.yaml", *args)


def service(name, **port):
    return manifest(
        "Service", metadata={"name": name}, spec={"type": "NodePort", "ports": [{"port": 80, **port}]}
    )


@pytest.mark.parametrize(
    ("setting", "command"),
    [
        ("sim.zones=[x]", "kubectl delete node sim-0 sim-1"),
        (
            "sim.fake=false",
            "kubectl delete nodes -l genmanifests/owner=us,genmanifests/fake=true,genmanifests/pool=sim",
        ),
    ],
)
def test_a_selector_is_used_only_where_it_reaches_nothing_that_stays(gm, setting, command):
    config = gm.config(SIM)
    found = commands(effects(gm, config, config, f"--set=nodePools.{setting}"))
    assert [each for each in found if " delete node" in each] == [command]


def test_without_an_owner_every_node_is_named_and_no_command_is_cut_off(gm):
    config = gm.config("nodePools: {sim: {fake: true, count: 300}}")
    out = gm("diff", config, config, "--set=nodePools.sim=null").out
    lines = [line.split()[3:] for line in out.splitlines() if line.startswith("    kubectl delete node ")]
    assert {name for names in lines for name in names} == {f"sim-{number}" for number in range(300)}


def test_in_a_cluster_only_leftovers_with_our_owner_are_deleted(gm):
    copied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(ANCHOR)}
    live = [
        manifest("ConfigMap", metadata={**LIVE, **OURS, "name": "leftover"}),
        manifest("ConfigMap", metadata={**LIVE, **OURS, "name": "copy", "annotations": copied}),
        manifest("ConfigMap", metadata={**LIVE, "labels": {"genmanifests/owner": "them"}}),
        manifest("Secret", metadata={**LIVE, **OURS, "ownerReferences": [{"controller": True}]}),
        manifest("Endpoints", metadata={**LIVE, **OURS}),
        manifest("Namespace", metadata=LIVE),
        manifest("Node", metadata={**LIVE, **OURS}),
    ]
    for args in ((), ("--only=own",)):
        assert commands(between(gm, live, [], *args)) == ["kubectl -n default delete configmap leftover"]
    between(gm, live[2:], [])
    code, _, err = gm("diff", "old.yaml", "new.yaml")
    assert code == 0
    assert "not managed: 2 live objects" in err


def test_an_object_whose_namespace_kubectl_filled_in_is_not_deleted(gm):
    live = manifest("Widget", "example.com/v1", {**LIVE, **OURS, "namespace": "shop"})
    [effect] = between(gm, [live], [manifest("Widget", "example.com/v1", OURS)])
    assert not effect["commands"]


CLAIMS = {"volumeClaimTemplates": [{"metadata": {"name": "data"}}]}


@pytest.mark.parametrize(
    "holder",
    [
        manifest("Namespace"),
        manifest("PersistentVolume"),
        manifest("PersistentVolumeClaim"),
        manifest("CustomResourceDefinition", "apiextensions.k8s.io/v1"),
        workload("StatefulSet", **CLAIMS, persistentVolumeClaimRetentionPolicy={"whenDeleted": "Delete"}),
    ],
    ids=lambda each: each["kind"],
)
def test_what_holds_data_gets_a_warning_and_no_command(gm, holder):
    [effect] = between(gm, [holder], [])
    assert "deleting it destroys" in effect["message"]
    assert not effect["commands"]


def test_an_immutable_change_is_deleted_and_applied_again_unless_it_holds_data_or_is_not_ours(gm):
    old, new = (manifest("Secret", type=f"example.com/{each}") for each in "ab")
    expected = ["kubectl -n default delete secret a", "kubectl apply -f new.yaml"]
    assert commands(between(gm, [old], [new])) == expected
    assert not commands(
        effects(gm, "old.yaml", "-", stdin=json.dumps([ANCHOR, new]).strip("[]").replace("}, {", "}\n---\n{"))
    )
    assert not commands(between(gm, [{**old, "metadata": {"name": "a", **LIVE}}], [new]))
    claims = [[manifest("PersistentVolumeClaim", spec={"accessModes": [each]})] for each in "ab"]
    [effect] = between(gm, *claims)
    assert "destroys the data" in effect["message"]
    assert not effect["commands"]


@pytest.mark.parametrize(
    ("name", "expected"), [("--all", [f"kubectl delete clusterrole.{RBAC}/--all"]), ("a\nb", []), ("a/b", [])]
)
def test_a_name_is_never_taken_for_something_else(gm, name, expected):
    assert commands(between(gm, [manifest("ClusterRole", f"{RBAC}/v1", {"name": name})], [])) == expected
    assert "\nb" not in gm("diff", "old.yaml", "new.yaml").out


def test_a_service_in_the_way_goes_before_the_second_apply_and_the_rest_after_it(gm):
    old = [manifest("Secret"), service("a", nodePort=30001)]
    assert commands(between(gm, old, [service("b", nodePort=30001)])) == [
        "kubectl -n default delete service a",
        "kubectl apply -f new.yaml",
        "kubectl -n default delete secret a",
    ]


def test_a_fleet_s_commands_name_their_context_and_a_renamed_cluster_gets_none(gm):
    dev, prod = (gm.config(SIM, name=name) for name in ("dev.yaml", "prod.yaml"))
    gm("render", dev, prod, "--out", "old")
    gm.config(SIM.replace("2", "1"), name="prod.yaml")
    gm("render", dev.rename("test.yaml"), prod, "--out", "new")
    for sides in (("old", "new"), ("old", prod), ("old/prod", "new/prod")):
        assert commands(effects(gm, *sides)) == ["kubectl --context=prod delete node sim-1"]


def test_every_kubectl_of_a_pipeline_gets_the_context_and_no_name_does():
    command = "kubectl get cm kubectl 'a | kubectl b' | xargs -r kubectl patch && kubectl version"
    assert in_context(command, "a") == (
        "kubectl --context=a get cm kubectl 'a | kubectl b'"
        " | xargs -r kubectl --context=a patch && kubectl --context=a version"
    )


@pytest.mark.parametrize("text", ["", "# nothing\n", "{apiVersion: v1, kind: List, items: []}"])
def test_old_may_be_empty_but_new_may_not(gm, text):
    config = gm.config(SIM)
    assert gm("diff", "-", config, stdin=text).code == 1
    gm("render", config, "--out", "tree")
    gm.write("tree/manifests/fake-nodes.yaml", text)
    gm.write("folder/a.yaml", text)
    for new in ("-", "folder", "tree"):
        code, out, err = gm("diff", config, new, stdin=text)
        assert (code, out) == (2, "")
        assert "holds no objects" in err

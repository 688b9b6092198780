"""`import`: a cluster's Nodes in, fake pools out."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from gen.files.yaml import write_document

ZONE = "topology.kubernetes.io/zone"
GROUP = "eks.amazonaws.com/nodegroup"


def node(name, labels=(), taints=(), memory=16_000_000, version="v1.33.4-eks-1a2b3c", more=()):
    capacity = {"cpu": "4", "hugepages-2Mi": "0", "memory": f"{memory}Ki", "pods": "58", **dict(more)}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {
            "annotations": {"note": "one\n\ntwo\n"},
            "labels": {"kubernetes.io/hostname": name, **dict(labels)},
            "name": name,
        },
        "spec": {"taints": [{"effect": "NoSchedule", "key": key} for key in taints]},
        "status": {
            "allocatable": capacity | {"cpu": "3920m"},
            "capacity": capacity,
            "images": [{"names": ["example.com/app:1"], "sizeBytes": 1}],
            "nodeInfo": {"kubeletVersion": version},
        },
    }


def listed(nodes, write=write_document):
    return write({"apiVersion": "v1", "items": nodes, "kind": "List"})


def twin(gm, nodes):
    """The config, the Nodes that it renders, and the diagnostics."""
    code, out, err = gm("import", "-", stdin=listed(nodes))
    assert code == 0, err
    Path("twin.yaml").write_text(out)
    rendered = gm("render", "twin.yaml")
    assert rendered.code == 0, rendered.err
    objects = YAML(typ="safe").load_all(rendered.out)
    return YAML(typ="safe").load(out), [each for each in objects if each and each["kind"] == "Node"], err


def test_like_machines_are_one_pool_without_their_state(gm):
    nodes = [
        node(f"n{n}", {GROUP: "General", ZONE: "ab"[n > 0], "serial": f"s{n}"}, memory=16_000_008 - 4 * n)
        for n in range(3)
    ]
    nodes[0]["spec"]["taints"] = [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}]
    nodes[1]["status"]["nodeInfo"]["kubeletVersion"] = "v1.32.9"

    config, rendered, err = twin(gm, nodes + nodes[:1])

    assert config["cluster"] == {"kubernetesVersion": "v1.33.4"}
    assert config["nodePools"] == {
        "general": {
            "fake": True,
            "count": 3,
            "zones": ["b", "a"],
            "labels": {GROUP: "General"},
            "capacity": {"cpu": "4", "memory": "16000000Ki", "pods": "58"},
            "allocatable": {"cpu": "3920m"},
        }
    }
    assert not any((each.get("spec") or {}).get("taints") for each in rendered)
    assert all(word in err for word in ("serial", "kubernetes.io/hostname", "unschedulable"))


def test_what_a_scheduler_sees_survives(gm):
    def seen(each):
        labels, free = each["metadata"]["labels"], each["status"]["allocatable"]
        taints = tuple(taint["key"] for taint in (each.get("spec") or {}).get("taints") or ())
        return labels.get(ZONE), labels.get("disk"), taints, free["cpu"], free["memory"], free.get("a.io/gpu")

    pick = random.Random(1).choice
    zones = [{ZONE: "eu-west-1a"}] * 4 + [{ZONE: "eu-west-1b"}, {ZONE: "0"}, {ZONE: "AD_1"}, {}]
    kinds = [{}, {"memory": 32_000_000}, {"taints": ["gpu"], "more": {"a.io/gpu": "4"}}]
    nodes = [
        node(f"n{n}", {GROUP: "g" * 63} | pick(zones) | pick([{}, {"disk": "ssd"}]), **pick(kinds))
        for n in range(90)
    ]

    assert Counter(map(seen, twin(gm, nodes)[1])) == Counter(map(seen, nodes))


def test_names_tell_pools_apart(gm):
    role = "node-role.kubernetes.io/control-plane"
    nodes = [node("a", {role: ""}, [role]), node("b"), node("c", taints=["example.com/gpu"])]
    nodes.append(node("d", more={"example.com/fpga": "1"}))

    assert set(twin(gm, nodes)[0]["nodePools"]) == {"control-plane", "workers", "workers-gpu", "workers-fpga"}


@pytest.mark.parametrize(
    "write",
    [
        lambda nodes: listed(nodes, json.dumps),
        lambda nodes: listed(nodes[::-1]).replace("\n", "\r\n"),
        lambda nodes: "---\n".join(map(write_document, nodes)),
        lambda nodes: listed([*nodes, {"apiVersion": "v1", "kind": "Pod"}]),
    ],
)
def test_every_form_gives_one_config(gm, write):
    nodes = [node("a"), node("b", {"disk": "ssd"}), node("c", {"disk": "hdd"})]

    assert gm("import", "-", stdin=write(nodes))[:2] == (0, gm("import", "-", stdin=listed(nodes)).out)


def test_a_list_may_be_larger_than_a_config(gm):
    large = node("a")
    large["status"]["images"] = [{"names": ["x" * 1000]}] * 9000

    assert list(twin(gm, [large])[0]["nodePools"]) == ["workers"]


def test_a_real_cluster_s_config_gets_no_fake_nodes(gm):
    policy = "---\napiVersion: descheduler/v1alpha2\nkind: DeschedulerPolicy\n"

    code, out, err = gm("import", "-", stdin=listed([node("a")]) + policy)

    assert (code, "fake" in out, "import them alone" in err) == (0, False, True)


@pytest.mark.parametrize(
    ("broken", "message"),
    [(node("a", memory="lots"), "on the Node a is not an amount"), (node("a") | {"status": 1}, "no Node")],
)
def test_broken_nodes_are_refused(gm, broken, message):
    code, out, err = gm("import", "-", stdin=listed([broken]))

    assert (code, out) == (2, "")
    assert message in err

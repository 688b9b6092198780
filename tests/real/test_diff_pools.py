"""The commands that `diff` prints for real pools, pasted into a shell in front of a real API server."""

import json
import os
import shlex
import subprocess

import pytest

from tests.real.conftest import NEWEST
from tools.testbed.control_plane import ControlPlane

POOL = "genmanifests/pool"
OLD = """
nodePools:
  old:
    labels: {tier: a, gone: x}
    taints: ["one:NoSchedule", "two:NoSchedule"]
    extendedResources: {example.com/seat: 1}
    extendedResourcesVia: flag
"""
CHANGED = "{labels: {tier: b}, taints: ['three:NoSchedule']}"
OTHERS = {"rack=7", "maintenance", "example.com/gpu"}  # what someone else put on every Node
AS_JOINED = {f"{POOL}=old", "tier=a", "gone=x", "one", "two", "example.com/seat"} | OTHERS


@pytest.fixture(scope="module")
def server():
    with ControlPlane(NEWEST) as plane:
        yield plane


@pytest.fixture
def plane(server):
    yield server
    server.kubectl("delete", "nodes", "--all")


def join(plane, name, labels, taints=(), resources=(), annotations=()):
    node = {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {"rack": "7", **labels}, "annotations": dict(annotations)},
        "spec": {"taints": [{"key": key, "effect": "NoSchedule"} for key in ("maintenance", *taints)]},
        "status": {"capacity": dict.fromkeys(("example.com/gpu", *resources), "1")},
    }
    assert plane.request("POST", "/api/v1/nodes", node).status == 201


def join_old(plane, name, taints=("one", "two")):
    join(plane, name, {POOL: "old", "tier": "a", "gone": "x"}, taints, ["example.com/seat"])


def marks(plane):
    """Each Node's labels, and the keys of its taints and resources."""
    return {
        node["metadata"]["name"]: {
            *(f"{key}={value}" for key, value in node["metadata"]["labels"].items()),
            *(
                each["key"]
                for each in node["spec"]["taints"]
                if each["key"] != "node.kubernetes.io/not-ready"
            ),
            *node["status"]["capacity"],
        }
        for node in plane.request("GET", "/api/v1/nodes").json()["items"]
    }


def printed(gm, old, new):
    """The commands for Nodes and pools, but for those that run on a machine."""
    code, out, err = gm("diff", old, new, "--format=json")
    assert code < 2, err
    return [
        command
        for cluster in json.loads(out)["clusters"]
        for effect in cluster["effects"]
        for command in effect["commands"]
        if effect["kind"] in ("Node", "pool") and effect["type"] != "kubelet-restart"
    ]


def paste(gm, plane, commands, check=True):
    kubectl = gm.write("bin/kubectl", f'#!/bin/sh\nexec {shlex.join(plane.kubectl_command())} "$@"\n')
    kubectl.chmod(0o755)
    path = f"{kubectl.parent.resolve()}:{os.defpath}"
    shell = ["sh", "-ec" if check else "-c", "\n".join(commands)]
    result = subprocess.run(shell, env={"PATH": path}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def between(gm, plane, new):
    """Applies NEW's Nodes, and gives the commands that are to follow."""
    configs = gm.config(OLD, name="old.yaml"), gm.config(new, name="new.yaml")
    if "fake" in new:
        code, out, err = gm("render", configs[1])
        assert code == 0, err
        plane.kubectl("apply", "-f", "-", input=out)
    return printed(gm, *configs)


def test_a_live_node_gets_what_its_pool_names_and_loses_only_what_we_wrote(gm, plane):
    written = {"genmanifests/extended-resources": "example.com/seat"}
    join(plane, "a", {POOL: "w", "tier": "a"}, resources=["example.com/seat"], annotations=written)
    join(plane, "of-another-pool", {POOL: "theirs"})
    join(plane, "stranger", {})
    config, before = gm.config(f"nodePools: {{w: {CHANGED}}}"), marks(plane)

    def needed():
        return printed(gm, gm.write("live.yaml", plane.kubectl("get", "nodes", "-o", "yaml").stdout), config)

    paste(gm, plane, needed())
    assert marks(plane) == before | {"a": {f"{POOL}=w", "tier=b", "three"} | OTHERS}
    assert needed() == []


def test_a_changed_pool_reaches_a_node_that_already_lacks_a_taint(gm, plane):
    join_old(plane, "a")
    join_old(plane, "b", taints=["two"])
    join(plane, "stranger", {"tier": "a"}, ["one"], ["example.com/seat"])
    before = marks(plane)
    paste(gm, plane, between(gm, plane, f"nodePools: {{old: {CHANGED}}}"), check=False)
    assert marks(plane) == before | dict.fromkeys("ab", {f"{POOL}=old", "tier=b", "three"} | OTHERS)


def test_a_pool_without_nodes_fails_no_command(gm, plane):
    join(plane, "stranger", {})
    paste(gm, plane, between(gm, plane, f"nodePools: {{old: {CHANGED}}}"))
    assert marks(plane) == {"stranger": OTHERS}


def test_a_rename_spares_the_fake_pool_that_takes_the_old_name(gm, plane):
    join_old(plane, "a")
    commands = between(gm, plane, OLD.replace("old:", "old: {fake: true, count: 1}\n  plain: {}\n  new:"))
    before = marks(plane)
    paste(gm, plane, commands)
    assert f"{POOL}=old" in before["old-0"]
    assert marks(plane) == before | {"a": AS_JOINED - {f"{POOL}=old"} | {f"{POOL}=new"}}


def test_a_rename_with_changes_does_nothing_until_it_is_uncommented(gm, plane):
    join_old(plane, "a")
    commands = between(gm, plane, f"nodePools: {{new: {CHANGED}}}")
    paste(gm, plane, commands)
    assert marks(plane) == {"a": AS_JOINED}
    paste(gm, plane, [each.removeprefix("# ") for each in commands])
    assert marks(plane) == {"a": {f"{POOL}=new", "tier=b", "three"} | OTHERS}


def test_a_pool_that_turns_fake_and_back_leaves_its_real_nodes_alone(gm, plane):
    join_old(plane, "a")
    paste(gm, plane, between(gm, plane, "nodePools: {old: {fake: true, count: 1}}"))
    assert marks(plane).keys() == {"a", "old-0"}
    paste(gm, plane, printed(gm, "new.yaml", "old.yaml"))
    assert marks(plane) == {"a": AS_JOINED}


def test_a_node_is_drained_while_its_state_file_goes(gm, plane):
    join_old(plane, "a")
    join_old(plane, "b")
    policy = "    kubelet: {config: {cpuManagerPolicy: static, reservedSystemCPUs: '0'}}\n"
    cordoned = "kubectl get nodes --field-selector=spec.unschedulable=true -o name"
    ssh = gm.write("bin/ssh", f"#!/bin/sh\n{cordoned} >during\n")
    ssh.chmod(0o755)
    paste(gm, plane, ["NODE=a", *between(gm, plane, OLD + policy)])
    assert (ssh.parent.parent / "during").read_text() == "node/a\n"
    assert plane.kubectl(*cordoned.split()[1:]).stdout == ""

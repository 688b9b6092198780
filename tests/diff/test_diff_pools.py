"""What `diff` tells about real pools, their Nodes and their files."""

import json
import os
import subprocess
from pathlib import Path

import pytest

RESTART = "systemctl daemon-reload && systemctl restart kubelet"
CPU, MEMORY = "cpu_manager_state", "memory_manager_state"
STATIC = "cpuManagerPolicy: static"
NUMA = "memoryManagerPolicy: Static, kubeReserved: {memory: %s}, reservedMemory: [{numaNode: 0, limits: {memory: %s}}]"  # noqa: E501


def effects(gm, old, new):
    """The same from configs as from their trees."""
    configs = [gm.config(text, name=f"{name}.yaml") for name, text in (("old", old), ("new", new))]
    found = []
    for config in configs:
        code, _, err = gm("render", config, "--out", config.stem)
        assert code == 0, err
    for sides in (configs, ("old", "new")):
        [cluster] = json.loads(gm("diff", *sides, "--format=json").out)["clusters"]
        found.append([each for each in cluster["effects"] if each["kind"] in ("pool", "node file")])
    assert found[0] == found[1]
    return found[0]


def commands(found):
    return [command for effect in found for command in effect["commands"]]


def kubelet(settings):
    return f"nodePools: {{w: {{kubelet: {{{settings}}}}}}}"


def test_joined_nodes_get_a_restart_then_taints_then_labels(gm):
    old = "nodePools: {w: {labels: {tier: a, kubernetes.io/arch: arm64}, taints: ['a=b:NoSchedule']}}"
    new = "nodePools: {w: {labels: {rank: a}, taints: ['c:NoSchedule']}}"
    assert commands(effects(gm, old, new)) == [
        RESTART,
        "kubectl taint nodes -l 'genmanifests/pool=w,!genmanifests/fake' --overwrite c:NoSchedule",
        "kubectl taint nodes -l 'genmanifests/pool=w,!genmanifests/fake' a:NoSchedule-",
        "kubectl label nodes -l 'genmanifests/pool=w,!genmanifests/fake' --overwrite rank=a tier-",
    ]


def test_taints_in_the_kubelet_s_config_count(gm):
    new = kubelet("config: {registerWithTaints: [{key: a, effect: NoSchedule}]}")
    assert commands(effects(gm, kubelet(""), new))[1].endswith("--overwrite a:NoSchedule")


def test_a_renamed_pool_is_relabelled(gm):
    old = "nodePools: {a: {labels: {x: '1'}}, b: {labels: {x: '2'}}}"
    new = "nodePools: {c: {labels: {x: '2'}}, d: {labels: {x: '1'}}}"
    assert commands(effects(gm, old, new)) == [
        RESTART,
        "kubectl label nodes -l 'genmanifests/pool=a,!genmanifests/fake' --overwrite genmanifests/pool=d",
        RESTART,
        "kubectl label nodes -l 'genmanifests/pool=b,!genmanifests/fake' --overwrite genmanifests/pool=c",
    ]


def test_a_pool_that_may_be_a_replacement_gets_its_commands_as_comments(gm):
    found = effects(gm, "nodePools: {cpu: {}}", "nodePools: {gpu: {taints: ['gpu:NoExecute']}}")
    assert [each["type"] for each in found] == ["pool-removed", "kubelet-restart", "taints", "labels"]
    assert all(command.startswith("# ") for command in commands(found))


@pytest.mark.parametrize(
    ("old", "new", "types"),
    [
        ("a: {}", "b: {}, c: {}", ["pool-removed"]),
        ("a: {labels: {x: z}}", "a: {fake: true}", ["pool-removed"]),
        ("a: {fake: true}", "a: {labels: {x: z}}", []),
    ],
)
def test_no_command_reaches_nodes_whose_fate_is_open(gm, old, new, types):
    found = effects(gm, f"nodePools: {{{old}}}", f"nodePools: {{{new}}}")
    assert ([each["type"] for each in found], commands(found)) == (types, [])


@pytest.mark.parametrize(("new", "patched"), [("{}", True), ("{extendedResourcesVia: status}", False)])
def test_a_resource_needs_a_patch_unless_a_daemon_set_stays_to_withdraw_it(gm, new, patched):
    old = "nodePools: {w: {extendedResources: {example.com/a: 1}, extendedResourcesVia: status}}"
    found = effects(gm, old, f"nodePools: {{w: {new}}}")
    assert [each["type"] for each in found] == ["dropped-resource"] * patched
    assert ["run this again" in each["message"] for each in found] == [True] * patched


@pytest.mark.parametrize("others", ["", "kubelet: {enabled: false}, "])
@pytest.mark.parametrize(
    ("old", "new", "told"), [("", "a", "put it on"), ("a", "b", "replace it"), ("a", "", "it stays")]
)
def test_an_own_addon_s_file_has_an_effect(gm, others, old, new, told):
    gm.write(
        "addons/motd/addon.yaml",
        """
        apiVersion: genmanifests/v1
        kind: Addon
        description: A greeting.
        options: {properties: {text: {type: string}}}
        outputs: [{template: motd.j2, nodeFile: /etc/motd}]
        """,
    )
    gm.write("addons/motd/motd.j2", "{{ options.text }}\n")
    config = "addonPaths: [addons]\nnodePools: {v: {}, w: {}}\naddons: {%smotd: {text: '%s'}}"
    [effect] = effects(gm, config % (others, old), config % (others, new))
    assert (effect["type"], effect["path"], effect["pools"]) == ("node-file", "/etc/motd", ["v", "w"])
    assert effect["message"].startswith(told)


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("", f"config: {{{STATIC}, reservedSystemCPUs: '0'}}", [CPU]),
        ("extraArgs: {cpu-manager-policy: static, reserved-cpus: '0'}", "", [CPU]),
        ("", "config: {cpuManagerPolicy: none}", []),
        ("config: {reservedSystemCPUs: '0'}", "config: {reservedSystemCPUs: '1'}", []),
        (
            f"config: {{{STATIC}, reservedSystemCPUs: 0-2}}",
            "extraArgs: {cpu-manager-policy: static, reserved-cpus: '2,0,1'}",
            [],
        ),
        (
            f"config: {{{STATIC}, reservedSystemCPUs: '0'}}",
            f"config: {{{STATIC}, reservedSystemCPUs: '0'}}, extraArgs: {{cpu-manager-policy: none}}",
            [CPU],
        ),
        *(
            (f"config: {{{STATIC}, kubeReserved: {{cpu: 500m}}}}", f"config: {{{STATIC}, {new}}}", stale)
            for new, stale in [
                ("kubeReserved: {cpu: '1'}", []),
                ("kubeReserved: {cpu: 500m}, systemReserved: {cpu: 600m}", [CPU]),
                ("reservedSystemCPUs: '3'", [CPU]),
                ("kubeReserved: {cpu: 500m}, cpuManagerPolicyOptions: {full-pcpus-only: 'true'}", []),
                (
                    "kubeReserved: {cpu: 500m}, cpuManagerPolicyOptions: {strict-cpu-reservation: 'true'}",
                    [CPU],
                ),
            ]
        ),
        ("", f"config: {{{NUMA % ('924Mi', '1Gi')}}}", [MEMORY]),
        (f"config: {{{NUMA % ('924Mi', '1Gi')}}}", f"config: {{{NUMA % ('1948Mi', '2Gi')}}}", [MEMORY]),
        (
            f"config: {{{NUMA % ('924Mi', '1Gi')}}}",
            "extraArgs: {memory-manager-policy: Static, reserved-memory: '0:memory=1024Mi'}",
            [],
        ),
        ("", f"config: {{{STATIC}, reservedSystemCPUs: '0', {NUMA % ('924Mi', '1Gi')}}}", [CPU, MEMORY]),
    ],
)
def test_a_state_file_goes_when_what_it_records_changes(gm, old, new, stale):
    [effect] = [each for each in effects(gm, kubelet(old), kubelet(new)) if each["kind"] == "pool"]
    [command] = effect["commands"]
    assert effect["type"] == ("kubelet-state" if stale else "kubelet-restart")
    assert [name for name in (CPU, MEMORY) if f"/var/lib/kubelet/{name}" in command] == stale


@pytest.mark.parametrize(("node", "drain", "steps"), [("n1", 0, 5), ("n1", 1, 1), ("", 0, 0)])
def test_the_state_file_goes_from_a_drained_node_with_its_kubelet_stopped(gm, tmp_path, node, drain, steps):
    root = tmp_path / "it's 100% $HOME"
    state, log = gm.write(root / CPU, "{}"), gm.write("log", "")
    stand_ins = {
        "kubectl": f'echo "$1 $2" >>log; exit {drain}',
        "ssh": 'shift; sh -c "$*"',
        "sudo": '"$@"',
        "systemctl": 'echo "$*" >>log',
    }
    for name, script in stand_ins.items():
        gm.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    flags = f"root-dir: {json.dumps(str(root))}, reserved-cpus: '0'"
    sides = (kubelet(f"extraArgs: {{{flags}, cpu-manager-policy: {each}}}") for each in ("none", "static"))
    [command] = commands(effects(gm, *sides))
    path = f"{Path('bin').resolve()}:{os.defpath}"
    subprocess.run(["sh", "-c", command], env={"PATH": path, "NODE": node}, capture_output=True)
    expected = ["drain n1", "stop kubelet", "daemon-reload", "start kubelet", "uncordon n1"]
    assert log.read_text().splitlines() == expected[:steps]
    assert state.exists() == (steps < len(expected))


def test_what_others_put_on_a_live_node_is_no_difference(gm):
    node = {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": "a", "uid": "1", "labels": {"genmanifests/pool": "w", "rack": "7"}},
        "spec": {"taints": [{"key": "maintenance", "effect": "NoSchedule"}]},
        "status": {"capacity": {"cpu": "4", "example.com/gpu": "1"}},
    }
    live, config = gm.write("live.json", json.dumps(node)), gm.config("nodePools: {w: {}}")
    assert [gm("diff", *sides).code for sides in ((live, config), (config, live))] == [0, 0]
    out = gm("diff", live, config, "--set=nodePools.w.labels.tier=a").out
    assert "the label rack, the taint maintenance:NoSchedule and the resource example.com/gpu\n" in out
    assert [line.strip() for line in out.splitlines() if "kubectl" in line] == [
        "kubectl label node a --overwrite tier=a"
    ]


def test_in_a_fleet_each_kubectl_names_its_cluster(gm):
    old = "nodePools: {a: {extendedResources: {example.com/a: 1}, extendedResourcesVia: flag}, w: {}}"
    new = f"nodePools: {{b: {{}}, w: {{kubelet: {{config: {{{STATIC}, reservedSystemCPUs: '0'}}}}}}}}"
    for tree, text in (("old", old), ("new", new)):
        gm("render", gm.config(old, name="dev.yaml"), gm.config(text, name="prod.yaml"), "--out", tree)
    out = gm("diff", "old", "new").out
    assert out.count("kubectl ") == out.count("kubectl --context=prod ") == 5


def test_the_daemon_set_goes_before_the_resource_that_it_would_write_back(gm):
    old = "nodePools: {w: {extendedResources: {example.com/a: 1}, extendedResourcesVia: status}}"
    configs = gm.config(old, name="old.yaml"), gm.config("nodePools: {w: {}}", name="new.yaml")
    out = gm("diff", *configs).out
    assert out.index("delete daemonset") < out.index("kubectl patch")

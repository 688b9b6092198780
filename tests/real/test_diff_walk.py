"""Apply NEW over OLD, paste what `diff` printed: ours then equals NEW, and the rest is untouched."""

import json
import os
import random
import shlex
import subprocess
import sys

import pytest

from gen.commands.diff import compare
from gen.diff.output import as_text
from tests.real.product import ROOT, genmanifests
from tests.real.waiting import settled

KINDS = (
    "nodes,namespaces,configmaps,services,serviceaccounts,deployments,daemonsets,roles,rolebindings,"
    "clusterroles,clusterrolebindings,persistentvolumeclaims,poddisruptionbudgets,endpoints,endpointslices"
)
OWNER = "genmanifests/owner"
RBAC = "rbac.authorization.k8s.io"
KEPT = ("Namespace", "PersistentVolumeClaim")
ADDON = (
    "apiVersion: genmanifests/v1\nkind: Addon\ndescription: Test objects.\noutputs: [{template: all.j2}]\n"
)


def item(api_version, kind, name, namespace=None, labels=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def node(name, labels):
    taints = [{"key": "maintenance", "effect": "NoSchedule"}]
    return item(
        "v1", "Node", name, None, labels, spec={"taints": taints}, status={"capacity": {"a.io/b": "1"}}
    )


STRANGERS = [
    item("v1", "Namespace", "shop"),
    item("v1", "ConfigMap", "theirs", "shop", data={"a": "b"}),
    item("v1", "ConfigMap", "second", "kube-system", {OWNER: "second", "genmanifests/addon": "own"}),
    item(f"{RBAC}/v1", "ClusterRole", "theirs"),
    node("machine", {"rack": "a"}),
    node("joined", {"genmanifests/pool": "sim", "rack": "b"}),
    node("second", {"genmanifests/pool": "sim", "genmanifests/fake": "true", OWNER: "second"}),
]


def own_objects(rng):
    def protocols():
        return rng.choice([["TCP"], ["UDP"], ["UDP", "TCP"], ["TCP", "UDP"]])

    for name, node_port in zip(rng.sample("abc", 2), rng.sample([30001, 30002, None], 2), strict=True):
        fixed, target = {"nodePort": node_port} if node_port else {}, rng.choice([53, 5353])
        ports = [
            {"name": each.lower(), "port": 53, "targetPort": target, "protocol": each, **fixed}
            for each in protocols()
        ]
        yield item(
            "v1", "Service", name, "own", spec={"type": "NodePort", "selector": {"a": "b"}, "ports": ports}
        )
    labels = {"app": rng.choice("aab")}
    ports = [{"name": each.lower(), "containerPort": 53, "protocol": each} for each in protocols()]
    pod = {"containers": [{"name": "c", "image": f"example.com/i:{rng.choice('12')}", "ports": ports}]}
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    yield item("apps/v1", "Deployment", "web", "own", spec=spec)
    yield item(f"{RBAC}/v1", "ClusterRole", rng.choice(["--all", "-A", "it's; $(false)"]))
    role = {"apiGroup": RBAC, "kind": "ClusterRole", "name": rng.choice(["view", "edit"])}
    yield item(f"{RBAC}/v1", "RoleBinding", "--all", "own", roleRef=role)
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    yield item("v1", "PersistentVolumeClaim", "data", rng.choice(["own", "store"]), spec=claim)


def random_config(rng, folder):
    sim = {"fake": True, "count": rng.randint(1, 3), "capacity": {"cpu": rng.choice([2, 4])}}
    sim |= rng.choice([{}, {"zones": ["x"]}]) | rng.choice(
        [{}, {"extendedResources": {"example.com/gpu": 1}}]
    )
    addons = {"own": {}, **{name: {} for name in ("kube-proxy", "coredns") if rng.random() < 0.5}}
    config = {
        "apiVersion": "genmanifests/v1",
        "owner": "platform",
        "cluster": {"kubernetesVersion": "v1.34.3", "controlPlaneEndpoint": "api.example.com"},
        "nodePools": {"workers": {}, **rng.choice([{"sim": sim}] * 3 + [{"sim": {}}, {"other": sim}])},
        "addonPaths": ["addons"],
        "addons": addons,
    }
    if any(config["nodePools"].values()):  # no controller runs here, so commands must set the capacity
        addons["fake-nodes"] = {"nodeInitializationTemplate": "phase: Running"}
    addon = folder / "addons" / "own"
    addon.mkdir(parents=True)
    (addon / "addon.yaml").write_text(ADDON)
    (addon / "all.j2").write_text("\n---\n".join(map(json.dumps, own_objects(rng))))
    (folder / "config.yaml").write_text(json.dumps(config, indent=1))
    return folder / "config.yaml"


def shell_for(plane, folder):
    """Runs lines in a shell whose kubectl reaches this server and no other."""
    programs = {"kubectl": plane.kubectl_command(), "genmanifests": [sys.executable, "-m", "gen"]}
    for name, command in programs.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (folder / name).chmod(0o755)
    environment = {**os.environ, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}

    def run(lines):
        script = "".join(f"{line}\n" for line in lines)
        command = ["bash", "-e", "-o", "pipefail"]
        done = subprocess.run(
            command, input=script, text=True, capture_output=True, env=environment, cwd=ROOT
        )
        assert done.returncode == 0, script + done.stderr

    return run


def printed_commands(old, new):
    lines = as_text(compare(old, new).reports).partition("\n\n! ")[2].splitlines()
    return [line for line in lines if line.startswith(("    kubectl ", "    genmanifests "))]


def by_name(objects):
    return {
        (each["kind"], each["metadata"].get("namespace"), each["metadata"]["name"]): each for each in objects
    }


def is_ours(each):
    return each["metadata"].get("labels", {}).get(OWNER) == "platform" and "Endpoint" not in each["kind"]


def essence(each):
    """Without what the node controller adds."""
    taints = [
        taint for taint in each.get("spec", {}).get("taints", []) if "kubernetes.io" not in taint["key"]
    ]
    metadata, capacity = each["metadata"], each.get("status", {}).get("capacity")
    return metadata["uid"], metadata.get("deletionTimestamp"), metadata.get("labels"), taints, capacity


@pytest.mark.parametrize(("old_side", "seed"), [("config", 1), ("live", 2)])
def test_the_printed_commands_take_ours_to_new_and_leave_the_rest(
    start_control_plane, tmp_path, old_side, seed
):
    plane, rng = start_control_plane(controller_manager=True), random.Random(seed)
    paste, live = shell_for(plane, tmp_path), tmp_path / "live.json"

    def read():
        live.write_text(plane.kubectl("get", KINDS, "-A", "-o", "json").stdout)
        return by_name(json.loads(live.read_text())["items"])

    plane.kubectl("apply", "-f", "-", input="\n".join(map(json.dumps, STRANGERS[:4])))
    plane.kubectl("create", "-f", "-", input="\n".join(map(json.dumps, STRANGERS[4:])))
    old = random_config(rng, tmp_path / "0")
    plane.kubectl("apply", "-f", "-", input=genmanifests("render", old))
    now = settled(read, lambda found: any(kind == "EndpointSlice" for kind, _, _ in found))
    lasting = {
        key: essence(each)
        for key, each in now.items()
        if key in by_name(STRANGERS) or not (is_ours(each) or key[0] in ("Endpoints", "EndpointSlice"))
    }
    for step in range(1, int(os.environ.get("DIFF_WALK_STEPS", "6")) + 1):
        lasting |= {key: essence(each) for key, each in now.items() if key[0] in KEPT}
        new = random_config(rng, tmp_path / str(step))
        commands = printed_commands(old if old_side == "config" else live, new)
        assert not [line for line in commands if " delete endpoint" in line]
        rendered = genmanifests("render", new, "--format", "json")
        wanted = by_name(json.loads(rendered)["items"])
        plane.kubectl("apply", "-f", "-", input="\n".join(map(json.dumps, wanted.values())), check=False)
        paste(commands)

        now, told = read(), "\n".join([f"step {step}", *commands])
        assert {
            key for key, each in now.items() if is_ours(each) and (key in wanted or key[0] not in KEPT)
        } == set(wanted), told
        assert {key: essence(now[key]) for key in lasting if key in now} == lasting, told
        reports = compare(live, new).reports
        left = [
            entry
            for report in reports
            for entry in report.entries
            if entry.objects[0].kind not in KEPT and entry.objects[0].name != "joined"
        ]
        assert not left, f"{told}\n{as_text(reports)}"
        old = new

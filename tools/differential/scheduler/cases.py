"""Small clusters and their workloads, drawn at random. A label keeps each case to its own nodes."""

from dataclasses import dataclass
from random import Random
from typing import Any

Object = dict[str, Any]

_CASE = "example.com/case"
_DISK = "example.com/disk"
_GPU = "example.com/gpu"
_ZONE = "topology.kubernetes.io/zone"
_HOSTNAME = "kubernetes.io/hostname"
_AMOUNTS = {
    "cpu": ["0", "100m", "250m", "0.3335", "500m", "0.7", "1", "1500m"],
    "memory": ["0", "128Mi", "500M", "0.5Gi", "1e9", "1Gi", "1536Mi"],
    "ephemeral-storage": ["1Gi", "3G"],
    "hugepages-2Mi": ["64Mi", "128Mi"],
    _GPU: ["1", "2"],
}
_SMALL = {"cpu": ["50m", "100m", "0.25"], "memory": ["64Mi", "200M"]}
RUNTIME_CLASS: Object = {
    "apiVersion": "node.k8s.io/v1",
    "kind": "RuntimeClass",
    "metadata": {"name": "sandbox"},
    "handler": "sandbox",
    "overhead": {"podFixed": {"cpu": "250m", "memory": "160Mi"}},
}


@dataclass(frozen=True)
class Case:
    name: str
    pools: Object
    daemon_sets: list[Object]
    deployments: list[Object]


def draw(seed: int, number: int) -> Case:
    """Two cases in three have one Deployment, and the third has several."""
    random, name = Random(f"{seed}/{number}"), f"c{number}"
    pools = {f"{name}-{letter}": _pool(random, name) for letter in "ab"[: random.randint(1, 2)]}
    daemon_sets = [_daemon_set(random, name, each) for each in range(random.choice([0, 1, 1, 2]))]
    if number % 3 < 2:
        return Case(name, pools, daemon_sets, [_deployment(random, name, 0, _AMOUNTS)])
    # Lighter pods, or the scheduler would seldom place them all.
    amounts = {resource: _AMOUNTS[resource][:5] for resource in ("cpu", "memory", _GPU)}
    several = [_deployment(random, name, each, amounts) for each in range(random.choice([2, 2, 3]))]
    return Case(name, pools, daemon_sets, several)


def _pool(random: Random, case: str) -> Object:
    capacity = {
        "cpu": random.choice(["2", "3500m", "4", "8"]),
        "memory": random.choice(["4Gi", "6G", "8049436Ki"]),
        "pods": random.choice([4, 6, 9, 12]),
    }
    pool: Object = {
        "fake": True,
        "count": random.randint(1, 3),
        "labels": {_CASE: case, _DISK: random.choice(["ssd", "ssd", "hdd"])},
        "capacity": capacity,
    }
    if random.random() < 0.8:
        capacity |= {"ephemeral-storage": "10Gi", "hugepages-2Mi": "512Mi"}
    if random.random() < 0.7:
        pool["extendedResources"] = {_GPU: random.choice([1, 4, 8])}
    if random.random() < 0.5:
        less = {"cpu": "1930m", "memory": "3500Mi", "pods": 3}
        pool["allocatable"] = dict(random.sample(list(less.items()), random.randint(1, 2)))
    if random.random() < 0.5:
        pool["zones"] = random.sample("xyz", random.randint(1, min(pool["count"], 3)))
    if random.random() < 0.3:
        pool["taints"] = [f"dedicated=batch:{random.choice(['NoSchedule', 'NoExecute', 'PreferNoSchedule'])}"]
    return pool


def _daemon_set(random: Random, case: str, number: int) -> Object:
    container: Object = {
        "name": "agent",
        "image": "example.com/agent:1",
        "resources": _resources(random, _SMALL),
    }
    spec: Object = {"containers": [container], **_constraints(random, case)}
    if random.random() < 0.25:
        container["ports"] = [{"containerPort": 80, "hostPort": 8000 + number}]
    if number == 0 and random.random() < 0.1:
        container["resources"] = {"limits": {_GPU: "1"}}  # it stays Pending where there is none
    return _workload("DaemonSet", f"{case}-agent-{number}", spec)


def _deployment(random: Random, case: str, number: int, amounts: dict[str, list[str]]) -> Object:
    def container(name: str) -> Object:
        return {"name": name, "image": "example.com/app:1", "resources": _resources(random, amounts)}

    name = f"{case}-app-{number}"
    spec: Object = {"containers": [container(f"main-{each}") for each in range(random.choice([1, 1, 2]))]}
    spec |= _constraints(random, case)
    sidecars = []
    for each in range(random.choice([0, 0, 1, 2, 3])):
        spec.setdefault("initContainers", []).append(first := container(f"init-{each}"))
        if random.random() < 0.4:
            first["restartPolicy"] = "Always"
            sidecars.append(first)
    if random.random() < 0.2:
        spec["runtimeClassName"] = RUNTIME_CLASS["metadata"]["name"]
        if random.random() < 0.5:
            spec["overhead"] = RUNTIME_CLASS["overhead"]["podFixed"]
    if random.random() < 0.25:
        port = {"containerPort": random.choice([8000, 8001, 9000]), "protocol": random.choice(["TCP", "UDP"])}
        if random.random() < 0.3:
            spec["hostNetwork"] = True  # which makes each port a host port
        else:
            port |= {"hostPort": port["containerPort"], **random.choice([{}, {}, {"hostIP": "127.0.0.1"}])}
        random.choice([*spec["containers"], *spec.get("initContainers", [])])["ports"] = [port]
    if random.random() < 0.25:
        shunned = random.choice([name, name, name, f"{case}-agent-0", f"{case}-app-0"])
        term = {"labelSelector": {"matchLabels": {"app": shunned}}, "topologyKey": _HOSTNAME}
        required = {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
        preferred = {
            "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": term}]
        }
        spec.setdefault("affinity", {})["podAntiAffinity"] = required if random.random() < 0.8 else preferred
    deployment = _workload("Deployment", name, spec)
    deployment["spec"]["replicas"] = random.randint(1, 4)
    return deployment


def _resources(random: Random, amounts: dict[str, list[str]]) -> Object:
    resources: Object = {"requests": {}, "limits": {}}
    for name, choices in amounts.items():
        if name in _SMALL and random.random() < 0.75:
            amount = random.choice(choices)
            side = random.choice(["requests", "requests", "limits"])
            resources[side][name] = amount
            if side == "requests" and random.random() < 0.3:
                resources["limits"][name] = {"cpu": "2", "memory": "2Gi"}[name]
        elif name not in _SMALL and random.random() < 0.1 and any(resources.values()):
            resources["limits"][name] = random.choice(choices)
    return resources


def _constraints(random: Random, case: str) -> Object:
    spec: Object = {
        "nodeSelector": {_CASE: case},
        "tolerations": [{"key": "fake-kubelet/provider", "operator": "Exists"}],
    }
    if random.random() < 0.7:
        effect = random.choice([{}, {}, {"effect": "NoSchedule"}])
        spec["tolerations"].append({"key": "dedicated", "value": "batch", **effect})
    if random.random() < 0.1:
        spec["nodeSelector"][_DISK] = "ssd"
    if random.random() < 0.05:
        spec["nodeSelector"][_ZONE] = random.choice("xyz")
    elif random.random() < 0.15:
        zones = {"key": _ZONE, "operator": random.choice(["In", "NotIn"]), "values": random.sample("xyz", 2)}
        terms = {"nodeSelectorTerms": [{"matchExpressions": [zones]}]}
        spec["affinity"] = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
    return spec


def _workload(kind: str, name: str, pod_spec: Object) -> Object:
    labels = {"app": name}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": name, "namespace": "default"},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod_spec},
        },
    }

"""Configs that grow, under each command that reads one."""

from pathlib import Path

from tools.bench.growing.work import Work, address, config_map, grown, labelled_pools, workload, written
from tools.bench.inputs import GENMANIFESTS, RENDER, fleet, nodes
from tools.bench.measure import Command

_ANY_SIZE = {"ignore": ["too-large-to-apply"]}  # for a ConfigMap that names every item


def _pools(folder: Path, count: int) -> Command:
    real = {"extendedResources": {"example.com/seat": 1}, "extendedResourcesVia": "status"}
    pools = {f"p{n}": real if n % 2 else {"fake": True} for n in range(count)}
    return [*RENDER, grown(folder, nodePools=pools, checks=_ANY_SIZE)]


def _daemon_sets(folder: Path, count: int) -> Command:
    port = {"ports": [{"containerPort": 9100, "hostPort": 9100}]}
    daemons = [
        workload("DaemonSet", f"d{n}", port, nodeSelector={"example.com/team": f"t{n}"}) for n in range(count)
    ]
    addon = {"manifests": [str(written(folder / "daemons.yaml", daemons))]}
    return [*RENDER, grown(folder, nodePools=labelled_pools(count), addons={"agents": addon})]


def _placement(folder: Path, count: int) -> Command:
    asks = {"resources": {"requests": {"cpu": "10m"}}}
    apps = [
        workload("Deployment", f"a{n}", asks, nodeSelector={"example.com/team": f"t{n % 10}"})
        for n in range(count)
    ]
    config = grown(folder, nodePools=labelled_pools(10))
    return [GENMANIFESTS, "placement", config, written(folder / "apps.yaml", apps)]


def _patches(folder: Path, count: int) -> Command:
    change = {"spec": {"unschedulable": True}}
    each = [{"target": {"kind": "Node", "name": f"p-{n}"}, "merge": change} for n in range(count)]
    return [*RENDER, grown(folder, nodePools={"p": {"fake": True, "count": count}}, patches=each)]


def _patches_on_a_list(folder: Path, count: int) -> Command:
    def patch(n: int) -> dict[str, object]:
        variable = {"name": f"V{n}", "value": "x"}
        if n >= count // 2:
            path = "/spec/template/spec/containers/0/env/-"
            return {"json": [{"op": "add", "path": path, "value": variable}]}
        container = {"name": "kube-proxy", "env": [variable]}
        return {"merge": {"spec": {"template": {"spec": {"containers": [container]}}}}}

    target = {"kind": "DaemonSet", "name": "kube-proxy"}
    return [*RENDER, grown(folder, patches=[{"target": target, **patch(n)} for n in range(count)])]


def _lbex(folder: Path, count: int) -> Command:
    def service(n: int) -> dict[str, object]:
        port = {"name": "http", "port": 80, "listenPort": 11_000 + n}
        return {"name": f"s{n}", "selector": {"app": f"a{n}"}, "upstreamType": "pod", "ports": [port]}

    lbex = {"image": "example.com/lbex:0.1.12", "services": list(map(service, range(count)))}
    return [*RENDER, grown(folder, addons={"lbex": lbex})]


def _coredns(folder: Path, count: int) -> Command:
    coredns = {
        "stubDomains": {f"z{n}.example.com": [address(n)] for n in range(count)},
        "hosts": {f"h.z{n}.example.com": address(n) for n in range(count)},
    }
    return [*RENDER, grown(folder, addons={"coredns": coredns}, checks=_ANY_SIZE)]


def _references(folder: Path, count: int) -> Command:
    data = {
        f"k{n}": {"$from": f"vars.v{n}"} if n % 2 else {"$template": f"a-{{{{ vars.v{n} }}}}"}
        for n in range(count)
    }
    values = {f"v{n}": f"value-{n}" for n in range(count)}
    return [*RENDER, grown(folder, vars=values, addons={"own": {"objects": [config_map("a", data)]}})]


def _secrets(folder: Path, count: int) -> Command:
    secrets = []
    for n in range(count):
        (folder / f"token-{n}").write_text(f"token-{n * 7919:020}")
        data = {"token": {"$file": f"token-{n}"}}
        secrets.append(config_map(f"s{n}", None) | {"kind": "Secret", "stringData": data})
    return [*RENDER, grown(folder, addons={"own": {"objects": secrets}})]


def _origins(folder: Path, count: int) -> Command:
    return [GENMANIFESTS, "config", "--origins", grown(folder, nodePools=labelled_pools(count))]


def _node_files(folder: Path, count: int) -> Command:
    return [GENMANIFESTS, "node-files", grown(folder, nodePools=labelled_pools(count)), "p0"]


WORKS = [
    Work(15_000, "fake nodes", lambda folder, count: [*RENDER, nodes(folder, count)]),
    Work(200, "pools", _pools),
    Work(30, "clusters", fleet),
    Work(150, "pools, each with a DaemonSet that selects it", _daemon_sets),
    Work(1_000, "patches, each on its own object", _patches),
    Work(300, "patches on one list", _patches_on_a_list),
    Work(300, "LBEX services", _lbex),
    Work(300, "CoreDNS stub domains, each with a host", _coredns),
    Work(500, "references with `$from` and `$template`", _references),
    Work(200, "secrets", _secrets),
    Work(200, "workloads for `placement`", _placement),
    Work(500, "pools for `config --origins`", _origins),
    Work(300, "pools for `node-files`", _node_files),
    Work(5_000, "nodes for `node-status`", lambda at, count: [GENMANIFESTS, "node-status", nodes(at, count)]),
]

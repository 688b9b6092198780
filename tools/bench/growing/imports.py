"""A cluster's files that grow, under `import`."""

import json
from pathlib import Path

from tools.bench.growing.manifests import corefile
from tools.bench.growing.work import Work, written
from tools.bench.inputs import GENMANIFESTS, VERSION
from tools.bench.measure import Command

_IMPORT = (GENMANIFESTS, "import", "--kubernetes-version", VERSION)


def _nodes(folder: Path, count: int) -> Command:
    def node(n: int) -> object:
        labels = {
            "kubernetes.io/hostname": f"n{n}",
            "eks.amazonaws.com/nodegroup": f"g{n // 20}",
            "topology.kubernetes.io/zone": f"zone-{n % 3}",
        }
        size = {"cpu": "8", "memory": f"{32_000_000 + n % 97}Ki", "pods": "110"}
        status = {"capacity": size, "allocatable": size, "nodeInfo": {"kubeletVersion": VERSION}}
        metadata = {"name": f"n{n}", "labels": labels}
        return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status}

    path = folder / "nodes.json"
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": list(map(node, range(count)))}))
    return [*_IMPORT, path]


def _joins(folder: Path, count: int) -> Command:
    head = {"apiVersion": "kubeadm.k8s.io/v1beta4"}
    cluster = head | {"kind": "ClusterConfiguration", "controlPlaneEndpoint": "api.example.com"}
    joins = (
        head
        | {
            "kind": "JoinConfiguration",
            "nodeRegistration": {"kubeletExtraArgs": [{"name": "node-labels", "value": f"team=t{n}"}]},
        }
        for n in range(count)
    )
    dns = written(folder / "coredns.yaml", [corefile(count)])
    return [*_IMPORT, written(folder / "kubeadm.yaml", [cluster, *joins]), dns]


WORKS = [
    Work(1_000, "Nodes for `import`, 20 to a pool", _nodes),
    Work(100, "JoinConfigurations and DNS zones for `import`", _joins),
]

"""One row of the growth table, and the parts that inputs are made of."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from gen.files.yaml import write_documents
from tools.bench.inputs import SMALL, config
from tools.bench.measure import Command


class Work(NamedTuple):
    size: int
    name: str
    command: Callable[[Path, int], Command]
    exit_code: int = 0
    linear_from: int = 0  # below this size, each item gets a search of all the others


def grown(folder: Path, name: str = "grown.json", **settings: Any) -> Path:
    unchecked = {"networking": {"podSubnet": None}}  # or so many nodes would not fit
    pools = {"workers": {}} | settings.pop("nodePools", {})  # the small config's all have taints
    return config(folder / name, extends=str(SMALL), cluster=unchecked, nodePools=pools, **settings)


def written(path: Path, documents: Iterable[Any]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("---\n".join(write_documents(documents)))
    return path


def address(n: int) -> str:
    return f"172.{16 + n // 62_500}.{n // 250 % 250}.{1 + n % 250}"


def config_map(name: str, data: Any) -> dict[str, Any]:
    metadata = {"name": name, "namespace": "default"}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def workload(kind: str, name: str, container: dict[str, Any], **spec: Any) -> dict[str, Any]:
    pod = {
        "metadata": {"labels": {"app": name}},
        "spec": {"containers": [{"name": "main", "image": f"example.com/{name}:1", **container}], **spec},
    }
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": name, "namespace": "default"},
        "spec": {"selector": {"matchLabels": {"app": name}}, "template": pod},
    }


def labelled_pools(count: int) -> dict[str, Any]:
    size = {"cpu": 8, "memory": "32Gi", "pods": 110}
    return {f"p{n}": {"labels": {"example.com/team": f"t{n}"}, "capacity": size} for n in range(count)}

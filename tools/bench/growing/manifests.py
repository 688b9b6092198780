"""Manifests and repositories that grow, under `validate`."""

from pathlib import Path

from tools.bench.growing.work import Work, address, config_map, workload, written
from tools.bench.inputs import VALIDATE, deployment
from tools.bench.measure import Command


def _deployments(folder: Path, count: int) -> Command:
    (folder / "all.yaml").write_text("".join(map(deployment, range(count))))
    return [*VALIDATE, folder / "all.yaml"]


def _errors(folder: Path, count: int) -> Command:
    secret = config_map("a", {f"k{n}": "not base64!" for n in range(count)}) | {"kind": "Secret"}
    return [*VALIDATE, "--diagnostics", "json", written(folder / "secret.yaml", [secret])]


def _missing(folder: Path, count: int) -> Command:
    maps = [config_map(f"settings-{n}", {}) for n in range(count)]
    apps = [
        workload("Deployment", f"a{n}", {"envFrom": [{"configMapRef": {"name": f"setings-{n}"}}]})
        for n in range(count)
    ]
    return [*VALIDATE, written(folder / "all.yaml", maps + apps)]


def _custom_resources(folder: Path, count: int) -> Command:
    def crd(n: int) -> object:
        rules = [{"rule": f"self.size < {count + n}"}]
        fields = {"size": {"type": "integer"}, "mode": {"type": "string", "default": "a"}}
        spec = {"type": "object", "properties": fields, "x-kubernetes-validations": rules}
        schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
        return {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"k{n}s.example.com"},
            "spec": {
                "group": "example.com",
                "scope": "Cluster",
                "names": {"kind": f"K{n}", "plural": f"k{n}s"},
                "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
            },
        }

    for n in range(0, count, 10):
        written(folder / f"crds/{n}.yaml", [crd(n)])
    head = {"apiVersion": "example.com/v1"}
    resources = (
        head | {"kind": f"K{n - n % 10}", "metadata": {"name": f"r{n}"}, "spec": {"size": n}}
        for n in range(count)
    )
    return [*VALIDATE, "--crds", folder / "crds", written(folder / "resources.yaml", resources)]


def corefile(count: int) -> object:
    hosts = "".join(f"    {address(n)} h{n}.example.org\n" for n in range(count))
    root = f".:53 {{\n  hosts {{\n{hosts}    fallthrough\n  }}\n  kubernetes cluster.local\n}}\n"
    zones = (f"z{n}.example.com:53 {{\n  forward . {address(n)}\n}}\n" for n in range(count))
    return config_map("coredns", {"Corefile": root + "".join(zones)})


def _corefile(folder: Path, count: int) -> Command:
    return [*VALIDATE, written(folder / "coredns.yaml", [corefile(count)])]


def _repository(folder: Path, count: int) -> Command:
    for n in range(count):
        app = written(folder / f"repo/apps/a{n}/map.yaml", [config_map(f"a{n}", {})]).parent
        (app / "app.yaml").write_text(deployment(n))
        (app / "values.yaml").write_text("replicas: 1\n")
    (folder / "repo/.gitignore").write_text("*.log\nbuild/\n")
    return [*VALIDATE, folder / "repo"]


WORKS = [
    Work(500, "Deployments for `validate`", _deployments),
    Work(3_000, "errors in one Secret", _errors, 2),
    Work(300, "references to misspelt ConfigMaps", _missing, linear_from=210),
    Work(1_000, "custom resources, ten to a CRD", _custom_resources),
    Work(1_000, "zones and hosts in a Corefile", _corefile),
    Work(150, "folders in a repository", _repository),
]

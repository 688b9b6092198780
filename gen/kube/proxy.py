"""kube-proxy as any cluster runs it, whoever wrote its manifest."""

from gen.kube.manifest import Manifest
from gen.values.field import Field

PROXY_PORTS = (10249, 10256)  # metrics and health, which its pod does not declare


def is_kube_proxy(workload: Manifest) -> bool:
    """By the label that upstream gives it."""
    labels = workload.field["metadata"]["labels"]
    return workload.kind == "DaemonSet" and labels["k8s-app"].text == "kube-proxy"


def proxy_arguments(container: Field) -> list[Field]:
    """The words after the program's name. A wrapper's cannot be told from kube-proxy's, so it has none."""
    program, *rest = container["command"] or [Field("kube-proxy")]
    if program.text.rpartition("/")[2].removesuffix(".exe") != "kube-proxy":
        return []
    return [*rest, *container["args"]]

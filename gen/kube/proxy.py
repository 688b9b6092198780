"""kube-proxy as any cluster runs it, whoever wrote its manifest."""

from gen.kube.manifest import Manifest

PROXY_PORTS = (10249, 10256)  # metrics and health, which its pod does not declare


def is_kube_proxy(workload: Manifest) -> bool:
    """By the label that upstream gives it."""
    labels = workload.field["metadata"]["labels"]
    return workload.kind == "DaemonSet" and labels["k8s-app"].text == "kube-proxy"

"""Configuration documents, checked wherever they stand: in a ConfigMap, in a node's file, or alone."""

from collections.abc import Callable, Iterator, Sequence

from gen.checks.documents import kube_proxy, kubelet
from gen.checks.documents.finding import Found, find_documents
from gen.diagnostics import Diagnostic
from gen.kube.versions import Version
from gen.manifest import Manifest, NodeFile

Check = Callable[[Found], Iterator[Diagnostic]]

# By API group and kind. Each check also judges the version in `apiVersion`.
CHECKS: dict[tuple[str, str], Check] = {
    ("kubeproxy.config.k8s.io", "KubeProxyConfiguration"): kube_proxy.check,
    ("kubelet.config.k8s.io", "KubeletConfiguration"): kubelet.check,
}


def check_documents(
    manifests: Sequence[Manifest], node_files: Sequence[NodeFile], version: Version
) -> Iterator[Diagnostic]:
    problems: list[Diagnostic] = []
    for found in find_documents(manifests, node_files, version, CHECKS.keys(), problems):
        yield from CHECKS[found.group_kind](found)
    yield from problems

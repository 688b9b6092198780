"""Configuration documents, checked wherever they stand: in a ConfigMap, in a node's file, or alone."""

import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gen.checks.documents.discovery import COREFILE, Found, GroupKind, find_documents, mention_of
from gen.config.model import recall
from gen.diagnostics import Diagnostic
from gen.kube.manifest import Manifest, NodeFile
from gen.kube.versions import Version
from gen.schema.catalog import KUBEADM_KINDS

if TYPE_CHECKING:
    from gen.config.memo import Memo

# The module whose `CHECKS` has the check for each kind of document. It is imported when one is met.
DOCUMENT_KINDS: dict[GroupKind, str] = {
    ("config.kwok.x-k8s.io", "KwokConfiguration"): "kwok_config",
    ("descheduler", "DeschedulerPolicy"): "descheduler_policy",
    **{("kubeadm.k8s.io", kind): "kubeadm" for kind in KUBEADM_KINDS},
    ("kubelet.config.k8s.io", "KubeletConfiguration"): "kubelet",
    ("kubeproxy.config.k8s.io", "KubeProxyConfiguration"): "kube_proxy",
    ("kwok.x-k8s.io", "Stage"): "kwok_config",
}
_MODULES = DOCUMENT_KINDS | {COREFILE: "corefile"}


def holds_documents(manifest: Manifest) -> bool:
    """Whether `check_documents` may find any in it."""
    if manifest.group_kind != ("", "ConfigMap"):
        return manifest.group_kind in DOCUMENT_KINDS
    mention = mention_of(tuple(DOCUMENT_KINDS))
    return any(
        key == COREFILE[1] or ("kind" in text.text and mention.search(text.text))
        for key, text in manifest.field["data"].items()
    )


def check_documents(
    manifests: Sequence[Manifest],
    node_files: Sequence[NodeFile],
    version: Version,
    *,
    is_assumed: bool = False,
    memo: "Memo | None" = None,
) -> tuple[list[Found], list[Diagnostic]]:
    """The documents, and what is wrong with them. `is_assumed` says that the user named no version."""
    problems: list[Diagnostic] = []
    documents = list(find_documents(manifests, node_files, version, DOCUMENT_KINDS, problems))
    for found in documents:
        problems += recall(memo, _check, found._replace(is_assumed=is_assumed))
    return documents, problems


def _check(found: Found) -> list[Diagnostic]:
    module = importlib.import_module(f"{__name__}.{_MODULES[found.group_kind]}")
    return list(module.CHECKS[found.group_kind](found))

"""Configuration documents, checked wherever they stand: in a ConfigMap, in a node's file, or alone.

Each module here maps the API group and kind of its documents to their check, in `CHECKS`.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Sequence

from gen.checks.documents.finding import Found, GroupKind, find_documents
from gen.diagnostics import Diagnostic
from gen.kube.versions import Version
from gen.manifest import Manifest, NodeFile

DOCUMENT_CHECKS: dict[GroupKind, Callable[[Found], Iterator[Diagnostic]]] = {
    group_kind: check
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for group_kind, check in getattr(importlib.import_module(module.name), "CHECKS", {}).items()
}


def check_documents(
    manifests: Sequence[Manifest], node_files: Sequence[NodeFile], version: Version
) -> tuple[list[Found], list[Diagnostic]]:
    """The documents, and what is wrong with them."""
    problems: list[Diagnostic] = []
    documents = list(find_documents(manifests, node_files, version, DOCUMENT_CHECKS, problems))
    for found in documents:
        problems += DOCUMENT_CHECKS[found.group_kind](found)
    return documents, problems

"""KWOK: which nodes its file and its flags make it adopt."""

from collections.abc import Iterator

from gen.checks.documents.discovery import find_documents
from gen.checks.programs.adoption import check_adoption, flag_settings
from gen.checks.programs.discovery import Program
from gen.diagnostics import Diagnostic
from gen.values.field import Field

_CONFIGURATION = ("config.kwok.x-k8s.io", "KwokConfiguration")


def check(program: Program) -> Iterator[Diagnostic]:
    flags, options = flag_settings(program, "manage-all-nodes"), _options(program)
    everything = flags.get("manage-all-nodes", options["manageAllNodes"])
    selectors = {
        "labels": flags.get("manage-nodes-with-label-selector", options["manageNodesWithLabelSelector"]),
        "annotations": flags.get(
            "manage-nodes-with-annotation-selector", options["manageNodesWithAnnotationSelector"]
        ),
    }
    given = {part: selector for part, selector in selectors.items() if selector}
    return check_adoption(program, "manageAllNodes", everything, **given)


def _options(program: Program) -> Field:
    """Those of the KwokConfiguration that the pod mounts."""
    candidates = [program.workload, *(each for each in program.manifests if each.kind == "ConfigMap")]
    documents = find_documents(candidates, (), program.kubernetes, [_CONFIGURATION], [])
    return next((found.field["options"] for found in documents if found.readers), Field(None))

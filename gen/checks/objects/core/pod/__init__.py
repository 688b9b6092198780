"""What an API server checks in a pod, bare or as a workload's template."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_annotations, check_labels
from gen.checks.objects.core.pod.annotations import check_pod_annotations
from gen.checks.objects.core.pod.probes import UNDEFINED_PORT
from gen.checks.objects.core.pod.spec import check_spec
from gen.checks.vocabulary import Check, Scope
from gen.diagnostics import Diagnostic
from gen.values.field import Field

__all__ = ["CHECKS", "UNDEFINED_PORT", "check_pod_template"]


def _check_pod(pod: Field, scope: Scope) -> Iterator[Diagnostic]:
    if pod.get("metadata", "annotations"):
        yield from check_pod_annotations(pod["metadata"]["annotations"], pod["spec"], scope)
    yield from check_spec(pod["spec"], scope)


def check_pod_template(template: Field, scope: Scope) -> Iterator[Diagnostic]:
    metadata = template["metadata"]
    yield from check_labels(metadata["labels"], scope)
    yield from check_annotations(metadata["annotations"], scope)
    yield from _check_pod(template, scope)


CHECKS: dict[tuple[str, str], Check] = {
    ("", "Pod"): _check_pod,
    ("", "PodTemplate"): lambda holder, scope: check_pod_template(holder["template"], scope),
}

"""The claim that an ephemeral volume makes for its pod."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_annotations, check_labels
from gen.checks.objects.core.claims import check_claim_spec, check_data_sources
from gen.checks.vocabulary import fields, forbidden, word
from gen.diagnostics import Diagnostic
from gen.values.field import Field


@word
def _only_labels_and_annotations(metadata: Field) -> Iterator[Diagnostic]:
    for key, value in metadata.items():
        is_pointer = key == "deletionGracePeriodSeconds"  # for which 0 counts as set
        if (value or value.value == [] or is_pointer) and key not in ("labels", "annotations"):
            yield from forbidden(value, "in a claim's template")


check_template_metadata = fields(
    {"labels": check_labels, "annotations": check_annotations}, _only_labels_and_annotations()
)
_spec = fields({}, check_data_sources, check_claim_spec)
_template = fields({"metadata": check_template_metadata, "spec": _spec}, needs=("spec",))
check_ephemeral = fields({"volumeClaimTemplate": _template}, needs=("volumeClaimTemplate",))

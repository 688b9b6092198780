"""The claim that an ephemeral volume makes for its pod."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_annotations, check_labels
from gen.checks.objects.core.claims import check_claim_spec
from gen.checks.vocabulary import fields, forbidden, optional_name, since, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.names import dns_subdomain_problem
from gen.values.field import Field


@word
def _core_kind(source: Field) -> Iterator[Diagnostic]:
    kind = source["kind"]
    if kind and not source["apiGroup"] and kind.text != "PersistentVolumeClaim":
        yield kind.report(INVALID_VALUE, "with no apiGroup, the kind must be PersistentVolumeClaim")


@word
def _only_labels_and_annotations(metadata: Field) -> Iterator[Diagnostic]:
    for key, value in metadata.items():
        if value and key not in ("labels", "annotations"):
            yield from forbidden(value, "in an ephemeral volume's claim")


_data_source = fields(
    {"apiGroup": since(29, optional_name(dns_subdomain_problem))},
    _core_kind(),
    needs=("name", "kind"),
)
_spec = fields({"dataSource": _data_source, "dataSourceRef": since(24, _data_source)}, check_claim_spec)
_metadata = fields({"labels": check_labels, "annotations": check_annotations}, _only_labels_and_annotations())
_template = fields({"metadata": _metadata, "spec": _spec}, needs=("spec",))
check_ephemeral = fields({"volumeClaimTemplate": _template}, needs=("volumeClaimTemplate",))

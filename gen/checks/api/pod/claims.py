"""The claim that an ephemeral volume makes for its pod."""

from collections.abc import Iterator

from gen.checks.api.metadata import check_annotations, check_label_selector, check_labels
from gen.checks.api.pod.tables import fields, plain, since
from gen.checks.api.scope import Scope
from gen.checks.api.values import choice, forbidden, optional_name, pointer_choice, required
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, OUT_OF_RANGE
from gen.field import Field
from gen.kube.names import dns_subdomain_problem
from gen.kube.quantities import parse_quantity

_ACCESS_MODES = ("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")


def _access_modes(modes: Field, _scope: Scope) -> Iterator[Diagnostic]:
    for mode in modes:
        yield from choice(mode, _ACCESS_MODES, "an access mode", needed=True)
    if "ReadWriteOncePod" in modes.value and len(set(modes.value)) > 1:
        yield modes.report(CONFLICTING_FIELDS, "ReadWriteOncePod cannot be combined with other access modes")


def _storage(spec: Field) -> Iterator[Diagnostic]:
    size = spec.at("resources", "requests", "storage")
    if not size.is_set:
        yield from required(size)
    elif parse_quantity(size.value) <= 0:
        yield size.report(OUT_OF_RANGE, f"it must be above 0, not {size.quoted}")


def _core_kind(source: Field) -> Iterator[Diagnostic]:
    kind = source["kind"]
    if kind and not source["apiGroup"] and kind.text != "PersistentVolumeClaim":
        yield kind.report(INVALID_VALUE, "with no apiGroup, the kind must be PersistentVolumeClaim")


def _only_labels_and_annotations(metadata: Field) -> Iterator[Diagnostic]:
    for key, value in metadata.items():
        if value and key not in ("labels", "annotations"):
            yield from forbidden(value, "in an ephemeral volume's claim")


_name = plain(optional_name, dns_subdomain_problem)
_data_source = fields({"apiGroup": since(29, _name)}, plain(_core_kind), needs=("name", "kind"))
_SPEC = {
    "accessModes": _access_modes,
    "selector": check_label_selector,
    "storageClassName": _name,
    "volumeAttributesClassName": since(34, _name),
    "volumeMode": plain(pointer_choice, ("Block", "Filesystem"), "a volume mode"),
    "dataSource": _data_source,
    "dataSourceRef": since(24, _data_source),
}
_metadata = fields(
    {"labels": check_labels, "annotations": check_annotations}, plain(_only_labels_and_annotations)
)
_template = fields(
    {"metadata": _metadata, "spec": fields(_SPEC, plain(_storage), needs=("accessModes",))}, needs=("spec",)
)
check_ephemeral = fields({"volumeClaimTemplate": _template}, needs=("volumeClaimTemplate",))

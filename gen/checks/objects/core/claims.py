"""PersistentVolumeClaims, alone and as templates."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.vocabulary import Scope, fields, optional_name, pointer_choice, required, since, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, OUT_OF_RANGE, REQUIRED_FIELD
from gen.kube.names import dns_subdomain_problem
from gen.kube.quantities import parse_quantity
from gen.values.field import Field

_READ_SOURCES = (("", "PersistentVolumeClaim"), ("snapshot.storage.k8s.io", "VolumeSnapshot"))


def check_access_modes(modes: Field) -> Iterator[Diagnostic]:
    yield from required(modes, "most volumes take [ReadWriteOnce]")
    for mode in modes:
        yield from required(mode)
    if {mode.text for mode in modes} > {"ReadWriteOncePod"}:
        yield modes.report(CONFLICTING_FIELDS, "ReadWriteOncePod must stand alone")


def check_size(storage: Field) -> Iterator[Diagnostic]:
    if not storage.is_set:
        yield from required(storage, "give a size, like 1Gi")
    elif parse_quantity(str(storage.value).strip(" ")) <= 0:
        yield storage.report(OUT_OF_RANGE, f"it must be above 0, not {storage.quoted}")


def check_claim_spec(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from check_access_modes(spec["accessModes"])
    yield from check_size(spec["resources"]["requests"]["storage"])
    yield from check_label_selector(spec["selector"], scope)
    yield from optional_name(spec["storageClassName"], dns_subdomain_problem, "class name")
    yield from pointer_choice(spec["volumeMode"], ("Block", "Filesystem"), "a volume mode")
    if scope.since(34):
        yield from optional_name(spec["volumeAttributesClassName"], dns_subdomain_problem, "class name")


@word
def _core_kind(source: Field) -> Iterator[Diagnostic]:
    kind = source["kind"]
    if kind and not source["apiGroup"] and kind.text != "PersistentVolumeClaim":
        yield kind.report(INVALID_VALUE, "with no apiGroup, the kind must be PersistentVolumeClaim")


def _identity(source: Field) -> tuple[str | None, str, str]:
    return source["apiGroup"].value, source["kind"].text, source["name"].text


@word
def _sources_agree(spec: Field) -> Iterator[Diagnostic]:
    old, new = spec["dataSource"], spec["dataSourceRef"]
    if old.is_set and new.is_set and _identity(old) != _identity(new):
        yield old.report(CONFLICTING_FIELDS, "dataSource and dataSourceRef differ", "keep one of them")


_data_source = fields(
    {"apiGroup": since(29, optional_name(dns_subdomain_problem))}, _core_kind(), needs=("name", "kind")
)
check_data_sources = fields(
    {"dataSource": _data_source, "dataSourceRef": since(24, _data_source)}, since(24, _sources_agree())
)


def _claim(claim: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = claim["spec"]
    yield from check_claim_spec(spec, scope)
    source = spec["dataSource"]
    # Alone, a dataSource of any other kind is dropped unread.
    is_read = (source["apiGroup"].text, source["kind"].text) in _READ_SOURCES
    if spec["dataSourceRef"]["namespace"]:
        return  # dropped too, unless an alpha feature gate is on
    if is_read or (scope.since(24) and spec["dataSourceRef"].is_set):
        if source.is_set and not (source["kind"] and source["name"]):
            yield source.report(REQUIRED_FIELD, "a dataSource needs a kind and a name")
        else:
            yield from check_data_sources(spec, scope)


CHECKS = {("", "PersistentVolumeClaim"): _claim}

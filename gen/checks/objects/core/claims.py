"""PersistentVolumeClaims, alone and as templates."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.vocabulary import Scope, optional_name, pointer_choice, required
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, OUT_OF_RANGE
from gen.kube.names import dns_subdomain_problem
from gen.kube.quantities import parse_quantity
from gen.values.field import Field


def check_claim_spec(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    modes, storage = spec["accessModes"], spec["resources"]["requests"]["storage"]
    yield from required(modes, "most volumes take [ReadWriteOnce]")
    for mode in modes:
        yield from required(mode)
    if {mode.text for mode in modes} > {"ReadWriteOncePod"}:
        yield modes.report(CONFLICTING_FIELDS, "ReadWriteOncePod must stand alone")
    if not storage.is_set:
        yield from required(storage, "request a size, like 1Gi")
    elif parse_quantity(str(storage.value).strip(" ")) <= 0:
        yield storage.report(OUT_OF_RANGE, f"it must be above 0, not {storage.quoted}")
    yield from check_label_selector(spec["selector"], scope)
    yield from optional_name(spec["storageClassName"], dns_subdomain_problem, "class name")
    yield from pointer_choice(spec["volumeMode"], ("Block", "Filesystem"), "a volume mode")
    if scope.since(34):
        yield from optional_name(spec["volumeAttributesClassName"], dns_subdomain_problem, "class name")


def _claim(claim: Field, scope: Scope) -> Iterator[Diagnostic]:
    return check_claim_spec(claim["spec"], scope)


CHECKS = {("", "PersistentVolumeClaim"): _claim}

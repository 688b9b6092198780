"""`check_objects` for objects of which some were checked as they were read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gen.checks.objects.dispatch import ObjectChecker
from gen.commands.stored import Stored, definitions_in
from gen.diagnostics import Diagnostic
from gen.kube.crds import CRD
from gen.kube.manifest import Manifest
from gen.kube.versions import Version


def check_each_object(
    manifests: Sequence[Manifest], version: Version, crds: Sequence[Manifest]
) -> Iterator[Diagnostic]:
    """With the same findings in the same order. It holds one stored CRD at a time."""
    checker, definitions = ObjectChecker(version, crds), definitions_in(manifests)
    found: dict[Manifest, Sequence[Diagnostic]] = {}
    waiting: dict[tuple[str, str], list[Manifest]] = defaultdict(list)
    for each in manifests:
        kind = each.group_kind
        if not isinstance(each, Stored) or (own := each.findings) is None:
            waiting[kind].append(each)
        elif kind != CRD and each.batch.definitions.get(kind) is not definitions.get(kind):
            waiting[kind].append(each)  # its CRD was not yet known
        elif own:
            found[each] = own
    for kind in sorted(waiting, key=lambda each: each != CRD):
        if crd := definitions.get(kind):
            checker.define(crd, None if kind == CRD else found.get(crd, ()))
        found |= {each: own for each in waiting[kind] if (own := checker.check(each))}
        if crd:
            checker.forget(kind)
    for is_crd in (True, False) if found else ():
        for each in manifests:
            if each in found and (each.group_kind == CRD) is is_crd:
                yield from found[each]

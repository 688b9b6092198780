"""The checks of single objects, less those objects that have passed them in another cluster of the run."""

from collections.abc import Sequence
from itertools import groupby

from gen.checks.objects.dispatch import check_objects
from gen.config.memo import Memo
from gen.diagnostics import Diagnostic
from gen.files.yaml.writer import BLANK
from gen.kube.copies import renamed
from gen.kube.crds import CRD, defined_kind
from gen.kube.manifest import Manifest
from gen.kube.versions import Version


def check_new_objects(
    manifests: Sequence[Manifest], version: Version, crds: Sequence[Manifest], memo: Memo
) -> list[Diagnostic]:
    """Only a pass is remembered, so each finding is made from the cluster that it is about.

    Like an API server, these checks see an object's JSON. Its origins only place a finding.
    """
    definitions: dict[tuple[str, str], list[Manifest]] = {}
    for each in (each for each in manifests if each.group_kind == CRD):
        definitions.setdefault(defined_kind(each.field), []).append(each)
    new, run = [], memo.key(check_objects, version, crds)
    for model, copies in groupby(manifests, lambda each: each.model or each):
        own = list(copies)
        its_crds = definitions.get(model.group_kind, ())
        judged = tuple((each.addon, memo.plain_key(each.body)) for each in (model, *its_crds))
        names = memo.plain_key([each.identity.name for each in own]) if own[0].model else None
        blank = names and memo.plain_key(memo.recall(renamed, model, BLANK))
        key = run, judged, names, blank
        if not memo.get(key):
            new.append((key, [*own, *its_crds]))
    needed = {each for _, some in new for each in some}
    found = list(check_objects([each for each in manifests if each in needed], version, crds))
    faulted = {each.subject for each in found}
    # An error can keep other objects from being judged, as a broken CRD does.
    if not any(each.is_error for each in found) and faulted <= {str(each.identity) for each in needed}:
        for key, some in new:
            if faulted.isdisjoint(str(each.identity) for each in some):
                memo.keep(key, True)
    return found

"""How many of the objects that `validate` read are valid, invalid or not checked."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from gen.diagnostics import Diagnostic, Source
from gen.kube.crds import CRD
from gen.kube.manifest import Manifest

_UNCHECKED_RULES = ("no-schema", "not-checked")


@dataclass
class Tally:
    """An error makes an object invalid, whatever else could not be checked in it."""

    valid: int = 0
    invalid: int = 0
    not_checked: int = 0

    def __str__(self) -> str:
        return f"{self.valid:,} valid, {self.invalid:,} invalid, {self.not_checked:,} not checked"

    def add(
        self, manifests: Sequence[Manifest], findings: Iterable[Diagnostic], waived: Collection[str]
    ) -> None:
        """`findings` include the waived ones, since a waiver does not check an object."""
        invalid: set[Manifest | None] = set()
        unchecked: set[Manifest | None] = set()
        owners = None
        for found in findings:
            fails = found.is_error and not (found.rule.waivable and found.rule.id in waived)
            if fails or found.rule.id in _UNCHECKED_RULES:
                owners = owners or _Owners(manifests)
                (invalid if fails else unchecked).add(owners.of(found))
        broken = [each.field["spec"] for each in invalid if each and each.group_kind == CRD]
        undefined = {(spec["group"].text, spec["names"]["kind"].text) for spec in broken}
        for manifest in manifests:
            if manifest in invalid:
                self.invalid += 1
            elif manifest in unchecked or manifest.group_kind in undefined:
                self.not_checked += 1
            else:
                self.valid += 1


class _Owners:
    """Finds the object that a finding is about. Names repeat, and an embedded document has its own."""

    def __init__(self, manifests: Sequence[Manifest]) -> None:
        self._named: dict[str, list[Manifest]] = defaultdict(list)
        self._placed: dict[Source, list[tuple[int, int, Manifest]]] = defaultdict(list)
        for manifest in manifests:
            self._named[str(manifest.identity)].append(manifest)
            if origin := manifest.field.origin:
                self._placed[origin.source].append((origin.line, origin.column, manifest))
        for places in self._placed.values():
            places.sort(key=lambda place: place[:2])

    def of(self, found: Diagnostic) -> Manifest | None:
        named = self._named.get(found.subject, [])
        if len(named) == 1:
            return named[0]
        if origin := found.origin:
            places = self._placed.get(origin.source, [])
            if after := bisect_right(places, (origin.line, origin.column), key=lambda place: place[:2]):
                start, _, manifest = places[after - 1]
                lines = () if found.subject else origin.source.lines[start : origin.line]
                if not any(line.startswith("---") for line in lines):
                    return manifest
        return named[0] if named else None

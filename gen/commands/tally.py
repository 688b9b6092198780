"""How many of the objects that `validate` read are valid, invalid or not checked."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from gen.commands.stored import definitions_in, start_of
from gen.diagnostics import Diagnostic, Source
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
        self, manifests: Sequence[Manifest], findings: Sequence[Diagnostic], waived: Collection[str]
    ) -> None:
        """`findings` include the waived ones, since a waiver does not check an object."""
        invalid: set[Manifest | None] = set()
        unchecked: set[Manifest | None] = set()
        owners = _Owners(manifests, {found.subject for found in findings})
        for found in findings:
            fails = found.is_error and not (found.rule.waivable and found.rule.id in waived)
            if fails or found.rule.id in _UNCHECKED_RULES:
                (invalid if fails else unchecked).add(owners.of(found))
        undefined = definitions_in(filter(None, invalid))
        for manifest in manifests:
            if manifest in invalid:
                self.invalid += 1
            elif manifest in unchecked or manifest.group_kind in undefined:
                self.not_checked += 1
            else:
                self.valid += 1


class _Owners:
    """Finds the object that a finding is about. Names repeat, and an embedded document has its own."""

    def __init__(self, manifests: Sequence[Manifest], subjects: Collection[str]) -> None:
        self._manifests = manifests
        self._named: dict[str, list[Manifest]] = defaultdict(list)
        for manifest in manifests if subjects else ():
            if (subject := str(manifest.identity)) in subjects:
                self._named[subject].append(manifest)

    @cached_property
    def _placed(self) -> dict[Source, list[tuple[int, int, Manifest]]]:
        placed = defaultdict(list)
        for manifest in self._manifests:
            if origin := start_of(manifest):
                placed[origin.source].append((origin.line, origin.column, manifest))
        for places in placed.values():
            places.sort(key=lambda place: place[:2])
        return placed

    def of(self, found: Diagnostic) -> Manifest | None:
        named = self._named.get(found.subject, [])
        if len(named) == 1:
            return named[0]
        if origin := found.origin:
            places = self._placed.get(origin.source, [])
            if after := bisect_right(places, (origin.line, origin.column), key=lambda place: place[:2]):
                start, _, manifest = places[after - 1]
                lines = () if found.subject else map(origin.source.line, range(start + 1, origin.line + 1))
                if not any(line.startswith("---") for line in lines):
                    return manifest
        return named[0] if named else None

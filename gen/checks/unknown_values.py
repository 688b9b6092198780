"""Values that are filled in on the way to the cluster: SOPS's, and Flux's ${VAR}."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from gen.diagnostics import Diagnostic, Origin
from gen.diagnostics.rules import UNKNOWN_FIELD, WRONG_TYPE
from gen.kube.manifest import Manifest
from gen.values.field import Field
from gen.values.merge import updated
from gen.values.origins import derived

_UNKNOWN = re.compile(r"(?<!\$)\$\{[A-Za-z_]\w*(?:[:=#%/^,-][^}\n]*)?\}|^ENC\[\w+,data:")
_Path = tuple[str | int, ...]


def without_sops(manifest: Manifest) -> Manifest:
    """Decrypting removes the key."""
    if not isinstance(manifest.body.get("sops"), dict):
        return manifest
    kept = {key: value for key, value in manifest.body.items() if key != "sops"}
    return manifest.with_body(derived(kept, manifest.body))


def has_unknown_value(manifest: Manifest) -> bool:
    return any(_paths(manifest.body, ()))


class _Place(NamedTuple):
    """Of such a value. Unlike a field, it does not keep its object in memory."""

    steps: _Path
    path: str
    origins: tuple[Origin | None, ...]


class UnknownValues:
    """Tells which findings rest on such a value. It looks only into objects that have findings."""

    def __init__(self, manifests: Sequence[Manifest], may_have: Callable[[Manifest], bool]) -> None:
        """`may_have` is false for objects that are known to have no such value."""
        self._manifests, self._may_have = manifests, may_have
        self._places: dict[Manifest, list[_Place]] = {}
        self._unset: set[tuple[str, str]] = set()  # what holds a value that was taken out

    def explain(self, found: Diagnostic) -> bool:
        if found.rule == UNKNOWN_FIELD:
            return False
        if any(self._causes(found)):
            return True
        is_quoted = _UNKNOWN.search(found.message.replace(found.subject, "")) and "twice" not in found.message
        return bool(is_quoted) or (found.subject, found.path) in self._unset

    def without_misfits(self, findings: Sequence[Diagnostic]) -> list[Manifest] | None:
        """The objects without the variables that stand for numbers, which hide their other rules."""
        changed: dict[Manifest, Manifest] = {}
        for found in (each for each in findings if each.rule == WRONG_TYPE):
            for manifest, place in self._causes(found):
                if place.path == found.path:
                    body = updated(changed.get(manifest, manifest).body, place.steps, None)
                    changed[manifest] = manifest.with_body(body)
                    self._unset.add((found.subject, manifest.field.at(*place.steps[:-1]).path))
        return [changed.get(each, each) for each in self._manifests] if changed else None

    @cached_property
    def _suspects(self) -> dict[str, list[Manifest]]:
        """By subject."""
        suspects: dict[str, list[Manifest]] = {}
        for manifest in filter(self._may_have, self._manifests):
            suspects.setdefault(str(manifest.identity), []).append(manifest)
        return suspects

    @cached_property
    def _namesakes(self) -> Counter[str]:
        subjects = (str(each.identity) for each in self._manifests)
        return Counter(filter(self._suspects.__contains__, subjects))

    def _causes(self, found: Diagnostic) -> Iterator[tuple[Manifest, _Place]]:
        for manifest in self._suspects.get(found.subject, ()):
            if manifest not in self._places:
                fields = ((each, manifest.field.at(*each)) for each in _paths(manifest.body, ()))
                self._places[manifest] = [_Place(each, field.path, _origins(field)) for each, field in fields]
            for place in self._places[manifest]:
                # Another overlay's object of that name may have a plain value here.
                is_here = found.path == place.path and (
                    self._namesakes[found.subject] == 1 or found.origin in place.origins
                )
                if is_here or found.path.startswith((f"{place.path}.", f"{place.path}[")):
                    yield manifest, place


def _origins(field: Field) -> tuple[Origin | None, ...]:
    return field.origin, field.as_key.origin, None if field.parent is None else field.parent.origin


def _paths(value: object, path: _Path) -> Iterator[_Path]:
    entries = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, item in entries:
        # A file in a ConfigMap is still judged: its program may have variables of its own.
        if any(
            isinstance(each, str) and "\n" not in each.strip() and _UNKNOWN.search(each)
            for each in (key, item)
        ):
            yield (*path, key)
        else:
            yield from _paths(item, (*path, key))

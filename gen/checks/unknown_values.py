"""Values that are filled in on the way to the cluster: SOPS's, and Flux's ${VAR}."""

import re
from collections.abc import Iterator, Sequence

from gen.diagnostics import Diagnostic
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


class UnknownValues:
    """Tells which findings rest on such a value. It looks only into objects that have findings."""

    def __init__(self, manifests: Sequence[Manifest]) -> None:
        self._manifests = manifests
        self._by_subject: dict[str, list[Manifest]] = {}
        self._places: dict[Manifest, list[tuple[_Path, Field]]] = {}
        self._unset: set[tuple[str, str]] = set()  # what holds a value that was taken out

    def explain(self, found: Diagnostic) -> bool:
        if found.rule is UNKNOWN_FIELD:
            return False
        if any(self._causes(found)):
            return True
        is_quoted = _UNKNOWN.search(found.message.replace(found.subject, "")) and "twice" not in found.message
        return bool(is_quoted) or (found.subject, found.path) in self._unset

    def without_misfits(self, findings: Sequence[Diagnostic]) -> list[Manifest] | None:
        """The objects without the variables that stand for numbers, which hide their other rules."""
        changed: dict[Manifest, Manifest] = {}
        for found in (each for each in findings if each.rule is WRONG_TYPE):
            for manifest, path, field in self._causes(found):
                if field.path == found.path:
                    body = updated(changed.get(manifest, manifest).body, path, None)
                    changed[manifest] = manifest.with_body(body)
                    self._unset.add((found.subject, manifest.field.at(*path[:-1]).path))
        return [changed.get(each, each) for each in self._manifests] if changed else None

    def _causes(self, found: Diagnostic) -> Iterator[tuple[Manifest, _Path, Field]]:
        if not self._by_subject:
            for manifest in self._manifests:
                self._by_subject.setdefault(str(manifest.identity), []).append(manifest)
        namesakes = self._by_subject.get(found.subject, [])
        for manifest in namesakes:
            if manifest not in self._places:
                self._places[manifest] = [
                    (each, manifest.field.at(*each)) for each in _paths(manifest.body, ())
                ]
            for path, field in self._places[manifest]:
                # Another overlay's object of that name may have a plain value here.
                is_here = found.path == field.path and (
                    len(namesakes) == 1 or found.origin in _origins(field)
                )
                if is_here or found.path.startswith((f"{field.path}.", f"{field.path}[")):
                    yield manifest, path, field


def _origins(field: Field) -> tuple[object, ...]:
    return field.origin, field.as_key.origin, field.parent and field.parent.origin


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

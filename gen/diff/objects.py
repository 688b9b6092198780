"""Two versions of one object."""

from copy import deepcopy
from typing import Any, NamedTuple

from gen.diagnostics import Diagnostic, InputError
from gen.diagnostics.rules import DUPLICATE_ENTRY, REQUIRED_FIELD
from gen.diff.canonical import canonical
from gen.diff.fields import changes
from gen.diff.live import drop_assigned, is_live
from gen.diff.model import NODE, SECRET, Change
from gen.kube.manifest import FAKE_LABEL, Identity, Manifest
from gen.schema.catalog import catalog_for
from gen.values.field import Field

_OPEN_IN_A_SECRET = (("type",), ("immutable",), ("metadata", "labels"))


class Pair(NamedTuple):
    identity: Identity
    old: Manifest
    new: Manifest
    before: Field  # both in canonical form
    after: Field
    changes: list[Change]

    def differs(self, *path: str) -> bool:
        return bool((self.before.at(*path).value or None) != (self.after.at(*path).value or None))


def by_identity(manifests: list[Manifest]) -> dict[Identity, Manifest]:
    found: dict[Identity, Manifest] = {}
    problems: list[Diagnostic] = []
    for each in manifests:
        needed = {"apiVersion": each.api_version, "kind": each.kind, "metadata.name": each.identity.name}
        if missing := next((key for key, value in needed.items() if not value), None):
            problems.append(each.field.report(REQUIRED_FIELD, f"it needs {missing} to be compared"))
        elif (first := found.setdefault(stored_identity(each), each)) is not each and first.body != each.body:
            note = first.field.note("the first")
            problems.append(each.field.report(DUPLICATE_ENTRY, "it stands twice on one side", "", note))
    if problems:
        raise InputError(problems)
    return found


def stored_identity(manifest: Manifest) -> Identity:
    """As a server would store it."""
    identity, kind = manifest.identity, catalog_for(None).kind(manifest.api_version, manifest.kind)
    if kind is None or kind.namespaced == bool(identity.namespace):
        return identity
    return identity._replace(namespace="default" if kind.namespaced else "")


def compare_objects(identity: Identity, old: Manifest, new: Manifest) -> Pair | None:
    """None if they do not differ."""
    if old.body == new.body:
        return None
    before, after = canonical(old), canonical(new)
    old_is_live, new_is_live = is_live(old), is_live(new)
    if old.group_kind == NODE and (old_is_live or new_is_live):
        is_ours = old_is_live != new_is_live or Field(after)["metadata"]["labels"][FAKE_LABEL]
        for body in (before, after):
            _drop_status(body, ("nodeInfo",) if is_ours else ("nodeInfo", "capacity", "allocatable"))
    if old_is_live and not new_is_live:
        before = _as_declared(old, before, new)
    elif new_is_live and not old_is_live:
        after = _as_declared(new, after, old)
    elif not old_is_live:  # a server answers in any version that it has
        before["apiVersion"], after["apiVersion"] = old.api_version, new.api_version
    found = list(changes(before, after))
    if old.group_kind == SECRET:
        found = [_masked(change) for change in found]
    return Pair(identity, old, new, Field(before), Field(after), found) if found else None


def _as_declared(live: Manifest, body: dict[str, Any], declared: Manifest) -> dict[str, Any]:
    # Without a schema, the canonical form shares its parts with the manifest.
    if catalog_for(None).kind(live.api_version, live.kind) is None:
        body = deepcopy(body)
    drop_assigned(live, body, declared.body)
    return body


def _drop_status(node: dict[str, Any], keys: tuple[str, ...]) -> None:
    node["status"] = {key: value for key, value in Field(node)["status"].mapping.items() if key not in keys}


def _masked(change: Change) -> Change:
    """Annotations too, since tools keep copies of the whole object in them."""
    if any(change.path[: len(path)] == path for path in _OPEN_IN_A_SECRET):
        return change
    return Change(change.path, change.action, hidden=True)

"""The one place that advises deleting an object: one that is gone from NEW, or has to be made anew."""

from collections.abc import Iterator

from gen.diagnostics import listed
from gen.diff.commands import can_name, kubectl_on_selected
from gen.diff.effects import Outcome
from gen.diff.live import is_live
from gen.diff.model import NODE, Objects, Side
from gen.diff.ownership import data_held, has_claims, is_machine, is_ours, label, other_owner
from gen.kube.manifest import FAKE_LABEL, OWNER_LABEL, POOL_LABEL, Identity, Manifest
from gen.schema.catalog import catalog_for

_NOT_DELETED = "kubectl apply deletes nothing"
_IN_THE_SERVERS_PATH = ("admissionregistration.k8s.io", "apiregistration.k8s.io")


def objection(manifest: Manifest, new: Side) -> str:
    """Why no command deletes this object of OLD. Empty if one may."""
    if held := data_held(manifest):
        return f"deleting it destroys {held}"
    if is_machine(manifest):
        return "it is not a fake Node"
    if other := other_owner(manifest, new.owner):
        return f"its owner is {other}"
    if not is_ours(manifest, new.owner):
        return "no owner label proves that it is ours"
    return "" if can_name(manifest.identity) else "kubectl cannot be given its name safely"


def withheld(message: str, reason: str) -> str:
    return f"{message}; no command is given, because {reason}"


def _with_claims(message: str, manifest: Manifest) -> str:
    return f"{message}; a StatefulSet's claims and their data stay" if has_claims(manifest) else message


def recreation(old: Manifest, refused: list[str], new: Side) -> Outcome:
    message = f"the server refuses a change to {listed(refused)}"
    if reason := objection(old, new):
        return Outcome("immutable", withheld(f"{message}, so the object has to be made anew", reason))
    return Outcome(
        "immutable", _with_claims(f"{message}: delete the object, then apply again", old), "delete"
    )


def removals(removed: Objects, after: Objects, old: Side, new: Side) -> Iterator[tuple[Identity, Outcome]]:
    namesakes: dict[tuple[str, str], list[Manifest]] = {}
    for identity, manifest in after.items():
        namesakes.setdefault((identity.kind, identity.name), []).append(manifest)
    pools = {label(each, POOL_LABEL) for each in after.values() if each.group_kind == NODE}
    for identity, manifest in sorted(removed.items(), key=lambda item: _turn(item[1])):
        reason = objection(manifest, new)
        if any(_may_be_one(manifest, each) for each in namesakes.get((identity.kind, identity.name), ())):
            reason = "NEW has an object of this name that may be the same one"
        if reason:
            yield identity, Outcome("not-deleted", withheld(_NOT_DELETED, reason))
        # Only a config or a tree is sure to show a pool whole.
        elif old.node_files is not None and (labels := _gone_pool(manifest, pools)):
            command = kubectl_on_selected("delete", labels)
            yield identity, Outcome("not-deleted", _NOT_DELETED, commands=(command,))
        else:
            yield identity, Outcome("not-deleted", _with_claims(_NOT_DELETED, manifest), "delete")


def _turn(manifest: Manifest) -> int:
    """A webhook goes before the server that answers it, and a custom resource before its controller."""
    if manifest.identity.group in _IN_THE_SERVERS_PATH:
        return 0
    if catalog_for(None).kind(manifest.api_version, manifest.kind) is None:
        return 1
    return 2 if manifest.pod_path is not None else 3


def _may_be_one(old: Manifest, new: Manifest) -> bool:
    """kubectl fills in a missing namespace, and `extensions` served the objects of other groups."""
    groups, namespaces = ({old.identity[part], new.identity[part]} for part in (0, 2))
    return (len(groups) == 1 or "extensions" in groups) and (len(namespaces) == 1 or "" in namespaces)


def _gone_pool(node: Manifest, staying: set[str]) -> dict[str, str]:
    """Labels that select a removed pool's fake Nodes, and neither real ones nor another owner's."""
    if node.group_kind != NODE or is_live(node):
        return {}
    labels = {key: label(node, key) for key in (OWNER_LABEL, FAKE_LABEL, POOL_LABEL)}
    return labels if all(labels.values()) and labels[POOL_LABEL] not in staying else {}

"""Deletes the leftovers that the plan showed, and no other object that has come to bear their names."""

import time
from collections.abc import Iterator, Sequence
from itertools import groupby

from gen.commands.apply.leftovers import Leftover, labelled, uid
from gen.diagnostics import listed, refusal
from gen.diff.model import NODE
from gen.diff.ownership import data_held, is_ours
from gen.kube.manifest import Manifest
from gen.kubectl.client import Kubectl, failure, reference
from gen.kubectl.rules import STILL_THERE
from gen.schema.catalog import catalog_for

# kubectl sends a uid only in a raw call, which takes one object. Fake Nodes come in thousands and hold
# nothing, so more than these go in one call, by name.
_MOST_NODES_SINGLY = 10
_SECONDS_TO_GO = 60
_WEBHOOKS, _CUSTOM, _SERVERS, _REST = range(4)


def prune(kubectl: Kubectl, owner: str, leftovers: Sequence[Leftover]) -> Iterator[Manifest]:
    """Gives each object once the server has taken its deletion."""
    doomed = sorted((each for each in leftovers if not each.holds), key=_turn)
    for _, planned in groupby(doomed, _turn):
        # The plan may have waited long for its answer.
        batch = _still_ours(kubectl, owner, list(planned))
        singly, nodes = batch, [each.manifest for each in batch if each.manifest.group_kind == NODE]
        if len(nodes) > _MOST_NODES_SINGLY:
            objects = map(reference, nodes)
            kubectl.run("delete", "--ignore-not-found", "--wait=false", "-f", "-", objects=objects)
            yield from nodes
            singly = [each for each in batch if each.manifest.group_kind != NODE]
        yield from (each.manifest for each in singly if _delete(kubectl, owner, each))
        _await_finalizers(kubectl, owner, batch)


def _turn(leftover: Leftover) -> int:
    """What needs a server goes before it, and a server before its rights and its configuration."""
    manifest = leftover.manifest
    if manifest.identity.group == "admissionregistration.k8s.io":
        return _WEBHOOKS
    if manifest.pod_path is not None or manifest.identity.group == "apiregistration.k8s.io":
        return _SERVERS
    return _REST if catalog_for(None).kind(manifest.api_version, manifest.kind) else _CUSTOM


def _still_ours(kubectl: Kubectl, owner: str, planned: list[Leftover]) -> list[Leftover]:
    live = labelled(kubectl, owner, (each.resource for each in planned))
    now = {(each.identity, uid(each)): each for each in live if is_ours(each, owner) and not data_held(each)}
    return [
        each._replace(manifest=now[key])
        for each in planned
        if (key := (each.manifest.identity, uid(each.manifest))) in now
    ]


def _delete(kubectl: Kubectl, owner: str, leftover: Leftover) -> bool:
    """An object keeps its uid when another owner takes it, so one that was written to is judged again."""
    if _delete_if(kubectl, leftover, "uid", "resourceVersion"):
        return True
    # Its controller may write more often than we can read.
    return any(_delete_if(kubectl, each, "uid") for each in _still_ours(kubectl, owner, [leftover]))


def _delete_if(kubectl: Kubectl, leftover: Leftover, *unchanged: str) -> bool:
    metadata = leftover.manifest.body["metadata"]
    options = {
        "apiVersion": "v1",
        "kind": "DeleteOptions",
        "preconditions": {key: metadata[key] for key in unchanged if key in metadata},
        "propagationPolicy": "Background",  # or a Job would leave its pods
    }
    path = leftover.resource.path(leftover.manifest)
    answer = kubectl.run("delete", "--raw", path, "-f", "-", objects=[options], check=False)
    is_another = "(Conflict)" in answer.errors and ("UID" in answer.errors or "resourceVersion" in unchanged)
    if answer.status and not (is_another or "(NotFound)" in answer.errors):
        raise failure(answer)
    return not answer.status


def _await_finalizers(kubectl: Kubectl, owner: str, deleted: list[Leftover]) -> None:
    """The controller that has to let an object go may be in the next batch."""
    held = [each for each in deleted if each.manifest.body["metadata"].get("finalizers")]
    deadline, pause = time.monotonic() + _SECONDS_TO_GO, 0.25
    while held and (held := _still_ours(kubectl, owner, held)):
        if (left := deadline - time.monotonic()) <= 0:
            first = held[0].manifest
            finalizers = listed(first.body["metadata"].get("finalizers") or ["its grace period"])
            others = f", and so are {len(held) - 1:,} more" if len(held) > 1 else ""
            message = f"{first.identity} is deleted, but held by {finalizers}{others}"
            hint = "pruning stopped, as what is left may be needed to release it; run apply again later"
            raise refusal(STILL_THERE, message, None, hint)
        time.sleep(min(pause := pause * 2, left))

"""Deletes the leftovers that the plan showed, and no other object that has come to bear their names."""

import time
from collections.abc import Iterator, Sequence
from itertools import groupby

from gen.commands.apply.leftovers import Leftover, labelled, uid
from gen.diagnostics import listed, refusal
from gen.diff.ownership import data_held, is_ours
from gen.kube.manifest import Manifest
from gen.kubectl.client import Kubectl, failure, reference
from gen.kubectl.rules import STILL_THERE
from gen.schema.catalog import catalog_for

# kubectl sends a uid only in a raw call, which takes one object. More than these go in one call, by name.
_MOST_SINGLY = 10
_SECONDS_TO_GO = 60
_WEBHOOKS, _CUSTOM, _SERVERS, _REST = range(4)


def prune(kubectl: Kubectl, owner: str, leftovers: Sequence[Leftover]) -> Iterator[Manifest]:
    """Gives each object once the server has taken its deletion."""
    doomed = sorted((each for each in leftovers if not each.holds), key=_turn)
    for _, planned in groupby(doomed, _turn):
        # The plan may have waited long for its answer.
        batch = _still_ours(kubectl, owner, list(planned))
        if len(batch) > _MOST_SINGLY:
            objects = [reference(each.manifest) for each in batch]
            kubectl.run("delete", "--ignore-not-found", "--wait=false", "-f", "-", objects=objects)
            yield from (each.manifest for each in batch)
        else:
            yield from (each.manifest for each in batch if _delete(kubectl, each))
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


def _delete(kubectl: Kubectl, leftover: Leftover) -> bool:
    options = {
        "apiVersion": "v1",
        "kind": "DeleteOptions",
        "preconditions": {"uid": uid(leftover.manifest)},
        "propagationPolicy": "Background",  # or a Job would leave its pods
    }
    path = leftover.resource.path(leftover.manifest)
    answer = kubectl.run("delete", "--raw", path, "-f", "-", objects=[options], check=False)
    is_gone = "(NotFound)" in answer.errors or ("(Conflict)" in answer.errors and "UID" in answer.errors)
    if answer.status and not is_gone:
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

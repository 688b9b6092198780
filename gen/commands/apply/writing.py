"""Carries out a plan, and keeps count of what is done, so that a failure can tell."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from gen.commands.apply.plan import Plan
from gen.commands.apply.takeover import Target
from gen.diagnostics import InputError, listed, refusal
from gen.diagnostics.rules import PROGRAM_FAILED
from gen.diff.commands import compact
from gen.diff.objects import Pair
from gen.files.programs import Finished
from gen.kube.crds import CRD, defined_kind
from gen.kube.manifest import LAST_APPLIED, Identity, Manifest
from gen.kube.sections import section
from gen.kubectl import objects
from gen.kubectl.client import Body, Kubectl, failure, reference

_PAUSES = (0.2, 0.5, 1, 2, 4, 8, 15, 15, 15, 15, 15, 15, 15)  # two minutes in all
_STARTING = re.compile(
    r"failed calling (admission )?webhook|conversion webhook|no matches for kind|ensure CRDs are installed"
    r"|currently unable to handle the request|could not find the requested resource"
    r"|serviceaccount \S+ not found"
)
_HANDOVERS = 4  # a controller may write an object between our reading and writing it


class Writer:
    def __init__(self, kubectl: Kubectl, plan: Plan, status: Callable[[str], None]) -> None:
        self._kubectl, self._plan, self._status = kubectl, plan, status
        self.applied: set[Identity] = set()

    def write(self, manifests: Sequence[Manifest]) -> None:
        writes = self._plan.writes
        # Before the record of the last apply changes, which tells a second run what the config dropped.
        self._set_capacities(self._plan.capacities)
        self._apply([each for each in writes if each.identity[:2] == CRD])
        kinds = {each.identity[:2] for each in writes}
        written = {each.identity for each in writes}
        crds = [each for each in manifests if each.group_kind == CRD]
        self._establish(
            [each for each in crds if each.identity in written or defined_kind(each.field) in kinds]
        )
        self._apply([each for each in writes if each.identity[:2] != CRD])

    def _establish(self, crds: Sequence[Manifest]) -> None:
        for seconds in (*_PAUSES, 0):
            live = objects.read(self._kubectl, crds)
            crds = [each for each in crds if not objects.is_established(live.get(each.identity, each))]
            if not crds:
                return
            conditions = [one for each in live.values() for one in each.field["status"]["conditions"]]
            clashes = [
                each["message"].text
                for each in conditions
                if (each["type"].text, each["status"].text) == ("NamesAccepted", "False")
            ]
            if clashes:
                break
            self._status(f"waiting for {crds[0].identity} to be established")
            objects.pause(seconds)
        message = f"the server has not established {listed(each.identity for each in crds)}"
        raise refusal(PROGRAM_FAILED, message, None, "\n".join(clashes))

    def _apply(self, targets: Sequence[Target]) -> None:
        self._take_over([each for each in targets if each.inherits])
        for seconds in (*_PAUSES, 0):
            failed = [each for batch in _batches(targets) if (each := self._send(batch)).status]
            if not failed:
                return
            left = [each for each in targets if each.identity not in self.applied]
            said = [complaint for each in failed for complaint in objects.complaints(each)]
            # A port or an address may have been freed by an object that came later.
            passing = [
                _STARTING.search(each) or ("already allocated" in each and len(left) < len(targets))
                for each in said
            ]
            if not (seconds and said and all(passing)):
                raise failure(failed[0]._replace(errors="\n".join(said)))
            targets = left
            self._status(f"trying {len(left):,} again: {said[0].splitlines()[0]}")
            objects.pause(seconds)

    def _send(self, batch: Sequence[Target]) -> Finished:
        output, total, before = bytearray(), len(self._plan.writes), len(self.applied)
        lines = 0

        def count(piece: bytes) -> None:
            nonlocal lines
            output.extend(piece)
            lines += piece.count(b"\n")
            self._status(f"applying [{before + lines:,}/{total:,}]")

        count(b"")
        force = ["--force-conflicts"] if batch[0].needs_force else []
        try:
            bodies = (each.body for each in batch)
            return objects.apply(self._kubectl, bodies, *force, "-o", "name", on_output=count)
        finally:
            self._note(batch, Counter(output.decode(errors="replace").splitlines()))

    def _note(self, batch: Sequence[Target], printed: Counter[str]) -> None:
        """kubectl prints no namespace, so the server is asked about namesakes of which only some passed."""
        sent = Counter(objects.printed_name(each.identity) for each in batch)
        unsure = []
        for each in batch:
            name = objects.printed_name(each.identity)
            if printed[name] >= sent[name]:
                self.applied.add(each.identity)
            elif printed[name]:
                unsure.append(each)
        with suppress(InputError):
            live = objects.read(self._kubectl, [each.manifest for each in unsure])
            for each in (each for each in unsure if each.identity in live):
                if _record(live[each.identity].body) == (_record(each.body) or None):
                    self.applied.add(each.identity)

    def _take_over(self, targets: Sequence[Target]) -> None:
        if not targets:
            return
        self._status("taking over fields")
        if untracked := [each for each in targets if each.is_untracked]:
            objects.apply(self._kubectl, (reference(each.manifest) for each in untracked))
            targets = self._afresh(targets)
        for left in reversed(range(_HANDOVERS)):
            if not targets:
                return
            bodies = (each.handed_over() for each in targets)
            finished = self._kubectl.run(
                "replace", "--validate=false", "-f", "-", objects=bodies, check=False
            )
            if not finished.status:
                return
            said = objects.complaints(finished)
            if not (left and all("(Conflict)" in each or _STARTING.search(each) for each in said)):
                raise failure(finished)
            objects.pause(_PAUSES[_HANDOVERS - left] if any(map(_STARTING.search, said)) else 0)
            targets = self._afresh(targets)

    def _afresh(self, targets: Sequence[Target]) -> list[Target]:
        live = objects.read(self._kubectl, [each.manifest for each in targets])
        found = (Target(each.manifest, live.get(each.identity)) for each in targets)
        return [each for each in found if each.inherits]

    def _set_capacities(self, pairs: Sequence[Pair]) -> None:
        """One call for all Nodes that change alike, as those of a pool do."""
        alike: dict[str, list[Manifest]] = {}
        for pair in pairs:
            status = {
                part: dict.fromkeys(pair.before["status"][part].mapping) | pair.after["status"][part].mapping
                for part in ("capacity", "allocatable")
            }
            alike.setdefault(compact(status), []).append(pair.new)
        for text, nodes in alike.items():
            self._status(f"setting the capacity of {len(nodes):,} fake Nodes")
            # In an argument, any user of the machine could read a secret.
            if objects.client_minor(self._kubectl) >= 24 and not nodes[0].holds_secret:
                patch = ("--subresource=status", "--type=merge", "-p", f'{{"status":{text}}}')
                self._kubectl.run("patch", *patch, "-f", "-", objects=map(reference, nodes))
            else:
                self._replace_statuses(nodes, json.loads(text))

    def _replace_statuses(self, nodes: Sequence[Manifest], wanted: Body) -> None:
        """An old kubectl reaches a status only by its path, and so needs a call for each Node."""
        for node in objects.read(self._kubectl, nodes).values():
            status = dict(node.body.get("status") or {})
            for part, amounts in wanted.items():
                merged = (status.get(part) or {}) | amounts
                status[part] = {name: amount for name, amount in merged.items() if amount is not None}
            path = f"/api/v1/nodes/{node.identity.name}/status"
            self._kubectl.run("replace", "--raw", path, "-f", "-", objects=[node.body | {"status": status}])


def _record(body: Body) -> str:
    return str((body["metadata"].get("annotations") or {}).get(LAST_APPLIED, ""))


def _batches(targets: Sequence[Target]) -> list[list[Target]]:
    """Namespaces, the rest, and webhooks. Only what the plan found contested is forced, and comes second.

    So a field that another manager took since the plan is not taken from it.
    """
    batches: dict[tuple[int, bool, bool], list[Target]] = {}
    for each in targets:
        turn = 1 if each.identity[:2] == ("", "Namespace") else section(each.manifest)[0]
        # A pod that started before its ConfigMap changed would keep the old one.
        key = turn, each.manifest.pod_path is not None, each.needs_force
        batches.setdefault(key, []).append(each)
    return [batches[key] for key in sorted(batches)]

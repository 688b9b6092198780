"""What applying changed objects does, and what it leaves undone."""

from collections.abc import Iterator
from typing import NamedTuple

from gen.diagnostics import listed
from gen.diff.canonical import canonical
from gen.diff.commands import kubectl, status_patch, withdrawal
from gen.diff.live import is_live, last_applied
from gen.diff.model import NODE, Effect, Item, Objects
from gen.diff.objects import Pair
from gen.kube.manifest import CAPACITY_ANNOTATIONS, Identity
from gen.kube.workloads import data_references

_ROLLING = ("DaemonSet", "Deployment", "StatefulSet")


class Outcome(NamedTuple):
    """An effect on one object. Objects with equal outcomes are told together."""

    type: str
    message: str
    verb: str = ""  # of kubectl, which is given the objects and then `arguments`
    arguments: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()  # the same for all objects

    def on(self, objects: list[Identity]) -> Effect:
        commands = kubectl(self.verb, objects, *self.arguments) if self.verb else ()
        return Effect(self.type, objects, self.message, self.commands or commands)


def outcomes(pair: Pair, config: str) -> Iterator[Outcome]:
    """Of a change that the server takes."""
    if only_the_server_has_more(pair):
        yield Outcome("kept", "these fields were set on the server, and kubectl apply leaves them there")
    elif pair.identity[:2] == NODE:
        yield from _node_status(pair, config)
    elif pair.new.kind == "Pod":
        if any(change.path[-1] == "image" for change in pair.changes):
            yield Outcome("restart", "the containers with a new image restart")
    elif pair.new.pod_path and pair.differs(*pair.new.pod_path):
        yield _rollout(pair)


def only_the_server_has_more(pair: Pair) -> bool:
    """kubectl removes only what it once applied, but it replaces a list without keys whole."""
    return (
        all(
            change.action == "removed"
            and not change.is_under("status")
            and all(step.keyed for step in change.path if isinstance(step, Item))
            for change in pair.changes
        )
        and not is_live(pair.new)
        and (applied := last_applied(pair.old)) is not None
        and canonical(applied) == canonical(pair.new)
    )


def _rollout(pair: Pair) -> Outcome:
    kind, spec = pair.new.kind, pair.after["spec"]
    if kind == "CronJob":
        return Outcome("no-restart", "its next Job gets the change; running ones do not")
    if spec["updateStrategy"]["type"].text == "OnDelete":
        return Outcome("no-restart", "its strategy is OnDelete: a pod gets the change when you delete it")
    if kind not in _ROLLING or spec["replicas"].value == 0:
        return Outcome("no-restart", "only new pods get the change")
    if spec["paused"]:
        return Outcome("no-restart", "it is paused: its pods restart when it is resumed")
    if spec["strategy"]["type"].text == "Recreate":
        return Outcome("restart", "its pods restart, and all stop before the first new one starts")
    if partition := spec["updateStrategy"]["rollingUpdate"]["partition"].number:
        return Outcome("restart", f"its pods from number {partition} up restart")
    return Outcome("restart", "its pods restart in a rolling update")


def _node_status(pair: Pair, config: str) -> Iterator[Outcome]:
    resources = [each for each in pair.changes if each.path[1:2] in (("capacity",), ("allocatable",))]
    capacity, _, names = CAPACITY_ANNOTATIONS
    before, after = (side["metadata"]["annotations"] for side in (pair.before, pair.after))
    # The controller acts on a change of the annotations, and removes only what an earlier one named.
    if (
        resources
        and after[capacity]
        and any(before[key].text != after[key].text for key in CAPACITY_ANNOTATIONS)
    ):
        named = before[names].text if after[names] else ""
        left = [each for each in resources if each.action == "removed" and f'"{each.path[-1]}":' not in named]
        if left != resources:
            yield Outcome("capacity", "the fake nodes' controller sets the new capacity")
        resources = left
    if any(change.action != "removed" for change in resources):
        outcome = Outcome("node-status", "kubectl apply does not change a Node's capacity")
        if config:
            apply = "kubectl apply --server-side --force-conflicts --subresource=status -f -"
            yield outcome._replace(commands=(f"genmanifests node-status {config} | {apply}",))
        else:
            status = {part: pair.after["status"][part].mapping for part in ("capacity", "allocatable")}
            yield outcome._replace(verb="patch", arguments=status_patch(status))
    if dropped := sorted({str(change.path[-1]) for change in resources if change.action == "removed"}):
        message = f"neither kubectl apply nor node-status removes {listed(dropped)}"
        yield Outcome("dropped-resource", message, "patch", withdrawal(dropped))
    if pair.differs("status", "nodeInfo"):
        yield Outcome("node-info", "kubectl apply stores nodeInfo only when it creates a Node")


def stale_readers(pairs: list[Pair], staying: Objects) -> Iterator[tuple[Identity, Outcome]]:
    """The workloads whose configuration changes while their pods stay."""
    data = {pair.identity for pair in pairs if pair.differs("data") or pair.differs("binaryData")}
    rolled = {pair.identity for pair in pairs if pair.differs("spec", "template")}
    for identity, manifest in staying.items() if data else ():
        if identity.kind in _ROLLING and identity not in rolled and (pod := manifest.pod) is not None:
            read = {
                Identity("", kind, identity.namespace, name.text)
                for kind, name, _ in data_references(pod["spec"])
            }
            if changed := sorted(read & data):
                message = f"it reads {listed(changed)}, but its pods do not restart"
                verb = "" if manifest.field["spec"]["paused"] else "rollout restart"
                yield identity, Outcome("no-restart", message, verb)

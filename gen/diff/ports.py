"""Ports and addresses that one `kubectl apply` does not bring where they belong."""

from collections.abc import Iterator
from typing import Any

from gen.diagnostics import listed
from gen.diff.commands import compact, kubectl, kubectl_on_last_applied
from gen.diff.deletions import withheld
from gen.diff.effects import Outcome
from gen.diff.model import SERVICE, Objects
from gen.diff.objects import Pair
from gen.kube.manifest import Identity, Manifest
from gen.values.field import Field

_CONFUSED = (
    "client-side apply tells ports apart by number alone, and so confuses TCP and UDP:"
    " set the list whole, then apply again"
)
_WHOLE = {"$patch": "replace"}


def _claims(service: Manifest) -> set[str]:
    """What only one Service of a cluster can have."""
    spec = Field(service.body)["spec"]
    address = spec["clusterIP"].text
    return {*map(_claim, spec["ports"]), f"clusterIP {address}" if address not in ("", "None") else ""} - {""}


def _claim(port: Field) -> str:
    return f"nodePort {port['nodePort'].value}" if port["nodePort"] else ""


def moves(before: Objects, after: Objects, deleted: set[Identity]) -> Iterator[tuple[Identity, Outcome]]:
    """For each Service that has what NEW gives to another. `deleted` are those that a command deletes."""
    wanted = {claim: key for key, each in after.items() if key[:2] == SERVICE for claim in _claims(each)}
    held = {claim: key for key, each in before.items() if key[:2] == SERVICE for claim in _claims(each)}
    moving = {claim for claim, holder in held.items() if wanted.get(claim, holder) != holder}
    for holder in sorted({held[claim] for claim in moving}):
        lost = sorted(claim for claim in moving if held[claim] == holder)
        message = f"it has {listed(lost)}, which {listed(sorted({wanted[each] for each in lost}))} needs"
        if holder in deleted:
            verb = "" if holder in after else "delete"  # else it is deleted as immutable
            yield holder, Outcome("port-moved", f"{message}: delete it, then apply again", verb)
        elif holder not in after or any(claim.startswith("clusterIP") for claim in lost):
            yield holder, Outcome("port-held", withheld(message, "it is not ours to delete"))
        else:
            commands = _release(holder, before[holder], after[holder], moving)
            yield holder, Outcome("port-moved", f"{message}: free it, then apply again", commands=commands)


def _release(identity: Identity, old: Manifest, new: Manifest, moving: set[str]) -> tuple[str, ...]:
    """The server keeps a nodePort for as long as its port keeps its name, so that gets another for now.

    Deleting the Service would free it too, but would give up its addresses.
    """
    names = {port["name"].text for port in Field(old.body)["spec"]["ports"] if _claim(port) in moving}
    ports = [
        {key: value for key, value in port.mapping.items() if key != "nodePort"}
        | ({"name": f"moving-{position}"} if port["name"].text in names else {})
        for position, port in enumerate(Field(new.body)["spec"]["ports"])
    ]
    patch = compact({"spec": {"ports": ports}})
    return kubectl("patch", [identity], "--type=merge", "-p", patch) if ports else ()


def _shares_a_number(ports: Field, key: str) -> bool:
    numbers = [str(port[key].value) for port in ports]
    return len(set(numbers)) < len(numbers)


def confusions(pair: Pair) -> Iterator[Outcome]:
    if pair.identity[:2] == SERVICE:
        lists = [side["spec"]["ports"] for side in (pair.before, pair.after)]
        if pair.differs("spec", "ports") and any(_shares_a_number(each, "port") for each in lists):
            yield _set_whole(pair.identity, _service_ports(pair.new))
    elif (path := pair.new.pod_path) is not None and (patch := _container_ports(pair, (*path, "spec"))):
        yield _set_whole(pair.identity, patch)


def after_release(identity: Identity, service: Manifest) -> Iterator[Outcome]:
    """A port that was renamed to free its nodePort has to get its name back."""
    if _shares_a_number(Field(service.body)["spec"]["ports"], "port"):
        yield _set_whole(identity, _service_ports(service))


def _service_ports(service: Manifest) -> dict[str, Any]:
    """With the type, which decides whether a port may have a nodePort."""
    spec = Field(service.body)["spec"]
    ports = [*(port.value for port in spec["ports"]), _WHOLE]
    return {"spec": {"type": spec["type"].text or "ClusterIP", "ports": ports}}


def _container_ports(pair: Pair, path: tuple[str, ...]) -> dict[str, Any]:
    patch: dict[str, Any] = {}
    for group in ("initContainers", "containers"):
        was, now, written = (
            {each["name"].text: each["ports"] for each in side.at(*path)[group]}
            for side in (pair.before, pair.after, Field(pair.new.body))
        )
        for name in (name for name in now if name in was and was[name].value != now[name].value):
            if any(_shares_a_number(each[name], "containerPort") for each in (was, now)):
                ports = [*(port.value for port in written[name]), _WHOLE]
                patch.setdefault(group, []).append({"name": name, "ports": ports})
    for key in reversed(path) if patch else ():
        patch = {key: patch}
    return patch


def _set_whole(identity: Identity, patch: dict[str, Any]) -> Outcome:
    """In kubectl's record of the last apply too, from which the next one would work out the same mistake."""
    text = compact(patch)
    commands = (*kubectl("patch", [identity], "-p", text), *kubectl_on_last_applied(identity, text))
    return Outcome("shared-port", _CONFUSED, commands=commands)

"""What a cluster holds that has our owner and is no longer rendered."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from gen.diagnostics import Diagnostic, InputError
from gen.diff.clusters import Groups
from gen.diff.effects import Outcome
from gen.diff.model import Report
from gen.diff.ownership import data_held, is_ours, label
from gen.kube.manifest import ADDON_LABEL, OWNER_LABEL, Manifest
from gen.kubectl.client import Kubectl
from gen.kubectl.discovery import Discovery, Resource, discover
from gen.kubectl.rules import SILENT_API, UNSEARCHED_API

_API_SERVICE = ("apiregistration.k8s.io", "APIService")


class Leftover(NamedTuple):
    manifest: Manifest
    resource: Resource
    holds: str  # why it is kept: what deleting it would destroy


class Leftovers(NamedTuple):
    found: Sequence[Leftover] = ()
    warnings: Sequence[Diagnostic] = ()

    @property
    def doomed(self) -> list[Leftover]:
        return [each for each in self.found if not each.holds]

    def added_to(self, report: Report, is_pruning: bool) -> Report:
        """What is kept is told, but is no difference: no run would ever make it go."""
        groups = Groups()
        for manifest, _, holds in self.found:
            if holds:
                message = f"no longer rendered, but kept, because deleting it destroys {holds}"
                groups.follow(manifest.identity, [Outcome("not-deleted", message)])
                continue
            groups.add("removed", manifest.identity, [])
            if not is_pruning:
                message = "no longer rendered, and deleted only with --prune"
                groups.follow(manifest.identity, [Outcome("not-deleted", message)])
        entries, effects = [*report.entries, *groups.entries.values()], [*report.effects, *groups.effects()]
        return report._replace(entries=entries, effects=effects)


def uid(manifest: Manifest) -> str:
    return str(manifest.body["metadata"].get("uid", ""))


def find_leftovers(
    kubectl: Kubectl, owner: str, rendered: Sequence[Manifest], only: Collection[str] = ()
) -> Leftovers:
    """In three calls. `rendered` is the whole config's even with `only`: an object can change its addon."""
    server = discover(kubectl)
    warnings = _judge_silence(kubectl, server, owner, rendered)
    # One object can be served by several groups, as Ingresses were, and then has one uid in all of them.
    views: dict[object, list[Manifest]] = {}
    for each in labelled(kubectl, owner, server.resources.values()):
        views.setdefault(uid(each) or each.identity, []).append(each)
    wanted = _Wanted(rendered, {name.partition(".")[2] for name in server.extensions})
    found = []
    for same in views.values():
        manifest = max(same, key=lambda each: (bool(data_held(each)), each.identity.group != "extensions"))
        if (
            all(is_ours(each, owner) and not wanted.may_be(each) for each in same)
            and (not only or label(manifest, ADDON_LABEL) in only)
            and manifest.group_kind in server.resources
        ):
            found.append(Leftover(manifest, server.resources[manifest.group_kind], data_held(manifest)))
    return Leftovers(found, warnings)


def labelled(kubectl: Kubectl, owner: str, resources: Iterable[Resource]) -> list[Manifest]:
    names = ",".join(sorted({each.name for each in resources}))
    return kubectl.get(names, "--all-namespaces", f"--selector={OWNER_LABEL}={owner}")


class _Wanted:
    def __init__(self, rendered: Sequence[Manifest], extension_groups: set[str]) -> None:
        self._extension_groups = extension_groups
        self._places: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for group, kind, namespace, name in (each.identity for each in rendered):
            self._places.setdefault((kind, name), []).append((group, namespace))

    def may_be(self, live: Manifest) -> bool:
        """kubectl fills in a missing namespace, and a server drops one that the kind does not take.

        An extension server can show another group's object under a uid of its own, as Calico's does.
        """
        group, kind, namespace, name = live.identity
        return any(
            (its_group == group or bool({group, its_group} & self._extension_groups))
            and (its_namespace == namespace or "" in (namespace, its_namespace))
            for its_group, its_namespace in self._places.get((kind, name), ())
        )


def _judge_silence(
    kubectl: Kubectl, server: Discovery, owner: str, rendered: Sequence[Manifest]
) -> list[Diagnostic]:
    """A dead APIService of our own stops nothing, since this run may be the one that mends or deletes it."""
    coming = {each.identity.name for each in rendered if each.group_kind == _API_SERVICE}
    warnings, errors = [], []
    for name, reason in sorted(server.silent.items()):
        version, _, group = name.partition(".")
        message, service = f"the API {group}/{version} does not answer", server.extensions.get(name)
        if name in coming or (service and is_ours(service, owner)):
            hint = kubectl.masked(reason)
            warnings.append(
                Diagnostic(UNSEARCHED_API, f"{message}, and was not searched for leftovers", None, hint)
            )
        else:
            look = kubectl.command("describe", "apiservice", name)
            hint = f"{kubectl.masked(reason)}\nmend its server or remove its APIService; see: {look}"
            errors.append(
                Diagnostic(SILENT_API, f"{message}, so leftovers in it cannot be found", None, hint)
            )
    if errors:
        raise InputError(errors)
    return warnings

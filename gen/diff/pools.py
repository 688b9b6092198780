"""Real pools: their files, and what the nodes that have joined need when those change."""

import shlex
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from gen.diagnostics import listed
from gen.diff.checkpoints import stale_checkpoints
from gen.diff.fields import action, line_diff
from gen.diff.kubelet import Files, Kubelet, is_read_by_kubelet, kubelet_of, unit_drop_ins
from gen.diff.model import NODE_FILE, Change, Effect, Entry, Side
from gen.diff.node_traits import NodeTraits, declared_traits, trait_outcomes
from gen.kube.manifest import FAKE_LABEL, POOL_LABEL, Identity, is_private

_RESTART = "systemctl daemon-reload && systemctl restart kubelet"
_ONE_NODE = '"${NODE:?}"'  # the shell runs nothing while this is unset
_FOR_A_FILE = {
    "added": "put it on each node, and reload what reads it",
    "changed": "replace it on each node, and reload what reads it",
    "removed": "it stays on each node until you remove it, or put back the file that it replaced",
}


class _Pool(NamedTuple):
    name: str
    files: Files
    kubelet: Kubelet
    traits: NodeTraits | None  # None without a drop-in among `ours`
    ours: Collection[str] = ()  # the paths of the files that an addon declares as its kubelet's
    modes: Mapping[str, int] = {}

    @property
    def subject(self) -> list[Identity]:
        return [Identity("", "pool", "", self.name)]

    def apart_from_name(self) -> object:
        traits = self.traits and self.traits._replace(labels=self.traits.labels | {POOL_LABEL: ""})
        others = {path: text for path, text in self.files.items() if path not in self.ours}
        # Other addons' files may hold the name.
        return traits, self.kubelet.flags | {"node-labels": []}, self.kubelet.config, others.keys()


def pools_of(side: Side) -> dict[str, NodeTraits]:
    return {name: pool.traits for name, pool in _pools(side).items() if pool.traits}


def _pools(side: Side) -> dict[str, _Pool]:
    by_pool: dict[str, Files] = {}
    modes: dict[str, dict[str, int]] = {}
    for file in side.node_files or ():
        modes.setdefault(file.pool, {})[file.path] = file.mode
        by_pool.setdefault(file.pool, {})[file.path] = file.text
    advertised = dict(_advertised(side)) if by_pool else {}
    pools = {}
    for name, files in sorted(by_pool.items()):
        ours = [
            path for path in files if path in side.declarations.kubelet_files and is_read_by_kubelet(path)
        ]
        units = unit_drop_ins(ours)
        kubelet = kubelet_of(files, units)
        traits = declared_traits(kubelet, advertised.get(name)) if units else None
        pools[name] = _Pool(name, files, kubelet, traits, ours, modes[name])
    return pools


def _advertised(side: Side) -> Iterator[tuple[str, str]]:
    """Each pool that has a DaemonSet to write its resources, with those."""
    for each in (each for each in side.manifests if each.kind == "DaemonSet"):
        for advertiser in side.declarations.advertisers:
            pool = each.identity.name.removeprefix(advertiser.name_prefix)
            if pool != each.identity.name and (pod := each.pod) is not None:
                for variable in pod["spec"]["containers"][0]["env"]:
                    if variable["name"].text == advertiser.variable:
                        yield pool, variable["value"].text


def compare_pools(old: Side, new: Side) -> tuple[list[Entry], list[Effect]]:
    if old.node_files is None or new.node_files is None:
        return [], []
    was, now = _pools(old), _pools(new)
    gone = [pool for name, pool in was.items() if name not in now and pool.traits]
    come = [pool for name, pool in now.items() if name not in was]
    renamed = _renamed(gone, come)
    effects: list[Effect] = []
    for before, after in [*((was[name], now[name]) for name in was if name in now), *renamed]:
        effects += _joined_nodes(before, after)
    taken = {pool.name for pair in renamed for pool in pair}
    gone, come = ([pool for pool in each if pool.name not in taken] for each in (gone, come))
    for pool in gone:
        effects += _left_behind(pool, [each for each in come if each.traits], len(gone) == 1)
    # A pool shows only through its files, so one that gets its first or loses its last may have nodes.
    nothing = _Pool("", {}, Kubelet({}, {}), None)
    for pool in come:
        effects += _file_effects(nothing, pool) if pool.traits else _joined_nodes(nothing, pool)
    for name, pool in was.items():
        if name not in now and not pool.traits:
            effects += _joined_nodes(pool, nothing._replace(name=name))
    return _file_entries(old, new), _told_once(effects)


def _file_entries(old: Side, new: Side) -> list[Entry]:
    before, after = (
        {Identity("", NODE_FILE, file.pool, file.path): file for file in side.node_files or ()}
        for side in (old, new)
    )
    entries: dict[tuple[object, ...], Entry] = {}
    for file in sorted(before | after):
        was, now = before.get(file), after.get(file)
        verb, changes = action(was, now), []
        if was and now:
            if was.mode != now.mode:
                changes.append(Change(("mode",), verb, f"{was.mode:04o}", f"{now.mode:04o}"))
            if was.text != now.text:
                # A tree does not tell which of its values are secret.
                hidden = any(
                    side.secrets is None and is_private(each.mode) for side, each in ((old, was), (new, now))
                )
                lines = () if hidden else line_diff(was.text, now.text)
                changes.append(Change((), verb, lines=lines, hidden=hidden))
        if changes or verb != "changed":
            entries.setdefault((verb, file.name, *changes), Entry(verb, [], changes)).objects.append(file)
    return list(entries.values())


def _file(pool: _Pool, path: str) -> Identity:
    return Identity("", NODE_FILE, pool.name, path)


def _told_once(effects: list[Effect]) -> list[Effect]:
    """A file's effect names all its pools, and comes before any restart."""
    files: dict[tuple[str, str], Effect] = {}
    for effect in effects:
        if effect.type == "node-file":
            first = files.setdefault((effect.objects[0].name, effect.message), effect._replace(objects=[]))
            first.objects.extend(effect.objects)
    return [*files.values(), *(effect for effect in effects if effect.type != "node-file")]


def _renamed(gone: list[_Pool], come: list[_Pool]) -> list[tuple[_Pool, _Pool]]:
    """Only where nothing but the name changes, and no other pool fits as well."""
    alike = [(old, new) for old in gone for new in come if old.apart_from_name() == new.apart_from_name()]
    names = [pool.name for pair in alike for pool in pair]
    return [pair for pair in alike if all(names.count(pool.name) == 1 for pool in pair)]


def _left_behind(pool: _Pool, come: list[_Pool], is_the_only_one: bool) -> Iterator[Effect]:
    message = "its real Nodes stay in the cluster, with their files, labels and taints"
    if is_the_only_one and len(come) == 1:
        yield Effect("pool-removed", pool.subject, message)
        # Other machines may as well be taking its place, so these must not run when they are pasted.
        for effect in _joined_nodes(pool, come[0]):
            if effect.type != "node-file":
                condition = f"only if it is {pool.name} renamed, {effect.message}"
                yield effect._replace(
                    message=condition, commands=tuple(f"# {each}" for each in effect.commands)
                )
        return
    if come:
        message += "; to get the commands for a renamed pool, rename one at a time"
    yield Effect("pool-removed", pool.subject, message)


def _joined_nodes(old: _Pool, new: _Pool) -> Iterator[Effect]:
    yield from _file_effects(old, new)
    if stale := stale_checkpoints(old.kubelet, new.kubelet):
        yield _without_checkpoints(new, stale)
    elif _kubelet_lines(old) != _kubelet_lines(new):
        message = "put the new files on each of its nodes, and restart the kubelet there"
        yield Effect("kubelet-restart", new.subject, message, (_RESTART,))
    if old.traits and new.traits:
        yield from _trait_effects(old.name, old.traits, new, new.traits)


def _file_effects(old: _Pool, new: _Pool) -> Iterator[Effect]:
    for path in sorted(old.files | new.files):
        before, after = old.files.get(path), new.files.get(path)
        # The kubelet's effect tells of our own files, but copying the new ones removes none.
        if before != after and (path not in new.ours or after is None):
            yield Effect("node-file", [_file(new, path)], _FOR_A_FILE[action(before, after)])
        # Writing over a file does not change its mode.
        if before is not None and after is not None and old.modes[path] != new.modes[path]:
            yield Effect(
                "node-file", [_file(new, path)], f"set its mode to {new.modes[path]:04o} on each node"
            )


def _kubelet_lines(pool: _Pool) -> dict[str, list[str]]:
    return {
        path: [line for line in text.splitlines() if not line.startswith("#")]
        for path, text in pool.files.items()
        if is_read_by_kubelet(path)
    }


def _without_checkpoints(pool: _Pool, stale: dict[str, list[str]]) -> Effect:
    causes = listed(cause for each in stale.values() for cause in each)
    message = (
        f"after a change to {causes}, a restart alone can leave the kubelet dead: "
        "for one node at a time, put the new files there, set NODE to its name, and run this"
    )
    steps = ("systemctl stop kubelet", shlex.join(["rm", "-f", *stale]), "systemctl daemon-reload")
    on_node = " && ".join(f"sudo {step}" for step in (*steps, "systemctl start kubelet"))
    # One line, so that nothing follows a step that fails.
    command = (
        f"kubectl drain {_ONE_NODE} --ignore-daemonsets"
        f" && ssh {_ONE_NODE} {shlex.quote(on_node)}"
        f" && kubectl uncordon {_ONE_NODE}"
    )
    return Effect("kubelet-state", pool.subject, message, (command,))


def _trait_effects(name: str, old: NodeTraits, pool: _Pool, new: NodeTraits) -> Iterator[Effect]:
    # The name may be a fake pool's by now, or may have been one whose Nodes were never deleted.
    selector = f"{POOL_LABEL}={name},!{FAKE_LABEL}"
    for outcome in trait_outcomes(old, new):
        command = shlex.join(["kubectl", outcome.verb, "nodes", "-l", selector, *outcome.arguments])
        if outcome.verb == "patch":  # it takes no selector
            nodes = shlex.join(["kubectl", "get", "nodes", "-l", selector, "-o", "name"])
            command = f"{nodes} | xargs -r kubectl patch {shlex.join(outcome.arguments)}"
        message = outcome.message
        if outcome.verb == "label" and name != pool.name:
            message = f"its Nodes still have the label of the pool {name}"
        yield Effect(outcome.type, pool.subject, message, (command,))

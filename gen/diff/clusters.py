"""Two states of one cluster: objects paired, and equal changes told once."""

from collections import Counter
from collections.abc import Iterable

from gen.diff.commands import kubectl_on_pool
from gen.diff.effects import Outcome, outcomes, stale_readers
from gen.diff.live import is_live, is_real_node, is_the_clusters_own
from gen.diff.marks import compare_node
from gen.diff.model import NODE, Change, Effect, Entry, Report, Side
from gen.diff.objects import Pair, by_identity, compare_objects
from gen.diff.pools import compare_pools, pools_of
from gen.field import Field
from gen.manifest import POOL_LABEL, Identity, Manifest

_Objects = dict[Identity, Manifest]
_NOT_DELETED = "kubectl apply deletes nothing"
_ORDER = ("added", "changed", "removed")


class _Groups:
    """Gathers the objects of one kind and namespace to which the same happens."""

    def __init__(self) -> None:
        self.entries: dict[tuple[object, ...], Entry] = {}
        self.outcomes: dict[tuple[object, Outcome], list[Identity]] = {}

    def add(self, action: str, identity: Identity, changes: list[Change]) -> None:
        key = (action, identity[:3], repr(changes))
        self.entries.setdefault(key, Entry(action, [], changes)).objects.append(identity)

    def follow(self, identity: Identity, found: Iterable[Outcome]) -> None:
        for outcome in found:
            self.outcomes.setdefault((identity[:3], outcome), []).append(identity)

    def effects(self) -> list[Effect]:
        return [outcome.on(objects) for (_, outcome), objects in self.outcomes.items()]


def compare_sides(old: Side, new: Side, cluster: str = "") -> Report:
    before, after = by_identity(old.manifests), by_identity(new.manifests)
    groups = _Groups()
    pairs = [
        pair
        for identity, manifest in after.items()
        if identity in before and (pair := compare_objects(identity, before[identity], manifest))
    ]
    _add_changed(groups, pairs, new.config)
    for identity, outcome in stale_readers(pairs, after):
        groups.follow(identity, [outcome])
    for identity in _only_in(after, before):
        groups.add("added", identity, [])
    _add_removed(groups, _only_in(before, after), before)
    _add_real_nodes(groups, before, after, new, live_is_old=True)
    _add_real_nodes(groups, after, before, old, live_is_old=False)
    files, pool_effects = compare_pools(old, new)
    entries = sorted(groups.entries.values(), key=lambda entry: _ORDER.index(entry.action))
    effects = sorted(groups.effects(), key=lambda effect: effect.type != "immutable")
    return Report(cluster, entries + files, effects + pool_effects)


def _add_changed(groups: _Groups, pairs: list[Pair], config: str) -> None:
    for pair in pairs:
        groups.add("changed", pair.identity, pair.changes)
        groups.follow(pair.identity, outcomes(pair, config))


def _only_in(side: _Objects, other: _Objects) -> list[Identity]:
    both_live = any(map(is_live, other.values()))
    return [
        identity
        for identity, each in side.items()
        if identity not in other and not is_the_clusters_own(each) and (both_live or not is_real_node(each))
    ]


def _pool(manifest: Manifest) -> str:
    is_node = manifest.group_kind == NODE
    return Field(manifest.body)["metadata"]["labels"][POOL_LABEL].text if is_node else ""


def _add_removed(groups: _Groups, removed: list[Identity], before: _Objects) -> None:
    staying = Counter(map(_pool, before.values()))
    staying.subtract(_pool(before[identity]) for identity in removed)
    for identity in removed:
        groups.add("removed", identity, [])
        outcome = Outcome("not-deleted", _NOT_DELETED, "delete")
        # A live side may show only a part of a pool, and a selector would reach the rest.
        if (pool := _pool(before[identity])) and not staying[pool] and not is_live(before[identity]):
            outcome = Outcome("not-deleted", _NOT_DELETED, command=kubectl_on_pool("delete", pool))
        elif identity[:2] == ("", "Namespace"):
            outcome = outcome._replace(message=f"{_NOT_DELETED}; deleting a Namespace deletes all in it")
        groups.follow(identity, [outcome])


def _add_real_nodes(groups: _Groups, live: _Objects, other: _Objects, side: Side, live_is_old: bool) -> None:
    """No render has a real Node, so its pool stands in for it."""
    if side.node_files is None:
        return
    pools = pools_of(side)
    for identity, node in live.items():
        if identity not in other and (name := _pool(node)) and is_real_node(node):
            changes, found = compare_node(node, pools.get(name), live_is_old)
            if changes:
                groups.add("changed", identity, changes)
            groups.follow(identity, found)

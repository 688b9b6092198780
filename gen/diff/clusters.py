"""Two states of one cluster: objects paired, and equal changes told once."""

from collections.abc import Iterable

from gen.addons.declarations import built_in_declarations
from gen.diff import ports
from gen.diff.commands import in_context
from gen.diff.deletions import recreation, removals, withheld
from gen.diff.effects import Outcome, only_the_server_has_more, outcomes, stale_readers
from gen.diff.immutable import refused_fields
from gen.diff.live import is_live, is_real_node, is_the_clusters_own
from gen.diff.model import NODE, Change, Effect, Entry, Objects, Report, Side
from gen.diff.node_traits import compare_node
from gen.diff.objects import Pair, by_identity, compare_objects
from gen.diff.ownership import is_ours, other_owner
from gen.diff.pools import compare_pools, pools_of
from gen.kube.manifest import POOL_LABEL, Identity, Manifest
from gen.values.field import Field

# Their commands clear the way for a second apply, in this order. All others need it to have succeeded.
_BEFORE_APPLYING_AGAIN = ("immutable", "port-moved", "shared-port")
_ORDER = ("added", "changed", "removed")


class Groups:
    """Gathers the objects of one kind and namespace to which the same happens."""

    def __init__(self) -> None:
        self.entries: dict[tuple[object, ...], Entry] = {}
        self.outcomes: dict[tuple[object, Outcome], dict[Identity, None]] = {}

    def add(self, action: str, identity: Identity, changes: list[Change]) -> None:
        key = (action, identity[:3], repr(changes))
        self.entries.setdefault(key, Entry(action, [], changes)).objects.append(identity)

    def follow(self, identity: Identity, found: Iterable[Outcome]) -> None:
        for outcome in found:
            self.outcomes.setdefault((identity[:3], outcome), {})[identity] = None

    def effects(self) -> list[Effect]:
        return [outcome.on(list(objects)) for (_, outcome), objects in self.outcomes.items()]


def compare_sides(old: Side, new: Side, cluster: str = "") -> Report:
    # A tree declares nothing, and must be read as the config that it is compared with.
    declared = built_in_declarations() | old.declarations | new.declarations
    old, new = old._replace(declarations=declared), new._replace(declarations=declared)
    before, after = by_identity(old.manifests), by_identity(new.manifests)
    groups = Groups()
    pairs = [
        pair
        for identity, manifest in after.items()
        if identity in before and (pair := compare_objects(identity, before[identity], manifest))
    ]
    recreated = _add_changed(groups, pairs, new)
    staying = {
        key: each for key, each in after.items() if key in before and not _other_holder(before[key], new)
    }
    for identity, outcome in stale_readers(pairs, staying):
        groups.follow(identity, [outcome])
    for identity in _only_in(after, before):
        groups.add("added", identity, [])
    # Between two live sides nothing is applied, so each difference is told, whoever owns the object.
    is_plan = not any(map(is_live, after.values()))
    extra = {identity: before[identity] for identity in _only_in(before, after)}
    removed = {
        key: each
        for key, each in extra.items()
        if not (is_plan and is_live(each)) or is_ours(each, new.owner)
    }
    for identity in removed:
        groups.add("removed", identity, [])
    if is_plan:
        last = dict(removals(removed, after, old, new))
        _add_moves(groups, before, after, recreated, last)
        for identity, outcome in last.items():
            groups.follow(identity, [outcome])
    _add_real_nodes(groups, before, after, new, live_is_old=True)
    _add_real_nodes(groups, after, before, old, live_is_old=False)
    files, pool_effects = compare_pools(old, new)
    entries = sorted(groups.entries.values(), key=lambda entry: _ORDER.index(entry.action))
    effects = _in_order(groups.effects() + pool_effects, new.apply)
    if not is_plan:
        effects = [effect._replace(commands=()) for effect in effects]
    if context := new.context or old.context:
        effects = [
            effect._replace(commands=tuple(in_context(each, context) for each in effect.commands))
            for effect in effects
        ]
    return Report(cluster, entries + files, effects, len(extra) - len(removed))


def _in_order(effects: list[Effect], apply: str) -> list[Effect]:
    """What clears the way, a second apply, what completes it, and last the deletion of what it replaced."""
    first = [effect for kind in _BEFORE_APPLYING_AGAIN for effect in effects if effect.type == kind]
    rest = [effect for effect in effects if effect.type not in _BEFORE_APPLYING_AGAIN]
    # A DaemonSet that is still there could write a resource back as soon as it is taken off a Node.
    early = "DaemonSet" if any(effect.type == "dropped-resource" for effect in rest) else None
    rest.sort(
        key=lambda each: 0 if each.type != "not-deleted" else -1 if each.objects[0].kind == early else 1
    )
    if not apply:  # half of the steps would leave the object deleted
        reason = "NEW is not a file that a command could apply again"
        first = [
            each._replace(message=withheld(each.message, reason), commands=()) if each.commands else each
            for each in first
        ]
    elif helped := [at for at, each in enumerate(first) if each.commands or each.type != "immutable"]:
        first[helped[-1]] = first[helped[-1]]._replace(commands=(*first[helped[-1]].commands, apply))
    return first + rest


def _other_holder(old: Manifest, new: Side) -> str:
    """Whose live object NEW would overwrite, if someone else's."""
    if not is_live(old):
        return ""
    other = other_owner(old, new.owner) if new.owner else ""
    return f"owner {other}" if other else "a machine" if is_real_node(old) else ""


def _add_changed(groups: Groups, pairs: list[Pair], new: Side) -> set[Identity]:
    """Gives the objects that a command deletes, to be made anew."""
    recreated = set()
    for pair in pairs:
        groups.add("changed", pair.identity, pair.changes)
        if not is_live(pair.new) and (holder := _other_holder(pair.old, new)):
            found = [Outcome("not-ours", f"it belongs to {holder}, and the apply would take it over")]
        elif only_the_server_has_more(pair):
            found = list(outcomes(pair, new.config))
        elif refused := refused_fields(pair):
            found = [recreation(pair.old, refused, new)]
            recreated |= {pair.identity} if found[0].verb else set()
        else:
            found = [*ports.confusions(pair), *outcomes(pair, new.config)]
        groups.follow(pair.identity, found)
    return recreated


def _add_moves(
    groups: Groups, before: Objects, after: Objects, recreated: set[Identity], last: dict[Identity, Outcome]
) -> None:
    """A removed Service that is in another's way cannot wait, and is taken out of `last`."""
    deleted = recreated | {identity for identity, outcome in last.items() if outcome.verb}
    for identity, outcome in ports.moves(before, after, deleted):
        groups.follow(identity, [outcome])
        if outcome.verb:
            del last[identity]
        elif outcome.commands:
            groups.follow(identity, ports.after_release(identity, after[identity]))


def _only_in(side: Objects, other: Objects) -> list[Identity]:
    both_live = any(map(is_live, other.values()))
    return [
        identity
        for identity, each in side.items()
        if identity not in other and not is_the_clusters_own(each) and (both_live or not is_real_node(each))
    ]


def _pool(manifest: Manifest) -> str:
    is_node = manifest.group_kind == NODE
    return Field(manifest.body)["metadata"]["labels"][POOL_LABEL].text if is_node else ""


def _add_real_nodes(groups: Groups, live: Objects, other: Objects, side: Side, live_is_old: bool) -> None:
    """No render has a real Node, so its pool stands in for it."""
    if side.node_files is None:
        return
    pools = pools_of(side)
    for identity, node in live.items():
        if identity not in other and (name := _pool(node)) and is_real_node(node):
            changes, found = compare_node(node, pools.get(name), side.declarations, live_is_old)
            if changes:
                groups.add("changed", identity, changes)
            groups.follow(identity, found)

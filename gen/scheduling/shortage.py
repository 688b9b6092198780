"""What certainly does not fit, in whatever order the scheduler takes the pods."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gen.diagnostics import counted, listed
from gen.scheduling.needs import amount_text
from gen.scheduling.placement import Fit, place
from gen.scheduling.room import Counts, Group, Load, is_counted

_NAMED = 3


class Shortage(NamedTuple):
    loads: list[Load]
    cause: str
    nodes: int = 0  # how many more it takes at least, where more would help
    where: str = ""

    @property
    def who(self) -> str:
        names = [str(load.workload.identity) for load in self.loads]
        rest = [counted(len(names) - _NAMED, "other")] if names[_NAMED:] else []
        return listed(names[:_NAMED] + rest) + (" together" if names[1:] else "")

    @property
    def remedy(self) -> str:
        return f"at least {counted(self.nodes, 'more node')} of {self.where}" if self.nodes else ""


def shortages(counts: Counts) -> list[Shortage]:
    if not counts.groups:
        return []
    found = [each for load in counts.loads if load.is_daemon for each in _left_out(load)]
    crowded = {group.pool.name: group.crowded_by for group in counts.groups if group.crowded_by}
    found += (
        Shortage(loads, f"they ask for more than a node of {name} has") for name, loads in crowded.items()
    )
    loads = _wanted(counts)
    alone = {load: each for load in loads if (each := _alone(load, counts.groups))}
    together = [
        each
        for each in _together([load for load in loads if load.homes and not load.needs.ends], counts.groups)
        if each.nodes > max((alone[load].nodes for load in each.loads if load in alone), default=0)
    ]
    return [*found, *alone.values(), *together]


def least_use(counts: Counts) -> dict[str, dict[str, float]]:
    """For each pool, the part of each resource that DaemonSets and workloads with no other pool ask for."""
    asked: dict[str, Counter[str]] = {group.pool.name: Counter() for group in counts.groups}
    sizes: dict[str, Counter[str]] = {name: Counter() for name in asked}
    for group in counts.groups:
        share = sum((Counter(load.needs.amounts) for load in group.crowded_by), group.daemons)
        asked[group.pool.name].update({name: each * group.count for name, each in share.items()})
        sizes[group.pool.name].update({name: each * group.count for name, each in group.allocatable.items()})
    for load in _wanted(counts):
        if len(pools := {group.pool.name for group in load.homes}) == 1 and not load.needs.ends:
            asked[pools.pop()].update({name: n * load.needs.pods for name, n in load.needs.amounts.items()})
    return {
        pool: {name: asked[pool][name] / size for name, size in sizes[pool].items() if size} for pool in asked
    }


def _wanted(counts: Counts) -> list[Load]:
    """Where the config describes no real node, its addons run on nodes that we do not know."""
    has_real = any(not group.pool.fake for group in counts.groups)
    return [
        load
        for load in counts.loads
        if load.needs.pods and not load.is_daemon
        # The render has already reported an addon that no pool admits.
        if not load.workload.addon or (has_real and (load.homes or _too_small(load)))
    ]


def _too_small(load: Load) -> dict[str, str]:
    return {group.pool.name: room.verdict.reason for group, room in load.rooms.items() if room.too_small}


def _left_out(daemon: Load) -> Iterator[Shortage]:
    reasons = {
        group.pool.name: room.verdict.reason
        for group, room in daemon.rooms.items()
        if room.too_small
        and group.count
        and place(daemon.workload, daemon.row.pod_spec, group.nodes).fit >= Fit.LATER
    }
    if reasons:
        yield Shortage([daemon], _by_pool(reasons))


def _by_pool(reasons: dict[str, str]) -> str:
    told = [f"on {pool}: {reason}" for pool, reason in reasons.items()]
    return "; ".join(
        told[:_NAMED] + ([f"and {counted(len(told) - _NAMED, 'other pool')}"] if told[_NAMED:] else [])
    )


def _alone(load: Load, groups: Sequence[Group]) -> Shortage | None:
    if not (homes := load.homes):
        reasons = _too_small(load) or {
            group.pool.name: room.verdict.reason for group, room in load.rooms.items()
        }
        return Shortage([load], f"no node can take one of its pods ({_by_pool(reasons)})")
    most = load.at_most(homes)
    if most is None or most >= load.needs.pods:
        return None
    best = max(homes, key=lambda group: load.rooms[group].each or 0)
    room, missing = load.rooms[best], load.needs.pods - most
    cause = f"at most {most:,} of its {counted(load.needs.pods, 'pod')} can run"
    cause += f", limited by {room.limit}" if room.limit else ""
    return Shortage([load], cause, -(-missing // (room.each or missing)), _where(best, homes, groups))


def _where(best: Group, homes: Sequence[Group], groups: Sequence[Group]) -> str:
    zones = {group.zone for group in homes if group.pool is best.pool}
    is_narrowed = any(group.pool is best.pool and group.zone not in zones for group in groups)
    return best.pool.name + (f" in zone {listed(sorted(zones), 'or')}" if is_narrowed else "")


def _together(loads: list[Load], groups: Sequence[Group]) -> Iterator[Shortage]:
    """Workloads that are confined to some nodes cannot ask for more than those have in all."""
    homes = {load: frozenset(load.homes) for load in loads}
    own = list(dict.fromkeys(homes.values()))
    joined: list[frozenset[Group]] = []  # where workloads compete, directly or through others
    for area in own:
        met = [each for each in joined if each & area]
        joined = [*(each for each in joined if not each & area), area.union(*met)]
    for area in dict.fromkeys([*own, *joined]):
        inside = [load for load in loads if homes[load] <= area]
        found = _exceeded(inside, [group for group in groups if group in area], groups)
        if worst := max(found, key=lambda each: each.nodes, default=None):
            yield worst


def _exceeded(loads: list[Load], area: list[Group], groups: Sequence[Group]) -> Iterator[Shortage]:
    takers: dict[str, dict[Load, int]] = {}
    ports = set()
    for load in loads:
        own = {str(port): 1 for port in load.needs.ports if not port.address}
        ports |= set(own)
        for name, amount in (load.needs.amounts | own).items():
            takers.setdefault(name, {})[load] = amount * load.needs.pods
    for name, asks in takers.items():
        free = {group: 1 if name in ports else group.free(name) for group in area}
        known = {group: each for group, each in free.items() if each is not None and is_counted(group)}
        if len(asks) < 2 or len(known) < len(area):
            continue
        asked, there = sum(asks.values()), sum(each * group.count for group, each in known.items())
        if asked > there:
            best = max(known, key=known.__getitem__)
            cause = f"they ask for {amount_text(name, asked)} {name}, "
            cause += f"and their nodes have {amount_text(name, there)} free"
            if name in ports:
                cause = f"{asked:,} pods need {name} on {counted(there, 'node')}"
            largest = sorted(asks, key=asks.__getitem__, reverse=True)
            yield Shortage(largest, cause, -(-(asked - there) // known[best]), _where(best, area, groups))

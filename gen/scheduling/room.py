"""How many pods of each workload a pool has room for. Each count is an upper bound."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gen.config import Config
from gen.kube.manifest import POOL_LABEL, Manifest
from gen.scheduling.needs import Needs, Port, amount_text, avoids, needs_of, quantities, whole_amounts
from gen.scheduling.placement import ZONE, Fit, Nodes, Row, Verdict, fake_node, place, placement, pool_nodes
from gen.values.field import Field


class Group:
    """Nodes of one pool that are alike. Zones and patches split a fake pool into several."""

    def __init__(self, nodes: Nodes, allocatable: dict[str, int], count: int) -> None:
        self.nodes = nodes
        self.pool = nodes.pool
        self.allocatable = allocatable
        self.count = count
        self.zone = nodes.labels.get(ZONE, "")
        self.daemons: Counter[str] = Counter()  # their share of each node
        self.ports: list[Port] = []  # and their ports
        self.residents: list[Manifest] = []  # the DaemonSets that have that share
        self.crowded_by: list[Load] = []  # DaemonSets that each fit, but not all together

    def free(self, name: str) -> int | None:
        """A real node may have what its pool does not state."""
        if name not in self.allocatable and not self.pool.fake:
            return None
        return self.allocatable.get(name, 0) - self.daemons[name]


class Room(NamedTuple):
    """For one workload, on each node of a group."""

    verdict: Verdict
    each: int | None  # None if nothing that is known limits it
    limit: str = ""
    too_small: bool = False


class Cell(NamedTuple):
    """For one workload, on a pool."""

    pool: str
    verdict: Verdict
    fits: bool | None
    at_most: int | None
    limit: str


class Load:
    def __init__(self, row: Row, needs: Needs) -> None:
        self.row = row
        self.workload = row.workload
        self.needs = needs
        self.is_daemon = row.workload.kind == "DaemonSet"
        self.rooms: dict[Group, Room] = {}

    @property
    def homes(self) -> list[Group]:
        return [group for group, room in self.rooms.items() if room.each != 0]

    def at_most(self, groups: Sequence[Group]) -> int | None:
        counts = [(self.rooms[group].each, group.count) for group in groups if group.count]
        if any(each is None for each, _ in counts):
            return None
        return sum((each or 0) * count for each, count in counts)

    def cells(self) -> Iterator[Cell]:
        by_pool: dict[str, list[Group]] = {}
        for group in self.rooms:
            by_pool.setdefault(group.pool.name, []).append(group)
        for nodes, verdict in self.row.verdicts():
            groups = by_pool[nodes.pool.name]
            rooms = {group: self.rooms[group] for group in groups}
            group, best = max(
                rooms.items(), key=lambda pair: (pair[1].each != 0, pair[1].too_small, pair[1].each or 0)
            )
            if best.too_small or Fit.NO in (best.verdict.fit, verdict.fit):
                verdict = best.verdict
            is_known = all(group.free(name) is not None for name in self.needs.amounts if name != "pods")
            fits = False if best.each == 0 else True if is_known and is_counted(group) else None
            yield Cell(nodes.pool.name, verdict, fits, self.at_most(groups), best.limit)


class Counts(NamedTuple):
    groups: list[Group]
    loads: list[Load]


def is_counted(group: Group) -> bool:
    """A real pool that states no size may not have stated its count either."""
    return group.pool.fake or bool(group.allocatable)


def count_room(config: Config, manifests: Sequence[Manifest]) -> Counts:
    classes = {each.identity.name: each.field for each in manifests if each.kind == "RuntimeClass"}
    loads = []
    for row in placement(config, manifests):
        row.pod_spec = _admitted(row.pod_spec, classes)
        loads.append(Load(row, needs_of(row.workload, row.pod_spec, config.version)))
    groups = list(_groups(config, manifests))
    daemons = [load for load in loads if load.is_daemon]
    for group in groups:
        for load in daemons:
            load.rooms[group] = _room(load, group)
        _set_aside(group, daemons)
        for load in loads:
            if not load.is_daemon:
                load.rooms[group] = _room(load, group)
    return Counts(groups, loads)


def _admitted(spec: Field, classes: Mapping[str, Field]) -> Field:
    """With what its RuntimeClass adds."""
    if (runtime := classes.get(spec["runtimeClassName"].text)) is None:
        return spec
    added = {
        "overhead": spec["overhead"].mapping or runtime["overhead"]["podFixed"].mapping,
        "nodeSelector": spec["nodeSelector"].mapping | runtime["scheduling"]["nodeSelector"].mapping,
        "tolerations": [each.value for each in (*spec["tolerations"], *runtime["scheduling"]["tolerations"])],
    }
    return Field(spec.mapping | added, spec.parent, spec.key)


def _groups(config: Config, manifests: Sequence[Manifest]) -> Iterator[Group]:
    fakes = {pool.name: pool for pool in config.pools if pool.fake}
    alike: dict[str, dict[str, Group]] = {}
    for node in (each.field for each in manifests if each.group_kind == ("", "Node")):
        if pool := fakes.get(node["metadata"]["labels"][POOL_LABEL].text):
            nodes = fake_node(pool, node)._replace(in_one_zone=True)
            size = node["status"]["allocatable"].mapping or node["status"]["capacity"].mapping
            known, key = alike.setdefault(pool.name, {}), repr((nodes.labels, nodes.taints, size))
            if key not in known:
                known[key] = Group(nodes, whole_amounts(quantities(size)), 0)
            known[key].count += 1
    for nodes in pool_nodes(config, manifests):
        field = nodes.pool.field
        if nodes.pool.fake:
            yield from alike[nodes.pool.name].values()
            continue
        size = field["capacity"].mapping | field["allocatable"].mapping
        size = size and field["capacity"].mapping | field["extendedResources"].mapping
        yield Group(nodes, whole_amounts(quantities(size | field["allocatable"].mapping)), nodes.pool.count)


def _set_aside(group: Group, daemons: list[Load]) -> None:
    """Only the share of DaemonSets that are certain to be there."""
    present = [
        load for load in daemons if load.rooms[group].each and load.rooms[group].verdict.fit >= Fit.LATER
    ]
    share = sum((Counter(load.needs.amounts) for load in present), Counter[str]())
    if any((free := group.free(name)) is not None and amount > free for name, amount in share.items()):
        group.crowded_by = present  # which of them is left out depends on their order
    else:
        group.daemons = share
        group.residents = [load.workload for load in present]
        group.ports = [port for load in present for port in load.needs.ports]


def _room(load: Load, group: Group) -> Room:
    nodes, spec, needs = group.nodes, load.row.pod_spec, load.needs
    if spec["nodeName"]:  # it passes the scheduler by, and the kubelet ignores NoSchedule
        nodes = nodes._replace(taints=[taint for taint in nodes.taints if taint.effect == "NoExecute"])
    verdict = place(load.workload, spec, nodes)
    if verdict.fit is Fit.NO:
        return Room(verdict, 0)
    if not is_counted(group):
        return Room(verdict, None)
    limits = []
    for name, amount in needs.amounts.items():
        if (free := group.free(name)) is None:
            continue
        if free < amount:
            after = " after the DaemonSets" if group.daemons[name] else ""
            reason = f"needs {amount_text(name, amount)} {name}, a node has {amount_text(name, free)}{after}"
            return Room(Verdict(Fit.NO, reason), 0, name, too_small=True)
        limits.append((free // amount, name))
    for port in needs.ports:
        if any(map(port.meets, group.ports)):
            return Room(Verdict(Fit.NO, f"a DaemonSet has {port}"), 0, str(port), too_small=True)
        limits.append((1, str(port)))
    if load.is_daemon:
        return Room(verdict, 1)
    for daemon in group.residents:
        if avoids(load.workload, daemon) or avoids(daemon, load.workload):
            reason = f"anti-affinity with {daemon.identity}"
            return Room(Verdict(Fit.NO, reason), 0, "anti-affinity", too_small=True)
    if needs.one_per_node:
        limits.append((1, "anti-affinity"))
    return Room(verdict, *min(limits, key=lambda limit: limit[0])) if limits else Room(verdict, None)

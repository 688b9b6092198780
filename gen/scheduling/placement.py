"""Which workload can run on which pool, by the scheduler's rules for taints, selectors and affinity."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gen.config import Config, Pool
from gen.kube import taints
from gen.kube.cloud import CLOUD_LABELS, is_cloud_controller
from gen.kube.manifest import POOL_LABEL, Manifest
from gen.kube.proxy import is_kube_proxy
from gen.kube.selectors import Requirement, requirements_of
from gen.kube.taints import Taint
from gen.kube.workloads import REQUIRED_NODE_TERMS
from gen.values.field import Field

_ROLES = (taints.MASTER.key, taints.CONTROL_PLANE.key)
HOSTNAME = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
# What the DaemonSet controller adds to each of its pods.
_DAEMON_TOLERATIONS = [
    {"key": f"node.kubernetes.io/{condition}", "operator": "Exists", "effect": effect}
    for effect, conditions in {
        "NoExecute": ("not-ready", "unreachable"),
        "NoSchedule": ("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"),
    }.items()
    for condition in conditions
]


class Fit(enum.IntEnum):
    NO = 0
    MAYBE = 1  # it depends on a label that the config does not know
    LATER = 2  # not on a new node, until a taint is lifted
    YES = 3


class Verdict(NamedTuple):
    fit: Fit
    reason: str = ""
    taint: Taint | None = None  # what decides: a taint of the nodes,
    selector: Field | None = None  # or something that the pod asks for
    waits_for_ever: bool = False  # on a new node, because no cloud controller can lift the taint


class Nodes(NamedTuple):
    """What is known of a pool's nodes."""

    pool: Pool
    labels: dict[str, str]
    taints: list[Taint]
    first_taints: list[Taint]  # those of a new node, which go when it is set up
    absent: frozenset[str] = frozenset()  # labels that are not there, unless the config states them
    in_one_zone: bool = False  # a part of a fake pool, whose labels tell the zone

    def has(self, requirement: Requirement) -> Fit:
        key = requirement.key
        if (
            self.pool.fake
            and key == ZONE
            and not self.in_one_zone
            and (zones := self.pool.settings.get("zones"))
        ):
            return Fit.YES if any(requirement.matches({key: zone}) for zone in zones) else Fit.NO
        # Kubernetes and clouds put labels on real nodes that no config states.
        is_open = key == HOSTNAME or (not self.pool.fake and _is_well_known(key) and key not in _ROLES)
        if is_open and key not in self.labels and key not in self.absent:
            return Fit.MAYBE
        return Fit.YES if requirement.matches(self.labels) else Fit.NO


def _is_well_known(label: str) -> bool:
    return f".{label.rpartition('/')[0]}".endswith((".kubernetes.io", ".k8s.io"))


def pool_nodes(config: Config, manifests: Sequence[Manifest]) -> list[Nodes]:
    """A fake pool is judged by its first Node, which has its controller's taint and any patch."""
    first: dict[str, Field] = {}
    wanted = sum(pool.fake and pool.count > 0 for pool in config.pools)
    for manifest in manifests:
        if len(first) < wanted and manifest.kind == "Node":
            first.setdefault(manifest.field["metadata"]["labels"][POOL_LABEL].text, manifest.field)
    new = [
        taints.NOT_READY,
        *([taints.UNINITIALIZED] if config.cluster["cloudProvider"] == "external" else []),
    ]
    result = []
    for pool in config.pools:
        if not pool.fake:
            known = {"kubernetes.io/os": "linux", **pool.settings.get("nodeSelector", {}), **pool.role_labels}
            result.append(Nodes(pool, known | pool.registered_labels(), pool.registered_taints(), new))
        elif (node := first.get(pool.name)) is not None:
            result.append(fake_node(pool, node))
    return result


def fake_node(pool: Pool, node: Field) -> Nodes:
    labels = {key: value for key, value in node["metadata"]["labels"].mapping.items() if key != HOSTNAME}
    own = [
        Taint(each["key"].text, each["value"].text, each["effect"].text) for each in node["spec"]["taints"]
    ]
    return Nodes(pool, labels, own, [])


_YES = Verdict(Fit.YES)


def place(workload: Manifest, pod_spec: Field, nodes: Nodes) -> Verdict:
    selected = min(_selector_verdicts(pod_spec, nodes), key=_fit, default=_YES)
    if selected.fit is Fit.NO:
        return selected
    tolerations: list[dict[str, Any]] = [toleration.mapping for toleration in pod_spec.each("tolerations")]
    tolerations += _DAEMON_TOLERATIONS if workload.kind == "DaemonSet" else []

    def barring(candidates: list[Taint]) -> Taint | None:
        hard = (taint for taint in candidates if taint.effect != "PreferNoSchedule")
        return next((taint for taint in hard if not any(map(taint.tolerated_by, tolerations))), None)

    if taint := barring(nodes.taints):
        return Verdict(Fit.NO, f"taint {taint}", taint)
    if selected.fit is Fit.YES and (taint := barring(nodes.first_taints)):
        return Verdict(Fit.LATER, f"once a new node has lost the taint {taint}", taint)
    return selected


def _fit(verdict: Verdict) -> Fit:
    return verdict.fit


def _selector_verdicts(pod_spec: Field, nodes: Nodes) -> Iterator[Verdict]:
    def judged(what: str, requirement: Requirement, field: Field) -> Verdict:
        fit = nodes.has(requirement)
        return _YES if fit is Fit.YES else Verdict(fit, f"{what} {requirement}", selector=field)

    def of_term(term: Field) -> Verdict:
        pairs = zip(requirements_of(term.mapping), filter(None, term["matchExpressions"]), strict=True)
        verdicts = [judged("affinity", requirement, field) for requirement, field in pairs]
        verdicts += [
            Verdict(Fit.MAYBE, "affinity to a node's name", selector=each) for each in term["matchFields"]
        ]
        return min(verdicts, key=_fit, default=Verdict(Fit.NO, "an empty affinity term", selector=term))

    if pod_spec.get("nodeName"):
        yield Verdict(Fit.MAYBE, f"nodeName {pod_spec['nodeName'].text}", selector=pod_spec["nodeName"])
    for key, value in pod_spec["nodeSelector"].items():
        yield judged("nodeSelector", Requirement(key, "In", (value.text,)), value)
    if pod_spec.get(*REQUIRED_NODE_TERMS):
        yield max(map(of_term, pod_spec.at(*REQUIRED_NODE_TERMS)), key=_fit)


class Row:
    """One workload against every pool."""

    def __init__(
        self, workload: Manifest, pod_spec: Field, pools: list[Nodes], candidates: list[Nodes]
    ) -> None:
        self.workload = workload
        self.pod_spec = pod_spec
        self.is_kube_proxy = is_kube_proxy(workload)
        self.nodes_stay_uninitialized = False
        self._pools = pools
        self._fits = [(nodes.pool, place(workload, pod_spec, nodes).fit) for nodes in candidates]

    def verdicts(self) -> Iterator[tuple[Nodes, Verdict]]:
        for nodes in self._pools:
            verdict = place(self.workload, self.pod_spec, nodes)
            if self.nodes_stay_uninitialized and verdict.fit is not Fit.NO and not nodes.pool.fake:
                first = self.before_the_cloud(nodes)
                if first.fit is Fit.NO:
                    reason = f"{first.reason}, while no cloud controller can start"
                    verdict = verdict._replace(reason=reason, waits_for_ever=True)
            yield nodes, verdict

    def pools_without_waiting(self) -> list[Pool]:
        """The pools where it need not wait for a new node to be set up."""
        return [pool for pool, fit in self._fits if fit in (Fit.MAYBE, Fit.YES)]

    def before_the_cloud(self, nodes: Nodes) -> Verdict:
        """The verdict for a node that no cloud controller has seen."""
        # A pod that names its node passes the scheduler by, and the kubelet ignores NoSchedule.
        waiting = [] if self.pod_spec["nodeName"] else [taints.UNINITIALIZED]
        new = nodes._replace(taints=[*nodes.taints, *waiting], absent=CLOUD_LABELS)
        return place(self.workload, self.pod_spec, new)

    def pools(self, least: Fit = Fit.MAYBE) -> list[Pool]:
        return [pool for pool, fit in self._fits if fit >= least]


class _PoolIndex:
    """With a DaemonSet for each pool, trying each on all would take time in the square of the pools."""

    def __init__(self, pools: list[Nodes]) -> None:
        self._pools = pools
        self._by_label: dict[tuple[str, str], list[int]] = {}
        self._unstated: dict[str, list[int]] = {}
        for position, nodes in enumerate(pools):
            zones = nodes.pool.settings.get("zones", ()) if nodes.pool.fake else ()
            for label in (*nodes.labels.items(), *((ZONE, zone) for zone in zones)):
                self._by_label.setdefault(label, []).append(position)

    def candidates(self, pod_spec: Field) -> list[Nodes]:
        """The pools, less some that certainly lack a label which the pod asks for."""
        selector = [Requirement(key, "In", (value.text,)) for key, value in pod_spec["nodeSelector"].items()]
        terms = [requirements_of(term.mapping) for term in pod_spec.at(*REQUIRED_NODE_TERMS)] or [[]]
        positions: set[int] = set()
        for term in terms:
            ways = [self._may_match(each) for each in (*selector, *term) if each.operator == "In"]
            if not ways:
                return self._pools
            positions.update(*min(ways, key=lambda lists: sum(map(len, lists))))
        return [self._pools[position] for position in sorted(positions)]

    def _may_match(self, requirement: Requirement) -> list[list[int]]:
        key = requirement.key
        if key not in self._unstated:
            pools = enumerate(self._pools if _is_well_known(key) else ())
            self._unstated[key] = [position for position, nodes in pools if key not in nodes.labels]
        return [self._unstated[key], *(self._by_label.get((key, value), []) for value in requirement.values)]


def placement(config: Config, manifests: Sequence[Manifest]) -> list[Row]:
    pools = pool_nodes(config, manifests)
    candidates = _PoolIndex(pools).candidates
    specs = ((workload, pod["spec"]) for workload in manifests if (pod := workload.pod) is not None)
    rows = [Row(workload, spec, pools, candidates(spec)) for workload, spec in specs]
    if blocked_cloud_controllers(config, rows):
        for row in rows:
            row.nodes_stay_uninitialized = True
    return rows


class Blocked(NamedTuple):
    controller: Row
    waiting: Row  # the controller itself, or the pod network that it needs
    verdict: Verdict  # on the waiting one


def blocked_cloud_controllers(config: Config, rows: Sequence[Row]) -> list[Blocked]:
    """Each cloud controller and why it waits for itself. If one can start, the others only wait for that."""
    if config.cluster["cloudProvider"] != "external":
        return []
    blocked: list[Blocked] = []
    for row in (row for row in rows if is_cloud_controller(row.workload)):
        if all(pool.fake for pool in config.pools):  # the config says nothing of the real nodes but this
            starts = row.pod_spec["nodeName"] or _tolerates(row, taints.UNINITIALIZED)
            causes = [None if starts else Blocked(row, row, Verdict(Fit.NO))]
        else:
            fitting = (nodes for nodes, verdict in row.verdicts() if verdict.fit and not nodes.pool.fake)
            causes = [_blocked_on(nodes, row, rows) for nodes in fitting]
        if None in causes:
            return []
        # One that fits no pool at all is at fault for that, and not for this.
        blocked += filter(None, causes[:1])
    return blocked


def _blocked_on(nodes: Nodes, controller: Row, rows: Sequence[Row]) -> Blocked | None:
    if (verdict := controller.before_the_cloud(nodes)).fit is Fit.NO:
        return Blocked(controller, controller, verdict)
    spec = controller.pod_spec
    if spec["hostNetwork"] and (spec["nodeName"] or _tolerates(controller, taints.NOT_READY)):
        return None
    networks = [
        Blocked(controller, row, row.before_the_cloud(nodes))
        for row in rows
        if _installs_cni(row) and nodes.pool in row.pools()
    ]
    return networks[0] if networks and all(each.verdict.fit is Fit.NO for each in networks) else None


def _tolerates(row: Row, taint: Taint) -> bool:
    return any(taint.tolerated_by(each.mapping) for each in row.pod_spec["tolerations"])


def _installs_cni(row: Row) -> bool:
    """A node is not ready until a pod network has put its file into this folder."""
    paths = (volume["hostPath"]["path"].text.rstrip("/") for volume in row.pod_spec["volumes"])
    return (
        row.workload.kind == "DaemonSet" and bool(row.pod_spec["hostNetwork"]) and "/etc/cni/net.d" in paths
    )

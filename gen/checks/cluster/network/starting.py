"""Each node needs one pod network, which starts while the node is not ready."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from gen.checks.cluster.hints import merge_patch
from gen.checks.cluster.network.discovery import PodNetwork, Role, is_operator
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error
from gen.kube.manifest import Manifest
from gen.kube.taints import NOT_READY
from gen.scheduling.placement import Fit, Row
from gen.values.field import Field

TWO_POD_NETWORKS = error(
    "two-pod-networks",
    "Two pod networks would run on the same nodes, and the names of their CNI config files would decide "
    "which one pods get. Waive this during a migration, or with Multus. For manifests without a config, it "
    "is a warning.",
)
POD_NETWORK_CANNOT_START = error(
    "pod-network-cannot-start",
    "The pod network would not start on a new node, so the node would never become ready.",
)

_OS = "kubernetes.io/os"


def check_starting(
    networks: Sequence[PodNetwork], manifests: Sequence[Manifest], config: Config | None, rows: Sequence[Row]
) -> Iterator[Diagnostic]:
    networks = [network for network in networks if network.role is not Role.CHAINED]
    sole = [network for network in networks if network.role is Role.SOLE]
    row_of = {row.workload: row for row in rows}
    yield from _check_alone(sole, config, row_of)
    for network in sole:
        for workload in (network.manifest, *(each for each in manifests if is_operator(each, network.name))):
            if workload.pod is not None:
                yield from _check_first(network.name, workload, workload.pod["spec"], config)
    # The DaemonSet that Calico's operator makes tolerates every taint.
    if networks and all(network.manifest in row_of for network in networks):
        yield from _check_pools(networks, [row_of[network.manifest] for network in networks])


def _check_alone(
    networks: list[PodNetwork], config: Config | None, row_of: dict[Manifest, Row]
) -> Iterator[Diagnostic]:
    real = {pool for pool in config.pools if not pool.fake} if config else set()

    def meet(one: Manifest, other: Manifest) -> bool:
        if real:
            return bool(
                real.intersection(*(row_of[each].pools(Fit.LATER) for each in (one, other) if each in row_of))
            )
        first, second = (
            each.field.at("spec", "template", "spec", "nodeSelector").mapping for each in (one, other)
        )
        return all(second.get(key, value) == value for key, value in first.items())

    told = set()
    for one, other in combinations(networks, 2):
        if one.name != other.name and other.name not in told and meet(one.manifest, other.manifest):
            told.add(other.name)
            message = f"{other.name} and {one.name} are both pod networks, and a node can have only one"
            addons = dict.fromkeys(filter(None, (other.manifest.addon, one.manifest.addon)))
            hint = (
                f"remove {' or '.join(f'addons.{each}' for each in addons)}"
                if len(addons) == 2
                else "keep one of them"
            )
            rule = TWO_POD_NETWORKS if config else TWO_POD_NETWORKS.as_warning()
            yield other.field.report(rule, message, hint, one.field.note(f"{one.name} is here"))


def _check_first(name: str, workload: Manifest, spec: Field, config: Config | None) -> Iterator[Diagnostic]:
    """What holds on any pool. An operator can also run on an older node, so only a new cluster is stuck."""
    is_daemon = workload.kind == "DaemonSet"
    rule = POD_NETWORK_CANNOT_START if is_daemon else POD_NETWORK_CANNOT_START.as_warning()
    stuck = (
        f"{name} cannot start on a new node"
        if is_daemon
        else f"{name}'s operator cannot start in a new cluster"
    )
    if spec["nodeSelector"][_OS].text == "windows":
        return
    if not spec["hostNetwork"]:
        patch = merge_patch(spec, "{spec: {template: {spec: {hostNetwork: true}}}}")
        message = f"{stuck}: its own pod would wait for the pod network"
        yield spec["hostNetwork"].report(rule, message, patch if config else "set hostNetwork: true")
    if not any(NOT_READY.tolerated_by(each.mapping) for each in spec["tolerations"]):
        message = f"{stuck}: it does not tolerate the taint {NOT_READY}, which stays until the network is up"
        hint = _tolerate_all(spec) if config else "add {operator: Exists} to its tolerations"
        yield spec["tolerations"].report(rule, message, hint)


def _tolerate_all(spec: Field) -> str:
    return merge_patch(spec, "{spec: {template: {spec: {tolerations: [{operator: Exists}]}}}}")


def _check_pools(networks: list[PodNetwork], rows: list[Row]) -> Iterator[Diagnostic]:
    for of_pool in zip(*(row.verdicts() for row in rows), strict=True):
        nodes = of_pool[0][0]
        # Windows nodes often run their network as a service of the host.
        if (
            nodes.pool.fake
            or nodes.labels[_OS] != "linux"
            or any(each.fit is not Fit.NO for _, each in of_pool)
        ):
            continue
        # Of several DaemonSets, the one that a taint keeps away was meant for this pool.
        position = next((index for index, (_, each) in enumerate(of_pool) if each.taint), 0)
        pool, verdict, spec = nodes.pool, of_pool[position][1], rows[position].pod_spec
        name = networks[position].name
        stuck = f"{name} cannot start on the nodes of the pool {pool.name}"
        if verdict.taint is None:
            asked = spec if verdict.selector is None else verdict.selector
            message, hint = (
                f"{stuck}: they do not match its {verdict.reason}",
                "remove the requirement, or give the pool that label",
            )
            yield asked.report(POD_NETWORK_CANNOT_START, message, hint, pool.field.note("the pool"))
            continue
        is_own = verdict.taint in pool.own_taints
        typed = pool.field["taints"][pool.own_taints.index(verdict.taint)] if is_own else pool.field
        message = f"{stuck}: it does not tolerate the taint {verdict.taint}"
        note = spec["tolerations"].note(f"{name}'s tolerations")
        yield typed.report(POD_NETWORK_CANNOT_START, message, _tolerate_all(spec), note)

"""Ports of a node that two programs need."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import groupby

from gen.diagnostics import Diagnostic, Note, listed
from gen.diagnostics.rules import error
from gen.kube.manifest import Manifest
from gen.kube.proxy import PROXY_PORTS
from gen.kube.workloads import containers
from gen.scheduling.placement import Fit, Row
from gen.values.field import Field

HOST_PORT_COLLISION = error(
    "host-port-collision",
    "Two programs need the same port on the same node. For manifests without a config, the nodes are "
    "unknown, so it is a warning.",
)

# Ports that no pod declares.
_KUBELET_PORTS = {10248: "the kubelet", 10250: "the kubelet"}
_PROXY_PORTS = dict.fromkeys(PROXY_PORTS, "kube-proxy")
_CONTROL_PLANE_PORTS = {
    2379: "etcd",
    2380: "etcd",
    6443: "the API server",
    10257: "the controller manager",
    10259: "the scheduler",
}


def _host_ports(pod_spec: Field) -> Iterator[tuple[tuple[int, str], Field]]:
    for container in containers(pod_spec):
        for port in container["ports"]:
            number = port["containerPort"] if pod_spec["hostNetwork"] else port["hostPort"]
            if number:
                yield (number.number, port["protocol"].text or "TCP"), number


def _address(number: Field) -> str:
    """Empty for all of the node's addresses."""
    address = number.parent["hostIP"].text if number.parent else ""
    return "" if address in ("0.0.0.0", "::") else address


def check_host_ports(rows: Sequence[Row]) -> Iterator[Diagnostic]:
    claims: list[tuple[Row, Field]] = []
    # Positions in `claims` by port, pool, and whether a DaemonSet made the claim.
    claimed: dict[tuple[tuple[int, str], str, bool], list[int]] = {}
    proxy_ports = _PROXY_PORTS if any(row.is_kube_proxy for row in rows) else {}
    for row in rows:
        pools = [pool for pool in row.pools(Fit.LATER) if not pool.fake]
        taken = _KUBELET_PORTS | ({} if row.is_kube_proxy else proxy_ports)
        if pools and all(pool.role_labels for pool in pools):
            taken = taken | _CONTROL_PLANE_PORTS
        for port, number in _host_ports(row.pod_spec):
            if port[1] == "TCP" and port[0] in taken:
                yield number.report(
                    HOST_PORT_COLLISION, f"{taken[port[0]]} has port {port[0]} of each node by default"
                )
            names, is_daemon = [pool.name for pool in row.pools(Fit.LATER)], row.workload.kind == "DaemonSet"
            rivals = (claimed.get((port, name, kind), []) for name in names for kind in {True, not is_daemon})
            for other, theirs in (claims[position] for position, _ in groupby(merge(*rivals))):
                apart = _address(number) and _address(theirs) and _address(number) != _address(theirs)
                if other is not row and not apart and (shared := _unavoidably_shared(row, other)):
                    message = (
                        f"{other.workload.identity} needs port {port[0]}/{port[1]} too, on the nodes of "
                        f"{listed(shared)}"
                    )
                    yield number.report(HOST_PORT_COLLISION, message, "", theirs.note("its port is here"))
                    break
            for name in names:
                claimed.setdefault((port, name, is_daemon), []).append(len(claims))
            claims.append((row, number))


def _unavoidably_shared(one: Row, other: Row) -> list[str]:
    """A DaemonSet takes every node of its pools. Another workload may have somewhere else to go."""
    daemons = [row for row in (one, other) if row.workload.kind == "DaemonSet"]
    if not daemons:
        return []
    rest = other if daemons[0] is one else one
    taken = set(daemons[0].pools(Fit.LATER))
    shared = [pool for pool in rest.pools(Fit.LATER) if pool in taken]
    return [pool.name for pool in shared] if len(daemons) == 2 or shared == rest.pools() else []


def is_daemon_with_ports(manifest: Manifest) -> bool:
    is_daemon = manifest.group_kind == ("apps", "DaemonSet")
    return is_daemon and any(_host_ports(manifest.field["spec"]["template"]["spec"]))


def check_daemon_ports(manifests: Sequence[Manifest]) -> Iterator[Diagnostic]:
    """With no pools to go by, DaemonSets that choose their nodes alike are taken to meet."""
    first: dict[object, tuple[Manifest, Note]] = {}
    for daemon in (manifest for manifest in manifests if manifest.group_kind == ("apps", "DaemonSet")):
        spec = daemon.field["spec"]["template"]["spec"]
        nodes = repr([sorted(spec["nodeSelector"].mapping.items()), spec["affinity"]["nodeAffinity"].value])
        for port, number in _host_ports(spec):
            claim = nodes, int(port[0]), str(port[1]), str(_address(number))
            other, theirs = first.setdefault(claim, (daemon, number.note("its port is here")))
            if other.identity != daemon.identity:
                message = f"{other.identity} needs port {port[0]}/{port[1]} of the same nodes"
                yield number.report(HOST_PORT_COLLISION.as_warning(), message, "", theirs)

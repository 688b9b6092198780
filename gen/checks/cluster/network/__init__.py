"""Pod networks and load balancers, against each other, kube-proxy and the cluster's subnets."""

from collections.abc import Iterator, Sequence

from gen.checks.documents.discovery import Found
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.kube.manifest import Manifest
from gen.kube.proxy import is_kube_proxy
from gen.scheduling.placement import Row


def check_network(
    manifests: Sequence[Manifest],
    documents: Sequence[Found],
    config: Config | None = None,
    rows: Sequence[Row] = (),
) -> Iterator[Diagnostic]:
    """Without a config, only what the objects alone show. A module is imported when it may have work."""
    kinds = {each.group_kind for each in manifests if each.kind != "DaemonSet" or not is_kube_proxy(each)}
    if kinds & {("apps", "DaemonSet"), ("operator.tigera.io", "Installation")}:
        from gen.checks.cluster.network import cilium, discovery, ranges, starting

        networks = discovery.pod_networks(manifests)
        yield from ranges.check_ranges(networks, config)
        yield from starting.check_starting(networks, manifests, config, rows)
        yield from cilium.check_services(networks, manifests, config)
    if any(group == "metallb.io" for group, _ in kinds):
        from gen.checks.cluster.network import metallb

        yield from metallb.check_metallb(manifests, documents, config)


def is_of_network(manifest: Manifest) -> bool:
    """Besides ConfigMaps, `check_network` without a config needs no other objects."""
    if manifest.kind not in ("DaemonSet", "Deployment", "Installation"):
        return manifest.identity.group == "metallb.io"
    from gen.checks.cluster.network.discovery import OPERATORS, is_operator, pod_networks

    if manifest.kind == "Deployment":
        return any(is_operator(manifest, network) for network in OPERATORS)
    return is_kube_proxy(manifest) or bool(pod_networks([manifest]))


def has_pod_network(manifests: Sequence[Manifest]) -> bool:
    """Whether these objects install a network plugin that we know, other than one chained to another."""
    from gen.checks.cluster.network.discovery import Role, pod_networks

    return any(network.role is not Role.CHAINED for network in pod_networks(manifests))

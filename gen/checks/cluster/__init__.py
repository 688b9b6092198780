"""The cluster as a whole: mistakes between objects, and between objects and the config."""

from collections.abc import Iterator, Sequence

from gen.checks.cluster import addresses, dns, scheduling
from gen.checks.cluster.network import check_network
from gen.checks.cluster.placeholders import check_placeholders
from gen.checks.cluster.pod_security import check_pod_security
from gen.checks.cluster.references import check_references
from gen.checks.documents.discovery import Found
from gen.checks.programs import check_programs
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.kube.manifest import Manifest
from gen.scheduling.placement import placement


def check_cluster(
    config: Config, manifests: Sequence[Manifest], documents: Sequence[Found], placement_may_fail: bool
) -> Iterator[Diagnostic]:
    """Each object has passed its own checks by now, so these trust the types."""
    yield from check_references(manifests, config.catalog)
    yield from check_pod_security(manifests, config.version)
    yield from check_programs(manifests, config.version, config)
    yield from addresses.check_cluster_cidr(config, documents)
    yield from addresses.check_service_addresses(config, manifests)
    if config.describes_whole_cluster:
        from gen.checks.cluster.bootstrap import check_bootstrap

        yield from check_bootstrap(config, manifests, documents)
    if (
        config.describes_whole_cluster
        or any(pool.kubelet_flags for pool in config.pools)
        or any(found.is_kubelet_drop_in for found in documents)
    ):
        from gen.checks.cluster.kubelets import check_kubelets

        yield from check_kubelets(config, documents)
    rows = placement(config, manifests)
    yield from dns.check_dns(config, manifests, documents, rows)
    yield from check_placeholders(manifests, config.memo)
    for found in check_network(manifests, documents, config, rows):
        is_of_placement = placement_may_fail and found.rule.id == "pod-network-cannot-start"
        yield found._replace(rule=found.rule.as_warning()) if is_of_placement else found
    for found in scheduling.check_placement(config, rows):
        yield found._replace(rule=found.rule.as_warning()) if placement_may_fail else found

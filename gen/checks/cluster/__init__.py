"""The cluster as a whole: mistakes between objects, and between objects and the config."""

from collections.abc import Iterator, Sequence

from gen.checks.cluster import addresses, dns, scheduling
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
    yield from check_programs(manifests, config.version, config)
    yield from addresses.check_cluster_cidr(config, documents)
    yield from addresses.check_service_addresses(config, manifests)
    yield from dns.check_dns(config, manifests, documents)
    for found in scheduling.check_placement(config, placement(config, manifests)):
        yield found._replace(rule=found.rule.as_warning()) if placement_may_fail else found

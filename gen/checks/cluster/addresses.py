"""Addresses in objects and documents, against the cluster's subnets."""

from collections.abc import Iterator, Sequence

from gen.checks.config.subnets import SUBNET_OVERLAP, note_on, subnet_ranges
from gen.checks.documents.discovery import Found
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error, warning
from gen.kube.manifest import Manifest
from gen.kube.networks import is_ip, parse_cidrs, parse_ip

CLUSTER_CIDR = warning(
    "cluster-cidr",
    "kube-proxy's clusterCIDR is not the pod subnet, so it would masquerade the wrong traffic.",
)
OUTSIDE_SERVICE_SUBNET = error(
    "outside-service-subnet",
    "A Service's clusterIP is not in the service subnet, so the API server would refuse it.",
)


def check_cluster_cidr(config: Config, documents: Sequence[Found]) -> Iterator[Diagnostic]:
    pods = [network for network, _ in subnet_ranges(config, "podSubnet")]
    for found in documents:
        field = found.field["clusterCIDR"]
        try:
            given = parse_cidrs(field.text)
        except ValueError:  # absent, or its own check has judged it
            continue
        if found.group_kind[1] != "KubeProxyConfiguration" or given == pods:
            continue
        for service, other in subnet_ranges(config, "serviceSubnet"):
            if any(each.version == service.version and each.overlaps(service) for each in given):
                message = f"clusterCIDR is the pods' range, but this overlaps the service subnet {service}"
                yield field.report(
                    SUBNET_OVERLAP,
                    message,
                    "leave it out: it follows podSubnet",
                    note_on(other, "the service subnet"),
                )
                return
        if pods:
            note = subnet_ranges(config, "podSubnet")[0][1].note("the pod subnet")
            yield field.report(
                CLUSTER_CIDR, "this is not the pod subnet", "leave it out: it follows podSubnet", note
            )


def check_service_addresses(config: Config, manifests: Sequence[Manifest]) -> Iterator[Diagnostic]:
    subnets = [network for network, _ in subnet_ranges(config, "serviceSubnet")]
    for spec in (manifest.field["spec"] for manifest in manifests if manifest.kind == "Service"):
        for address in (spec["clusterIP"], *spec["clusterIPs"]):
            if is_ip(address.text) and not any(parse_ip(address.text) in subnet for subnet in subnets):
                message = f"{address.text} is not in the service subnet {', '.join(map(str, subnets))}"
                yield address.report(OUTSIDE_SERVICE_SUBNET, message)

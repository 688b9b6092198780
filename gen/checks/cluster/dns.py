"""One DNS address and one domain, for the cluster's DNS Service and for the kubelets that tell pods of it."""

from collections.abc import Iterator, Sequence

from gen.checks.documents.discovery import Found
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error, warning
from gen.kube.manifest import Identity, Manifest
from gen.kube.networks import cidr_host, is_ip, parse_cidr, parse_ip
from gen.values.field import Field

DNS_MISMATCH = error(
    "dns-mismatch",
    "Kubelets would give pods another DNS address or domain than the cluster's DNS Service has. "
    "A link-local address, as of a node-local cache, is taken to be on purpose.",
)
DNS_ADDRESS = warning(
    "dns-address",
    "The DNS Service is not at the tenth address of the service subnet, where kubeadm points kubelets, "
    "or a kubelet's DNS address is outside that subnet.",
)

_SERVICE = Identity("", "Service", "kube-system", "kube-dns")


def check_dns(
    config: Config, manifests: Sequence[Manifest], documents: Sequence[Found]
) -> Iterator[Diagnostic]:
    service = next(
        (each.field["spec"]["clusterIP"] for each in manifests if each.identity == _SERVICE), Field(None)
    )
    usual, domain = cidr_host(config.service_subnets[0], 10), config.cluster["networking"]["dnsDomain"]
    configs = {
        found.pool: found.field for found in documents if found.group_kind[1] == "KubeletConfiguration"
    }
    untold = []
    for pool in (pool for pool in config.pools if not pool.fake):
        settings = configs.get(pool.name, Field(None))
        addresses = [*map(Field, pool.flag_values("cluster-dns"))] or list(settings["clusterDNS"])
        untold += [] if addresses else [pool.name]
        yield from _addresses(config, [each for each in addresses if is_ip(each.text)], service)
        for given in [*map(Field, pool.flag_values("cluster-domain"))] or [settings["clusterDomain"]]:
            if given and given.text.rstrip(".") != domain:
                message = f"the cluster's dnsDomain is {domain}, not {given.text}"
                yield given.report(
                    DNS_MISMATCH, message, "set cluster.networking.dnsDomain, and leave this out"
                )
    if is_ip(service.text) and service.text != usual and (untold or not config.pools):
        hint = f"give every pool clusterDNS: [{service.text}], unless kubeadm's own configuration does"
        yield service.report(DNS_ADDRESS, f"kubeadm points kubelets at {usual}, not at {service.text}", hint)


def _addresses(config: Config, given: list[Field], service: Field) -> Iterator[Diagnostic]:
    addresses = [parse_ip(field.text) for field in given]
    if not addresses or any(address.is_link_local for address in addresses):
        return
    if is_ip(service.text):
        if parse_ip(service.text) not in addresses:
            note = service.note(f"the Service kube-dns is at {service.text}")
            message = f"pods would ask {given[0].text}, where the cluster's DNS is not"
            yield given[0].report(DNS_MISMATCH, message, f"use {service.text}, or leave it out", note)
    elif not any(address in parse_cidr(subnet) for address in addresses for subnet in config.service_subnets):
        yield given[0].report(DNS_ADDRESS, f"{given[0].text} is outside the service subnet")

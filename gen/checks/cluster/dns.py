"""One DNS address and one domain, for the cluster's DNS Service and for the kubelets that tell pods of it."""

from collections.abc import Iterator, Sequence

from gen.checks.cluster.dns_cache import Cache, check_corefiles, find_cache
from gen.checks.documents.discovery import Found
from gen.config import Config, Pool
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error, warning
from gen.kube.manifest import Identity, Manifest
from gen.kube.networks import cidr_host, is_ip, parse_cidr, parse_ip
from gen.scheduling.placement import Row
from gen.values.field import Field

DNS_MISMATCH = error(
    "dns-mismatch",
    "Kubelets would give pods a DNS address or domain that differs from that of the cluster's DNS Service. "
    "A link-local address is assumed to be a node-local cache, and is allowed. If the node-local-dns addon "
    "is on, its cache must run on those nodes and have that address.",
)
DNS_ADDRESS = warning(
    "dns-address",
    "The DNS Service is not at the tenth address of the service subnet, where kubeadm points kubelets, "
    "or a kubelet's DNS address is outside that subnet.",
)

_SERVICE = Identity("", "Service", "kube-system", "kube-dns")


def check_dns(
    config: Config, manifests: Sequence[Manifest], documents: Sequence[Found], rows: Sequence[Row]
) -> Iterator[Diagnostic]:
    service = next(
        (each.field["spec"]["clusterIP"] for each in manifests if each.identity == _SERVICE), Field(None)
    )
    usual, domain = cidr_host(config.service_subnets[0], 10), config.cluster["networking"]["dnsDomain"]
    cache = find_cache(config, rows)
    # A file of several documents is kubeadm's, and a drop-in wins over the base file that is made from it.
    configs: dict[str, list[Found]] = {}
    for found in sorted(documents, key=lambda found: len(found.siblings)):
        if found.group_kind[1] == "KubeletConfiguration":
            configs.setdefault(found.pool, []).append(found)
    untold = []
    for pool in (pool for pool in config.pools if not pool.fake):
        files = configs.get(pool.name, [])
        addresses = [*map(Field, pool.flag_values("cluster-dns"))] or list(_setting(files, "clusterDNS"))
        is_named = pool.flag_values("cluster-dns") or _setting(
            [each for each in files if len(each.siblings) == 1], "clusterDNS"
        )
        if cache and len(cache.addresses) == 1 and not is_named:  # by a flag that the kubelet's files add
            addresses = [Field(str(cache.addresses[0]))]
        untold += [] if addresses else [pool.name]
        valid = [each for each in addresses if is_ip(each.text)]
        yield from (
            _with_cache(config, pool, valid, service, cache) if cache else _addresses(config, valid, service)
        )
        for given in [*map(Field, pool.flag_values("cluster-domain"))] or [_setting(files, "clusterDomain")]:
            if given and given.text.rstrip(".") != domain:
                message = f"the cluster's dnsDomain is {domain}, not {given.text}"
                yield given.report(
                    DNS_MISMATCH, message, "set cluster.networking.dnsDomain, and leave this out"
                )
    if is_ip(service.text) and service.text != usual and (untold or not config.pools):
        hint = f"give every pool clusterDNS: [{service.text}], unless kubeadm's own configuration does"
        yield service.report(DNS_ADDRESS, f"kubeadm points kubelets at {usual}, not at {service.text}", hint)
    if cache:
        yield from check_corefiles(cache, documents)
        if is_ip(service.text) and cache.addresses[1:] and parse_ip(service.text) not in cache.addresses:
            message = f"the node-local cache would take {cache.addresses[1]} for this Service's address"
            hint = f"set addons.{cache.row.workload.addon}.interceptService: false"
            yield service.report(DNS_MISMATCH, message, hint)


def _setting(files: list[Found], name: str) -> Field:
    return next((each.field[name] for each in files if each.field[name]), Field(None))


def _with_cache(
    config: Config, pool: Pool, given: list[Field], service: Field, cache: Cache
) -> Iterator[Diagnostic]:
    own, addresses = cache.addresses[0], [parse_ip(field.text) for field in given]
    if own in addresses:
        verdict = next(verdict for nodes, verdict in cache.row.verdicts() if nodes.pool is pool)
        if not verdict.fit and len(addresses) == 1:
            message = (
                f"pods of the pool {pool.name} would ask {own}, and no cache runs there: {verdict.reason}"
            )
            hint = "let the cache run there, or give that pool's kubelets the DNS Service's address"
            place = cache.row.pod_spec if verdict.selector is None else verdict.selector
            yield place.report(DNS_MISMATCH, message, hint)
    elif addresses and all(address.is_link_local for address in addresses):
        message = f"pods would ask {given[0].text}, and the node-local cache is at {own}"
        yield given[0].report(DNS_MISMATCH, message, "leave this out, or give the cache this address")
    else:
        yield from _addresses(config, given, service)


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

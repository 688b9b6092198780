"""A DNS cache on each node, against the pools whose pods ask it and the CoreDNS behind it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gen.checks.documents.discovery import COREFILE, Found
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING
from gen.kube.corefile import CorefileError, parse_corefile, parse_zone
from gen.kube.networks import Address, is_ip, join_endpoint, parse_ip
from gen.scheduling.placement import Row

_FLAG = "-localip="


class Cache(NamedTuple):
    row: Row
    addresses: list[Address]  # its own, and then that of the DNS Service if it takes that too


def find_cache(config: Config, rows: Sequence[Row]) -> Cache | None:
    """The one whose address is an option. Kubelets that name no other server are pointed at it."""
    for row in (row for row in rows if config.field["addons"][row.workload.addon]["localIPv4"]):
        for argument in (each for container in row.pod_spec["containers"] for each in container["args"]):
            words = argument.text.removeprefix(_FLAG).split(",")
            if argument.text.startswith(_FLAG) and all(map(is_ip, words)):
                return Cache(row, [*map(parse_ip, words)])
    return None


def check_corefiles(cache: Cache, documents: Sequence[Found]) -> Iterator[Diagnostic]:
    """CoreDNS's Corefile as it ends up, after `corefile` and patches. The cache goes by options alone."""
    from gen.checks.corefile.routes import DNS_LOOP  # only a config with a cache pays for it

    texts = [found for found in documents if found.group_kind == COREFILE]
    own = [found for found in texts if any(each is cache.row.workload for each in found.readers)]
    passes_by = any("__PILLAR__UPSTREAM__SERVERS__" in found.field.text for found in own)
    for text in (found.field for found in texts):
        try:
            corefile = parse_corefile(text.text)
        except CorefileError:  # reported with the documents
            continue
        if not corefile.plugins("kubernetes"):
            continue
        zones = {parse_zone(key.text).name for server in corefile.servers for key in server.keys}
        targets = {word.text for plugin in corefile.plugins("forward") for word in plugin.arguments[1:]}
        answers = corefile.plugins("file", "hosts", "rewrite", "template")
        address = str(cache.addresses[0])
        if not passes_by and targets & {address, join_endpoint(address, 53)}:
            message = f"{address} is the node-local cache, which asks CoreDNS, so queries would loop"
            yield text.report(DNS_LOOP, message, "name a server outside the cluster's DNS")
        elif passes_by and (answers or zones - {""} or targets - {"/etc/resolv.conf"}):
            message = (
                "the node-local cache asks the node's servers for names outside the cluster, and not this"
            )
            hint = f"set addons.{cache.row.workload.addon}.forwardAll: true"
            yield text.report(IGNORED_SETTING.as_warning(), message, hint)

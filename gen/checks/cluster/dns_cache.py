"""A DNS cache on each node, against the pools whose pods ask it and the CoreDNS behind it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gen.checks.documents.discovery import COREFILE, Found
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING
from gen.kube.corefile import CorefileError, parse_corefile, parse_zone
from gen.kube.networks import Address, is_ip, parse_ip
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


def check_bypass(cache: Cache, documents: Sequence[Found]) -> Iterator[Diagnostic]:
    """A patch can teach CoreDNS names that the cache, which goes by options, never asks it for."""
    corefiles = [found for found in documents if found.group_kind == COREFILE]
    own = [found for found in corefiles if any(each is cache.row.workload for each in found.readers)]
    if not any("__PILLAR__UPSTREAM__SERVERS__" in found.field.text for found in own):
        return
    for found in corefiles:
        if _answers_for_other_names(found.field.text):
            message = (
                "the node-local cache asks the node's servers for names outside the cluster, and not this"
            )
            hint = f"set addons.{cache.row.workload.addon}.forwardAll: true"
            yield found.field.report(IGNORED_SETTING.as_warning(), message, hint)


def _answers_for_other_names(text: str) -> bool:
    try:
        corefile = parse_corefile(text)
    except CorefileError:  # reported with the documents
        return False
    zones = {parse_zone(key.text).name for server in corefile.servers for key in server.keys}
    targets = {word.text for plugin in corefile.plugins("forward") for word in plugin.arguments}
    has_more = zones - {""} or targets - {".", "/etc/resolv.conf"}
    return bool(
        corefile.plugins("kubernetes")
        and (has_more or corefile.plugins("file", "hosts", "rewrite", "template"))
    )

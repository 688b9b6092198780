"""The cluster's address ranges: against each other, the number of nodes, and what uses them."""

from collections.abc import Iterator

from gen.config import Config
from gen.diagnostics import Diagnostic, Note
from gen.diagnostics.rules import INVALID_VALUE, error, warning
from gen.kube.networks import Network, is_ip, parse_cidr, parse_endpoint, parse_ip
from gen.values.field import Field
from gen.values.origins import origin_of

HOST_BITS = warning(
    "host-bits",
    "A subnet is written with host bits set. Kubernetes drops them, and other tools may refuse it.",
)
SUBNET_OVERLAP = error(
    "subnet-overlap",
    "Two address ranges overlap that must not. A cluster may work with this until an address is given out "
    "twice.",
)
IP_FAMILIES = error(
    "ip-families", "Pods and Services differ in their primary IP family, so they could not reach each other."
)
PARTLY_DUAL_STACK = warning("partly-dual-stack", "Only one of podSubnet and serviceSubnet is dual-stack.")
SUBNET_SIZE = error(
    "subnet-size",
    "A subnet is too small for the nodes, or of a size that the control plane refuses. Waive this if your "
    "network plugin gives out addresses itself and the controller manager allocates no node CIDRs.",
)
FAKE_NODES_TAKE_BLOCKS = warning(
    "fake-nodes-take-blocks",
    "The pod subnet has a block for each real node, but not enough for the fake nodes, which take one each "
    "too.",
)

Ranges = list[tuple[Network, Field]]

_DEFAULT_NODE_MASKS = {4: 24, 6: 64}
_MOST_NODE_BITS = 16  # the controller manager's bound between the pod subnet's prefix and a node's
_MOST_SERVICE_BITS = 20  # the API server's bound, until ServiceCIDRs lifted it


def subnet_ranges(config: Config, key: str) -> Ranges:
    field = config.field["cluster"]["networking"][key]
    typed = config.pod_subnets if key == "podSubnet" else config.service_subnets
    return [(parse_cidr(text), field[index] if len(field) else field) for index, text in enumerate(typed)]


def note_on(field: Field, what: str) -> Note:
    return field.note(what) if origin_of(field.value) else Note(None, f"{what} is the default")


def check_subnets(config: Config) -> Iterator[Diagnostic]:
    """What the config alone shows."""
    pods, services = subnet_ranges(config, "podSubnet"), subnet_ranges(config, "serviceSubnet")
    for ranges, typed in ((pods, config.pod_subnets), (services, config.service_subnets)):
        for (network, field), text in zip(ranges, typed, strict=True):
            if parse_ip(text.partition("/")[0]) != network.network_address:
                yield field.report(HOST_BITS, f"{text} has host bits set", f"write {network}")
        if len({network.version for network, _ in ranges}) < len(ranges):
            yield ranges[-1][1].report(INVALID_VALUE, "there can be only one subnet of each IP family")
            return
    yield from _families(pods, services)
    yield from _overlaps(config, pods, services)
    for position, (network, field) in enumerate(pods):
        yield from _node_blocks(config, network, field, primary=position == 0)
    for network, field in services if not config.version.since("1.33") else ():
        if (shortest := network.max_prefixlen - _MOST_SERVICE_BITS) > network.prefixlen:
            yield field.report(
                SUBNET_SIZE, f"{network} is too large for Services", f"use /{shortest} or a longer prefix"
            )


def _families(pods: Ranges, services: Ranges) -> Iterator[Diagnostic]:
    if not pods:
        return
    note = note_on(services[0][1], f"the service subnet {services[0][0]}")
    if pods[0][0].version != services[0][0].version:
        message = f"pods are first of all IPv{pods[0][0].version}, and Services IPv{services[0][0].version}"
        yield pods[0][1].report(
            IP_FAMILIES, message, "put the same family first in podSubnet and serviceSubnet", note
        )
    elif len(pods) != len(services):
        dual, single = ("pods", "Services") if len(pods) > 1 else ("Services", "pods")
        hint = "give podSubnet and serviceSubnet one subnet of each family"
        yield pods[-1][1].report(
            PARTLY_DUAL_STACK, f"{dual} are dual-stack, but {single} are not", hint, note
        )


def _overlaps(config: Config, pods: Ranges, services: Ranges) -> Iterator[Diagnostic]:
    for network, field in pods:
        for other, other_field in services:
            if network.version == other.version and network.overlaps(other):
                message = f"the pod subnet {network} overlaps the service subnet {other}"
                hint = (
                    f"move one of them, or if the cluster works like this, add {SUBNET_OVERLAP.id} to "
                    "checks.ignore"
                )
                yield field.report(
                    SUBNET_OVERLAP, message, hint, note_on(other_field, f"the service subnet {other}")
                )
    endpoint = config.field["cluster"]["controlPlaneEndpoint"]
    if endpoint and is_ip(host := parse_endpoint(endpoint.text)[0]):
        for network, field in services:
            if parse_ip(host) in network:
                message = (
                    f"{host} is in the service subnet, which works only once kube-proxy has reached the API "
                    "server"
                )
                yield endpoint.report(
                    SUBNET_OVERLAP, message, "", note_on(field, f"the service subnet {network}")
                )


def node_mask(config: Config, network: Network, primary: bool) -> tuple[int, Field]:
    """The prefix length of a node's block, and the setting for it."""
    networking = config.field["cluster"]["networking"]
    mask = networking[f"nodeCIDRMaskSizeIPv{network.version}"]
    if not mask and primary:
        mask = networking["nodeCIDRMaskSize"]
    return mask.number or _DEFAULT_NODE_MASKS[network.version], mask


def _node_blocks(config: Config, network: Network, field: Field, primary: bool) -> Iterator[Diagnostic]:
    """Each node, real or fake, takes one block of the pod subnet."""
    size, mask = node_mask(config, network, primary)
    blamed = mask or field
    bits, nodes = size - network.prefixlen, sum(pool.count for pool in config.pools)
    if bits < 0 or size > network.max_prefixlen:
        yield blamed.report(
            SUBNET_SIZE, f"a node's block of /{size} does not fit into {network}", "change nodeCIDRMaskSize"
        )
    elif bits > _MOST_NODE_BITS:
        message = (
            f"{network} in blocks of /{size} is more than the 2^{_MOST_NODE_BITS} that the controller "
            "manager takes"
        )
        yield blamed.report(SUBNET_SIZE, message, "use a smaller pod subnet, or a shorter nodeCIDRMaskSize")
    elif nodes > 2**bits:
        largest = max(config.pools, key=lambda pool: pool.count)
        message = f"{network} has {2**bits:,} blocks of /{size}, and the pools have {nodes:,} nodes"
        rule, hint = SUBNET_SIZE, "use a larger pod subnet, or a longer nodeCIDRMaskSize"
        if sum(pool.count for pool in config.pools if not pool.fake) <= 2**bits:
            rule, hint = (
                FAKE_NODES_TAKE_BLOCKS,
                f"fake nodes take blocks too, and a real node that joins later gets none\n{hint}",
            )
        yield field.report(
            rule, message, hint, largest.field["count"].note(f"the largest pool is {largest.name}")
        )

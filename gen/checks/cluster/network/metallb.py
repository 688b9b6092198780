"""MetalLB's pools against the cluster's subnets, and its layer 2 mode against kube-proxy."""

from collections.abc import Iterator, Sequence

from gen.checks.config.subnets import SUBNET_OVERLAP, note_on, subnet_ranges
from gen.checks.documents.discovery import Found
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, error
from gen.kube.manifest import Manifest
from gen.kube.networks import Address, parse_api_cidr, parse_api_ip
from gen.values.field import Field

STRICT_ARP = error(
    "strict-arp",
    "MetalLB announces addresses in layer 2, and kube-proxy runs in ipvs mode without strictARP, so every "
    "node would answer ARP requests for them.",
)


def check_metallb(
    manifests: Sequence[Manifest], documents: Sequence[Found], config: Config | None
) -> Iterator[Diagnostic]:
    objects = [each.field for each in manifests if each.identity.group == "metallb.io"]
    for pool in (each for each in objects if each["kind"].text in ("IPAddressPool", "AddressPool")):
        for addresses in pool["spec"]["addresses"]:
            yield from _check_addresses(addresses, config)
    in_layer_2 = [
        each["kind"]
        for each in objects
        if each["kind"].text == "L2Advertisement" or each["spec"]["protocol"].text == "layer2"
    ]
    for found in documents if in_layer_2 else ():
        mode = found.field["mode"]
        is_ipvs = found.group_kind[1] == "KubeProxyConfiguration" and mode.text == "ipvs"
        if is_ipvs and not found.field["ipvs"]["strictARP"]:
            where = _home_of(found, config)
            message = "in ipvs mode every node would answer ARP requests for MetalLB's addresses"
            note = in_layer_2[0].note("MetalLB announces them in layer 2")
            yield mode.report(STRICT_ARP, message, f"add to {where}: {{ipvs: {{strictARP: true}}}}", note)


def _home_of(found: Found, config: Config | None) -> str:
    """The option that holds kube-proxy's configuration, if its addon declares one."""
    readers = {reader.addon for reader in found.readers}
    for addon in (each.addon for each in config.addons if each.addon.name in readers) if config else ():
        for option, holds in addon.imports.items():
            if holds == "proxy-config":
                return f"addons.{addon.name}.{option}"
    return "kube-proxy's configuration"


def _bounds(text: str) -> tuple[Address, Address]:
    if "-" not in text:
        network = parse_api_cidr(text)
        return network[0], network[-1]
    first, last = (parse_api_ip(part.strip()) for part in text.split("-", 1))
    if first.version != last.version or int(first) > int(last):
        raise ValueError(text)
    return first, last


def _check_addresses(field: Field, config: Config | None) -> Iterator[Diagnostic]:
    try:
        first, last = _bounds(field.text)
    except ValueError:
        if "$" in field.text:
            return  # a variable, which a tool such as Flux replaces
        hint = "write it like 192.0.2.7/32 or 192.0.2.10-192.0.2.20, with the lower address first"
        yield field.report(INVALID_VALUE, f"{field.quoted} is no subnet and no range of addresses", hint)
        return
    for key, what in (("podSubnet", "the pod subnet"), ("serviceSubnet", "the service subnet")):
        for subnet, typed in subnet_ranges(config, key) if config else ():
            if (
                subnet.version == first.version
                and int(first) <= int(subnet[-1])
                and int(subnet[0]) <= int(last)
            ):
                message = f"MetalLB's addresses {field.text} overlap {what} {subnet}"
                hint = f"give MetalLB free addresses of the nodes' network, or move cluster.networking.{key}"
                yield field.report(SUBNET_OVERLAP, message, hint, note_on(typed, f"{what} {subnet}"))

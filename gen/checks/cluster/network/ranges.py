"""The addresses that a pod network would give out, against the pod subnet."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gen.checks.cluster.hints import chart_values, json_patch, merge_patch
from gen.checks.cluster.network.discovery import (
    CALICO,
    CILIUM,
    FLANNEL,
    INSTALLATION,
    PodNetwork,
    Role,
    setting,
)
from gen.checks.config.subnets import subnet_ranges
from gen.checks.documents.discovery import embedded_documents
from gen.config import Config
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error
from gen.kube.networks import Network, parse_cidr
from gen.values.field import Field

POD_NETWORK_RANGE = error(
    "pod-network-range",
    "The range of flannel, Calico or Cilium does not agree with the pod subnet, or is no range. It is a "
    "warning where pods would still start.",
)

_FROM = "{$from: cluster.networking.podSubnet}"
_FILLED_IN_LATER = re.compile(r"[$<{%]|__")


class _Range(NamedTuple):
    text: str
    field: Field
    family: int | None = None  # the one that its field takes


class _Plan(NamedTuple):
    ranges: list[_Range]
    off: dict[int, Field]  # the IP families that it surely leaves out, and where that shows
    hint: Callable[[Config, int, Field], str]  # how to set a family's range, which is at that field or is off


def check_ranges(networks: Sequence[PodNetwork], config: Config | None) -> Iterator[Diagnostic]:
    readers = {FLANNEL: _flannel, CALICO: _calico, CILIUM: _cilium}
    for network in networks:
        read = _installation if network.manifest.group_kind == INSTALLATION else readers.get(network.name)
        if read and network.role is not Role.CHAINED and (plan := read(network)):
            yield from _check(network.name, plan, config)


def _check(name: str, plan: _Plan, config: Config | None) -> Iterator[Diagnostic]:
    pods = (
        {each.version: (each, field) for each, field in subnet_ranges(config, "podSubnet")} if config else {}
    )
    for text, field, family in plan.ranges:
        try:
            given = parse_cidr(text)
            if family not in (None, given.version):
                raise ValueError(f"this takes an IPv{family} range")
        except ValueError as problem:
            if not _FILLED_IN_LATER.search(text):
                yield field.report(
                    POD_NETWORK_RANGE, f"{name} cannot use {field.quoted} as its range", str(problem)
                )
            continue
        if not (config and pods):
            continue
        if given.version not in pods:
            message = f"{name} has the range {given}, but the pod subnet has no IPv{given.version} range"
            hint = f"add {given} to cluster.networking.podSubnet, or turn IPv{given.version} off in {name}"
            yield field.report(
                POD_NETWORK_RANGE, message, hint, next(iter(pods.values()))[1].note("the pod subnet")
            )
            continue
        subnet, typed = pods[given.version]
        # flannel takes each node's block from the pod subnet. The others cut blocks from their own range.
        fits = _within(subnet, given) if name == FLANNEL else _within(given, subnet)
        if not fits or (name == FLANNEL and given != subnet):
            rule = POD_NETWORK_RANGE.as_warning() if fits else POD_NETWORK_RANGE
            message = f"{name} has the range {given}, but the pod subnet is {subnet}"
            yield field.report(
                rule, message, plan.hint(config, given.version, field), typed.note("the pod subnet")
            )
    for position, (family, (subnet, typed)) in enumerate(pods.items()):
        if config and family in plan.off:
            rule, field = POD_NETWORK_RANGE.as_warning() if position else POD_NETWORK_RANGE, plan.off[family]
            message = f"{name} would give pods no IPv{family} address, but the pod subnet has {subnet}"
            yield field.report(rule, message, plan.hint(config, family, field), typed.note("the pod subnet"))


def _within(inner: Network, outer: Network) -> bool:
    return inner.prefixlen >= outer.prefixlen and inner.network_address in outer


def _subnet(config: Config, family: int) -> str:
    """The pod subnet of one family, as a value in a config."""
    typed = config.cluster["networking"].get("podSubnet")
    if isinstance(typed, str) and "," not in typed:
        return _FROM
    return next(f"'{each}'" for each, _ in subnet_ranges(config, "podSubnet") if each.version == family)


def _flannel(network: PodNetwork) -> _Plan | None:
    text = setting(network.data, "net-conf.json")
    documents = embedded_documents(text, []) if text else []
    if not documents or not documents[0].mapping:
        return None
    fields = {key.lower(): field for key, field in documents[0].items()}  # Go reads JSON's keys in any case
    keys = {4: "Network", 6: "IPv6Network"}
    on = {4: setting(fields, "enableipv4").value is not False, 6: setting(fields, "enableipv6").value is True}
    given = {family: setting(fields, key.lower()) for family, key in keys.items() if on[family]}

    def hint(config: Config, family: int, _: Field) -> str:
        subnets = {each.version: str(each) for each, _ in subnet_ranges(config, "podSubnet")}
        wanted: dict[str, object] = {keys[each]: subnet for each, subnet in subnets.items()}
        if is_referred := _subnet(config, family) == _FROM:
            wanted[keys[family]] = "{{ cluster.networking.podSubnet }}"
        wanted |= ({"EnableIPv6": True} if 6 in subnets else {}) | (
            {} if 4 in subnets else {"EnableIPv4": False}
        )
        ours = ("network", "ipv6network", "enableipv4", "enableipv6")
        wanted |= {key: value for key, value in documents[0].mapping.items() if key.lower() not in ours}
        value = "'" + json.dumps(wanted).replace("'", "''") + "'"
        value = f"{{$template: {value}}}" if is_referred else value
        values = f"{{{'podCidr' if family == 4 else 'podCidrv6'}: {_subnet(config, family)}}}"
        return chart_values(config, network.manifest, values) or merge_patch(
            text, f"{{data: {{net-conf.json: {value}}}}}"
        )

    ranges = [_Range(field.text, field, family) for family, field in given.items() if field]
    return _Plan(ranges, {family: text for family in keys if not given.get(family)}, hint)


def _calico(network: PodNetwork) -> _Plan | None:
    """With no range of its own, Calico takes kubeadm's."""
    given = {family: setting(network.environment, f"CALICO_IPV{family}POOL_CIDR") for family in (4, 6)}
    plugin = setting(network.data, "cni_network_config")
    assigns = dict(re.findall(r'"assign_ipv([46])"\s*:\s*"(\w+)"', plugin.text))
    on = {4: assigns.get("4") != "false", 6: assigns.get("6") == "true"}

    def hint(config: Config, family: int, field: Field) -> str:
        if field is plugin:
            variable = "IP6" if family == 6 else "IP"
            return f'set "assign_ipv{family}": "true" under ipam here, and {variable}=autodetect in its pod'
        return json_patch(field, _subnet(config, family))

    ranges = [
        _Range(field.text, field, family) for family, field in given.items() if field.text not in ("", "none")
    ]
    off = {family: plugin for family in on if not on[family] and "calico-ipam" in plugin.text}
    return _Plan(ranges, off, hint)


def _installation(network: PodNetwork) -> _Plan | None:
    """With no pools, the operator takes kubeadm's ranges."""
    pools = network.manifest.field["spec"]["calicoNetwork"]["ipPools"]
    for_pods = [
        pool for pool in pools if "Workload" in ([use.text for use in pool["allowedUses"]] or ["Workload"])
    ]
    ranges = [_Range(pool["cidr"].text, pool["cidr"]) for pool in for_pods if pool["cidr"].text]
    families = {6 if ":" in each.text else 4 for each in ranges}

    def hint(config: Config, family: int, field: Field) -> str:
        if field is pools:
            return f"add {{cidr: {_subnet(config, family)}}} to these pools"
        return json_patch(field, _subnet(config, family))

    return _Plan(ranges, {family: pools for family in (4, 6) if ranges and family not in families}, hint)


def _cilium(network: PodNetwork) -> _Plan | None:
    """Only with a cluster pool has Cilium ranges of its own. Otherwise they are the nodes' or the cloud's."""
    data = network.data
    switches = {family: setting(data, f"enable-ipv{family}") for family in (4, 6)}
    off = {family: switch for family, switch in switches.items() if switch.text == "false"}
    has_pool = setting(data, "ipam").text in ("", "cluster-pool")
    given = {
        family: setting(data, f"cluster-pool-ipv{family}-cidr") for family in switches if family not in off
    }

    def hint(config: Config, family: int, field: Field) -> str:
        subnet = _subnet(config, family)
        values = [f"ipv{family}: {{enabled: true}}"] if family in off else []
        entries = [f"enable-ipv{family}: 'true'"] if family in off else []
        if has_pool:
            values.append(f"ipam: {{operator: {{clusterPoolIPv{family}PodCIDRList: [{subnet}]}}}}")
            entries.append(f"cluster-pool-ipv{family}-cidr: {subnet}")
        return chart_values(config, network.manifest, f"{{{', '.join(values)}}}") or merge_patch(
            field, f"{{data: {{{', '.join(entries)}}}}}"
        )

    ranges = [
        _Range(text, field, family)
        for family, field in given.items()
        for text in field.text.replace(",", " ").split()
    ]
    return _Plan(ranges if has_pool else [], off, hint)

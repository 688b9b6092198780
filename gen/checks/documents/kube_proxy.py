"""KubeProxyConfiguration."""

import re
from collections.abc import Iterator

from gen.checks.documents.common_settings import common_checks
from gen.checks.documents.discovery import Found
from gen.checks.documents.feature_gates import check_gates, is_off
from gen.checks.vocabulary import (
    Check,
    Scope,
    choice,
    duration_in_range,
    each,
    in_range,
    parsed,
    seconds,
    settings,
    word,
)
from gen.diagnostics import Diagnostic, choices_hint
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, NEEDS_VERSION, REQUIRED_FIELD, warning
from gen.kube.networks import is_ip, parse_cidr, parse_endpoint, parse_ip
from gen.kube.versions import Version
from gen.schema import exists_in
from gen.schema.catalog import catalog_for
from gen.values.field import Field

DEPRECATED_MODE = warning("deprecated-proxy-mode", "kube-proxy still has this mode, but will lose it.")
UNKNOWN_SCHEDULER = warning(
    "unknown-ipvs-scheduler", "Linux ships no IPVS scheduler of this name, so it needs a module of your own."
)

_MODES: dict[str, dict[str, str]] = {
    "iptables": {},
    "ipvs": {},
    "nftables": {"x-since": "1.29"},
    "userspace": {"x-until": "1.25"},
    "kernelspace": {},
}
_SCHEDULERS = ("rr", "wrr", "lc", "wlc", "lblc", "lblcr", "sh", "dh", "sed", "nq", "mh", "fo", "ovf", "twos")
# Each way to tell local traffic that needs a setting under detectLocal.
_DETECTORS = {"BridgeInterface": "bridgeInterface", "InterfaceNamePrefix": "interfaceNamePrefix"}
_DEFAULT_SYNC_SECONDS = 30


def check(found: Found) -> Iterator[Diagnostic]:
    config, version = found.field, found.kubernetes
    schema = catalog_for(version).schema("KubeProxyConfiguration")
    if problems := found.header_and_schema("kubeproxy.config.k8s.io/v1alpha1", schema):
        yield from problems
        return
    yield from settings(_value_checks(version))(config, Scope(version))
    yield from check_gates(config["featureGates"], version)
    yield from _mode(config, version)
    yield from _backend(config, version)
    yield from _node_port_addresses(config["nodePortAddresses"], version)
    mode = config["detectLocalMode"]
    if version.since("1.24") and (key := _DETECTORS.get(mode.text)) and not config["detectLocal"][key]:
        yield mode.report(REQUIRED_FIELD, f"{mode.text} needs detectLocal.{key}")


def _value_checks(version: Version) -> dict[str, Check]:
    detectors = ("ClusterCIDR", "NodeCIDR", *(_DETECTORS if version.since("1.24") else ()))
    timeouts = ("tcpCloseWaitTimeout", "tcpEstablishedTimeout", "udpTimeout", "udpStreamTimeout")
    return {
        **common_checks(version),
        "bindAddress": parsed(parse_ip, "an IP address"),
        "healthzBindAddress": parsed(_parse_listener, "an address to listen on"),
        "metricsBindAddress": parsed(_parse_listener, "an address to listen on"),
        "clusterCIDR": parsed(_parse_cluster_cidr, "a pod subnet"),
        "clientConnection.burst": in_range(0),
        "configSyncPeriod": duration_in_range(),
        "conntrack.maxPerCore": in_range(0),
        "conntrack.min": in_range(0),
        **{f"conntrack.{name}": duration_in_range() for name in timeouts},
        "detectLocalMode": choice(detectors, "a way to detect local traffic"),
        "iptables.masqueradeBit": in_range(0, 31),
        "udpIdleTimeout": duration_in_range(),
        # Later releases no longer read it.
        **({"portRange": parsed(_parse_port_range, "a port range")} if version.until("1.30") else {}),
    }


def _parse_listener(text: str) -> None:
    if not is_ip(parse_endpoint(text)[0]):
        raise ValueError("write an IP address, with or without a port, like 0.0.0.0:10249")


def _parse_cluster_cidr(text: str) -> None:
    families = [parse_cidr(part).version for part in text.split(",")]
    if len(set(families)) < len(families):
        raise ValueError("give one subnet, or one of IPv4 and one of IPv6")


def _parse_port_range(text: str) -> None:
    match = re.fullmatch(r"([0-9]{1,5})(?:([-+])([0-9]{1,5}))?", text.strip())
    if match:
        first, other = int(match[1]), int(match[3] or match[1])
        if first <= (first + other if match[2] == "+" else other) <= 65535:
            return
    raise ValueError("write it like 30000-32767")


def _mode(config: Field, version: Version) -> Iterator[Diagnostic]:
    mode = config["mode"]
    choices = [name for name, span in _MODES.items() if exists_in(span, version)]
    if mode and mode.text not in choices:
        # Only Windows has kernelspace, so it is taken but not offered.
        hint = choices_hint(mode.text, [name for name in choices if name != "kernelspace"])
        if span := _MODES.get(mode.text):
            when = f"from {span['x-since']}" if "x-since" in span else f"up to {span['x-until']}"
            message = f"kube-proxy has the {mode.text} mode only {when}, not in {version.series}"
            yield mode.report(NEEDS_VERSION, message, hint.splitlines()[-1])
        else:
            yield mode.report(INVALID_VALUE, f"{mode.quoted} is not a proxy mode", hint)
    elif mode.text == "nftables" and is_off("NFTablesProxyMode", config["featureGates"], version):
        message = f"the nftables mode needs its feature gate in Kubernetes {version.series}"
        yield mode.report(CONFLICTING_FIELDS, message, "set featureGates: {NFTablesProxyMode: true}")
    elif mode.text == "ipvs" and version.since("1.35"):
        yield mode.report(DEPRECATED_MODE, "the ipvs mode is deprecated since 1.35", "use nftables")


def _backend(config: Field, version: Version) -> Iterator[Diagnostic]:
    """kube-proxy reads only the section of the mode in use."""
    mode = config["mode"].text or "iptables"
    if mode not in _MODES:
        return
    section = config[mode]
    durations = ("syncPeriod", "minSyncPeriod", "tcpTimeout", "tcpFinTimeout", "udpTimeout")
    checks = {
        **dict.fromkeys(durations, duration_in_range()),
        "excludeCIDRs": each(parsed(parse_cidr, "a CIDR")),
        "scheduler": _scheduler(),
    }
    if mode == "nftables":
        checks["masqueradeBit"] = in_range(0, 31)
    yield from settings(checks)(section, Scope(version))
    least, period = section["minSyncPeriod"], section["syncPeriod"]
    if seconds(least) > (longest := seconds(period) or _DEFAULT_SYNC_SECONDS) > 0:
        message = f"{least.text} is longer than syncPeriod, which is {longest:g}s"
        yield least.report(CONFLICTING_FIELDS, message, "shorten this, or lengthen syncPeriod")


@word
def _scheduler(name: Field) -> Iterator[Diagnostic]:
    if name.text not in _SCHEDULERS:
        hint = choices_hint(name.text, _SCHEDULERS)
        yield name.report(UNKNOWN_SCHEDULER, f"{name.quoted} is not an IPVS scheduler", hint)


def _node_port_addresses(addresses: Field, version: Version) -> Iterator[Diagnostic]:
    for address in addresses:
        if address.text != "primary":
            yield from parsed(address, parse_cidr, "a CIDR")
        elif not version.since("1.30"):
            yield address.report(NEEDS_VERSION, '"primary" is there from Kubernetes 1.30', "list CIDRs")
        elif len(addresses) > 1:
            yield address.report(CONFLICTING_FIELDS, '"primary" must stand alone', "keep it or the CIDRs")


CHECKS = {("kubeproxy.config.k8s.io", "KubeProxyConfiguration"): check}

"""The rules for kube-proxy's settings, wherever they came from."""

import re
from collections.abc import Iterator

from gen.checks.documents.common_settings import SPLIT_STREAMS, common_checks, logging_clashes
from gen.checks.documents.feature_gates import UNKNOWN_GATE, check_dependencies, check_gates, is_off
from gen.checks.documents.kube_proxy.values import parse_cluster_cidr, parse_listener, parse_port_range
from gen.checks.documents.kubelet_settings import Settings
from gen.checks.vocabulary import (
    Check,
    Scope,
    choice,
    duration_in_range,
    each,
    in_range,
    parsed,
    seconds,
    setting,
    settings,
    unique,
    word,
)
from gen.diagnostics import Diagnostic, choices_hint
from gen.diagnostics.rules import (
    CONFLICTING_FIELDS,
    IGNORED_SETTING,
    INVALID_VALUE,
    NEEDS_VERSION,
    REQUIRED_FIELD,
    warning,
)
from gen.kube.networks import parse_api_cidr, parse_api_ip
from gen.kube.versions import Version
from gen.schema import exists_in
from gen.schema.catalog import version_data
from gen.values.field import Field

DEPRECATED_MODE = warning("deprecated-proxy-mode", "kube-proxy still has this mode, but will lose it.")
UNKNOWN_SCHEDULER = warning(
    "unknown-ipvs-scheduler", "Linux ships no IPVS scheduler of this name, so it needs a module of your own."
)
SHARED_PORT = warning(
    "shared-proxy-port",
    "kube-proxy's health checks and metrics have the same port, or one of the kubelet's, so only one server "
    "gets it.",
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
# These modes write all of their rules once an hour, and panic on a longer minSyncPeriod.
_HOURLY_SINCE = {"iptables": "1.17", "nftables": "1.31"}
_PORTS = {"healthzBindAddress": 10256, "metricsBindAddress": 10249}
_KUBELET_PORTS = (10248, 10250)
# What a mode reads outside its own section.
_BORROWED = {
    "ipvs": ("iptables.masqueradeAll", "iptables.masqueradeBit"),
    "userspace": ("iptables.syncPeriod", "iptables.minSyncPeriod"),
}
# Files that kubeadm or kube-proxy wrote have these in every section.
_DEFAULTS: dict[str, list[object]] = {
    "syncPeriod": [30],
    "minSyncPeriod": [1],
    "masqueradeBit": [14],
    "localhostNodePorts": [True],
}


def check_settings(config: Field, version: Version, *, is_file: bool) -> Iterator[Diagnostic]:
    yield from settings(_value_checks(version))(config, Scope(version))
    yield from check_gates(config["featureGates"], version)
    yield from _kubelet_gates(config["featureGates"], version)
    yield from check_dependencies(dict(config["featureGates"].items()), version)
    yield from _mode(config, version)
    yield from _backend(config, version, is_file=is_file)
    yield from _node_port_addresses(config["nodePortAddresses"], version)
    yield from _local_traffic(config, version)
    yield from _listeners(config, is_file=is_file)
    yield from _logging(config, version)
    if is_file:
        yield from _unread_sections(config)


def _value_checks(version: Version) -> dict[str, Check]:
    detectors = ("ClusterCIDR", "NodeCIDR", *(_DETECTORS if version.since("1.24") else ()))
    timeouts = ("tcpCloseWaitTimeout", "tcpEstablishedTimeout", "udpTimeout", "udpStreamTimeout")
    return {
        **common_checks(version),
        "bindAddress": parsed(parse_api_ip, "an IP address"),
        "healthzBindAddress": parsed(parse_listener, "an address to listen on"),
        "metricsBindAddress": parsed(parse_listener, "an address to listen on"),
        "clientConnection.burst": in_range(0),
        "configSyncPeriod": duration_in_range(),
        "conntrack.maxPerCore": in_range(0),
        "conntrack.min": in_range(0),
        **{f"conntrack.{name}": duration_in_range() for name in timeouts},
        "detectLocalMode": choice(detectors, "a way to detect local traffic"),
        "iptables.masqueradeBit": in_range(0, 31),
        "udpIdleTimeout": duration_in_range(),
        # Later releases no longer read it.
        **({"portRange": parsed(parse_port_range, "a port range")} if version.until("1.30") else {}),
    }


def _kubelet_gates(gates: Field, version: Version) -> Iterator[Diagnostic]:
    for name, gate in gates.items():
        if version.minor in version_data("feature-gates")["notInKubeProxy"].get(name, ()):
            message = f"the kubelet has the feature gate {name} in {version.series}, but kube-proxy does not"
            yield gate.as_key.report(UNKNOWN_GATE, message, "remove it")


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


def _backend(config: Field, version: Version, *, is_file: bool) -> Iterator[Diagnostic]:
    mode = config["mode"].text or "iptables"
    if version.since(_HOURLY_SINCE.get(mode, "2.0")):
        least = config[mode if is_file else "iptables"]["minSyncPeriod"]
        yield from duration_in_range(least, high="1h") if seconds(least) > 0 else ()
    if mode == "nftables" and not is_file:  # it has no flags of its own
        mode = "iptables"
    if mode in _MODES:
        yield from _section(config[mode], version, is_file=is_file)
    if mode != "iptables" and version.until("1.30"):  # validated even where it is not used
        yield from _section(config["iptables"], version, is_file=is_file)


def _section(section: Field, version: Version, *, is_file: bool) -> Iterator[Diagnostic]:
    durations = ("syncPeriod", "minSyncPeriod", "tcpTimeout", "tcpFinTimeout", "udpTimeout")
    checks = {
        **dict.fromkeys(durations, duration_in_range()),
        "excludeCIDRs": each(parsed(parse_api_cidr, "a CIDR")),
        "scheduler": _scheduler(),
    }
    if section.key == "nftables":
        checks["masqueradeBit"] = in_range(0, 31)
    yield from settings(checks)(section, Scope(version))
    least, period = section["minSyncPeriod"], section["syncPeriod"]
    if seconds(least) > (longest := seconds(period) or _DEFAULT_SYNC_SECONDS) > 0:
        message = f"{least.text} is longer than syncPeriod, which is {longest:g}s"
        yield least.report(CONFLICTING_FIELDS, message, "shorten this, or lengthen syncPeriod")
    is_default = not seconds(least) and (is_file or not least.is_set)
    # A file gives ipvs no default. From 1.31 its flag has that of iptables.
    has_default = version.since("1.19") if section.key != "ipvs" else version.since("1.31") and not is_file
    if is_default and 0 < seconds(period) < 1 and has_default:
        message = f"{period.text} is shorter than minSyncPeriod, which is 1s"
        yield period.report(CONFLICTING_FIELDS, message, "lengthen this, or shorten minSyncPeriod")


@word
def _scheduler(name: Field) -> Iterator[Diagnostic]:
    if name.text not in _SCHEDULERS:
        hint = choices_hint(name.text, _SCHEDULERS)
        yield name.report(UNKNOWN_SCHEDULER, f"{name.quoted} is not an IPVS scheduler", hint)


def _node_port_addresses(addresses: Field, version: Version) -> Iterator[Diagnostic]:
    keywords = {"primary": "1.31", "localhost": "1.37", "all": "1.37"}
    for address in addresses:
        if (first := keywords.get(address.text)) is None:
            yield from parsed(address, parse_api_cidr, "a CIDR")
        elif not version.since(first):
            yield address.report(
                NEEDS_VERSION, f"{address.quoted} is there from Kubernetes {first}", "list CIDRs"
            )
        elif len(addresses) > 1 and not version.since("1.37"):
            yield address.report(CONFLICTING_FIELDS, '"primary" must stand alone', "keep it or the CIDRs")
    if version.since("1.37"):
        yield from unique((each for each in addresses if each.text in keywords), "keyword")


def _local_traffic(config: Field, version: Version) -> Iterator[Diagnostic]:
    mode = config["detectLocalMode"]
    if version.since("1.24") and (key := _DETECTORS.get(mode.text)) and not config["detectLocal"][key]:
        yield mode.report(REQUIRED_FIELD, f"{mode.text} needs detectLocal.{key}")
    is_read = version.until("1.30") or mode.text in ("", "ClusterCIDR")
    for found in (
        parsed(config["clusterCIDR"], parse_cluster_cidr, "a pod subnet") if config["clusterCIDR"] else ()
    ):
        yield found if is_read else found._replace(rule=IGNORED_SETTING.as_warning())


def _listeners(config: Field, *, is_file: bool) -> Iterator[Diagnostic]:
    is_ipv6 = is_file and ":" in config["bindAddress"].text
    defaults = {"healthzBindAddress": "0.0.0.0", "metricsBindAddress": "::1" if is_ipv6 else "127.0.0.1"}
    try:
        (one, port), (other, other_port) = (
            parse_listener(config[key].text or defaults[key]) for key in _PORTS
        )
    except ValueError:
        return
    for key in _PORTS if config["bindAddressHardFail"] else ():
        if re.search(r"(^|\.)0\d", config[key].text):  # it passes validation, and is then taken for a name
            yield config[key].report(
                INVALID_VALUE, "kube-proxy cannot listen on an address with leading zeros"
            )
    ports = {port or _PORTS["healthzBindAddress"], other_port or _PORTS["metricsBindAddress"]}
    for key, own in zip(_PORTS, (port, other_port), strict=True):
        if own in _KUBELET_PORTS:
            message = f"a kubelet listens on port {own} of each node, unless it is told otherwise"
            yield config[key].report(SHARED_PORT, message, f"use {_PORTS[key]}")
    is_served = is_file or config["healthzBindAddress"].value != ""
    if is_served and len(ports) == 1 and (one == other or one.is_unspecified or other.is_unspecified):
        rule = CONFLICTING_FIELDS if config["bindAddressHardFail"] else SHARED_PORT
        blamed = config["metricsBindAddress"] or config["healthzBindAddress"]
        yield blamed.report(
            rule, f"health checks and metrics would both listen on port {ports.pop()}", "give each its own"
        )


def _logging(config: Field, version: Version) -> Iterator[Diagnostic]:
    flags = {path: [setting(config, path)] for path in SPLIT_STREAMS}  # by now only a flag can have set these
    for field, _, message, hint in logging_clashes(Settings(version, config, flags=flags)):
        yield field.report(CONFLICTING_FIELDS, message, hint)


def _unread_sections(config: Field) -> Iterator[Diagnostic]:
    mode = config["mode"].text or "iptables"
    if mode not in _MODES:
        return
    # With no mode it may be a file for Windows.
    sections = {"iptables", "ipvs", "nftables", *(["winkernel"] if config["mode"] else [])}
    for section in sorted(
        sections - {mode} - ({"winkernel", "iptables"} if mode == "kernelspace" else set())
    ):
        for key, field in config[section].items():
            value = seconds(field) if key.endswith(("Period", "Timeout")) else field.value
            is_stated = (
                value or (key, value) == ("localhostNodePorts", False)
            ) and value not in _DEFAULTS.get(key, ())
            if not is_stated or f"{section}.{key}" in _BORROWED.get(mode, ()):
                continue
            is_shared = key.endswith("Period") or (key.startswith("masquerade") and mode != "userspace")
            home = "iptables" if f"iptables.{key}" in _BORROWED.get(mode, ()) else mode
            if not is_shared or setting(config, f"{home}.{key}").value != field.value:
                hint = f"set {home}.{key} instead" if is_shared else "remove it, or change the mode"
                yield field.report(
                    IGNORED_SETTING.as_warning(), f"the {mode} mode does not read {section}.{key}", hint
                )

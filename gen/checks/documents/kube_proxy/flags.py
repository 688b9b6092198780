"""kube-proxy's flags as the fields that they stand for, so that one set of rules judges both."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from gen.checks.documents.feature_gates import is_off
from gen.checks.documents.kube_proxy.settings import check_settings
from gen.checks.documents.kube_proxy.values import parse_listener, read_flag
from gen.checks.vocabulary import seconds, setting
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING, INVALID_VALUE, OUT_OF_RANGE
from gen.kube.flags import flag_name
from gen.kube.versions import Version
from gen.schema import exists_in
from gen.schema.catalog import version_data
from gen.values.field import Field
from gen.values.merge import merge

FIELDS = {
    "bind-address": "bindAddress",
    "bind-address-hard-fail": "bindAddressHardFail",
    "cluster-cidr": "clusterCIDR",
    "config-sync-period": "configSyncPeriod",
    "conntrack-max-per-core": "conntrack.maxPerCore",
    "conntrack-min": "conntrack.min",
    "conntrack-tcp-be-liberal": "conntrack.tcpBeLiberal",
    "conntrack-tcp-timeout-close-wait": "conntrack.tcpCloseWaitTimeout",
    "conntrack-tcp-timeout-established": "conntrack.tcpEstablishedTimeout",
    "conntrack-udp-timeout": "conntrack.udpTimeout",
    "conntrack-udp-timeout-stream": "conntrack.udpStreamTimeout",
    "detect-local-mode": "detectLocalMode",
    "feature-gates": "featureGates",
    "healthz-bind-address": "healthzBindAddress",
    "hostname-override": "hostnameOverride",
    "iptables-localhost-nodeports": "iptables.localhostNodePorts",
    "iptables-masquerade-bit": "iptables.masqueradeBit",
    "iptables-min-sync-period": "iptables.minSyncPeriod",
    "iptables-sync-period": "iptables.syncPeriod",
    "ipvs-exclude-cidrs": "ipvs.excludeCIDRs",
    "ipvs-min-sync-period": "ipvs.minSyncPeriod",
    "ipvs-scheduler": "ipvs.scheduler",
    "ipvs-strict-arp": "ipvs.strictARP",
    "ipvs-sync-period": "ipvs.syncPeriod",
    "ipvs-tcp-timeout": "ipvs.tcpTimeout",
    "ipvs-tcpfin-timeout": "ipvs.tcpFinTimeout",
    "ipvs-udp-timeout": "ipvs.udpTimeout",
    "kube-api-burst": "clientConnection.burst",
    "kube-api-content-type": "clientConnection.contentType",
    "kube-api-qps": "clientConnection.qps",
    "kubeconfig": "clientConnection.kubeconfig",
    "log-flush-frequency": "logging.flushFrequency",
    "log-json-info-buffer-size": "logging.options.json.infoBufferSize",
    "log-json-split-stream": "logging.options.json.splitStream",
    "log-text-info-buffer-size": "logging.options.text.infoBufferSize",
    "log-text-split-stream": "logging.options.text.splitStream",
    "logging-format": "logging.format",
    "masquerade-all": "iptables.masqueradeAll",
    "metrics-bind-address": "metricsBindAddress",
    "nodeport-addresses": "nodePortAddresses",
    "oom-score-adj": "oomScoreAdj",
    "pod-bridge-interface": "detectLocal.bridgeInterface",
    "pod-interface-name-prefix": "detectLocal.interfaceNamePrefix",
    "profiling": "enableProfiling",
    "proxy-mode": "mode",
    "proxy-port-range": "portRange",
    "show-hidden-metrics-for-version": "showHiddenMetricsForVersion",
    "udp-timeout": "udpIdleTimeout",
    "v": "logging.verbosity",
    "vmodule": "logging.vmodule",
}
PORT_FLAGS = {"healthz-port": "healthz-bind-address", "metrics-port": "metrics-bind-address"}
_DRAINING = "KubeProxyDrainingTerminatingNodes"
# The only fields in which a flag wins over a configuration file.
OVER_THE_FILE = re.compile(r"logging\..*|hostnameOverride")


class Flag(NamedTuple):
    name: str  # empty for a word that is neither a flag nor a flag's value
    text: str | None  # None if it lacks the value that it needs
    type: str | None  # None if the release has no such flag
    word: Field

    def read(self) -> Any:
        """The value as a file would hold it. Raises ValueError, with advice."""
        return read_flag(self.name, self.type or "", self.text or "")

    @property
    def is_known_here(self) -> bool:
        """Whether its value can be judged: one with a variable in it is known only on the node."""
        return self.type is not None and self.text is not None and "$(" not in self.text


def known_flags(release: Version) -> dict[str, str]:
    flags = version_data("kube-proxy-flags")["flags"]
    return {name: entry["type"] for name, entry in flags.items() if exists_in(entry, release)}


def parse_flags(arguments: Sequence[Field], release: Version) -> Iterator[Flag]:
    words = iter(arguments)
    for word in words:
        if not word.text.startswith("-"):
            yield Flag("", word.text, None, word)
        elif name := flag_name(word.text):
            go_type, (_, equals, text) = known_flags(release).get(name), word.text.partition("=")
            if short := re.fullmatch(r"-v(\d+)", word.text):
                yield Flag("v", short[1], known_flags(release)["v"], word)
            elif equals or go_type in (None, "bool", "version"):
                yield Flag(name, text if equals else "true", go_type, word)
            else:
                yield Flag(name, None if (value := next(words, None)) is None else value.text, go_type, word)


def check_with_flags(
    file: Field | None, arguments: Sequence[Field], release: Version
) -> Iterator[Diagnostic]:
    """Judges the settings that result, and blames a flag for the field that it set."""
    config, set_by = Field({}) if file is None else file, {}
    for name, options in config["logging"]["options"].items():
        if split := options["splitStream"]:
            message = "kube-proxy resets this field to the value of its flag"
            yield split.report(IGNORED_SETTING.as_warning(), message, f"use --log-{name}-split-stream")
            reset = {"logging": {"options": {name: {"splitStream": False}}}}
            config = Field(merge(config.mapping, reset), config.parent, config.key)
    # The addon's own two flags decide nothing here, and a plain render need not read the table of flags.
    words = [each for each in arguments if not each.text.startswith(("--config=", "--hostname-override=$("))]
    for flag in _with_ports(list(parse_flags(words, release))):
        path = FIELDS.get(flag.name)
        if path is None or (file is not None and not OVER_THE_FILE.fullmatch(path)):
            continue
        if not flag.is_known_here:
            if file is None and flag.type and path != "hostnameOverride":
                return
            continue
        if flag.text == "" and flag.type in ("ip", "ipport"):
            continue  # the default stays
        try:
            value = _nested(path, flag.read())
        except ValueError:
            continue  # the check of the program's flags reports it
        if path == "logging.vmodule":
            value["logging"]["vmodule"] += setting(config, path).value or []
        if flag.type == "strings":  # each use of the flag adds to the list
            value = _nested(path, [*(setting(config, path).value or []), *flag.read()])
        config = Field(merge(config.mapping, value), config.parent, config.key)
        set_by[setting(config, path).path] = flag
    for found in (*check_settings(config, release, is_file=file is not None), *_zeros(config, file, release)):
        blamed = [each for path, each in set_by.items() if re.match(rf"{re.escape(path)}(\W|$)", found.path)]
        for flag in blamed or (list(set_by.values())[-1:] if file is None else ()):
            name = flag_name(flag.word.text) if flag.word.text.startswith("--") else flag.name
            found = flag.word.report(found.rule, f"--{name}: {found.message}", found.hint)
        yield found


def _nested(path: str, value: Any) -> Any:
    return reduce(lambda inner, key: {key: inner}, reversed(path.split(".")), value)


def _with_ports(flags: list[Flag]) -> Iterator[Flag]:
    """--healthz-port and --metrics-port complete an address that has no port, and 0 empties it."""
    ports = {}
    for flag in flags:
        if flag.name in PORT_FLAGS and flag.is_known_here:
            with suppress(ValueError):
                ports[PORT_FLAGS[flag.name]] = flag.read(), flag.word
    for flag in flags:
        text = flag.text or ""
        with suppress(ValueError):
            if flag.name in ports and parse_listener(text)[1] is None:
                text = f"{f'[{text}]' if ':' in text else text}:{ports[flag.name][0]}"
                yield flag._replace(text=text, type="string")
                continue
        yield flag
    yield from (Flag(name, "", "string", word) for name, (port, word) in ports.items() if port == 0)


def _zeros(config: Field, file: Field | None, release: Version) -> Iterator[Diagnostic]:
    """In a file a zero means the default. As a flag it stays zero."""
    if file is not None:
        return
    sections = {"ipvs" if config["mode"].text == "ipvs" else "iptables"}
    sections |= {"iptables"} if release.until("1.30") else set()
    for period in (config["configSyncPeriod"], *(config[each]["syncPeriod"] for each in sorted(sections))):
        if period.is_set and not seconds(period):
            yield period.report(OUT_OF_RANGE, "it must be longer than 0s")
    subnet, detector = config["clusterCIDR"], config["detectLocalMode"].text
    if subnet.value == "" and release.since("1.31") and detector in ("", "ClusterCIDR"):
        yield subnet.report(INVALID_VALUE, "it must not be empty", "give the pod subnet, or remove the flag")
    if config["metricsBindAddress"].value == "":
        yield config["metricsBindAddress"].report(INVALID_VALUE, "metrics cannot be turned off")
    is_watched = release.since("1.28") and not is_off(_DRAINING, config["featureGates"], release)
    if config["healthzBindAddress"].value == "" and is_watched and release.until("1.33"):
        # Seen in 1.30. The others have the same handler for their Node.
        rule = INVALID_VALUE if release.series == "1.30" else INVALID_VALUE.as_warning()
        message = f"kube-proxy {release.series} panics without its health server"
        yield config["healthzBindAddress"].report(rule, message, "give it a port")
    burst, qps = config["clientConnection"]["burst"], config["clientConnection"]["qps"]
    if burst.value == 0 and (qps.value is None or qps.value > 0):
        yield burst.report(OUT_OF_RANGE, "it must be at least 1")

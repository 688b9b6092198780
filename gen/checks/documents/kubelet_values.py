"""What each kubelet setting may be on its own, whether a file or a flag gives it."""

import re
from collections.abc import Iterator
from functools import cache

from gen.checks.documents.common_settings import common_checks, not_negative_time
from gen.checks.documents.feature_gates import check_gates, is_off
from gen.checks.documents.kubelet_names import (
    CIPHERS,
    CURVES,
    dotted_sysctl,
    parse_image_pattern,
    parse_sysctl,
)
from gen.checks.documents.kubelet_resources import resource_checks
from gen.checks.vocabulary import (
    Check,
    Scope,
    choice,
    duration_in_range,
    each,
    in_range,
    parsed,
    setting,
    unique,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import (
    INVALID_VALUE,
    OUT_OF_RANGE,
    REQUIRED_FIELD,
)
from gen.kube.durations import parse_duration
from gen.kube.names import label_key_problem, label_value_problem
from gen.kube.networks import is_ip, parse_ip
from gen.kube.taints import EFFECTS
from gen.kube.versions import Version
from gen.values.field import Field

_NOT_NEGATIVE = (
    "eventBurst eventRecordQPS kubeAPIBurst kubeAPIQPS maxPods nodeLeaseDurationSeconds "
    "podsPerCore registryBurst registryPullQPS"
)
_IP = parsed(parse_ip, "an IP address")

# In a file, zero or empty stands for the default, but for these, which are pointers.
_ZERO_COUNTS = (
    "--help",  # even if false
    "containerLogMaxFiles",
    "containerLogMaxWorkers",
    "maxParallelImagePulls",
    "memoryThrottlingFactor",
    "tracing.endpoint",
    "userNamespaces.idsPerPod",
)
# A flag is read after the defaults, so it can empty these, which the kubelet cannot do without.
NEVER_EMPTY = (
    "--root-dir",
    "--version",
    "authorization.mode",
    "configMapAndSecretChangeDetectionStrategy",
    "containerLogMaxSize",
    "containerRuntimeEndpoint",
    "cpuManagerPolicy",
    "hairpinMode",
    "logging.format",
    "maxOpenFiles",
    "memoryManagerPolicy",
    "nodeLeaseDurationSeconds",
    "podLogsDir",
    "port",
    "topologyManagerPolicy",
    "topologyManagerScope",
)
NEVER_INSTANT = (
    "--global-housekeeping-interval",
    "fileCheckFrequency",
    "logging.flushFrequency",
    "runtimeRequestTimeout",
    "syncFrequency",
)


def check_values(file: Field, version: Version) -> Iterator[Diagnostic]:
    for path in value_checks(version):
        if path.partition(".")[0] in file.mapping:
            for found in check_value(path, setting(file, path), version):
                is_unread = found.path.endswith(_unread(file, version))
                yield found._replace(rule=found.rule.as_warning()) if is_unread else found


def _unread(file: Field, version: Version) -> tuple[str, ...]:
    """The settings that others in the same file keep the kubelet from parsing."""
    paths = ("kubeReserved.cpu", "systemReserved.cpu") if file["reservedSystemCPUs"] else ()
    return (
        (*paths, "memoryManagerPolicy") if is_off("MemoryManager", file["featureGates"], version) else paths
    )


def check_value(path: str, field: Field, version: Version) -> Iterator[Diagnostic]:
    check = value_checks(version).get(path)
    if check and (field or (field.is_set and path in _ZERO_COUNTS)):
        yield from check(field, Scope(version))


@cache
def value_checks(version: Version) -> dict[str, Check]:
    return {**common_checks(version), **_choices(version), **_ranges(version), **resource_checks(version)} | {
        "--help": _run_once(),
        "--hostname-override": parsed(_parse_host_name, "a node's name"),
        "--root-dir": parsed(_parse_root_folder, "the kubelet's folder"),
        "--version": _version(),
        "address": _IP,
        "allowedUnsafeSysctls": each(parsed(lambda text: parse_sysctl(text, version), "a pod's sysctl")),
        "containerRuntimeEndpoint": parsed(_parse_socket, "a runtime's socket"),
        "imageServiceEndpoint": parsed(_parse_socket, "a runtime's socket"),
        "preloadedImagesVerificationAllowlist": each(parsed(parse_image_pattern, "a pattern of images")),
        "runOnce": _run_once(),
        "systemCgroups": parsed(_parse_system_cgroup, "a cgroup for the system"),
        "tlsCipherSuites": each(choice(CIPHERS, "a cipher suite by its IANA name", even_empty=True)),
        "tlsCurvePreferences": _curves(),
        "defaultPodSysctls": _pod_sysctls(version),
        "tracing.endpoint": _collector(version),
        "clusterDNS": _resolvers(),
        "featureGates": lambda gates, scope: check_gates(gates, scope.version),
        "podLogsDir": parsed(_parse_log_folder, "a folder for logs"),
        "registerWithTaints": each(_taint()),
    }


def _choices(version: Version) -> dict[str, Check]:
    swap = ("NoSwap", "LimitedSwap") if version.since("1.30") else ("LimitedSwap", "UnlimitedSwap")
    verification = (
        "NeverVerify",
        "NeverVerifyPreloadedImages",
        "NeverVerifyAllowlistedImages",
        "AlwaysVerify",
    )
    return {
        **(
            {"--container-runtime": choice(("remote",), "a kind of runtime")} if version.since("1.24") else {}
        ),
        "authorization.mode": choice(("AlwaysAllow", "Webhook"), "an authorization mode"),
        "cgroupDriver": _cgroup_driver(),
        "configMapAndSecretChangeDetectionStrategy": choice(("Get", "Cache", "Watch"), "a strategy"),
        "cpuManagerPolicy": choice(("none", "static"), "a CPU manager policy"),
        "hairpinMode": choice(("promiscuous-bridge", "hairpin-veth", "none"), "a hairpin mode"),
        "imagePullCredentialsVerificationPolicy": choice(verification, "a verification policy"),
        "memoryManagerPolicy": choice(("None", "Static", "BestEffort"), "a memory manager policy"),
        "memoryReservationPolicy": choice(("None", "TieredReservation"), "a memory reservation policy"),
        "memorySwap.swapBehavior": choice(swap, "a swap behaviour"),
        "tlsMinVersion": choice([f"VersionTLS1{digit}" for digit in range(4)], "a TLS version"),
        "topologyManagerPolicy": choice(
            ("none", "best-effort", "restricted", "single-numa-node"), "a topology policy"
        ),
        "topologyManagerScope": choice(("container", "pod"), "a topology scope"),
    }


def _ranges(version: Version) -> dict[str, Check]:
    return {
        **dict.fromkeys(_NOT_NEGATIVE.split(), in_range(0)),
        **dict.fromkeys(("port", "healthzPort", "readOnlyPort"), in_range(1, 65535)),
        **dict.fromkeys(("imageGCHighThresholdPercent", "imageGCLowThresholdPercent"), in_range(0, 100)),
        **dict.fromkeys(("shutdownGracePeriod", "shutdownGracePeriodCriticalPods"), duration_in_range("1s")),
        **dict.fromkeys(("--minimum-container-ttl-duration", "imageMaximumGCAge"), not_negative_time()),
        "containerLogMaxFiles": in_range(2),
        "containerLogMaxWorkers": in_range(1),
        "containerLogMonitorInterval": _never_zero("3s"),
        "cpuCFSQuotaPeriod": _never_zero("1ms" if version.since("1.26") else "1us", "1s"),
        "crashLoopBackOff.maxContainerRestartPeriod": _never_zero("1s", "5m"),
        "maxOpenFiles": in_range(10),  # it holds more than these open before it has a pod
        "maxParallelImagePulls": in_range(1),
        # It sets 65536 of the 2^32 user ids aside for each pod, even with user namespaces off.
        **({"maxPods": in_range(0, 65535)} if version.since("1.30") else {}),
        **dict.fromkeys(("iptablesDropBit", "iptablesMasqueradeBit"), in_range(0, 31)),
        **dict.fromkeys(NEVER_INSTANT, not_negative_time()),
        **({"imageMinimumGCAge": not_negative_time()} if version.since("1.36") else {}),
        "memoryThrottlingFactor": _throttling_factor(),
        "userNamespaces.idsPerPod": _ids_per_pod(),
        "nodeStatusMaxImages": in_range(-1),
        "tracing.samplingRatePerMillion": in_range(0, 1_000_000),
    }


def _parse_socket(text: str) -> None:
    scheme = re.match(r"([A-Za-z][A-Za-z0-9+.-]*):", text)
    if (scheme and scheme[1].lower() not in ("unix", "npipe")) or not {"/", "\\", ":"} & {*text}:
        raise ValueError("write it like unix:///run/containerd/containerd.sock")


def _collector(version: Version) -> Check:
    def parse(text: str) -> None:
        if "://" in text and text.partition("://")[0].lower() not in ("dns", "unix", "unix-abstract"):
            raise ValueError("write a host and a port, like localhost:4317")
        host = re.split(r"[/?#]", text.split("//", 1)[-1])[0]
        if re.search(r":[0-9]*[^0-9:@\]][^:@\]]*$", host):
            raise ValueError("write the port as a number, like localhost:4317")
        # Later kubelets do not resolve it until they have a trace to send.
        if version.until("1.30") and re.fullmatch(r"|dns:(//[^/]*)?/?", text):
            raise ValueError("write a host and a port, like localhost:4317, or leave it out")

    return parsed(parse, "a collector's address")


def _parse_host_name(text: str) -> None:
    if text.isspace():
        raise ValueError("leave the flag out for the machine's own name")


def _parse_root_folder(text: str) -> None:
    if not re.match(r"[/\\]|[A-Za-z]:", text):
        raise ValueError("write an absolute path")


def _parse_system_cgroup(text: str) -> None:
    if text == "/":
        raise ValueError("it cannot be the root: write it like /system.slice")


def _parse_log_folder(text: str) -> None:
    is_clean = text == "/" or not {"", ".", ".."} & {*text[1:].split("/")}
    if not (text.startswith("/") and text.isascii() and is_clean):
        raise ValueError('write an absolute path in ASCII, with no "..", "//" or "/" at its end')


@word
def _cgroup_driver(driver: Field) -> Iterator[Diagnostic]:
    """A newer runtime names the driver itself, and then this is not read."""
    for found in choice(driver, ("cgroupfs", "systemd"), "a cgroup driver"):
        message = f"{found.message}, so the kubelet takes it for cgroupfs"
        yield found._replace(rule=found.rule.as_warning(), message=message)


@word
def _resolvers(addresses: Field) -> Iterator[Diagnostic]:
    """The kubelet skips what is no address. With none left, pods cannot look up a Service."""
    has_one = any(is_ip(address.text) for address in addresses)
    for address in addresses:
        for found in parsed(address, parse_ip, "an IP address"):
            yield found._replace(rule=found.rule.as_warning()) if has_one else found


@word
def _curves(curves: Field) -> Iterator[Diagnostic]:
    for curve in curves:
        if not 0 < curve.number < 2**16:
            yield curve.report(OUT_OF_RANGE, f"it must be from 1 to 65535, not {curve.quoted}")
        elif curve.number not in CURVES:  # a kubelet built with a later Go may know more
            hint = f"the choices are {', '.join(map(str, CURVES))}"
            yield curve.report(INVALID_VALUE.as_warning(), f"{curve.quoted} is no curve that we know", hint)
    yield from unique(curves, "curve")


@word
def _pod_sysctls(sysctls: Field, version: Version) -> Iterator[Diagnostic]:
    def parse(text: str) -> None:
        if "*" in text:
            raise ValueError("write a whole name, with no *")
        parse_sysctl(text, version)

    names = [entry.as_key for _, entry in sysctls.items()]
    for name in names:
        yield from parsed(name, parse, "a pod's sysctl")
    yield from unique(names, "sysctl", lambda name: dotted_sysctl(name.text))


@word
def _never_zero(length: Field, low: str, high: str = "") -> Iterator[Diagnostic]:
    if parse_duration(length.text):
        yield from duration_in_range(length, low, high)
    else:
        yield length.report(OUT_OF_RANGE, f"it must be at least {low}, not {length.quoted}")


@word
def _throttling_factor(factor: Field) -> Iterator[Diagnostic]:
    if not 0 < factor.value <= 1:
        yield factor.report(OUT_OF_RANGE, f"it must be above 0 and at most 1, not {factor.quoted}")


@word
def _ids_per_pod(count: Field) -> Iterator[Diagnostic]:
    if count.number % 2**16 or not 0 < count.number < 2**32:
        yield count.report(OUT_OF_RANGE, f"it must be a multiple of 65536 under 2^32, not {count.quoted}")


@word
def _run_once(field: Field) -> Iterator[Diagnostic]:
    yield field.report(INVALID_VALUE, "with this the kubelet exits, and serves no cluster", "remove it")


@word
def _version(field: Field) -> Iterator[Diagnostic]:
    """Given a version, the kubelet reports that one and runs."""
    if not re.fullmatch(r"0|f|F|false|False|FALSE|v[0-9].*", field.text):
        yield from _run_once(field)


@word
def _taint(taint: Field) -> Iterator[Diagnostic]:
    for key, problem_of in (("key", label_key_problem), ("value", label_value_problem)):
        if problem := problem_of(taint[key].text):
            yield taint[key].report(INVALID_VALUE, f"the taint's {key} is not valid: {problem}")
    if taint["effect"]:
        yield from choice(taint["effect"], EFFECTS, "a taint effect")
    else:
        yield taint.report(REQUIRED_FIELD, "a Node cannot register with a taint that has no effect")
    if taint["timeAdded"]:
        yield taint["timeAdded"].report(INVALID_VALUE, "the kubelet takes no timeAdded", "remove it")

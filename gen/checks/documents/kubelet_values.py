"""What each kubelet setting may be on its own, whether a file or a flag gives it."""

import re
from collections.abc import Iterator

from gen.checks.documents.common_settings import common_checks
from gen.checks.documents.feature_gates import check_gates
from gen.checks.vocabulary import (
    Check,
    Scope,
    choice,
    duration_in_range,
    each,
    entries,
    in_range,
    parsed,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, REQUIRED_FIELD
from gen.kube.durations import parse_duration
from gen.kube.names import label_key_problem, label_value_problem
from gen.kube.networks import parse_ip
from gen.kube.quantities import parse_amount, parse_quantity
from gen.kube.taints import EFFECTS
from gen.kube.versions import Version
from gen.values.field import Field

_SIGNALS = (
    "memory.available",
    "allocatableMemory.available",
    "pid.available",
    *(f"{disk}.{what}" for disk in ("nodefs", "imagefs") for what in ("available", "inodesFree")),
)
_NOT_NEGATIVE = (
    "eventBurst eventRecordQPS kubeAPIBurst kubeAPIQPS maxOpenFiles maxPods nodeLeaseDurationSeconds "
    "podsPerCore registryBurst registryPullQPS"
)
_IP = parsed(parse_ip, "an IP address")


def value_checks(version: Version) -> dict[str, Check]:
    return {**common_checks(version), **_choices(version), **_ranges(version), **_resources(version)} | {
        "address": _IP,
        "clusterDNS": each(_IP),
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
        "authorization.mode": choice(("AlwaysAllow", "Webhook"), "an authorization mode"),
        "cgroupDriver": choice(("cgroupfs", "systemd"), "a cgroup driver"),
        "configMapAndSecretChangeDetectionStrategy": choice(("Get", "Cache", "Watch"), "a strategy"),
        "cpuManagerPolicy": choice(("none", "static"), "a CPU manager policy"),
        "hairpinMode": choice(("promiscuous-bridge", "hairpin-veth", "none"), "a hairpin mode"),
        "imagePullCredentialsVerificationPolicy": choice(verification, "a verification policy"),
        "memoryManagerPolicy": choice(("None", "Static", "BestEffort"), "a memory manager policy"),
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
        **dict.fromkeys(("imageMaximumGCAge", "shutdownGracePeriod"), duration_in_range("1s")),
        "shutdownGracePeriodCriticalPods": duration_in_range("1s"),
        "containerLogMaxFiles": in_range(2),
        "containerLogMaxWorkers": in_range(1),
        "containerLogMonitorInterval": duration_in_range("3s"),
        "cpuCFSQuotaPeriod": duration_in_range("1ms" if version.since("1.26") else "1us", "1s"),
        "crashLoopBackOff.maxContainerRestartPeriod": duration_in_range("1s", "5m"),
        "maxParallelImagePulls": in_range(1),
        "memoryThrottlingFactor": in_range(0, 1),
        "nodeStatusMaxImages": in_range(-1),
        "tracing.samplingRatePerMillion": in_range(0, 1_000_000),
    }


def _resources(version: Version) -> dict[str, Check]:
    newer = ("containerfs.available", "containerfs.inodesFree") if version.since("1.29") else ()
    signal = choice((*_SIGNALS, *newer), "an eviction signal", even_empty=True)
    thresholds = entries(signal, parsed(_parse_threshold, "a threshold"))
    amount = parsed(parse_amount, "a quantity")
    reserved = entries(
        choice(("cpu", "memory", "ephemeral-storage", "pid"), "a resource to reserve", even_empty=True),
        amount,
    )
    return {
        "containerLogMaxSize": parsed(parse_quantity, "a quantity"),
        "enforceNodeAllocatable": _enforcement,
        "evictionHard": thresholds,
        "evictionSoft": thresholds,
        "evictionMinimumReclaim": entries(signal, parsed(_parse_share_or_amount, "an amount")),
        "evictionSoftGracePeriod": entries(signal, parsed(_parse_grace_period, "a grace period")),
        "kubeReserved": reserved,
        "systemReserved": reserved,
        "reservedSystemCPUs": parsed(_parse_cpus, "a set of CPUs"),
    }


def _parse_share_or_amount(text: str) -> None:
    if not text.endswith("%"):
        parse_amount(text)
    elif not re.fullmatch(r"\+?([0-9]+\.?[0-9]*|\.[0-9]+)%", text) or float(text[:-1]) > 100:
        raise ValueError("write a percentage from 0% to 100%, or a quantity like 500Mi")


def _parse_threshold(text: str) -> None:
    _parse_share_or_amount(text)
    if not text.endswith("%") and not parse_quantity(text):
        raise ValueError("write 0% to turn a signal off")


def _parse_grace_period(text: str) -> None:
    if parse_duration(text) < 0:
        raise ValueError("it is negative")


def _parse_cpus(text: str) -> None:
    for part in text.split(","):
        match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise ValueError("write numbers and rising ranges, like 0-1,4")


def _parse_log_folder(text: str) -> None:
    if not text.startswith("/") or not text.isascii() or {"", ".", ".."} & {*text[1:].split("/")}:
        raise ValueError('write an absolute path in ASCII, with no "..", "//" or "/" at its end')


def _enforcement(targets: Field, scope: Scope) -> Iterator[Diagnostic]:
    reserved = ["system-reserved", "kube-reserved"]
    reserved += [f"{name}-compressible" for name in reserved if scope.since(32)]
    for target in targets:
        yield from choice(target, ("pods", *reserved, "none"), "something to enforce", even_empty=True)
    if "none" in targets.value and len(targets) > 1:
        yield targets.report(CONFLICTING_FIELDS, '"none" must stand alone', "keep it or the others")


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

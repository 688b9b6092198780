"""What each kubelet setting may be on its own, whether a file or a flag gives it."""

import re
from collections.abc import Iterator

from gen.checks.documents.feature_gates import check_gates
from gen.checks.documents.settings import (
    ValueCheck,
    between,
    each,
    entries,
    lasting,
    one_of,
    parsed,
    shared_checks,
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
_IP = parsed("an IP address", parse_ip)


def value_checks(version: Version) -> dict[str, ValueCheck]:
    return {**shared_checks(version), **_choices(version), **_ranges(version), **_resources(version)} | {
        "address": _IP,
        "clusterDNS": each(_IP),
        "featureGates": lambda gates: check_gates(gates, version),
        "podLogsDir": parsed("a folder for logs", _parse_log_folder),
        "registerWithTaints": each(_taint),
    }


def _choices(version: Version) -> dict[str, ValueCheck]:
    swap = ("NoSwap", "LimitedSwap") if version.since("1.30") else ("LimitedSwap", "UnlimitedSwap")
    verification = (
        "NeverVerify",
        "NeverVerifyPreloadedImages",
        "NeverVerifyAllowlistedImages",
        "AlwaysVerify",
    )
    return {
        "authorization.mode": one_of("an authorization mode", "AlwaysAllow", "Webhook"),
        "cgroupDriver": one_of("a cgroup driver", "cgroupfs", "systemd"),
        "configMapAndSecretChangeDetectionStrategy": one_of("a strategy", "Get", "Cache", "Watch"),
        "cpuManagerPolicy": one_of("a CPU manager policy", "none", "static"),
        "hairpinMode": one_of("a hairpin mode", "promiscuous-bridge", "hairpin-veth", "none"),
        "imagePullCredentialsVerificationPolicy": one_of("a verification policy", *verification),
        "memoryManagerPolicy": one_of("a memory manager policy", "None", "Static", "BestEffort"),
        "memorySwap.swapBehavior": one_of("a swap behaviour", *swap),
        "tlsMinVersion": one_of("a TLS version", *(f"VersionTLS1{digit}" for digit in range(4))),
        "topologyManagerPolicy": one_of(
            "a topology policy", "none", "best-effort", "restricted", "single-numa-node"
        ),
        "topologyManagerScope": one_of("a topology scope", "container", "pod"),
    }


def _ranges(version: Version) -> dict[str, ValueCheck]:
    return {
        **dict.fromkeys(_NOT_NEGATIVE.split(), between(0)),
        **dict.fromkeys(("port", "healthzPort", "readOnlyPort"), between(1, 65535)),
        **dict.fromkeys(("imageGCHighThresholdPercent", "imageGCLowThresholdPercent"), between(0, 100)),
        **dict.fromkeys(("imageMaximumGCAge", "shutdownGracePeriod"), lasting("1s")),
        "shutdownGracePeriodCriticalPods": lasting("1s"),
        "containerLogMaxFiles": between(2),
        "containerLogMaxWorkers": between(1),
        "containerLogMonitorInterval": lasting("3s"),
        "cpuCFSQuotaPeriod": lasting("1ms" if version.since("1.26") else "1us", "1s"),
        "crashLoopBackOff.maxContainerRestartPeriod": lasting("1s", "5m"),
        "maxParallelImagePulls": between(1),
        "memoryThrottlingFactor": between(0, 1),
        "nodeStatusMaxImages": between(-1),
        "tracing.samplingRatePerMillion": between(0, 1_000_000),
    }


def _resources(version: Version) -> dict[str, ValueCheck]:
    newer = ("containerfs.available", "containerfs.inodesFree") if version.since("1.29") else ()
    signal = one_of("an eviction signal", *_SIGNALS, *newer)
    thresholds = entries(signal, parsed("a threshold", _parse_threshold))
    amount = parsed("a quantity", parse_amount)
    reserved = entries(one_of("a resource to reserve", "cpu", "memory", "ephemeral-storage", "pid"), amount)
    return {
        "containerLogMaxSize": parsed("a quantity", parse_quantity),
        "enforceNodeAllocatable": lambda scopes: _enforcement(scopes, version),
        "evictionHard": thresholds,
        "evictionSoft": thresholds,
        "evictionMinimumReclaim": entries(signal, parsed("an amount", _parse_share_or_amount)),
        "evictionSoftGracePeriod": entries(signal, parsed("a grace period", _parse_grace_period)),
        "kubeReserved": reserved,
        "systemReserved": reserved,
        "reservedSystemCPUs": parsed("a set of CPUs", _parse_cpus),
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


def _enforcement(scopes: Field, version: Version) -> Iterator[Diagnostic]:
    reserved = ["system-reserved", "kube-reserved"]
    reserved += [f"{name}-compressible" for name in reserved if version.since("1.32")]
    yield from each(one_of("something to enforce", "pods", *reserved, "none"))(scopes)
    if "none" in scopes.value and len(scopes) > 1:
        yield scopes.report(CONFLICTING_FIELDS, '"none" must stand alone', "keep it or the others")


def _taint(taint: Field) -> Iterator[Diagnostic]:
    for key, problem_of in (("key", label_key_problem), ("value", label_value_problem)):
        if problem := problem_of(taint[key].text):
            yield taint[key].report(INVALID_VALUE, f"the taint's {key} is not valid: {problem}")
    if taint["effect"]:
        yield from one_of("a taint effect", *EFFECTS)(taint["effect"])
    else:
        yield taint.report(REQUIRED_FIELD, "a Node cannot register with a taint that has no effect")
    if taint["timeAdded"]:
        yield taint["timeAdded"].report(INVALID_VALUE, "the kubelet takes no timeAdded", "remove it")

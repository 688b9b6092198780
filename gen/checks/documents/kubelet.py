"""KubeletConfiguration, and the rules across its fields."""

from collections.abc import Iterator
from typing import NamedTuple

from gen.checks.documents.discovery import Found
from gen.checks.documents.feature_gates import is_off
from gen.checks.documents.kubelet_values import value_checks
from gen.checks.vocabulary import (
    Scope,
    seconds,
    setting,
    settings,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, error, warning
from gen.kube.durations import parse_duration
from gen.kube.versions import Version
from gen.schema.catalog import catalog_for
from gen.values.field import Field

MISSING_SETTING = error(
    "missing-kubelet-setting",
    "A kubelet setting needs another that its file lacks. The kubelet exits, unless a flag gives it.",
)
RELIES_ON_OTHER_FILE = warning(
    "partial-kubelet-config",
    "A kubelet setting needs another that this file lacks. The kubelet exits, unless another file or a flag "
    "gives it.",
)

_GATES = {
    "cpuCFSQuotaPeriod": "CustomCPUCFSQuotaPeriod",
    "crashLoopBackOff.maxContainerRestartPeriod": "KubeletCrashLoopBackOffMax",
    "enableSystemLogQuery": "NodeLogQuery",
    "imageMaximumGCAge": "ImageMaximumGCAge",
    "imagePullCredentialsVerificationPolicy": "KubeletEnsureSecretPulledImages",
    "memorySwap.swapBehavior": "NodeSwap",
    "seccompDefault": "SeccompDefault",
    "serverTLSBootstrap": "RotateKubeletServerCertificate",
    "shutdownGracePeriod": "GracefulNodeShutdown",
    "shutdownGracePeriodByPodPriority": "GracefulNodeShutdownBasedOnPodPriority",
    "tracing": "KubeletTracing",
}
_DEFAULT_DURATIONS = {"cpuCFSQuotaPeriod": "100ms", "imageMaximumGCAge": "0s", "shutdownGracePeriod": "0s"}
_CGROUPS = {"system-reserved": "systemReservedCgroup", "kube-reserved": "kubeReservedCgroup"}


class _Clash(NamedTuple):
    """A setting that cannot work with another, which may be absent."""

    field: Field
    other: Field
    message: str
    hint: str


def check(found: Found) -> Iterator[Diagnostic]:
    config, version = found.field, found.kubernetes
    schema = catalog_for(version).schema("KubeletConfiguration")
    problems = found.header_and_schema("kubelet.config.k8s.io/v1beta1", schema)
    if problems := problems or list(settings(value_checks(version))(config, Scope(version))):
        yield from problems
        return
    # A ConfigMap holds a whole configuration. A file may be one of several in a --config-dir.
    when_absent = RELIES_ON_OTHER_FILE if config.parent is None else MISSING_SETTING
    clashes = [*_gated(config, version), *_images(config), *_cgroups(config), *_grace_periods(config)]
    for field, other, message, hint in clashes:
        if other.is_set:
            yield field.report(CONFLICTING_FIELDS, message, hint, other.note(f"{other.key} is set here"))
        else:
            yield field.report(when_absent, message, hint)


def _gated(config: Field, version: Version) -> Iterator[_Clash]:
    gates = config["featureGates"]
    for path, gate in _GATES.items():
        field, default = setting(config, path), _DEFAULT_DURATIONS.get(path)
        is_used = seconds(field) not in (0, parse_duration(default)) if default else bool(field)
        # Before 1.20 the kubelet ignores a quota period that is behind its gate.
        if is_used and version.since("1.20") and is_off(gate, gates, version):
            message = f"this needs the feature gate {gate} in Kubernetes {version.series}"
            yield _Clash(field, gates[gate], message, f"set featureGates: {{{gate}: true}}")


def _images(config: Field) -> Iterator[_Clash]:
    low, high = config["imageGCLowThresholdPercent"], config["imageGCHighThresholdPercent"]
    bottom, top = low.number if low.is_set else 80, high.number if high.is_set else 85
    if bottom >= top:
        message = f"the low threshold for image collection, {bottom}, is not under the high one, {top}"
        field, other = (low, high) if low.is_set else (high, low)
        yield _Clash(field, other, message, f"set {low.key} below {high.key}")
    oldest, youngest = config["imageMaximumGCAge"], config["imageMinimumGCAge"]
    if 0 < seconds(oldest) <= (seconds(youngest) or 120):
        yield _Clash(oldest, youngest, "this is not longer than imageMinimumGCAge", "lengthen it")
    pulls, serial = config["maxParallelImagePulls"], config["serializeImagePulls"]
    if pulls.number > 1 and serial:
        yield _Clash(pulls, serial, "pulls cannot be both parallel and serial", f"set {serial.key}: false")


def _cgroups(config: Field) -> Iterator[_Clash]:
    scopes, per_class = config["enforceNodeAllocatable"], config["cgroupsPerQOS"]
    if per_class.value is False and scopes.value not in ([], ["none"]):
        message = "without these cgroups nothing can be enforced"
        yield _Clash(per_class, scopes, message, "set enforceNodeAllocatable: []")
    for scope in scopes:
        if (key := _CGROUPS.get(scope.text.removesuffix("-compressible"))) and not config[key]:
            yield _Clash(scope, config[key], f"enforcing {scope.text} needs its cgroup", f"set {key}")
    cpus = config["reservedSystemCPUs"]
    for key in _CGROUPS.values():
        if cpus and config[key]:
            yield _Clash(cpus, config[key], f"this cannot be used with {key}", "keep one of the two")
    policy, reserved = config["cpuManagerPolicy"], config["kubeReserved"]["cpu"]
    if policy.text == "static" and not (cpus or reserved or config["systemReserved"]["cpu"]):
        yield _Clash(
            policy, reserved, "the static policy needs reserved CPU", "set kubeReserved: {cpu: 500m}"
        )
    if config["systemCgroups"] and not config["cgroupRoot"]:
        yield _Clash(
            config["systemCgroups"], config["cgroupRoot"], "this needs cgroupRoot", "set cgroupRoot: /"
        )


def _grace_periods(config: Field) -> Iterator[_Clash]:
    total, critical = config["shutdownGracePeriod"], config["shutdownGracePeriodCriticalPods"]
    if seconds(critical) > seconds(total):
        yield _Clash(
            critical, total, f"this is a part of {total.key}, but is longer", f"lengthen {total.key}"
        )
    by_priority = config["shutdownGracePeriodByPodPriority"]
    if by_priority and seconds(total):
        yield _Clash(by_priority, total, f"this cannot be used with {total.key}", "keep one of the two")
    for signal, threshold in config["evictionSoft"].items():
        period = config["evictionSoftGracePeriod"][signal]
        if not period and threshold.text not in ("0%", "100%"):
            hint = f"set evictionSoftGracePeriod: {{{signal}: 1m}}"
            yield _Clash(threshold, period, "a soft threshold needs a grace period", hint)


CHECKS = {("kubelet.config.k8s.io", "KubeletConfiguration"): check}

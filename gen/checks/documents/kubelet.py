"""KubeletConfiguration, and the rules across a kubelet's settings, whether files or flags give them."""

import re
from collections.abc import Iterator

from gen.checks.documents.common_settings import logging_clashes
from gen.checks.documents.discovery import Found
from gen.checks.documents.feature_gates import check_dependencies, is_off
from gen.checks.documents.kubelet_managers import check_policy_options, manager_clashes
from gen.checks.documents.kubelet_server import check_health_port, server_clashes
from gen.checks.documents.kubelet_settings import Clash, Settings, needs_gate
from gen.checks.documents.kubelet_values import NEVER_EMPTY, NEVER_INSTANT, check_values
from gen.checks.vocabulary import seconds
from gen.diagnostics import Diagnostic, Rule
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, error, warning
from gen.kube.durations import parse_duration
from gen.kube.versions import Version
from gen.schema.catalog import catalog_for
from gen.values.field import Field

MISSING_SETTING = error(
    "missing-kubelet-setting",
    "A kubelet setting depends on another one that is not set. The kubelet exits, unless a flag on the "
    "node sets it.",
)
RELIES_ON_OTHER_FILE = warning(
    "partial-kubelet-config",
    "A kubelet setting depends on another one that this file lacks. The kubelet exits, unless another file "
    "or a flag sets it.",
)

_GATES = {
    "crashLoopBackOff.maxContainerRestartPeriod": "KubeletCrashLoopBackOffMax",
    "defaultPodSysctls": "DefaultPodSysctls",
    "enableSystemLogQuery": "NodeLogQuery",
    "imagePullCredentialsVerificationPolicy": "KubeletEnsureSecretPulledImages",
    "memorySwap.swapBehavior": "NodeSwap",
    "preloadedImagesVerificationAllowlist": "KubeletEnsureSecretPulledImages",
    "seccompDefault": "SeccompDefault",
    "serverTLSBootstrap": "RotateKubeletServerCertificate",
    "shutdownGracePeriodByPodPriority": "GracefulNodeShutdownBasedOnPodPriority",
}
# These get a default whenever a file is read with their gate on.
_DEFAULTED = ("crashLoopBackOff.maxContainerRestartPeriod", "imagePullCredentialsVerificationPolicy")
_GATED_DURATIONS = {"imageMaximumGCAge": "ImageMaximumGCAge", "shutdownGracePeriod": "GracefulNodeShutdown"}
_AMOUNTS = ("kubeReserved", "systemReserved", "evictionHard", "evictionSoft", "evictionMinimumReclaim")
_CGROUPS = {"system-reserved": "systemReservedCgroup", "kube-reserved": "kubeReservedCgroup"}
# The first is fatal without the second.
_NEEDS = (
    ("--exit-on-lock-contention", "--lock-file"),
    ("--image-credential-provider-config", "--image-credential-provider-bin-dir"),
    ("--image-credential-provider-bin-dir", "--image-credential-provider-config"),
)


def check(found: Found) -> Iterator[Diagnostic]:
    config, version = found.field, found.kubernetes
    schema = catalog_for(version).schema("KubeletConfiguration")
    problems = found.header_and_schema("kubelet.config.k8s.io/v1beta1", schema)
    if problems := problems or list(check_values(config, version)):
        yield from (as_drop_in(each, version) if found.is_kubelet_drop_in else each for each in problems)
    elif not found.is_kubelet_drop_in:  # that is checked with its pool's other files and flags
        # A ConfigMap holds a whole configuration. A file may be one of several in a --config-dir.
        when_absent = RELIES_ON_OTHER_FILE if config.parent is None else MISSING_SETTING
        yield from check_settings(Settings(version, config), when_absent)


def as_drop_in(problem: Diagnostic, version: Version) -> Diagnostic:
    """Before 1.34 kubeadm gives the runtime's socket as a flag, so that of a drop-in does no harm."""
    is_unread = version.until("1.33") and problem.path.endswith("containerRuntimeEndpoint")
    return problem._replace(rule=problem.rule.as_warning()) if is_unread else problem


def check_settings(settings: Settings, when_absent: Rule) -> Iterator[Diagnostic]:
    """Each value has passed its own checks by now."""
    yield from check_policy_options(settings)
    yield from check_dependencies(settings.entries("featureGates"), settings.version)
    yield from _flag_dependencies(settings)
    yield from check_health_port(settings)
    yield from _slices(settings)
    yield from _zeros(settings)
    yield from _units(settings)
    for rule in (
        _gated,
        _defaulted,
        _images,
        _cgroups,
        _grace_periods,
        logging_clashes,
        _log_query,
        server_clashes,
        _needs,
        manager_clashes,
    ):
        for field, other, message, hint in rule(settings):
            if other.is_set:
                yield field.report(CONFLICTING_FIELDS, message, hint, other.note(f"{other.key} is set here"))
            else:
                yield field.report(when_absent, message, hint)


def _flag_dependencies(settings: Settings) -> Iterator[Diagnostic]:
    """The gates of the flag are applied, and must agree, before any file is read."""
    anyway = {each.message for each in check_dependencies(settings.entries("featureGates"), settings.version)}
    for found in check_dependencies(settings.flag_gates, settings.version):
        if found.message not in anyway:
            yield found._replace(hint=f"the flag is checked before the files, so in the flag {found.hint}")


def _zeros(settings: Settings) -> Iterator[Diagnostic]:
    """Those of a drop-in. A flag's are reported with the flag."""
    for path in (*NEVER_EMPTY, *NEVER_INSTANT, "address"):
        field = settings[path]
        is_zero = not (seconds(field) if path in NEVER_INSTANT and field.text else field)
        if is_zero and settings.keeps_zero(path) and path not in settings.flags:
            message = f"before Kubernetes 1.32, {field.quoted} in a drop-in does not stand for the default"
            yield as_drop_in(field.report(INVALID_VALUE, message, "leave the setting out"), settings.version)


def _units(settings: Settings) -> Iterator[Diagnostic]:
    """Valid quantities in another resource's unit. Warnings, as only the machine says what is too much."""
    rule = INVALID_VALUE.as_warning()
    for path in _AMOUNTS:
        for name, amount in settings.entries(path).items():
            if name != "cpu" and re.fullmatch(r"[1-9][0-9]*m", amount.text):
                message = f"m stands for thousandths, so {amount.text} of {name} is next to nothing"
                yield amount.report(rule, message, f"for mebibytes, write {amount.text[:-1]}Mi")
            elif name == "cpu" and re.fullmatch(r"[1-9][0-9]*([0-9]{2}|[kMG]|[KMG]i)", amount.text):
                message = f"{amount.text} counts whole CPUs, and a kubelet exits if its machine has fewer"
                yield amount.report(rule, message, "for thousandths of a CPU, write a number like 500m")


def _gated(settings: Settings) -> Iterator[Clash]:
    used = [(path, gate) for path, gate in _GATES.items() if settings[path]]
    used += [(path, gate) for path, gate in _GATED_DURATIONS.items() if seconds(settings[path])]
    period = settings["cpuCFSQuotaPeriod"]
    # Before 1.20 the kubelet ignores a quota period that is behind its gate.
    if period and seconds(period) != parse_duration("100ms") and settings.version.since("1.20"):
        used.append(("cpuCFSQuotaPeriod", "CustomCPUCFSQuotaPeriod"))
    if settings["tracing"].is_set:
        used.append(("tracing", "KubeletTracing"))
    if settings["memoryReservationPolicy"].text == "TieredReservation":
        used.append(("memoryReservationPolicy", "MemoryQoS"))
    for path, gate in used:
        yield from needs_gate(settings, settings[path], gate)


def _defaulted(settings: Settings) -> Iterator[Clash]:
    """A default stays when a later file or a flag turns its gate off, and is then refused."""
    for path in _DEFAULTED:
        gate = _GATES[path]
        if settings[path] or not settings.is_off(gate):
            continue
        typed = [settings.entry("featureGates", name) for name in (gate, "AllBeta", "AllAlpha")]
        for files in ([settings.main], [settings.main, *settings.drop_ins]):
            own = Settings(settings.version, None, files).entries("featureGates")
            values = {name: each.value for name, each in (settings.flag_gates | own).items()}
            if not is_off(gate, Field(values), settings.version):
                message = f"{gate} is turned off only after it has given {path} a default that needs it"
                hint = f"use the flag --feature-gates={gate}=false, and turn it on in no file"
                closing = next(each for each in typed if each.value is False)
                yield Clash(closing, own.get(gate, Field(None)), message, hint)
                break


def _images(settings: Settings) -> Iterator[Clash]:
    low, high = settings["imageGCLowThresholdPercent"], settings["imageGCHighThresholdPercent"]
    bottom, top = low.number if low.is_set else 80, high.number if high.is_set else 85
    if bottom >= top:
        message = f"the low threshold for image collection, {bottom}, is not under the high one, {top}"
        field, other = (low, high) if low.is_set else (high, low)
        yield Clash(field, other, message, "set imageGCLowThresholdPercent below imageGCHighThresholdPercent")
    oldest, youngest = settings["imageMaximumGCAge"], settings["imageMinimumGCAge"]
    default = 0 if settings.keeps_zero("imageMinimumGCAge") else 120
    if 0 < seconds(oldest) <= (seconds(youngest) or default):
        yield Clash(oldest, youngest, "this is not longer than imageMinimumGCAge", "lengthen it")
    pulls, serial = settings["maxParallelImagePulls"], settings["serializeImagePulls"]
    # The default follows the main file's number, and is settled before a drop-in is read.
    if pulls.number > 1 and (serial if serial.is_set else settings.main["maxParallelImagePulls"].number < 2):
        yield Clash(
            pulls, serial, "pulls cannot be both parallel and serial", "set serializeImagePulls: false"
        )
    allowed, policy = (
        settings["preloadedImagesVerificationAllowlist"],
        settings["imagePullCredentialsVerificationPolicy"],
    )
    if allowed and policy.text != "NeverVerifyAllowlistedImages":
        hint = "set imagePullCredentialsVerificationPolicy: NeverVerifyAllowlistedImages"
        yield Clash(allowed, policy, "only one verification policy takes this list", hint)


def _cgroups(settings: Settings) -> Iterator[Clash]:
    scopes, per_class = settings["enforceNodeAllocatable"], settings["cgroupsPerQOS"]
    takes_none = settings.version.since("1.31")
    if per_class.value is False and scopes.value != [] and not (takes_none and scopes.value == ["none"]):
        # In a main file, an empty list turns back into the default once a drop-in is merged.
        hint = f"set enforceNodeAllocatable: {'[none]' if takes_none else '[]'}"
        yield Clash(per_class, scopes, "without these cgroups nothing can be enforced", hint)
    for scope, key in _enforced(settings):
        amounts = key.removesuffix("Cgroup")
        if not settings[key]:
            yield Clash(scope, settings[key], f"enforcing {scope.text} needs its cgroup", f"set {key}")
        elif not settings.entries(amounts):
            message = f"enforcing {scope.text} needs a reservation"
            yield Clash(scope, settings[amounts], message, f"set {amounts}, like {{cpu: 500m}}")
    cpus = settings["reservedSystemCPUs"]
    for key in _CGROUPS.values():
        if cpus and settings[key]:
            yield Clash(cpus, settings[key], f"this cannot be used with {key}", "keep one of the two")
    system, root = settings["systemCgroups"], settings["cgroupRoot"]
    if system and not root:
        yield Clash(system, root, "this needs cgroupRoot", "set cgroupRoot: /")


def _enforced(settings: Settings) -> Iterator[tuple[Field, str]]:
    """Each enforced reservation, with the setting that names its cgroup."""
    for scope in settings.items("enforceNodeAllocatable"):
        if key := _CGROUPS.get(scope.text.removesuffix("-compressible")):
            yield scope, key


def _slices(settings: Settings) -> Iterator[Diagnostic]:
    """Warnings, as the runtime may name another driver than the settings do."""
    if settings["cgroupDriver"].text not in ("", "systemd"):
        return
    rule, start = INVALID_VALUE.as_warning(), "with the systemd driver the kubelet looks for"
    for _, key in _enforced(settings):
        if (name := settings[key].text.rpartition("/")[2]).endswith((".service", ".scope")):
            yield settings[key].report(rule, f"{start} {name}.slice", "name a slice, like /system.slice")
    root = settings["cgroupRoot"]
    if root.text.endswith(".slice") and settings["cgroupsPerQOS"].value is not False:
        yield root.report(rule, f"{start} a name that ends in .slice.slice", "leave .slice out")


def _grace_periods(settings: Settings) -> Iterator[Clash]:
    total, critical = settings["shutdownGracePeriod"], settings["shutdownGracePeriodCriticalPods"]
    if seconds(critical) > seconds(total):
        yield Clash(critical, total, f"this is a part of {total.key}, but is longer", f"lengthen {total.key}")
    by_priority = settings["shutdownGracePeriodByPodPriority"]
    if by_priority and seconds(total):
        yield Clash(by_priority, total, f"this cannot be used with {total.key}", "keep one of the two")
    for signal, threshold in settings.entries("evictionSoft").items():
        period = settings.entry("evictionSoftGracePeriod", signal)
        if not period and threshold.text not in ("0%", "100%"):
            hint = f"set evictionSoftGracePeriod: {{{signal}: 1m}}"
            yield Clash(threshold, period, "a soft threshold needs a grace period", hint)


def _log_query(settings: Settings) -> Iterator[Clash]:
    query, handler = settings["enableSystemLogQuery"], settings["enableSystemLogHandler"]
    if query and handler.value is False:
        yield Clash(query, handler, "this needs enableSystemLogHandler", "set enableSystemLogHandler: true")


def _needs(settings: Settings) -> Iterator[Clash]:
    for one, other in _NEEDS:
        is_ignored = "credential" in one and settings.is_off("KubeletCredentialProviders")
        if settings[one] and not settings[other] and not is_ignored:
            yield Clash(settings[one], settings[other], f"this needs {other}", "set both or neither")


CHECKS = {("kubelet.config.k8s.io", "KubeletConfiguration"): check}

"""The descheduler's flags, and whether it has nodes and cycles enough to work with."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gen.checks.documents.descheduler_policy.pools import IDLE, check_pools
from gen.checks.documents.discovery import find_documents
from gen.checks.programs.discovery import Program
from gen.diagnostics import Diagnostic, choices_hint
from gen.diagnostics.rules import NEEDS_VERSION, OUT_OF_RANGE, REQUIRED_FIELD, error
from gen.kube.durations import parse_duration
from gen.kube.flags import flag_name
from gen.kube.images import mirrored
from gen.kube.versions import Version, parse_version
from gen.values.field import Field
from gen.values.origins import origin_of

REFUSED_FLAG = error(
    "descheduler-flag", "A container has a flag that upstream's descheduler refuses at start."
)

_UPSTREAM = "registry.k8s.io/descheduler/descheduler"
_POLICY = ("descheduler", "DeschedulerPolicy")
_LEASE = ("leader-elect-lease-duration", "leader-elect-renew-deadline", "leader-elect-retry-period")
_JITTER = 1.2  # client-go's, on the retry period

# The flags of these releases, taken together.
_OLDEST, _NEWEST = "0.29", "0.36"
_FLAGS = """
    bind-address cert-dir client-connection-burst client-connection-kubeconfig client-connection-qps
    descheduling-interval disable-http2-serving disable-metrics dry-run enable-http2 feature-gates
    http2-max-streams-per-connection kubeconfig leader-elect leader-elect-lease-duration
    leader-elect-renew-deadline leader-elect-resource-lock leader-elect-resource-name
    leader-elect-resource-namespace leader-elect-retry-period log-flush-frequency logging-format
    otel-collector-endpoint otel-fallback-no-op-on-error otel-sample-rate otel-service-name
    otel-trace-namespace otel-transport-ca-cert permit-address-sharing permit-port-sharing policy-config-file
    secure-port tls-cert-file tls-cipher-suites tls-curve-preferences tls-min-version tls-private-key-file
    tls-sni-cert-key v vmodule
"""


class _Flag(NamedTuple):
    name: str
    value: str  # empty for a switch
    field: Field

    @property
    def is_on(self) -> bool:
        return self.value.lower() in ("", "1", "t", "true")

    @property
    def seconds(self) -> float | None:
        try:
            return parse_duration(self.value)
        except ValueError:
            return None  # it may be a $(VARIABLE)


def check(program: Program) -> Iterator[Diagnostic]:
    given = list(_flags(program.container))
    flags = {flag.name: flag for flag in given}
    release = _release(program)
    yield from _names(given, program, release)
    yield from _cycles(flags, program)
    yield from _lease(flags)
    yield from _client(flags)
    if (flush := flags.get("log-flush-frequency")) and _is_not_positive(flush):
        yield flush.field.report(OUT_OF_RANGE, "it must be above 0")
    if (port := flags.get("secure-port")) and port.value == "0" and release and not release.since("0.34"):
        hint = "to close the port, bind to the address 127.0.0.1"
        yield port.field.report(NEEDS_VERSION, "port 0 crashes the descheduler before 0.34", hint)
    yield from _nodes(program, release)


def _flags(container: Field) -> Iterator[_Flag]:
    """A value follows `=`, or is the next argument."""
    for argument, following in pairwise([*container["command"], *container["args"], Field(None)]):
        if _is_flag(argument):
            _, equals, value = argument.text.partition("=")
            if not equals and not _is_flag(following):
                value = following.text
            name = "v" if re.fullmatch("-v[0-9]+", argument.text) else flag_name(argument.text)
            yield _Flag(name, value, argument)


def _is_flag(argument: Field) -> bool:
    return re.match("--[^-]|-[A-Za-z]", argument.text) is not None


def _release(program: Program) -> Version | None:
    """From the tag or the usual label. Under another name or major, they follow a fork's own numbering."""
    tag = program.image.tag if "descheduler" in program.image.repository.rpartition("/")[2] else ""
    label = (program.workload.pod or Field(None)).at("metadata", "labels", "app.kubernetes.io/version").text
    for text in (tag, label):
        try:
            release = parse_version(text)
        except ValueError:
            continue
        if release.major == 0:
            return release
    return None


def _options(program: Program) -> Field:
    """Those of the addon that made the workload."""
    return program.config.field["addons"][program.workload.addon] if program.config else Field(None)


def _has_known_flags(program: Program, release: Version | None) -> bool:
    """A fork, or a release that we do not know, may have others. Any `image` of the addon may be a fork."""
    mirrors = program.config.field["cluster"]["imageMirrors"].mapping if program.config else {}
    if release is None or program.image.repository not in (_UPSTREAM, mirrored(_UPSTREAM, mirrors)):
        return False
    if program.workload.addon == "descheduler":
        return release.until(_NEWEST) and not _options(program)["image"]
    return release.since(_OLDEST) and release.until(_NEWEST)


def _names(flags: list[_Flag], program: Program, release: Version | None) -> Iterator[Diagnostic]:
    known, is_complete = _FLAGS.split(), _has_known_flags(program, release)
    has_logging_gate = release is not None and release.since("0.37")
    for name, _, field in flags:
        if name.startswith(("log-json-", "log-text-")):
            if not has_logging_gate and (is_complete or _options(program)):
                message = f"--{name} needs a feature gate that the descheduler cannot turn on"
                yield field.report(REFUSED_FLAG, message)
        elif is_complete and name not in known:
            yield field.report(
                REFUSED_FLAG, f"the descheduler has no flag --{name}", choices_hint(name, known)
            )


def _is_not_positive(duration: _Flag) -> bool:
    return duration.seconds is not None and duration.seconds <= 0


def _cycles(flags: dict[str, _Flag], program: Program) -> Iterator[Diagnostic]:
    kind, interval = program.workload.kind, flags.get("descheduling-interval")
    if kind == "Deployment" and interval and _is_not_positive(interval):
        message = "with no interval above 0, the descheduler exits and is restarted for ever"
        yield interval.field.report(OUT_OF_RANGE, message, "for a single cycle, set kind: Job")
    if kind in ("Job", "CronJob") and not interval and (dry_run := flags.get("dry-run")) and dry_run.is_on:
        message = f"a dry run reports no evictions in its first cycle, and a {kind} runs only that"
        # A boolean brings no origin into its flag.
        cause = _options(program)["dryRun"] or dry_run.field
        yield cause.report(IDLE, message, "set kind: Deployment, and read the later cycles")


def _lease(flags: dict[str, _Flag]) -> Iterator[Diagnostic]:
    elects, dry_run = flags.get("leader-elect"), flags.get("dry-run")
    if not (elects and elects.is_on) or (dry_run and dry_run.is_on):
        return
    lease, renew, retry = durations = [flags.get(name) for name in _LEASE]
    if empty := [each for each in durations if each and _is_not_positive(each)]:
        yield from (each.field.report(OUT_OF_RANGE, "it must be above 0") for each in empty)
        return
    if not (renew and renew.seconds):
        return
    if lease and lease.seconds and lease.seconds <= renew.seconds:
        message = f"leaseDuration ({lease.value}) must be above renewDeadline ({renew.value})"
        yield _typed(lease, renew).report(OUT_OF_RANGE, message)
    if retry and retry.seconds and renew.seconds <= _JITTER * retry.seconds:
        message = f"renewDeadline ({renew.value}) must be above {_JITTER} times retryPeriod ({retry.value})"
        yield _typed(retry, renew).report(OUT_OF_RANGE, message)


def _typed(flag: _Flag, other: _Flag) -> Field:
    """`flag`, unless it holds a default."""
    return flag.field if origin_of(flag.field.value) else other.field


def _client(flags: dict[str, _Flag]) -> Iterator[Diagnostic]:
    qps, burst = flags.get("client-connection-qps"), flags.get("client-connection-burst")
    try:
        lacks_burst = qps and float(qps.value) > 0 and not (burst and int(burst.value))
    except ValueError:
        return  # it may be a $(VARIABLE)
    if qps and lacks_burst:
        hint = "set clientConnection.burst (--client-connection-burst), such as to twice the qps"
        yield qps.field.report(REQUIRED_FIELD, "a qps above 0 needs a burst above 0", hint)


def _nodes(program: Program, release: Version | None) -> Iterator[Diagnostic]:
    if program.config is None or not program.config.pools:
        return
    workload = program.workload
    quits = workload.kind == "Deployment" and release is not None and not release.since("0.34")
    for found in find_documents(program.manifests, (), program.kubernetes, [_POLICY], []):
        if workload in found.readers:
            source = _options(program)["policyFile"] or found.field
            yield from check_pools(found.field, source, program.config.pools, workload.field, quits)

"""Jobs and CronJobs."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.objects.apps.workloads import check_pod_selector
from gen.checks.objects.batch.job_policies import check_failure_policy, check_success_policy
from gen.checks.objects.core.pod import check_pod_template
from gen.checks.vocabulary import (
    Scope,
    choice,
    forbidden,
    in_range,
    not_negative,
    parsed,
    pointer_choice,
    required,
    valid_name,
)
from gen.diagnostics import Diagnostic, did_you_mean, quote
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_NAME, INVALID_VALUE, REQUIRED_FIELD, error
from gen.kube.cron import check_schedule
from gen.kube.names import controller_name_problem, dns_label_problem
from gen.kube.selectors import requirements_of, selects
from gen.schema.catalog import version_data
from gen.values.field import Field

UNKNOWN_TIME_ZONE = error(
    "unknown-time-zone", "A CronJob's time zone is not in the IANA database, as far as this release knows it."
)

_MOST_INDEXES = 100_000
_MOST_FAILED_INDEXES = 10_000  # of a Job with more indexes than that


def _job(job: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec, name = job["spec"], job["metadata"]["name"]
    completions = spec["completions"].value if spec["completions"].is_set or spec["parallelism"].is_set else 1
    yield from _job_spec(spec, completions, scope)
    if spec["manualSelector"]:
        yield from check_pod_selector(spec, scope, may_be_empty=True)
    else:
        yield from _name_length(name, 63, "it becomes a label of the pods")
        if not job["metadata"]["uid"]:  # else it was read from a cluster, with what that generated
            yield from _generated_selector(spec, name.text, scope)
    if name and completions and _is_indexed(spec, scope):
        host = f"{name.text}-{completions - 1}"
        if problem := dns_label_problem(host):
            yield name.report(INVALID_NAME, f"the last pod's host name, {quote(host)}, is not valid", problem)


def _name_length(name: Field, most: int, reason: str) -> Iterator[Diagnostic]:
    if len(name.text) > most:
        message = f"the name has {len(name.text)} characters, and {most} is the most"
        yield name.report(INVALID_NAME, message, reason)


def _generated_selector(spec: Field, name: str, scope: Scope) -> Iterator[Diagnostic]:
    prefixes = ("", "batch.kubernetes.io/") if scope.since(27) else ("",)
    generated = {f"{prefix}job-name": name for prefix in prefixes}
    generated |= {f"{prefix}controller-uid": "/" for prefix in prefixes}  # unknown, and so like no label
    hint = "remove it, or set manualSelector: true"
    for key, label in spec["template"]["metadata"]["labels"].items():
        if name and generated.get(key, label.text) != label.text:
            yield label.report(CONFLICTING_FIELDS, f"the API server sets the label {key} itself", hint)
    yield from check_label_selector(spec["selector"], scope)
    if not selects(requirements_of(spec["selector"].mapping), generated):
        yield spec["selector"].report(
            CONFLICTING_FIELDS, "the API server makes a Job's selector itself", hint
        )


def _is_indexed(spec: Field, scope: Scope) -> bool:
    return scope.since(22) and spec["completionMode"].text == "Indexed"


def _job_spec(spec: Field, completions: int | None, scope: Scope) -> Iterator[Diagnostic]:
    """Each field counts from the minor in which its feature gate is on; before that the server drops it."""
    yield from not_negative(spec, "parallelism", "completions", "activeDeadlineSeconds", "backoffLimit")
    yield from check_pod_template(spec["template"], scope)
    if (policy := spec["template"]["spec"]["restartPolicy"]).text in ("", "Always"):
        rule = INVALID_VALUE if policy else REQUIRED_FIELD
        yield policy.report(
            rule, "a Job's pod cannot restart always", "set restartPolicy to Never or OnFailure"
        )
    elif policy.text == "OnFailure" and spec["podFailurePolicy"].is_set and scope.since(26):
        yield policy.report(CONFLICTING_FIELDS, "podFailurePolicy needs restartPolicy: Never")
    if scope.since(21):
        yield from not_negative(spec, "ttlSecondsAfterFinished")
    if scope.since(22):
        yield from pointer_choice(spec["completionMode"], ("NonIndexed", "Indexed"), "a completion mode")
    if _is_indexed(spec, scope):
        yield from _indexed(spec, completions, scope)
    else:
        for key, minor in (("backoffLimitPerIndex", 29), ("maxFailedIndexes", 29), ("successPolicy", 31)):
            yield from forbidden(spec[key], "without completionMode: Indexed") if scope.since(minor) else ()
    if scope.since(26):
        yield from check_failure_policy(spec, scope)
    if scope.since(32) and spec["managedBy"].is_set:
        yield from valid_name(spec["managedBy"], controller_name_problem, "controller name")


def _indexed(spec: Field, completions: int | None, scope: Scope) -> Iterator[Diagnostic]:
    if completions is None:
        yield from required(spec["completions"], "an Indexed Job has one index for each completion")
        return
    if spec["parallelism"].number > _MOST_INDEXES:
        yield from in_range(spec["parallelism"], 0, _MOST_INDEXES)
    if scope.since(31):
        yield from check_success_policy(spec["successPolicy"], completions)
    if not scope.since(29):
        return
    yield from not_negative(spec, "backoffLimitPerIndex")
    yield from in_range(spec["maxFailedIndexes"], 0, min(completions, _MOST_INDEXES))
    if not spec["backoffLimitPerIndex"].is_set:
        yield from forbidden(spec["maxFailedIndexes"], "without backoffLimitPerIndex")
    elif completions > _MOST_INDEXES:
        if not spec["maxFailedIndexes"].is_set:
            yield from required(spec["maxFailedIndexes"], f"there are over {_MOST_INDEXES:,} completions")
        for key in ("parallelism", "maxFailedIndexes"):
            yield from in_range(spec[key], 0, _MOST_FAILED_INDEXES)


def _cron_job(cron_job: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = cron_job["spec"]
    yield from _name_length(cron_job["metadata"]["name"], 52, "each Job's name adds 11 to it")
    yield from _schedule(spec, scope)
    yield from not_negative(
        spec, "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"
    )
    if not cron_job["apiVersion"].text.endswith("/v1"):  # whose schema has the choices
        yield from choice(spec["concurrencyPolicy"], ("Allow", "Forbid", "Replace"), "a concurrency policy")
    if scope.since(25) and spec["timeZone"].is_set:
        yield from _time_zone(spec["timeZone"])
    job = spec["jobTemplate"]["spec"]
    yield from _job_spec(job, job["completions"].value, scope)
    yield from forbidden(job["selector"], "in a CronJob")
    if job["manualSelector"]:
        yield from forbidden(job["manualSelector"], "in a CronJob")


def _schedule(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    schedule = spec["schedule"]
    if "TZ" in schedule.text and (scope.since(29) or (scope.since(25) and spec["timeZone"].is_set)):
        hint = "name the zone in the CronJob's spec.timeZone"
        yield schedule.report(INVALID_VALUE, "a schedule cannot hold TZ or CRON_TZ", hint)
    else:
        yield from parsed(schedule, check_schedule, "a schedule") if schedule else required(schedule)


def _time_zone(zone: Field) -> Iterator[Diagnostic]:
    zones = version_data("time-zones")["zones"]
    if zone.text.removeprefix("posix/").removeprefix("right/") not in zones:
        hint = did_you_mean(zone.text, zones) or "write an IANA name, like Europe/Berlin or Etc/UTC"
        yield zone.report(UNKNOWN_TIME_ZONE, f"{zone.quoted} is not a time zone", hint)


CHECKS = {("batch", "Job"): _job, ("batch", "CronJob"): _cron_job}

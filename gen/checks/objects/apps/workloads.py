"""The workloads whose pods run for ever: Deployment, DaemonSet, ReplicaSet and ReplicationController."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector
from gen.checks.objects.core.pod import check_pod_template
from gen.checks.vocabulary import Scope, forbidden, int_or_percent, not_negative, percent_of, required
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, OUT_OF_RANGE, REQUIRED_FIELD
from gen.kube.selectors import Requirement, requirements_of
from gen.values.field import Field

_DEFAULT_PROGRESS_DEADLINE = 600


def check_pod_selector(spec: Field, scope: Scope, *, may_be_empty: bool = False) -> Iterator[Diagnostic]:
    """A workload's selector is valid and matches its own pods."""
    selector = spec["selector"]
    problems = list(check_label_selector(selector, scope, parsed=True))
    requirements = requirements_of(selector.mapping)
    if problems:
        yield from problems
    elif requirements or (may_be_empty and selector.is_set):
        yield from _selects_own_pods(spec, requirements)
    else:
        hint = "repeat the pod template's labels under selector.matchLabels"
        yield selector.report(REQUIRED_FIELD, "the selector must name at least one label", hint)


def _selects_own_pods(spec: Field, requirements: list[Requirement]) -> Iterator[Diagnostic]:
    labels = spec["template"]["metadata"]["labels"]
    values = {key: label.text for key, label in labels.items()}
    if unmet := next((each for each in requirements if not each.matches(values)), None):
        message = f"the pod's labels do not match the selector, which wants {unmet}"
        yield labels.report(CONFLICTING_FIELDS, message, "", spec["selector"].note("the selector is here"))


def check_runs_for_ever(spec: Field) -> Iterator[Diagnostic]:
    pod = spec["template"]["spec"]
    if (policy := pod["restartPolicy"]).text in ("Never", "OnFailure"):
        hint = "remove it, or use a Job for a pod that ends"
        yield policy.report(INVALID_VALUE, f"this kind takes only Always, not {policy.quoted}", hint)
    yield from forbidden(pod["activeDeadlineSeconds"], "in a pod that runs for ever")


def _replica_set(workload: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = workload["spec"]
    yield from not_negative(spec, "replicas", "minReadySeconds", "revisionHistoryLimit")
    yield from check_pod_selector(spec, scope)
    yield from check_pod_template(spec["template"], scope)
    yield from check_runs_for_ever(spec)


def _replication_controller(workload: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = workload["spec"]
    yield from not_negative(spec, "replicas", "minReadySeconds")
    if not spec["template"]["metadata"]["labels"]:  # they are the selector's default
        yield from required(spec["selector"])
    yield from _selects_own_pods(spec, requirements_of({"matchLabels": spec["selector"].mapping}))
    yield from check_pod_template(spec["template"], scope)
    yield from check_runs_for_ever(spec)


def _is_zero(amount: Field) -> bool:
    return amount.value == 0 or percent_of(amount) == 0


def _stalled(update: Field) -> Diagnostic:
    message = "with maxUnavailable and maxSurge both 0, no pod could be replaced"
    return update["maxUnavailable"].report(CONFLICTING_FIELDS, message, "raise one of them")


def _deployment(workload: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _replica_set(workload, scope)
    spec = workload["spec"]
    update = spec["strategy"]["rollingUpdate"]
    if spec.get("strategy", "type") == "Recreate":
        yield from forbidden(update, "with the type Recreate")
    elif update:
        yield from int_or_percent(update["maxUnavailable"])
        yield from int_or_percent(update["maxSurge"], capped=False)
        if _is_zero(update["maxUnavailable"]) and _is_zero(update["maxSurge"]):
            yield _stalled(update)
    deadline, ready = spec["progressDeadlineSeconds"], spec["minReadySeconds"].number
    seconds = deadline.number if deadline.is_set else _DEFAULT_PROGRESS_DEADLINE
    if seconds <= max(ready, 0):
        message = f"progressDeadlineSeconds is {seconds}, and must be above minReadySeconds, which is {ready}"
        yield deadline.report(OUT_OF_RANGE, message)


def _daemon_set(workload: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _replica_set(workload, scope)
    strategy = workload["spec"]["updateStrategy"]
    if strategy["type"].text == "OnDelete":
        return
    update = strategy["rollingUpdate"]
    unavailable, surge = update["maxUnavailable"], update["maxSurge"]
    surges = scope.since(22) and surge.is_set and not _is_zero(surge)
    if problems := [*int_or_percent(unavailable), *(int_or_percent(surge) if scope.since(22) else ())]:
        yield from problems
    elif surges and not _is_zero(unavailable):
        message = "a DaemonSet can surge only with maxUnavailable: 0"
        yield surge.report(CONFLICTING_FIELDS, message, "set that beside it; the default is 1")
    elif not surges and _is_zero(unavailable):
        yield _stalled(update)


CHECKS = {
    ("", "ReplicationController"): _replication_controller,
    ("apps", "DaemonSet"): _daemon_set,
    ("apps", "Deployment"): _deployment,
    ("apps", "ReplicaSet"): _replica_set,
}

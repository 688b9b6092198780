"""The last step of `apply`: waits until the workloads have rolled out, or says why they have not."""

import time
from collections.abc import Callable, Sequence

from gen.diagnostics import Diagnostic, InputError, refusal
from gen.kube.manifest import Identity, Manifest
from gen.kubectl.client import MISSING_RIGHT, Kubectl, reference
from gen.kubectl.rollouts import ROLLOUT_UNFINISHED, Rollout, rollout_of, rolls_out
from gen.kubectl.stalls import causes_of

_DEFAULT_SECONDS = 300
_POLL_SECONDS = 1.0
_SECONDS_BETWEEN_CAUSES = 10  # they cost the server far more than a poll
_MOST_FAILED_POLLS = 5  # in a row; a rollout can itself cut the way to the server for a moment
_APPLIED = "everything is applied, and the rollouts go on"
_GONE = Rollout("it is no longer in the cluster", failed=True)


def wait(
    kubectl: Kubectl, manifests: Sequence[Manifest], seconds: float | None, tell: Callable[[str], None]
) -> int:
    """The number of workloads, once all are ready. A poll makes one call, or three when it asks for causes.

    `tell` gets a line whenever the state of a workload changes.
    """
    workloads = list(filter(rolls_out, manifests))
    try:
        _poll(kubectl, workloads, _DEFAULT_SECONDS if seconds is None else seconds, tell)
    except KeyboardInterrupt:
        raise refusal(ROLLOUT_UNFINISHED, f"the wait was interrupted; {_APPLIED}") from None
    return len(workloads)


def _poll(
    kubectl: Kubectl, workloads: Sequence[Manifest], seconds: float, tell: Callable[[str], None]
) -> None:
    start, failures = time.monotonic(), 0
    asked, told = start, dict[Identity, str]()
    causes: dict[Identity, list[str]] = {}
    while workloads:
        is_late = time.monotonic() - start >= seconds
        try:
            # Always all of them: one that was ready may crash while another is still starting.
            found = kubectl.get("-f", "-", objects=map(reference, workloads))
        except InputError as error:
            failures += 1
            if is_late or failures == _MOST_FAILED_POLLS or error.diagnostics[0].rule == MISSING_RIGHT:
                stopped = Diagnostic(ROLLOUT_UNFINISHED, f"the wait has stopped; {_APPLIED}")
                raise InputError([*error.diagnostics, stopped]) from None
            time.sleep(_POLL_SECONDS)
            continue
        failures, live = 0, _paired(workloads, found)
        states = {each.identity: _state(each, live.get(each.identity)) for each in workloads}
        pending = [each for each in workloads if states[each.identity].lacking]
        is_over = is_late or any(state.failed for state in states.values())
        if pending and (is_over or time.monotonic() - asked >= _SECONDS_BETWEEN_CAUSES):
            causes = _causes(kubectl, {each.identity: live.get(each.identity) for each in pending})
            asked = time.monotonic()
        if pending and is_over:
            raise InputError(
                _unfinished(kubectl, each, states[each.identity], causes.get(each.identity, []), is_late)
                for each in pending
            )
        for identity, state in states.items():
            line = "; ".join([state.lacking, *causes.get(identity, [])[:1]]) if state.lacking else "ready"
            if told.get(identity) != line:
                told[identity] = line
                tell(kubectl.masked(f"{identity}: {line}"))
        if not pending:
            break
        time.sleep(max(0, min(_POLL_SECONDS, start + seconds - time.monotonic())))


def _paired(workloads: Sequence[Manifest], found: Sequence[Manifest]) -> dict[Identity, Manifest]:
    """A workload that names no namespace is in the context's own, which kubectl has filled in."""
    live = {each.identity: each for each in found}
    named = {each.identity for each in workloads}
    return live | {key._replace(namespace=""): each for key, each in live.items() if key not in named}


def _state(wanted: Manifest, live: Manifest | None) -> Rollout:
    if live is not None:
        return rollout_of(live)
    # Such a Job is deleted when it has finished, and leaves no word of how.
    return Rollout() if wanted.field["spec"]["ttlSecondsAfterFinished"].is_set else _GONE


def _causes(kubectl: Kubectl, pending: dict[Identity, Manifest | None]) -> dict[Identity, list[str]]:
    present = {identity: live for identity, live in pending.items() if live is not None}
    try:
        causes = causes_of(kubectl, list(present.values())) if present else {}
    except InputError as error:
        return {identity: [f"the cause is unknown, because {error}"] for identity in present}
    return {identity: causes[live.identity] for identity, live in present.items()}


def _unfinished(
    kubectl: Kubectl, workload: Manifest, state: Rollout, causes: list[str], is_late: bool
) -> Diagnostic:
    _, kind, namespace, name = workload.identity
    verdict = "was not ready in time" if is_late and not state.failed else "is not ready"
    command = kubectl.command("describe", f"{kind.lower()}/{name}", *(["-n", namespace] if namespace else []))
    hint = "\n".join([*causes, f"it stays applied; for more, run {command}"])
    message = f"{workload.identity} {verdict}: {state.lacking}"
    return Diagnostic(ROLLOUT_UNFINISHED, kubectl.masked(message), workload.cause, kubectl.masked(hint))

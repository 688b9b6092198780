"""How far a live workload has rolled out. The tests are those of `kubectl rollout status`."""

from collections.abc import Callable
from typing import NamedTuple

from gen.diagnostics.rules import fatal
from gen.kube.manifest import Manifest
from gen.values.field import Field

ROLLOUT_UNFINISHED = fatal(
    "rollout-unfinished", "`apply --wait` applied everything, but a workload failed or was not ready in time."
)


class Rollout(NamedTuple):
    lacking: str = ""  # empty once it has finished
    failed: bool = False  # its controller has given up, so waiting longer is no use


def rolls_out(manifest: Manifest) -> bool:
    return manifest.group_kind in _ROLLOUTS


def rollout_of(live: Manifest) -> Rollout:
    field = live.field
    observed = field["status"]["observedGeneration"].number
    if live.identity.group == "apps" and observed < field["metadata"]["generation"].number:
        return Rollout("its controller has not seen the change")
    return _ROLLOUTS[live.group_kind](field["spec"], field["status"])


def condition(status: Field, name: str, state: str = "True") -> Field:
    """The condition of that type, if it is in that state."""
    found = (
        each for each in status["conditions"] if (each["type"].text, each["status"].text) == (name, state)
    )
    return next(found, Field(None))


def _short_of(count: Field, wanted: int, state: str) -> str:
    return f"{count.number} of {wanted} pods {state}" if count.number < wanted else ""


def _is_on_delete(spec: Field) -> bool:
    """Its pods are replaced only when someone deletes them, so they need only be ready."""
    return spec["updateStrategy"]["type"].text == "OnDelete"


def _deployment(spec: Field, status: Field) -> Rollout:
    wanted, old = spec["replicas"].number, status["replicas"].number - status["updatedReplicas"].number
    lacking = (
        _short_of(status["updatedReplicas"], wanted, "updated")
        or (f"{old} of {status['replicas'].number} pods still old" if old > 0 else "")
        or _short_of(status["availableReplicas"], wanted, "available")
    )
    if lacking and spec["paused"]:
        return Rollout(f"{lacking}, and it is paused", failed=True)
    # A missed progress deadline is not final: the run may just have applied what the pods lacked.
    return Rollout(lacking)


def _daemon_set(spec: Field, status: Field) -> Rollout:
    wanted = status["desiredNumberScheduled"].number
    return Rollout(
        _short_of(status["updatedNumberScheduled"], 0 if _is_on_delete(spec) else wanted, "updated")
        or _short_of(status["numberAvailable"], wanted, "available")
    )


def _stateful_set(spec: Field, status: Field) -> Rollout:
    wanted = spec["replicas"].number
    held = wanted if _is_on_delete(spec) else spec.at("updateStrategy", "rollingUpdate", "partition").number
    return Rollout(
        _short_of(status["updatedReplicas"], wanted - held, "updated")
        or _short_of(status["readyReplicas"], wanted, "ready")
    )


def _job(spec: Field, status: Field) -> Rollout:
    if failed := condition(status, "Failed"):
        return Rollout(f"it has failed: {failed['message'].text or failed['reason'].text}", failed=True)
    return Rollout("" if condition(status, "Complete") or spec["suspend"] else "it has not completed")


def _pod(spec: Field, status: Field) -> Rollout:
    if status["phase"].text == "Failed":
        return Rollout("it has failed", failed=True)
    return Rollout(
        "" if status["phase"].text == "Succeeded" or condition(status, "Ready") else "it is not ready"
    )


_ROLLOUTS: dict[tuple[str, str], Callable[[Field, Field], Rollout]] = {
    ("", "Pod"): _pod,
    ("apps", "DaemonSet"): _daemon_set,
    ("apps", "Deployment"): _deployment,
    ("apps", "StatefulSet"): _stateful_set,
    ("batch", "Job"): _job,
}

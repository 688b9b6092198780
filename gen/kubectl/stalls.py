"""Why live workloads are not ready, from their pods and the cluster's warnings. No pod's log is read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from gen.diagnostics import counted
from gen.kube.manifest import Identity, Manifest
from gen.kube.selectors import requirements_of, selects
from gen.kubectl.client import Kubectl
from gen.kubectl.rollouts import condition
from gen.values.field import Field

_NO_IMAGE = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError")
_STARTING = ("", "ContainerCreating", "PodInitializing")
_MOST_CAUSES = 3


def causes_of(kubectl: Kubectl, workloads: Sequence[Manifest]) -> dict[Identity, list[str]]:
    """Two calls, however many workloads and pods there are."""
    namespaces = {each.identity.namespace for each in workloads}
    scope = f"--namespace={min(namespaces)}" if len(namespaces) == 1 else "--all-namespaces"
    pods = kubectl.get("pods", scope, *_shared_selector(workloads))
    events = [each.field for each in kubectl.get("events", scope, "--field-selector=type=Warning")]
    events.sort(key=lambda event: event["lastTimestamp"].text or event["eventTime"].text)
    latest = {event["involvedObject"]["uid"].text: event for event in events}
    return {each.identity: list(_causes(each, pods, latest))[:_MOST_CAUSES] for each in workloads}


def _shared_selector(workloads: Sequence[Manifest]) -> list[str]:
    """Spares a large cluster the listing of all its pods, if all the workloads select by one key."""
    labels = [each.field["spec"]["selector"]["matchLabels"].mapping for each in workloads]
    keys = sorted(key for key in labels[0] if all(each.get(key) for each in labels))
    return [f"--selector={key} in ({','.join(sorted({each[key] for each in labels}))})" for key in keys[:1]]


def _causes(workload: Manifest, pods: Sequence[Manifest], events: Mapping[str, Field]) -> Iterator[str]:
    own = [pod for pod in pods if _belongs(pod, workload)]
    names = defaultdict(list)
    for pod in own:
        if cause := _pod_cause(pod.field, events.get(pod.field["metadata"]["uid"].text, Field(None))):
            names[cause].append(pod.identity.name)
    field = workload.field
    refused = condition(field["status"], "ReplicaFailure")
    # Only a Deployment has that condition. An event outlives its cause, so the pods' own word comes first.
    event = events.get(field["metadata"]["uid"].text, Field(None))
    if refused or (not names and event["reason"].text == "FailedCreate"):
        yield f"a pod cannot be created: {(refused or event)['message'].text}"
    for cause, (first, *others) in sorted(names.items(), key=lambda item: -len(item[1])):
        more = f" (and {counted(len(others), 'other')})" if others else ""
        yield f"pod {first}{more} {cause}"


def _belongs(pod: Manifest, workload: Manifest) -> bool:
    if workload.kind == "Pod" or pod.identity.namespace != workload.identity.namespace:
        return pod.identity == workload.identity
    selector = requirements_of(workload.field["spec"]["selector"].mapping)
    return selects(selector, pod.field["metadata"]["labels"].mapping)


def _pod_cause(pod: Field, event: Field) -> str:
    status, node = pod["status"], pod["spec"]["nodeName"].text
    if pod["metadata"]["deletionTimestamp"]:
        return f"is still terminating on {node}" if node else "is still terminating"
    if condition(status, "Ready") or status["phase"].text == "Succeeded":
        return ""
    if unscheduled := condition(status, "PodScheduled", "False"):
        return _told("cannot be scheduled", unscheduled)
    if not node:
        return "has not been seen by a scheduler"
    containers = [*status["initContainerStatuses"], *status["containerStatuses"]]
    if cause := next(_container_causes(containers), ""):
        return cause
    if status["phase"].text == "Failed":
        return _told("has failed", status)
    if status["phase"].text == "Running":
        return _told("runs, but is not ready", event)
    return _told("has not started", event) if event else f"has not started on {node}"


def _container_causes(containers: Iterable[Field]) -> Iterator[str]:
    for container in containers:
        name, state = container["name"].text, container["state"]
        waiting, ended = state["waiting"], state["terminated"] or container["lastState"]["terminated"]
        reason, restarts = waiting["reason"].text, container["restartCount"].number
        # A termination message can be the end of the log, so only the status is told.
        how = f"exited with {ended['exitCode'].number} ({ended['reason'].text})"
        if reason in _NO_IMAGE:
            yield _told(f"cannot get the image {container['image'].text}", waiting)
        elif reason == "CrashLoopBackOff" or (restarts and state["terminated"]["exitCode"]):
            yield f"is in a crash loop: its container {name} {how}"
        elif reason not in _STARTING:
            yield _told(f"cannot start its container {name}", waiting)
        elif ended["exitCode"] and not container["ready"]:
            yield f"has crashed: its container {name} {how}"


def _told(what: str, report: Field) -> str:
    words = " ".join((report["message"].text or report["reason"].text).split())
    return f"{what}: {words}" if words else what

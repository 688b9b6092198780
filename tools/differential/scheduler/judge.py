"""The real kube-scheduler on our fake Nodes. No controller runs: pods are made here, from templates."""

import copy
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tools.differential.scheduler.cases import RUNTIME_CLASS, Object
from tools.testbed.control_plane import ControlPlane

_PODS = "/api/v1/namespaces/default/pods"
_PATIENCE_SECONDS = 300  # with no pod decided at all


class Scheduler:
    """No pod ever leaves, and all nodes come first, so a pod that was refused once is refused for good."""

    def __init__(self, plane: ControlPlane, nodes: list[Object]) -> None:
        self._plane = plane
        self._call("POST", "/apis/node.k8s.io/v1/runtimeclasses", RUNTIME_CLASS)
        last = {"metadata": {"name": "last"}, "status": {"capacity": {"pods": "1"}}}
        for node in [*nodes, last]:
            self._call("POST", "/api/v1/nodes", node)
        # The scheduler learns of nodes in order: once a pod is on the last, it knows them all.
        probe = {"metadata": {}, "spec": {"containers": [{"name": "probe", "image": "example.com/probe:1"}]}}
        self._call("POST", _PODS, _pod(probe, "probe", node="last"))
        self._wait_for_each_pod(refusal_counts=False)

    def bind(self, pods: Iterable[Object]) -> Counter[tuple[str, str]]:
        """Once each of `pods` is bound or refused: how many of all pods so far are bound, by app and node."""
        for pod in pods:
            self._call("POST", _PODS, pod)
        self._wait_for_each_pod(refusal_counts=True)
        bound = self._call("GET", f"{_PODS}?fieldSelector=spec.nodeName!=&labelSelector=app")["items"]
        return Counter((pod["metadata"]["labels"]["app"], pod["spec"]["nodeName"]) for pod in bound)

    def _wait_for_each_pod(self, *, refusal_counts: bool) -> None:
        left, since = 0, time.monotonic()
        while True:
            unbound = self._call("GET", f"{_PODS}?fieldSelector=spec.nodeName=")["items"]
            waiting = sum(not (refusal_counts and _is_refused(pod)) for pod in unbound)
            if not waiting:
                return
            if waiting != left:
                left, since = waiting, time.monotonic()
            if time.monotonic() - since > _PATIENCE_SECONDS:
                raise TimeoutError(
                    f"{left} pods got no verdict:\n{self._plane.log('kube-scheduler')[-4000:]}"
                )
            time.sleep(0.2 + waiting / 200)

    def _call(self, method: str, path: str, body: Object | None = None) -> Any:
        response = self._plane.request(method, path, body)
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {response.json()['message']}")
        return response.json()


@contextmanager
def kube_scheduler(minor: int, nodes: list[Object]) -> Iterator[Scheduler]:
    # Both plugins wait for a controller: one for a ServiceAccount, one to lift the taint of a new node.
    arguments = ["--disable-admission-plugins=ServiceAccount,TaintNodesByCondition"]
    with ControlPlane(minor, scheduler=True, apiserver_args=arguments) as plane:
        yield Scheduler(plane, nodes)


def replicas(workload: Object, count: int) -> list[Object]:
    name = workload["metadata"]["name"]
    return [_pod(workload["spec"]["template"], f"{name}-{each}") for each in range(count)]


def daemons(workload: Object, nodes: Iterable[str]) -> list[Object]:
    """A pod for every node. The scheduler refuses those that the DaemonSet controller would not have made."""
    name = workload["metadata"]["name"]
    return [_pod(workload["spec"]["template"], f"{name}-{node}", node) for node in nodes]


def _pod(template: Object, name: str, node: str | None = None) -> Object:
    pod = copy.deepcopy(template)
    pod["metadata"]["name"] = name
    if node is not None:
        affinity = pod["spec"].setdefault("affinity", {}).setdefault("nodeAffinity", {})
        required = affinity.setdefault("requiredDuringSchedulingIgnoredDuringExecution", {})
        for term in required.setdefault("nodeSelectorTerms", [{}]):
            term["matchFields"] = [{"key": "metadata.name", "operator": "In", "values": [node]}]
    return pod


def _is_refused(pod: Object) -> bool:
    return any(each.get("reason") == "Unschedulable" for each in pod["status"].get("conditions", ()))

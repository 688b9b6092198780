"""When `apply --wait` returns, and what it says when it cannot."""

import pytest

from gen.commands.apply import wait as step
from gen.diagnostics import InputError
from gen.kube.manifest import Manifest
from tests.commands.stand_in_kubectl import Answering

READY = {"replicas": 2, "updatedReplicas": 2, "availableReplicas": 2}


@pytest.fixture(autouse=True)
def _no_pause(monkeypatch):
    monkeypatch.setattr(step, "_POLL_SECONDS", 0)


def workload(kind="Deployment", name="web", spec=None, **status):
    return {
        "apiVersion": "batch/v1" if kind == "Job" else "apps/v1",
        "kind": kind,
        "metadata": {"name": name, "namespace": "shop", "uid": name, "generation": 2},
        "spec": {"replicas": 2, "selector": {"matchLabels": {"app": name}}, **(spec or {})},
        "status": {"observedGeneration": 2, **status},
    }


def pod(name="web-1", **status):
    metadata = {"name": name, "namespace": "shop", "uid": name, "labels": {"app": name.partition("-")[0]}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": {"nodeName": "a"},
        "status": status,
    }


def waiting(reason, **more):
    return [{"name": "app", "image": "web:2", "state": {"waiting": {"reason": reason}}, **more}]


def cluster(*polls, pods=(), events=()):
    remaining = list(polls)

    def answer(_, what, *rest):
        items = {"pods": pods, "events": events}.get(what)
        if items is None:
            items = remaining.pop(0) if len(remaining) > 1 else remaining[0]
        return items if isinstance(items, str) else {"kind": "List", "items": items}

    return Answering(answer)


def refusal(kubectl, *bodies, seconds=0):
    with pytest.raises(InputError) as raised:
        step.wait(kubectl, list(map(Manifest, bodies)), seconds, print)
    return raised.value.diagnostics


def test_it_tells_each_change_once_and_outlasts_a_lost_connection():
    kubectl = cluster(
        [workload(**READY, observedGeneration=1)],
        [workload(replicas=3, updatedReplicas=2, availableReplicas=2)],
        "Unable to connect to the server: EOF",
        [workload(replicas=3, updatedReplicas=2, availableReplicas=2)],
        [workload(**READY)],
    )
    told = []

    assert step.wait(kubectl, [Manifest(workload())], 60, told.append) == 1
    assert told == [
        "Deployment shop/web: its controller has not seen the change",
        "Deployment shop/web: 1 of 3 pods still old",
        "Deployment shop/web: ready",
    ]


@pytest.mark.parametrize(
    "body",
    [
        workload(spec={"replicas": 0}),
        workload("DaemonSet", desiredNumberScheduled=0),
        workload(
            "DaemonSet",
            spec={"updateStrategy": {"type": "OnDelete"}},
            desiredNumberScheduled=1,
            numberAvailable=1,
        ),
        workload(
            "StatefulSet", spec={"updateStrategy": {"rollingUpdate": {"partition": 2}}}, readyReplicas=2
        ),
        workload("Job", conditions=[{"type": "Complete", "status": "True"}]),
    ],
)
def test_what_has_nothing_left_to_do_is_ready(body):
    assert step.wait(cluster([body]), [Manifest(body)], 0, print) == 1


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (
            {"initContainerStatuses": waiting("ImagePullBackOff")},
            "cannot get the image web:2: ImagePullBackOff",
        ),
        (
            {
                "containerStatuses": waiting(
                    "CrashLoopBackOff",
                    lastState={"terminated": {"exitCode": 137, "reason": "OOMKilled", "message": "a log"}},
                )
            },
            "is in a crash loop: its container app exited with 137 (OOMKilled)",
        ),
        (
            {"conditions": [{"type": "PodScheduled", "status": "False", "message": "Insufficient cpu"}]},
            "cannot be scheduled: Insufficient cpu",
        ),
        ({"containerStatuses": waiting("ContainerCreating")}, "has not started: no such volume"),
    ],
)
def test_the_cause_is_named_once_for_all_pods_that_share_it(status, cause):
    pods = [pod(name, **status) for name in ("web-1", "web-2", "stranger-1")]
    events = [{"involvedObject": {"uid": uid}, "message": "no such volume"} for uid in ("web-1", "web-2")]

    (found,) = refusal(cluster([workload()], pods=pods, events=events), workload())

    assert (found.rule.id, found.message) == (
        "rollout-unfinished",
        "Deployment shop/web was not ready in time: 0 of 2 pods updated",
    )
    assert found.hint.splitlines()[:-1] == [f"pod web-1 (and 1 other) {cause}"]


def test_the_calls_do_not_grow_with_the_workloads():
    bodies = [workload(name=f"web{number}") for number in range(50)]
    kubectl = cluster(bodies)

    assert len(refusal(kubectl, *bodies)) == 50
    assert len(kubectl.calls) == 3


def test_what_cannot_recover_ends_the_wait_at_once():
    job = workload("Job", conditions=[{"type": "Failed", "status": "True", "reason": "BackoffLimitExceeded"}])

    assert [each.message for each in refusal(cluster([job]), job, workload(), seconds=3600)] == [
        "Job shop/web is not ready: it has failed: BackoffLimitExceeded",
        "Deployment shop/web is not ready: it is no longer in the cluster",
    ]


def test_pods_that_may_not_be_read_leave_the_cause_unknown():
    (found,) = refusal(cluster([workload()], pods='pods is forbidden: User "ci" cannot list'), workload())
    assert found.hint.startswith("the cause is unknown, because kubectl failed: pods is forbidden")


def test_a_server_that_stays_away_ends_the_wait():
    found = refusal(cluster("Unable to connect to the server: EOF"), workload(), seconds=3600)
    assert [each.rule.id for each in found] == ["no-cluster", "rollout-unfinished"]

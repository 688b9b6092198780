"""The descheduler's objects and rights, on a real API server."""

import pytest

from tests.real.product import genmanifests
from tests.real.rights import Right, assert_rights_are_exactly, rights
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster: {kubernetesVersion: v1.34.3}
addons:
  descheduler: {namespace: descheduler, %s}
"""
DEMANDING = """version: v0.36.0, kind: CronJob, policy: {
    metricsProviders: [{source: KubernetesMetrics}, {source: Prometheus, prometheus: {
      url: 'https://prometheus.example.com',
      authToken: {secretReference: {namespace: default, name: token}}}}],
    profiles: [{
      pluginConfig: [{name: RemoveDuplicates}, {name: DefaultEvictor, args: {
        priorityThreshold: {name: system-cluster-critical}, namespaceLabelSelector: {matchLabels: {a: b}}}}],
      plugins: {balance: {enabled: [RemoveDuplicates]}}}]}"""


def watches(*resources: str, namespace: str | None = None) -> set[Right]:
    return rights(dict.fromkeys(resources, "list watch"), namespace)


ALWAYS = watches("pods", "nodes") | rights(
    {"pods/eviction": "create", "events.events.k8s.io": "create patch"}
)
CACHES = watches("namespaces", "priorityclasses.scheduling.k8s.io")
BUDGETS = watches("poddisruptionbudgets.policy")
CLAIMS = watches("persistentvolumeclaims")
LEASE = {
    Right(verb, "leases.coordination.k8s.io", "descheduler", name)
    for verb, name in [("create", None), ("get", "lock"), ("update", "lock")]
}
FOR_THE_POLICY = (
    watches("namespaces")
    | watches("secrets", namespace="default")
    | rights(
        dict.fromkeys(
            ["priorityclasses.scheduling.k8s.io", "nodes.metrics.k8s.io", "pods.metrics.k8s.io"], "get"
        )
    )
)


def manifests(options: str) -> str:
    return genmanifests("render", "-", config=CONFIG % options)


@pytest.mark.parametrize(
    ("options", "needed"),
    [
        pytest.param("version: v0.31.0", CACHES, id="0.31"),
        pytest.param(
            "replicas: 2, leaderElection: {resourceName: lock}, metrics: {service: true}",
            CACHES | BUDGETS | LEASE,
            id="0.34 with a leader",
        ),
        pytest.param("version: v0.36.0", CLAIMS, id="0.36"),
        pytest.param("version: v0.36.0, dryRun: true", CLAIMS | CACHES | BUDGETS, id="dry run"),
        pytest.param(DEMANDING, CLAIMS | FOR_THE_POLICY, id="demanding policy"),
    ],
)
def test_the_rights_follow_the_release_the_options_and_the_policy(
    control_plane: ControlPlane, options: str, needed: set[Right]
) -> None:
    stream = manifests(options)
    control_plane.kubectl("apply", "--validate=strict", "-f", "-", input=stream)
    try:
        assert_rights_are_exactly(control_plane, "descheduler/descheduler", ALWAYS | needed)
    finally:
        control_plane.kubectl("delete", "rolebindings", "-A", "-l", "app.kubernetes.io/name=descheduler")


def test_a_changed_job_applies_over_the_old_one(control_plane: ControlPlane) -> None:
    for options in ("kind: Job", "kind: Job", "kind: Job, version: v0.33.0"):
        control_plane.kubectl("apply", "--validate=strict", "-f", "-", input=manifests(options))
    assert (
        len(control_plane.request("GET", "/apis/batch/v1/namespaces/descheduler/jobs").json()["items"]) == 2
    )

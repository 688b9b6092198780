"""The API server's rules for networking, autoscalers, leases, certificate requests and runtime classes."""

import pytest

from tests.checks.address_cases import make
from tests.checks.network_kind_cases import BY_MINOR, CASES
from tests.checks.test_objects import found


@pytest.mark.parametrize(("body", "expected"), CASES)
def test_an_object_gets_its_findings(body, expected):
    assert found(body) == expected


@pytest.mark.parametrize(("body", "minor", "expected"), BY_MINOR)
def test_a_rule_follows_the_minor(body, minor, expected):
    assert found(body, minor=minor) == expected


@pytest.mark.parametrize(
    ("group", "kind"),
    [
        ("networking.k8.io", "Ingress"),
        ("netwroking.k8s.io", "NetworkPolicy"),
        ("networking.kubernetes.io", "Ingress"),
        ("rbac.k8s.io", "Role"),
        ("apps.k8s.io", "Deployment"),
        ("core.k8s.io", "Service"),
    ],
)
def test_a_near_miss_of_a_built_in_group_is_an_error(group, kind):
    assert found(make(kind, f"{group}/v1")) == ["misspelt-group apiVersion"]


@pytest.mark.parametrize(
    ("group", "kind"),
    [
        ("gateway.networking.k8s.io", "Gateway"),
        ("networking.x-k8s.io", "Ingress"),
        ("networking.gke.io", "NetworkPolicy"),
        ("networking.k8s.aws", "NetworkPolicy"),
        ("policy.networking.k8s.io", "NetworkPolicy"),
        ("autoscaling.k8s.io", "VerticalPodAutoscaler"),
        ("snapshot.storage.k8s.io", "VolumeSnapshot"),
        ("apps.kruise.io", "StatefulSet"),
        ("serving.knative.dev", "Service"),
    ],
)
def test_a_real_group_is_no_near_miss(group, kind):
    assert found(make(kind, f"{group}/v1")) == ["no-schema kind"]

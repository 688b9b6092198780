"""KWOK's file in manifests that others wrote."""

import json

import pytest

from gen.checks.documents import check_documents
from gen.kube.manifest import Manifest
from gen.kube.versions import parse_version

STAGE = {
    "apiVersion": "kwok.x-k8s.io/v1alpha1",
    "kind": "Stage",
    "spec": {"resourceRef": {"kind": "Pod"}, "selector": {}},
}
WHOLE = {
    "manageAllNodes": True,
    "cidr": "10.0.0.0/24",
    "nodeLeaseDurationSeconds": 40,
    "nodeLeaseParallelism": 4,
    "nodePlayStageParallelism": 4,
    "podPlayStageParallelism": 4,
    "podsOnNodeSyncParallelism": 1,
}


def rules(options, stages=(STAGE,), tag="v0.8.0", mounted=True, **container):
    header = {"apiVersion": "config.kwok.x-k8s.io/v1alpha1", "kind": "KwokConfiguration"}
    text = "\n---\n".join(map(json.dumps, [header | {"options": WHOLE | options}, *stages]))
    spec = {
        "containers": [{"name": "a", "image": f"kwok:{tag}", **container}],
        "volumes": [{"name": "a", "configMap": {"name": "a" if mounted else "b"}}],
    }
    bodies = [{"kind": "ConfigMap", "data": {"kwok.yaml": text}}, {"kind": "Pod", "spec": spec}]
    manifests = [Manifest({"apiVersion": "v1", "metadata": {"name": "a"}} | b, "", None) for b in bodies]
    return [found.rule.id for found in check_documents(manifests, [], parse_version("1.34.0"))[1]]


@pytest.mark.parametrize(
    ("options", "rule", "cure"),
    [
        ({"manageAllNodes": False}, "required-field", {"args": ["--manage-single-node", "a"]}),
        ({"manageAllNodes": False}, "required-field", {"command": ["sh", "-c", "kwok $FLAGS"]}),
        ({"manageAllNodes": False}, "required-field", {"mounted": False}),
        ({"manageSingleNode": "a"}, "conflicting-fields", {"args": ["--manage-all-nodes=false"]}),
        ({"podPlayStageParallelism": None}, "required-field", {"tag": "v0.7.0"}),
        ({"nodeLeaseParallelism": 0}, "out-of-range", {"args": ["--node-lease-duration-seconds=0"]}),
        ({"podsOnNodeSyncParallelism": None}, "ignored-setting", {"tag": "latest"}),
        ({"cidr": None}, "no-fake-pod-range", {"args": ["--cidr=$(RANGE)"]}),
        ({"cidr": "10.0.0.0"}, "invalid-value", {"args": ["--cidr", "10.0.0.0/8"]}),
        ({"enableCRDs": ["Stage"]}, "conflicting-fields", {"stages": ()}),
        ({"enableCRDs": ["Stage"]}, "conflicting-fields", {"args": ["--enable-crds=Logs"]}),
        ({"experimentalEnableCNI": True}, "needs-version", {"tag": "v0.7.0"}),
    ],
)
def test_a_fault_is_reported_unless_the_pod_makes_up_for_it(options, rule, cure):
    assert rules(options) == [rule]
    assert rules(options, **cure) == []


def test_stages_are_needed_from_0_8_but_may_come_from_elsewhere():
    assert rules({}, stages=()) == ["required-field"]
    assert rules({}, stages=(), tag="v0.7.0") == []
    assert rules({}, stages=(), args=["-c", "a", "--config=b"]) == []
    assert rules({}, stages=(), args=["--enable-crds=Stage"]) == []

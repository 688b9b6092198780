"""Workloads that apply and never run: Pod Security, and a cloud controller that waits for itself."""

import json

import pytest

from gen.kube.cloud import has_cloud_controller
from gen.kube.manifest import Manifest

ENFORCE = "pod-security.kubernetes.io/enforce"
EXTERNAL = "cluster:\n  cloudProvider: external\n"
POOLS = "nodePools: {workers: {}}\n"
TOLERANT = [{"key": "node.cloudprovider.kubernetes.io/uninitialized", "operator": "Exists"}]
CONTROLLER = {"image": "example.com/acme-cloud-controller-manager:v1"}


def namespace(level, version="latest"):
    labels = {ENFORCE: level, f"{ENFORCE}-version": version}
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "apps", "labels": labels}}


def deployment(container=None, name="mine", **pod):
    containers = [{"name": "main", "image": "app:1", **(container or {})}]
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": containers, **pod}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "namespace": "apps"},
        "spec": {"selector": {"matchLabels": {"app": name}}, "template": template},
    }


def stream(*objects):
    return "\n---\n".join(json.dumps(each, indent=1) for each in objects)


def addon(gm, *objects):
    gm.write("mine.yaml", stream(*objects))
    return "addons: {mine: {manifests: [mine.yaml]}}\n"


def forbidden(gm, *objects, version="1.34.3"):
    found = gm.diagnostics("validate", "-", "--kubernetes-version", version, stdin=stream(*objects))
    assert {each["rule"] for each in found} <= {"pod-security"}
    return [each["path"].removeprefix("spec.template.spec.") for each in found]


def test_a_render_points_at_the_forbidden_field_and_at_the_label(gm):
    config = addon(gm, namespace("baseline"), deployment(hostPID=True))
    found = gm.finding(config)
    assert (found["rule"], found["typed"], found["message"]) == (
        "pod-security",
        '"hostPID": true',
        "the level baseline of Pod Security v1.34 forbids hostPID",
    )
    assert "its Namespace enforces that level" in str(found["notes"])
    assert gm.findings(config + "checks: {ignore: [pod-security]}") == []


def test_restricted_names_all_that_a_plain_pod_lacks(gm):
    assert sorted(forbidden(gm, namespace("restricted"), deployment())) == [
        "containers[0].securityContext.allowPrivilegeEscalation",
        "containers[0].securityContext.capabilities.drop",
        "securityContext.runAsNonRoot",
        "securityContext.seccompProfile.type",
    ]


def test_only_an_enforced_level_in_the_input_forbids(gm):
    workload = deployment(hostPID=True)
    warned = namespace("baseline")
    warned["metadata"]["labels"] = {"pod-security.kubernetes.io/warn": "restricted"}
    assert forbidden(gm, workload) == []
    assert forbidden(gm, warned, workload) == []
    assert forbidden(gm, namespace("privileged"), workload) == []
    assert forbidden(gm, namespace("baseline"), workload, version="1.22.4") == []


@pytest.mark.parametrize(
    ("pinned", "cluster", "allowed"),
    [("latest", "1.32.3", True), ("v1.31", "1.34.3", False), ("v1.34", "1.31.4", False)],
)
def test_the_older_of_the_pinned_version_and_the_cluster_decides(gm, pinned, cluster, allowed):
    workload = deployment(securityContext={"sysctls": [{"name": "net.ipv4.tcp_rmem", "value": "1"}]})
    assert (forbidden(gm, namespace("baseline", pinned), workload, version=cluster) == []) == allowed


@pytest.mark.parametrize(("cluster", "allowed"), [("1.34.3", False), ("1.35.0", True)])
def test_root_is_allowed_in_a_user_namespace_from_1_35(gm, cluster, allowed):
    context = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    shared = {"runAsUser": 0, "seccompProfile": {"type": "RuntimeDefault"}}
    workload = deployment({"securityContext": context}, hostUsers=False, securityContext=shared)
    assert (forbidden(gm, namespace("restricted"), workload, version=cluster) == []) == allowed


@pytest.mark.parametrize("pools", [POOLS, ""])
def test_a_cloud_controller_must_tolerate_the_taint_that_it_lifts(gm, pools):
    found = gm.finding(EXTERNAL + pools + addon(gm, deployment(CONTROLLER)))
    assert (found["rule"], found["path"]) == (
        "cloud-controller-cannot-start",
        "spec.template.spec.tolerations",
    )
    assert gm.findings(pools + addon(gm, deployment(CONTROLLER))) == []
    assert gm.findings(EXTERNAL + pools + addon(gm, deployment(CONTROLLER, tolerations=TOLERANT))) == []
    assert gm.findings(EXTERNAL + pools + addon(gm, deployment(CONTROLLER, nodeName="first"))) == []


def test_a_cloud_controller_cannot_ask_for_a_label_that_it_sets(gm):
    zone = {"topology.kubernetes.io/zone": "a"}
    config = addon(gm, deployment(CONTROLLER, tolerations=TOLERANT, nodeSelector=zone))
    assert "a label that only the controller sets" in gm.finding(EXTERNAL + POOLS + config)["message"]
    assert gm.findings(f"{EXTERNAL}nodePools: {{workers: {{labels: {json.dumps(zone)}}}}}\n{config}") == []


def test_a_cloud_controller_cannot_need_a_pod_network_that_waits_for_it(gm):
    not_ready = [{"key": "node.kubernetes.io/not-ready", "operator": "Exists"}]

    def rules(network_tolerates, **controller):
        volumes = [{"name": "cni", "hostPath": {"path": "/etc/cni/net.d"}}]
        network = deployment(name="net", hostNetwork=True, volumes=volumes, tolerations=network_tolerates)
        config = addon(gm, network | {"kind": "DaemonSet"}, deployment(CONTROLLER, **controller))
        return [(each["rule"], each["object"]) for each in gm.findings(EXTERNAL + POOLS + config)]

    stuck = [("cloud-controller-cannot-start", "DaemonSet apps/net")]
    assert rules(not_ready, tolerations=TOLERANT + not_ready) == stuck
    assert rules(not_ready, tolerations=TOLERANT, hostNetwork=True) == stuck
    assert rules(not_ready, tolerations=TOLERANT + not_ready, hostNetwork=True) == []
    assert rules(not_ready + TOLERANT, tolerations=TOLERANT) == []


def test_one_cloud_controller_that_starts_is_enough(gm):
    second = deployment({"image": "cloud-node-manager:1"}, "second", tolerations=TOLERANT)
    assert gm.findings(EXTERNAL + POOLS + addon(gm, deployment(CONTROLLER), second)) == []


@pytest.mark.parametrize(("tolerations", "runs"), [([], "no"), (TOLERANT, "yes")])
def test_placement_says_no_to_all_that_wait_for_a_blocked_controller(gm, tolerations, runs):
    objects = deployment(CONTROLLER, tolerations=tolerations), deployment(name="app")
    code, out, _ = gm("placement", gm.config(EXTERNAL + POOLS + addon(gm, *objects)), "--format", "json")
    assert (code, [line["runs"] for line in json.loads(out)]) == (0, [runs, runs])


@pytest.mark.parametrize(
    ("container", "expected"),
    [
        (CONTROLLER, True),
        ({"name": "vsphere-cloud-controller-manager"}, True),
        ({"command": ["/bin/oci-cloud-controller-manager"]}, True),
        ({**CONTROLLER, "args": ["--controllers=cloud-node,service"]}, True),
        ({**CONTROLLER, "args": ["--controllers=*,-route"]}, True),
        ({**CONTROLLER, "args": ["--controllers=*,-cloud-node"]}, False),
        ({**CONTROLLER, "args": ["--controllers", "service"]}, False),
        ({"image": "cluster-autoscaler:1", "args": ["--cloud-provider=aws"]}, False),
        ({"image": "kube-vip-cloud-provider:1"}, False),
    ],
)
def test_a_cloud_controller_is_one_that_initializes_nodes(container, expected):
    assert has_cloud_controller([Manifest(deployment(container))]) == expected

import json

import pytest

DEPLOYMENT = "Deployment/metrics-server"


def config(pools=None, more=None, **options):
    addons = {"metrics-server": options, **(more or {})}
    return f"nodePools: {json.dumps(pools or {'a': {}})}\naddons: {json.dumps(addons)}"


def pod(gm, text, version="v1.34.3"):
    return gm.objects(text, version=version)[DEPLOYMENT]["spec"]["template"]["spec"]


def arguments(gm, text, version="v1.34.3"):
    return pod(gm, text, version)["containers"][0]["args"]


def test_without_a_choice_it_verifies_and_says_what_that_needs(gm):
    text = "nodePools: {a: }\naddons:\n  metrics-server:\n"
    found = gm.finding(text)
    assert (found["rule"], found["severity"], found["typed"]) == (
        "kubelet-certificates",
        "warning",
        "metrics-server:",
    )
    assert "serverTLSBootstrap" in found["hint"]
    assert "approver" in found["hint"]
    assert "--kubelet-insecure-tls" not in arguments(gm, text)


def test_unverified_needs_nothing_of_the_kubelets(gm):
    text = config(kubeletCertificates="unverified")
    assert gm.findings(text) == []
    assert "--kubelet-insecure-tls" in arguments(gm, text)


@pytest.mark.parametrize(
    "kubelet",
    [
        {"config": {"serverTLSBootstrap": True}},
        {"config": {"tlsCertFile": "/etc/a.crt", "tlsPrivateKeyFile": "/etc/a.key"}},
        {"extraArgs": {"rotate-server-certificates": True}},
        {"extraArgs": ["--rotate-server-certificates"]},
    ],
)
def test_signed_is_met_by_a_pool_or_by_all(gm, kubelet):
    assert gm.findings(config({"a": {"kubelet": kubelet}}, kubeletCertificates="signed")) == []
    assert gm.findings(config(more={"kubelet": kubelet}, kubeletCertificates="signed")) == []
    assert "approves no request" in gm.finding(config(more={"kubelet": kubelet}))["message"]


@pytest.mark.parametrize(
    "kubelet",
    [{"config": {"serverTLSBootstrap": False}}, {"extraArgs": {"rotate-server-certificates": False}}],
)
def test_signed_names_the_pool_that_opts_out(gm, kubelet):
    pools, shared = {"a": {}, "b": {"kubelet": kubelet}}, {"config": {"serverTLSBootstrap": True}}
    found = gm.findings(config(pools, {"kubelet": shared}, kubeletCertificates="signed"))
    assert [each["message"] for each in found if each["rule"] == "kubelet-certificates"] == [
        "nothing here gives the kubelets of b a signed certificate"
    ]


def test_with_kubeadm_a_self_signed_kubelet_is_certain(gm):
    text = config({"a": {"role": "control-plane"}}, {"kubeadm": {}}, kubeletCertificates="signed")
    errors = [each["rule"] for each in gm.findings(text) if each["severity"] == "error"]
    assert errors == ["self-signed-kubelet"]


def test_before_drop_ins_the_hint_names_the_flag(gm):
    assert "rotate-server-certificates" in gm.finding(config(), version="v1.29.0")["hint"]


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ({"metricResolution": "9s"}, ["out-of-range"]),
        ({"metricResolution": "11s"}, ["out-of-range"]),
        ({"metricResolution": "12s"}, []),
        ({"metricResolution": "10s", "extraArgs": {"kubelet-request-timeout": "9s"}}, []),
        ({"extraArgs": {"kubelet-request-timeout": "14s"}}, ["out-of-range"]),
        ({"extraArgs": ["--kubelet-insecure-tls"]}, ["conflicting-fields"]),
    ],
)
def test_flags_on_which_it_would_exit_or_that_have_an_option(gm, options, rules):
    assert [
        each["rule"] for each in gm.findings(config(kubeletCertificates="unverified", **options))
    ] == rules


@pytest.mark.parametrize(
    ("minor", "tag", "resource"),
    [
        (17, "v0.5.2", "stats"),
        (25, "v0.6.4", "metrics"),
        (30, "v0.7.2", "metrics"),
        (33, "v0.8.1", "metrics"),
        (34, "v0.9.0", "metrics"),
    ],
)
def test_the_release_and_its_rights_follow_the_minor(gm, minor, tag, resource):
    objects = gm.objects(config(), version=f"v1.{minor}.0")
    assert objects[DEPLOYMENT]["spec"]["template"]["spec"]["containers"][0]["image"].endswith(f":{tag}")
    assert objects["ClusterRole/system:metrics-server"]["rules"][0]["resources"][0] == f"nodes/{resource}"


def test_it_runs_on_the_control_plane_only_where_no_pool_is_open(gm):
    pools = {"main": {"role": "control-plane"}, "gpu": {"taints": ["example.com/gpu:NoSchedule"]}}
    assert [each["key"] for each in pod(gm, config(pools))["tolerations"]] == [
        "node-role.kubernetes.io/control-plane"
    ]
    assert "tolerations" not in pod(gm, config(pools | {"a": {}}))


def test_it_does_not_wait_for_the_cloud_controller(gm):
    [toleration] = pod(gm, "cluster:\n  cloudProvider: external\n" + config())["tolerations"]
    assert toleration["key"] == "node.cloudprovider.kubernetes.io/uninitialized"


def test_fake_nodes_are_not_asked_where_the_release_can_skip_them(gm):
    text = config({"a": {}, "b": {"fake": True, "count": 1}})
    assert "genmanifests/fake" in gm.objects(text)["Node/b-0"]["metadata"]["labels"]
    assert "--node-selector=!genmanifests/fake" in arguments(gm, text)
    assert "--node-selector=!genmanifests/fake" not in arguments(gm, text, "v1.26.0")


def test_in_another_namespace_it_still_reads_the_front_proxy_s_ca(gm):
    objects = gm.objects(config(namespace="metrics", replicas=2))
    binding = objects["RoleBinding/metrics-server-auth-reader"]
    assert (binding["metadata"]["namespace"], binding["subjects"][0]["namespace"]) == (
        "kube-system",
        "metrics",
    )
    assert objects["APIService/v1beta1.metrics.k8s.io"]["spec"]["service"]["namespace"] == "metrics"
    assert objects["PodDisruptionBudget/metrics-server"]["metadata"]["namespace"] == "metrics"


def test_the_pod_meets_the_restricted_level(gm):
    metadata = {"name": "metrics", "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}
    assert (
        gm.findings(config(kubeletCertificates="unverified", namespace="metrics", objects=[namespace])) == []
    )

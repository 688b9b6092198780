"""Applying our addons over those that kubeadm installed, and applying them again."""

import pytest

from tests.real.waiting import settled

PROXY = "k8s-app=kube-proxy"


@pytest.mark.usefixtures("kubeadms_addons")
@pytest.mark.parametrize(
    ("first", "again"),
    [((), ()), (("--server-side", "--force-conflicts"), ("--server-side",))],
    ids=["client-side", "server-side"],
)
def test_ours_apply_over_kubeadms_and_a_second_apply_changes_nothing(admin, cluster, first, again):
    cluster.start_pod_network()
    assert "annotations" not in admin.running_pod(PROXY)["metadata"]

    admin.apply(flags=first)
    admin.await_rollout("daemonset/kube-proxy")
    admin.await_rollout("deployment/coredns")
    manifests = admin.render()
    applied = admin.versions(manifests)
    told = admin.apply(flags=again)

    assert [line for line in told.splitlines() if line.endswith(("created", "configured"))] == []
    assert admin.versions(manifests) == applied
    assert cluster.kubectl("diff", *again, "-f", "-", input=manifests) == ""
    for selector in (PROXY, "k8s-app=kube-dns"):
        assert "genmanifests/checksum" in admin.running_pod(selector)["metadata"]["annotations"]


@pytest.mark.usefixtures("our_addons")
def test_a_mode_change_rolls_kube_proxy_and_an_unrelated_change_does_not(admin, cluster):
    def pod_after(*settings):
        admin.apply(*settings)
        admin.await_rollout("daemonset/kube-proxy")
        return admin.running_pod(PROXY)["metadata"]["name"]

    first = pod_after()

    assert pod_after("addons.coredns.resources.limits.memory=200Mi", "nodePools.main.labels.rack=a") == first
    rolled = pod_after("addons.kube-proxy.mode=nftables")
    assert rolled != first
    mode = ["wget", "-qO-", "http://127.0.0.1:10249/proxyMode"]
    assert settled(lambda: cluster.machine.run(*mode, check=False), bool) == "nftables"

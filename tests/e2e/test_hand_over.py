"""Taking the addons over from kubeadm, step by step as docs/taking-over.md has it."""

import json

import pytest

from tests.real.product import attempt, genmanifests

ADDONS = {"DaemonSet/kube-proxy", "Deployment/coredns"}


def upgrade(cluster):
    """A whole upgrade, to the version that the cluster has."""
    flags = ["--yes", "--certificate-renewal=false", "--ignore-preflight-errors=SystemVerification"]
    # With a schedulable node kubeadm waits for a Job, which would not tolerate the pool's taint.
    cluster.kubectl("cordon", "node")
    try:
        cluster.machine.run("kubeadm", "upgrade", "apply", cluster.version, *flags)
    finally:
        cluster.kubectl("uncordon", "node")


def cluster_configuration(cluster):
    return cluster.get("configmap/kubeadm-config")["data"]["ClusterConfiguration"]


def store_cluster_configuration(cluster, text):
    patch = json.dumps({"data": {"ClusterConfiguration": text}})
    cluster.kubectl("patch", "configmap/kubeadm-config", f"--patch={patch}")


def live_objects(cluster, manifests):
    return cluster.kubectl("get", "-f", "-", "-o", "yaml", input=manifests)


def differences(live, *config):
    result = attempt("diff", "-", *config, "--format=json", config=live)
    assert result.returncode in (0, 1), result.stderr.decode()
    return [entry for each in json.loads(result.stdout)["clusters"] for entry in each["entries"]]


@pytest.mark.usefixtures("kubeadms_addons")
def test_the_imported_config_differs_from_the_cluster_only_where_the_manual_says(cluster, tmp_path):
    maps = cluster.kubectl("get", "configmap", "kubeadm-config", "kube-proxy", "coredns", "-o", "yaml")
    config = tmp_path / "config.yaml"
    config.write_text(genmanifests("import", "-", config=maps))
    live = live_objects(cluster, genmanifests("render", config))

    def changed(*flags):
        return {(each["action"], each["kind"], *each["names"]) for each in differences(live, config, *flags)}

    # The config's owner is a new label on every object.
    assert {action for action, *_ in changed()} == {"changed"}
    assert changed("--set=owner=null") == {
        ("changed", "ConfigMap", "kube-proxy"),
        ("changed", "DaemonSet", "kube-proxy"),
        ("changed", "Deployment", "coredns"),
    }


@pytest.mark.usefixtures("our_addons")
def test_diff_finds_only_a_new_label_between_the_config_and_the_live_node_and_objects(admin, cluster):
    admin.running_pod("app.kubernetes.io/name=extended-resources")
    live = live_objects(cluster, admin.render()) + "---\n" + cluster.kubectl("get", "nodes", "-o", "yaml")

    assert differences(live, *admin.arguments()) == []
    [entry] = differences(live, *admin.arguments("nodePools.main.labels.rack=a"))
    assert (entry["kind"], entry["names"]) == ("Node", ["node"])


@pytest.fixture
def handed_over(cluster):
    original = cluster_configuration(cluster)
    edited = original.replace("proxy: {}", "proxy: {disabled: true}").replace(
        "dns: {}", "dns: {disabled: true}"
    )
    store_cluster_configuration(cluster, edited)
    yield
    store_cluster_configuration(cluster, original)


def touched_by_an_upgrade(admin):
    manifests = admin.render()
    before = admin.versions(manifests)
    upgrade(admin.cluster)
    return {name for name, version in admin.versions(manifests).items() if version != before[name]}


@pytest.mark.usefixtures("our_addons")
def test_with_no_hand_over_an_upgrade_takes_the_addons_back_and_an_apply_restores_ours(admin, cluster):
    assert touched_by_an_upgrade(admin) >= ADDONS

    admin.apply()

    assert differences(live_objects(cluster, admin.render()), *admin.arguments()) == []


@pytest.mark.usefixtures("our_addons", "handed_over")
def test_after_the_hand_over_an_upgrade_leaves_our_addons_alone_from_1_32(admin, cluster):
    touched = touched_by_an_upgrade(admin)

    if cluster.machine.minor >= 32:
        assert touched == set()
    else:
        assert touched >= ADDONS
    # An upgrade writes kubeadm's config anew, and the next one reads that.
    assert cluster_configuration(cluster).count("disabled: true") == 2

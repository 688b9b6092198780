"""`apply --wait` on a node whose pods really run."""

import os

import pytest

from tests.real.product import attempt


@pytest.fixture
def apply(admin, cluster, tmp_path, monkeypatch):
    """Only the node can reach its API server, so our kubectl is the node's own."""
    (kubectl := tmp_path / "kubectl").write_text(cluster.machine.script_for("kubectl"))
    kubectl.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    cluster.start_pod_network()

    def run(timeout, *settings):
        flags = "--kubeconfig=/etc/kubernetes/admin.conf", "--yes", "--wait", f"--timeout={timeout}"
        result = attempt("apply", *admin.arguments(*settings), *flags)
        return result.returncode, result.stderr.decode()

    return run


@pytest.mark.usefixtures("kubeadms_addons")
def test_it_returns_when_kube_proxy_and_coredns_are_ready(apply, cluster):
    status, told = apply("3m")

    assert status == 0, told
    for workload in ("daemonset/kube-proxy", "deployment/coredns"):
        assert "successfully rolled out" in cluster.kubectl("rollout", "status", workload, "--watch=false")
        assert "genmanifests/checksum" in cluster.get(workload)["spec"]["template"]["metadata"]["annotations"]


@pytest.mark.usefixtures("our_addons")
def test_it_names_a_missing_image_and_a_crash_loop(apply, cluster):
    image = "127.0.0.1:1/coredns:v1.11.1"  # nothing listens there, on the node's own loopback
    crashing = """{apiVersion: apps/v1, kind: Deployment, metadata: {name: crashing, namespace: kube-system},
        spec: {selector: {matchLabels: {app: crashing}}, template: {metadata: {labels: {app: crashing}},
        spec: {tolerations: [{operator: Exists}],
        containers: [{name: main, image: "registry.k8s.io/pause:3.10", command: [sh, -c, exit 3]}]}}}}"""
    # Without it, the container would count as available for the moment that it runs.
    crashing = " ".join(crashing.replace("spec: {selector", "spec: {minReadySeconds: 5, selector").split())

    status, told = apply("20s", f"addons.coredns.image={image}", f"addons.trial.objects=[{crashing}]")
    cluster.kubectl("delete", "--ignore-not-found", "deployment/crashing")

    assert status == 2, told
    errors = told[told.index("[rollout-unfinished]") :]
    assert f"cannot get the image {image}" in errors
    assert "is in a crash loop: its container main exited with 3" in errors
    status, told = apply("3m")
    assert status == 0, told

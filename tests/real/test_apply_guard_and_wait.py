"""`apply` refuses another cluster, and names what holds a rollout up, on real servers and controllers."""

import json
import os
import subprocess

import pytest

from tests.real.conftest import NEWEST
from tests.real.product import attempt
from tools.testbed.programs import KUBERNETES_RELEASES

CONFIG = """\
apiVersion: genmanifests/v1
owner: platform
cluster:
  kubernetesVersion: v{release}
  controlPlaneEndpoint: {name}.example.com
  networking:
    podSubnet: {pods}
addons:
  kube-proxy:
  coredns:
"""
OLDEST = 17  # server-side apply is on by default from 1.16


@pytest.fixture
def apply(monkeypatch):
    def run(plane, *flags, name="prod", pods="10.200.0.0/16", more=""):
        monkeypatch.setenv("PATH", f"{plane.bin}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setenv("HOME", str(plane.folder))  # for kubectl's cache
        path = plane.folder / f"{name}.yaml"
        path.write_text(CONFIG.format(release=KUBERNETES_RELEASES[plane.minor], name=name, pods=pods) + more)
        result = attempt("apply", path, f"--kubeconfig={plane.kubeconfig}", "--yes", *flags)
        return result.returncode, result.stderr.decode()

    return run


def upload_kubeadm_config(plane):
    """The real kubeadm writes the ConfigMap."""
    path = plane.folder / "kubeadm.yaml"
    version = "v1beta4" if plane.minor >= 31 else "v1beta2"
    path.write_text(f"""\
apiVersion: kubeadm.k8s.io/{version}
kind: InitConfiguration
localAPIEndpoint: {{advertiseAddress: 192.0.2.10}}
nodeRegistration: {{name: node, criSocket: "unix://{plane.folder}/none.sock"}}
---
apiVersion: kubeadm.k8s.io/{version}
kind: ClusterConfiguration
kubernetesVersion: v{KUBERNETES_RELEASES[plane.minor]}
controlPlaneEndpoint: prod.example.com:6443
networking: {{podSubnet: 10.200.0.0/16}}
""")
    command = [plane.bin / "kubeadm", "init", "phase", "upload-config", "kubeadm", f"--config={path}"]
    subprocess.run([*plane.network.enter, *command, f"--kubeconfig={plane.kubeconfig}"], check=True)


def written(plane):
    kinds = (
        "configmaps,serviceaccounts,services,daemonsets,deployments,clusterroles,clusterrolebindings,roles"
    )
    items = json.loads(plane.kubectl("get", kinds, "--all-namespaces", "-o", "json").stdout)["items"]
    return {each["metadata"]["uid"]: each["metadata"]["resourceVersion"] for each in items}


@pytest.mark.parametrize("minor", [OLDEST, NEWEST])
def test_the_dev_config_is_refused_by_the_prod_cluster_and_nothing_changes(start_control_plane, apply, minor):
    plane = start_control_plane(minor)
    upload_kubeadm_config(plane)
    status, told = apply(plane)
    assert status == 0, told
    before = written(plane)

    status, told = apply(plane, "--prune", name="dev", pods="10.210.0.0/16")

    assert (status, told.count("error[other-cluster]")) == (2, 2), told
    assert "dev.yaml:5:25" in told
    assert "kubeadm-config has prod.example.com:6443" in told
    assert "dev.yaml:7:16" in told
    assert written(plane) == before

    plane.kubectl("delete", "configmap", "kubeadm-config", "--namespace=kube-system")
    status, told = apply(plane, name="dev")
    assert (status, "kube-proxy has prod.example.com:6443" in told) == (2, True), told
    status, told = apply(plane, "--set", "checks.ignore=[other-cluster]", name="dev")
    assert status == 0, told


def test_a_user_who_may_not_read_kubeadms_config_map_is_stopped(start_control_plane, apply):
    plane = start_control_plane()
    kubeconfig = json.loads(plane.kubeconfig.read_text())
    kubeconfig["users"][0]["user"]["as"] = "visitor"
    plane.kubeconfig.write_text(json.dumps(kubeconfig))

    status, told = apply(plane)

    assert (status, "[missing-right]" in told, "kubeadm-config" in told) == (2, True, True), told


def test_wait_names_an_unschedulable_pod_and_one_that_cannot_be_created(start_control_plane, apply):
    plane = start_control_plane(controller_manager=True, scheduler=True)
    more = "  shop:\n    objects:\n" + "".join(
        f"""\
      - apiVersion: apps/v1
        kind: {kind}
        metadata: {{name: {kind.lower()}, namespace: default}}
        spec:
          selector: {{matchLabels: {{app: {kind}}}}}
          template:
            metadata: {{labels: {{app: {kind}}}}}
            spec: {{serviceAccountName: absent, containers: [{{name: web, image: "web:1"}}]}}
"""
        for kind in ("Deployment", "StatefulSet")
    )

    status, told = apply(plane, "--wait", "--timeout=15s", more=more)

    errors = told[told.index("[rollout-unfinished]") :]
    assert (status, errors.count("[rollout-unfinished]")) == (2, 3), told
    assert "cannot be scheduled: no nodes available" in errors
    assert errors.count("a pod cannot be created:") == errors.count('serviceaccount "absent" not found') == 2

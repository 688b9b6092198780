"""`import` on the objects that each minor's kubeadm installs, as its API server gives them back."""

import json
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.matrix.cases import MINORS
from tests.real.product import genmanifests
from tools.testbed.control_plane import ControlPlane
from tools.testbed.programs import KUBERNETES_RELEASES

CONFIG = """
apiVersion: kubeadm.k8s.io/{api}
kind: InitConfiguration
localAPIEndpoint: {{advertiseAddress: 192.0.2.10}}
nodeRegistration: {{name: first, criSocket: "unix:///nonexistent.sock"}}
---
apiVersion: kubeadm.k8s.io/{api}
kind: ClusterConfiguration
kubernetesVersion: {version}
"""
CHANGE = """
spec:
  replicas: 4
  minReadySeconds: 7
  template:
    spec:
      containers:
        - name: coredns
          resources: {limits: {memory: 512Mi}}
          ports: [{name: tls, containerPort: 853}]
"""


@pytest.mark.parametrize("minor", MINORS)
def test_only_what_was_changed_is_carried_and_a_take_over_keeps_it(minor: int, tmp_path: Path) -> None:
    api = "v1beta4" if minor >= 31 else "v1beta3" if minor >= 22 else "v1beta2"
    config = tmp_path / "kubeadm.yaml"
    config.write_text(CONFIG.format(api=api, version=KUBERNETES_RELEASES[minor]))
    with ControlPlane(minor) as plane:

        def imported() -> str:
            live = plane.kubectl("-n", "kube-system", "get", "deploy/coredns", "ds/kube-proxy", "-o", "yaml")
            return genmanifests("import", config, "-", config=live.stdout)

        phase = ["init", "phase", "addon", "all", f"--config={config}", f"--kubeconfig={plane.kubeconfig}"]
        subprocess.run([*plane.network.enter, plane.bin / "kubeadm", *phase], check=True, timeout=120)
        untouched = YAML(typ="safe").load(imported())
        assert (untouched["addons"], untouched.get("patches")) == ({"kube-proxy": {}, "coredns": {}}, None)

        plane.kubectl("-n", "kube-system", "patch", "deploy/coredns", "-p", CHANGE)
        manifests = genmanifests("render", "-", config=imported())
        plane.kubectl("-n", "kube-system", "delete", "deploy/coredns")
        plane.kubectl("apply", "-f", "-", input=manifests)
        spec = json.loads(plane.kubectl("-n", "kube-system", "get", "deploy/coredns", "-o", "json").stdout)[
            "spec"
        ]

    container = spec["template"]["spec"]["containers"][0]
    assert (spec["replicas"], spec["minReadySeconds"]) == (4, 7)
    assert container["resources"]["limits"] == {"memory": "512Mi"}
    assert {"tls", "dns", "dns-tcp"} <= {port["name"] for port in container["ports"]}

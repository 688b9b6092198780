"""Our files for kubeadm, read by a real one that has no network."""

import json
from pathlib import Path

from ruamel.yaml import YAML

from tests.real.isolation import run_isolated
from tests.real.product import genmanifests
from tools.testbed.programs import KUBERNETES_RELEASES, kubernetes

_HEAD = """
apiVersion: genmanifests/v1
nodePools:
  cp: {role: control-plane, count: 3}
  gpu: {labels: {tier: gpu}, taints: [example.com/gpu:NoSchedule]}
"""
# Without a route, kubeadm cannot choose an address.
CONFIGS = {
    "plain": """
cluster: {controlPlaneEndpoint: api.example.com}
addons:
  kubeadm:
    token: abcdef.0123456789abcdef
    initConfiguration: {localAPIEndpoint: {advertiseAddress: 192.0.2.10}}
    joinConfiguration: {controlPlane: {localAPIEndpoint: {advertiseAddress: 192.0.2.11}}}
""",
    "full": f"""
cluster:
  controlPlaneEndpoint: api.example.com
  cloudProvider: external
  imageMirrors: {{registry.k8s.io: example.com/k8s, registry.k8s.io/etcd: example.com/db/etcd}}
  networking:
    podSubnet: 10.244.0.0/16,fd00:10:244::/56
    serviceSubnet: 10.96.0.0/16,fd00:10:96::/112
    nodeCIDRMaskSize: 25
addons:
  kube-proxy: {{mode: ipvs}}
  coredns:
  kubeadm:
    token: abcdef.0123456789abcdef
    caCertHashes: ["sha256:{"ab" * 32}"]
    certificateKey: {"cd" * 32}
    clusterConfiguration:
      apiServer: {{certSANs: [api.example.net], extraArgs: {{v: 2}}, timeoutForControlPlane: 9m}}
      etcd: {{local: {{extraArgs: [{{name: quota-backend-bytes, value: 4000000000}}]}}}}
    initConfiguration: {{localAPIEndpoint: {{advertiseAddress: 192.0.2.10}}}}
    joinConfiguration:
      controlPlane: {{localAPIEndpoint: {{advertiseAddress: 192.0.2.11}}}}
      timeouts: {{discovery: 7m}}
""",
}


def assert_kubeadm_agrees(minor: int, name: str, folder: Path) -> None:
    """It takes every file without a complaint about a field, and pulls the images that we list."""
    config, kubeadm = _HEAD + CONFIGS[name], kubernetes(minor) / "kubeadm"
    arguments = ["-", "--kubernetes-version", KUBERNETES_RELEASES[minor]]
    for pool in json.loads(genmanifests("config", *arguments, "--format=json", config=config))["nodePools"]:
        printed = genmanifests("node-files", *arguments, pool, config=config)
        for entry in YAML(typ="safe").load(printed)["write_files"]:
            path = folder / f"nodes/{pool}{entry['path']}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(entry["content"])
    files = sorted(folder.glob("nodes/*/etc/kubernetes/kubeadm/*.yaml"))
    assert [file.name for file in files] == ["init.yaml", "join.yaml", "join.yaml"]
    # A discovery file must exist, but is not read yet.
    (folder / "discovery.conf").touch()
    for file in files:
        file.write_text(file.read_text().replace("/etc/kubernetes/kubeadm/", f"{folder}/"))
        # Before there was validate, migrate ran the same checks, but only warned of an unknown field.
        command = ["validate", "--config"] if minor >= 29 else ["migrate", "--old-config"]
        result = run_isolated(kubeadm, "config", *command, file)
        assert result.returncode == 0, result.stderr
        for complaint in ("unknown field", "unmarshal", "deprecated API"):
            assert complaint not in result.stderr

    pulled = run_isolated(kubeadm, "config", "images", "list", "--config", files[0])

    assert pulled.returncode == 0, pulled.stderr
    assert "unmarshal" not in pulled.stderr
    listed = genmanifests("images", *arguments, "--only", "kubeadm", config=config)
    assert listed.split() == sorted(pulled.stdout.split())

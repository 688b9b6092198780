"""`import --kubeadm`, and the way back from our own node files."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.importing.test_import import KEY, TOKEN, cluster, kubeadm

HASH = "sha256:" + "ab" * 32
PLAIN = """
  networking: {podSubnet: 10.244.0.0/16}
nodePools:
  masters: {role: control-plane}
  web: {}
addons: {kubeadm: , flannel: }
"""
FULL = """
  cloudProvider: external
  imageMirrors: {registry.k8s.io: r.test/k8s}
  networking:
    {podSubnet: 10.244.0.0/16, serviceSubnet: 10.32.0.0/16, dnsDomain: corp.local, nodeCIDRMaskSize: 24}
nodePools:
  first: {role: control-plane, taints: ["etcd:NoExecute"], labels: {zone: a}}
  open: {role: control-plane, taints: []}
  gpu:
    labels: {disk: ssd}
    taints: ["gpu=yes:NoSchedule"]
    extendedResources: {example.com/fpga: 2}
    extendedResourcesVia: flag
    kubelet: {extraArgs: {max-pods: 50, root-dir: '/srv/a "b" 5%% $c\\\\d'}%s}
addons:
  coredns:
  kube-proxy:
  flannel:
  kubelet: {binary: /opt/bin/kubelet, extraArgs: {v: 2}}
  kubeadm:
    token: {$env: KUBEADM_TOKEN}
    certificateKey: {$env: KUBEADM_CERTIFICATE_KEY}
    caCertHashes: ["%s"]
    clusterConfiguration:
      clusterName: prod
      certificatesDir: /etc/kubernetes/pki
      apiServer: {certSANs: [api.test], extraArgs: {audit-log-maxage: 30}}
      controllerManager: {extraArgs: {profiling: false}}
    initConfiguration:
      localAPIEndpoint: {advertiseAddress: 192.0.2.1, bindPort: 8443}
      nodeRegistration: {kubeletExtraArgs: {node-ip: 192.0.2.1}}
    joinConfiguration:
      nodeRegistration: {criSocket: "unix:///run/crio/crio.sock"}
"""


@pytest.fixture(autouse=True)
def secrets(monkeypatch):
    monkeypatch.setenv("KUBEADM_TOKEN", TOKEN)
    monkeypatch.setenv("KUBEADM_CERTIFICATE_KEY", KEY)


def node_files(gm, config):
    """The files that configure kubeadm and the kubelet, by pool and path."""
    files = {}
    for pool in YAML(typ="safe").load(Path(config))["nodePools"]:
        code, out, err = gm("node-files", config, pool, "--format", "cloud-init")
        assert code == 0, err
        listed = YAML(typ="safe").load(out)["write_files"]
        files |= {f"{pool}{each['path']}": each["content"] for each in listed if "/kube" in each["path"]}
    return files


def import_to_file(gm, *args, stdin=None):
    code, out, err = gm("import", *args, stdin=stdin)
    assert code == 0, err
    assert TOKEN not in out + err
    assert KEY not in out + err
    Path("imported.yaml").write_text(out)
    return YAML(typ="safe").load(out), err


@pytest.mark.parametrize("version", ["v1.21.2", "v1.24.3", "v1.29.4", "v1.31.4", "v1.34.3", "v1.37.0"])
@pytest.mark.parametrize("full", [False, True])
def test_our_own_files_are_rendered_again(gm, version, full):
    text = FULL % (", config: {maxPods: 110}" if version > "v1.30" else "", HASH) if full else PLAIN
    files = node_files(gm, gm.config("cluster:" + text, version))
    _, err = import_to_file(gm, *(gm.write(name, content) for name, content in files.items()))

    assert node_files(gm, "imported.yaml") == files
    assert "<stdout>" not in err


FOREIGN = (
    cluster(
        "etcd: {local: {dataDir: /var/lib/etcd}}\napiServer: {certSANs: [a.test]}\nproxy: {disabled: true}"
    )
    + kubeadm("Init", f"bootstrapTokens: [{{token: {TOKEN}}}]\ncertificateKey: {KEY}")
    + kubeadm(
        "Join",
        "nodeRegistration: {name: w1, imagePullSerial: false}\ndiscovery: {bootstrapToken: "
        + json.dumps({"token": TOKEN, "apiServerEndpoint": "api.test:6443", "caCertHashes": [HASH]})
        + "}",
    )
)


def test_the_flag_carries_the_rest_and_refers_to_secrets(gm):
    config, err = import_to_file(gm, "--kubeadm", "-", stdin=FOREIGN)

    assert config["addons"] == {
        "coredns": {},
        "kubeadm": {
            "clusterConfiguration": {"apiServer": {"certSANs": ["a.test"]}, "proxy": {"disabled": True}},
            "joinConfiguration": {"nodeRegistration": {"imagePullSerial": False}},
            "token": {"$env": "KUBEADM_TOKEN"},
            "caCertHashes": [HASH],
            "certificateKey": {"$env": "KUBEADM_CERTIFICATE_KEY"},
        },
    }
    assert "not of a pool: nodeRegistration.name" in err
    assert "not carried over" not in err


def test_without_the_flag_the_rest_is_listed_with_a_hint(gm):
    config, err = import_to_file(gm, "-", stdin=FOREIGN)
    assert list(config["addons"]) == ["coredns"]
    assert "with --kubeadm" in err


def test_a_timeout_moves_to_where_the_release_reads_it(gm):
    text = cluster("apiServer: {timeoutForControlPlane: 9m}").replace("v1beta4", "v1beta3")
    assert import_to_file(gm, "--kubeadm", "-", stdin=text)[0]["addons"]["kubeadm"] == {
        "initConfiguration": {"timeouts": {"controlPlaneComponentHealthCheck": "9m"}}
    }


def test_joins_that_disagree_are_told(gm):
    joins = kubeadm("Join", "caCertPath: /a.crt") + kubeadm("Join", "caCertPath: /b.crt")
    assert "another's caCertPath" in import_to_file(gm, "--kubeadm", "-", stdin=cluster() + joins)[1]

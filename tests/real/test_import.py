"""A config that kubeadm accepts, imported and rendered, gives kubeadm's own addons."""

from pathlib import Path

import pytest

from tests.real.product import genmanifests, rendered_objects
from tests.real.test_kubeadm_parity import kubeadms_objects, missing, with_files_parsed

CONFIG = """
apiVersion: kubeadm.k8s.io/{api}
kind: InitConfiguration
localAPIEndpoint: {local}
nodeRegistration: {{name: first, criSocket: "unix:///nonexistent.sock"}}
---
apiVersion: kubeadm.k8s.io/{api}
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
{rest}
"""

MIRRORED = """
controlPlaneEndpoint: lb.example.com
imageRepository: mirror.example.com/k8s
dns: {imageRepository: mirror.example.com/dns}
networking: {podSubnet: 172.20.0.0/16, serviceSubnet: 172.21.0.0/20, dnsDomain: corp.local}
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
mode: ipvs
ipvs: {strictARP: true}
conntrack: {maxPerCore: 0}
"""


@pytest.mark.parametrize(
    ("api", "local", "rest"),
    [
        ("v1beta3", "{advertiseAddress: 192.0.2.10, bindPort: 8443}", MIRRORED),
        ("v1beta4", "{advertiseAddress: '2001:db8::10'}", "dns: {imageTag: v1.12.4}"),
    ],
    ids=["mirrored", "ipv6"],
)
def test_import_then_render_has_all_of_kubeadms_objects(
    api: str, local: str, rest: str, tmp_path: Path
) -> None:
    text = CONFIG.format(api=api, local=local, rest=rest)
    theirs = kubeadms_objects("kube-proxy", tmp_path, text) | kubeadms_objects("coredns", tmp_path, text)
    del theirs["Service/kube-dns"]["metadata"]["resourceVersion"]

    ours = rendered_objects("-", config=genmanifests("import", "-", config=text))

    assert sorted(ours) == sorted(theirs)
    assert list(missing(with_files_parsed(theirs), with_files_parsed(ours), "")) == []

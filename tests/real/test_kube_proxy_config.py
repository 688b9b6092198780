"""The real kube-proxy reads the configuration that we render for it."""

from pathlib import Path

import pytest

from tests.real.node_programs import kube_proxy_reading
from tests.real.product import rendered_objects
from tools.testbed import programs

CONFIG = """
apiVersion: genmanifests/v1
cluster:
  name: proxy
  kubernetesVersion: v{version}
  controlPlaneEndpoint: api.example.com
  networking:
    podSubnet: "{pods}"
    serviceSubnet: "{services}"
addons:
  kube-proxy:
    mode: {mode}
    config:
      conntrack:
        maxPerCore: 1024
"""

IPV4 = ("10.244.0.0/16", "10.96.0.0/12")
IPV6 = ("fd00:244::/56", "fd00:96::/112")
DUAL_STACK = ("10.244.0.0/16,fd00:244::/56", "10.96.0.0/12,fd00:96::/112")


def rendered(minor: int, mode: str, subnets: tuple[str, str]) -> str:
    version = programs.KUBERNETES_RELEASES[minor]
    config = CONFIG.format(version=version, mode=mode, pods=subnets[0], services=subnets[1])
    return str(rendered_objects("-", config=config)["ConfigMap/kube-proxy"]["data"]["config.conf"])


@pytest.mark.parametrize(
    ("minor", "mode", "subnets"),
    [
        pytest.param(17, "iptables", IPV4, id="1.17-iptables"),
        pytest.param(17, "ipvs", DUAL_STACK, id="1.17-dual-stack-behind-its-gate"),
        pytest.param(29, "nftables", IPV4, id="1.29-nftables-behind-its-gate"),
        pytest.param(34, "nftables", IPV4, id="1.34-nftables"),
        pytest.param(34, "ipvs", DUAL_STACK, id="1.34-dual-stack"),
        pytest.param(34, "iptables", IPV6, id="1.34-ipv6"),
    ],
)
def test_kube_proxy_reads_its_configuration_strictly(
    tmp_path: Path, minor: int, mode: str, subnets: tuple[str, str]
) -> None:
    understood, log = kube_proxy_reading(minor, rendered(minor, mode, subnets), tmp_path)

    assert "lenient decoding" not in log
    assert understood["mode"] == mode
    assert understood["clusterCIDR"] == subnets[0]
    assert understood["conntrack"]["maxPerCore"] == 1024


@pytest.mark.parametrize("minor", [17, 34])
def test_a_misspelt_field_would_show_in_kube_proxys_log(tmp_path: Path, minor: int) -> None:
    _, log = kube_proxy_reading(
        minor, rendered(minor, "iptables", IPV4).replace("maxPerCore", "maxPerCor"), tmp_path
    )

    assert "lenient decoding" in log

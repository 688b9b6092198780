"""What `import` leaves out as a default is one in each minor's own programs."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from ruamel.yaml import YAML

from gen.importing import defaults
from gen.importing.cluster import Release
from gen.importing.kubelet import as_flags
from gen.kube.versions import Version
from gen.values.field import Field
from tests.real.isolation import run_isolated
from tests.real.node_programs import kube_proxy_reading
from tools.testbed import programs

pytestmark = pytest.mark.parametrize("minor", programs.KUBERNETES_RELEASES)

# kube-proxy picks the first three when it starts, and kubeadm sets the last.
NOT_PRINTED = {"mode", "detectLocalMode", "ipvs.scheduler", "clientConnection.kubeconfig"}


def leaves(tree: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict) and key != "evictionHard":
            yield from leaves(value, f"{path}{key}.")
        else:
            yield path + key, value


def differences(ours: dict[str, Any], printed: dict[str, Any]) -> dict[str, Any]:
    return {
        path: (ours[path], value)
        for path, value in printed.items()
        if ours.get(path) is not None and not defaults.is_default(value, ours[path])
    }


def printed_by_kubeadm(minor: int, *args: str) -> dict[str, dict[str, Any]]:
    result = run_isolated(programs.kubernetes(minor) / "kubeadm", "config", "print", "init-defaults", *args)
    assert result.returncode == 0, result.stderr
    return {each["kind"]: dict(leaves(each)) for each in YAML(typ="safe").load_all(result.stdout)}


def test_kube_proxy(minor: int, tmp_path: Path) -> None:
    ours = dict(leaves(defaults.kube_proxy_defaults(Version(1, minor))))
    head = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"
    printed = {}
    # Newer releases print the periods of the chosen mode only.
    for mode in ("nftables", "ipvs", "iptables")[minor < 31 :]:
        read = dict(leaves(kube_proxy_reading(minor, f"{head}mode: {mode}", tmp_path)[0]))
        printed |= {
            path: value for path, value in read.items() if path not in printed or path.startswith(mode)
        }
    printed = {path: value for path, value in printed.items() if path not in NOT_PRINTED}

    assert len(ours.keys() & printed.keys()) >= 14
    assert differences(ours, printed) == {}


def test_kubelet(minor: int) -> None:
    """kubeadm's values come first. The kubelet tells its own in its flags' help."""
    version = Version(1, minor)
    ours = defaults.kubelet_defaults(version)
    printed = printed_by_kubeadm(minor, "--component-configs=KubeletConfiguration")["KubeletConfiguration"]
    kubeadms = {path: value for path, value in printed.items() if not defaults.is_zero(value)}
    assert differences(dict(leaves(ours)), kubeadms) == {}

    result = run_isolated(programs.kubernetes(minor) / "kubelet", "--help")
    pattern = r'^ +(?:-\w, )?--([\w-]+) .*\(default "?\[?(.*?)\]?"?\)(?: \(DEPRECATED.*)?$'
    told = dict(re.findall(pattern, result.stdout + result.stderr, re.MULTILINE))
    first = {key: value[0] if isinstance(value, tuple) else value for key, value in ours.items()}
    flags = {
        name: ",".join(sorted(value.split(",")))
        for field, name, value in as_flags(Field(first), Release(version, version, False))
        if name in told and value and field.path not in kubeadms
    }

    assert len(flags) >= 30
    assert differences(flags, told) == {}


def test_kubeadm(minor: int) -> None:
    printed = printed_by_kubeadm(minor)
    both = printed["InitConfiguration"] | printed["ClusterConfiguration"]
    ours = dict(leaves(defaults.KUBEADM))
    ours |= {"networking.dnsDomain": defaults.DNS_DOMAIN, "networking.serviceSubnet": defaults.SERVICE_SUBNET}

    assert len(ours.keys() & both.keys()) >= 5
    assert differences(ours, both) == {}

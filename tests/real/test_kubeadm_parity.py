"""Our kube-proxy has every field of kubeadm's, so applying it over kubeadm's takes nothing away."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tests.real.isolation import run_isolated
from tests.real.product import EXAMPLES, rendered_objects
from tools.testbed import programs

# The cluster of examples/config.yaml, in kubeadm's words.
KUBEADM_CONFIG = """
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: 192.0.2.10}
nodeRegistration: {name: first, criSocket: "unix:///nonexistent.sock"}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
controlPlaneEndpoint: api.demo.example.com:6443
networking: {podSubnet: 10.244.0.0/16, serviceSubnet: 10.96.0.0/12}
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
mode: nftables
"""

# The one intended difference: kubeadm prints each unset field of the KubeProxyConfiguration as Go's
# zero value, and we leave those out. kube-proxy reads the two alike.
UNSET = (None, "", "0", "0s", 0, False)


def missing(theirs: Any, ours: Any, path: str) -> Iterator[str]:
    """What `ours` lacks. We may add keys and list items, such as named tolerations and an affinity."""
    if isinstance(theirs, dict):
        for key, value in theirs.items():
            yield from missing(value, ours.get(key) if isinstance(ours, dict) else None, f"{path} {key}")
    elif isinstance(theirs, list):
        for item in theirs:
            if all(any(missing(item, candidate, path)) for candidate in ours or []):
                yield f"{path}: no item like {json.dumps(item)}"
    elif theirs != ours and not (ours is None and " config.conf " in path and theirs in UNSET):
        yield f"{path}: kubeadm has {theirs!r}, we have {ours!r}"


def with_files_parsed(objects: dict[str, Any]) -> dict[str, Any]:
    files = objects["ConfigMap/kube-proxy"]["data"]
    files.update({name: YAML(typ="safe").load(text) for name, text in files.items()})
    return objects


def test_kube_proxy_has_kubeadms_objects_and_all_their_fields(tmp_path: Path) -> None:
    config = tmp_path / "kubeadm.yaml"
    config.write_text(KUBEADM_CONFIG)
    kubeadm = programs.kubernetes(34) / "kubeadm"
    result = run_isolated(
        kubeadm, "init", "phase", "addon", "kube-proxy", "--print-manifest", "--config", config
    )
    assert result.returncode == 0, result.stderr
    theirs = {f"{o['kind']}/{o['metadata']['name']}": o for o in YAML(typ="safe").load_all(result.stdout)}

    ours = rendered_objects(EXAMPLES / "config.yaml", "--only", "kube-proxy")

    assert sorted(ours) == sorted(theirs)
    assert list(missing(with_files_parsed(theirs), with_files_parsed(ours), "")) == []

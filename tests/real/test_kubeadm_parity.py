"""Our kube-proxy and CoreDNS have every field of kubeadm's, so applying them over it takes nothing away."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tests.real.isolation import run_isolated
from tests.real.product import EXAMPLES, genmanifests, rendered_objects
from tools.testbed import programs
from tools.testbed.control_plane import ControlPlane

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

COREDNS_CONFIG = """
apiVersion: genmanifests/v1
cluster: {kubernetesVersion: v1.34.3}
addons: {coredns: }
"""

# An intended difference in kube-proxy: kubeadm prints each unset field of its configuration as Go's
# zero value, and we leave those out. kube-proxy reads the two alike.
UNSET = (None, "", "0", "0s", 0, False)


def missing(theirs: Any, ours: Any, path: str) -> Iterator[str]:
    """What `ours` lacks. We may add keys and list items, such as named tolerations and an affinity."""
    if isinstance(theirs, dict):
        for key, value in theirs.items():
            if (key, value) == ("readOnly", False):  # a server drops it, so we leave it out
                continue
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


def kubeadms_objects(addon: str, folder: Path, text: str = KUBEADM_CONFIG) -> dict[str, Any]:
    config = folder / "kubeadm.yaml"
    config.write_text(text)
    kubeadm = programs.kubernetes(34) / "kubeadm"
    result = run_isolated(kubeadm, "init", "phase", "addon", addon, "--print-manifest", "--config", config)
    assert result.returncode == 0, result.stderr
    return {f"{o['kind']}/{o['metadata']['name']}": o for o in YAML(typ="safe").load_all(result.stdout)}


def test_kube_proxy_has_kubeadms_objects_and_all_their_fields(tmp_path: Path) -> None:
    theirs = kubeadms_objects("kube-proxy", tmp_path)

    ours = rendered_objects(EXAMPLES / "config.yaml", "--only", "kube-proxy")

    assert sorted(ours) == sorted(theirs)
    assert list(missing(with_files_parsed(theirs), with_files_parsed(ours), "")) == []


def test_coredns_equals_kubeadms_but_for_the_documented_differences(tmp_path: Path) -> None:
    theirs = kubeadms_objects("coredns", tmp_path)
    del theirs["Service/kube-dns"]["metadata"]["resourceVersion"]

    ours = rendered_objects("-", config=COREDNS_CONFIG)
    pod = ours["Deployment/coredns"]["spec"]["template"]
    del pod["metadata"]["annotations"]
    assert pod["spec"]["tolerations"].pop()["key"] == "node.cloudprovider.kubernetes.io/uninitialized"
    for field in ("runAsNonRoot", "runAsUser", "runAsGroup", "seccompProfile"):
        del pod["spec"]["containers"][0]["securityContext"][field]

    assert list(missing(theirs, ours, "")) == []
    assert ours == theirs


def test_dual_stack_coredns_applies_over_kubeadms_service(
    start_control_plane: Callable[..., ControlPlane], tmp_path: Path
) -> None:
    subnets = "10.96.0.0/12,fd00:96::/112"
    plane = start_control_plane(34, apiserver_args=[f"--service-cluster-ip-range={subnets}"])
    for body in kubeadms_objects("coredns", tmp_path).values():
        plane.kubectl("create", "-f", "-", input=json.dumps(body))
    dual_stack = f"cluster.networking.serviceSubnet={subnets}"

    manifests = genmanifests("render", "-", "--set", dual_stack, config=COREDNS_CONFIG)
    plane.kubectl("apply", "--validate=strict", "-f", "-", input=manifests)

    spec = plane.request("GET", "/api/v1/namespaces/kube-system/services/kube-dns").json()["spec"]
    assert (spec["clusterIP"], spec["ipFamilies"]) == ("10.96.0.10", ["IPv4", "IPv6"])

"""flannel's rights, and the admission of its pod, on a real API server."""

import json

from tests.real.product import rendered_objects
from tests.real.rights import assert_rights_are_exactly, rights
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster:
  kubernetesVersion: v1.34.3
  networking: {podSubnet: 10.244.0.0/16}
addons: {flannel: }
"""


def applied(plane: ControlPlane):
    objects = rendered_objects("-", config=CONFIG)
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": list(objects.values())})
    assert plane.kubectl("apply", "--validate=strict", "-f", "-", input=listing).stderr == ""
    return objects


def test_flannel_can_only_watch_nodes_and_patch_their_status(control_plane: ControlPlane) -> None:
    applied(control_plane)

    expected = rights({"nodes": "get list watch", "nodes/status": "patch"})
    assert_rights_are_exactly(control_plane, "kube-flannel/flannel", expected)


def test_its_pod_is_admitted_where_namespaces_are_restricted_by_default(
    start_control_plane, tmp_path
) -> None:
    settings = {
        "apiVersion": "pod-security.admission.config.k8s.io/v1",
        "kind": "PodSecurityConfiguration",
        "defaults": dict.fromkeys(("enforce", "audit", "warn"), "restricted"),
    }
    admission = {
        "apiVersion": "apiserver.config.k8s.io/v1",
        "kind": "AdmissionConfiguration",
        "plugins": [{"name": "PodSecurity", "configuration": settings}],
    }
    (file := tmp_path / "admission.json").write_text(json.dumps(admission))
    plane = start_control_plane(apiserver_args=[f"--admission-control-config-file={file}"])
    spec = applied(plane)["DaemonSet/kube-flannel-ds"]["spec"]["template"]["spec"]
    pod = {"metadata": {"name": "flannel"}, "spec": spec}
    plane.kubectl("create", "serviceaccount", "flannel", "--namespace=default")

    at_home = plane.request("POST", "/api/v1/namespaces/kube-flannel/pods", pod)
    elsewhere = plane.request("POST", "/api/v1/namespaces/default/pods", pod)

    assert (at_home.status, at_home.warnings) == (201, ())
    assert "violates PodSecurity" in elsewhere.json()["message"]

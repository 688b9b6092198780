"""The advertiser's script, with its pod's own token, against the real API server and scheduler."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.real.product import genmanifests
from tests.real.rights import assert_rights_are_exactly, rights
from tests.real.waiting import settled
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster: {kubernetesVersion: v1.34.3}
nodePools:
  licensed:
    extendedResources: %s
    extendedResourcesVia: status
    nodeSelector: {rack: r1}
addons:
  extended-resources: {interval: 1s}
"""
SEAT, DONGLE = "example.com/seat", "example.com/dongle"


@pytest.fixture(scope="module")
def plane():
    # Nothing here would lift the not-ready taint that this admission plugin gives a new Node.
    args = ["--disable-admission-plugins=TaintNodesByCondition"]
    with ControlPlane(34, controller_manager=True, scheduler=True, apiserver_args=args) as plane:
        apply(plane, {SEAT: 2, DONGLE: 1})
        yield plane


def apply(plane, resources):
    manifests = genmanifests("render", "-", config=CONFIG % json.dumps(resources))
    plane.kubectl("apply", "--validate=strict", "-f", "-", input=manifests)


def register(plane, name, **labels):
    body = {
        "metadata": {"name": name, "labels": {"kubernetes.io/os": "linux", **labels}},
        "status": {"capacity": {"cpu": "4", "memory": "8Gi", "pods": "10", "example.com/other": "1"}},
    }
    assert plane.request("POST", "/api/v1/nodes", body).status == 201


def pods(plane, namespace):
    return plane.request("GET", f"/api/v1/namespaces/{namespace}/pods").json()["items"]


def token_of_pod_on(plane, node):
    def bound():
        return [pod for pod in pods(plane, "kube-system") if pod["spec"].get("nodeName") == node]

    [pod] = settled(bound, bool)
    binding = ["--bound-object-kind=Pod", f"--bound-object-name={pod['metadata']['name']}"]
    return plane.kubectl(
        "-n", "kube-system", "create", "token", "extended-resources", *binding
    ).stdout.strip()


@contextmanager
def advertiser(plane, node, folder):
    """Plays the kubelet: runs the DaemonSet's container with its script, variables and token."""
    path = "/apis/apps/v1/namespaces/kube-system/daemonsets/extended-resources-licensed"
    [container] = plane.request("GET", path).json()["spec"]["template"]["spec"]["containers"]
    files = plane.request("GET", "/api/v1/namespaces/kube-system/configmaps/extended-resources").json()[
        "data"
    ]
    (folder / "advertise.sh").write_text(files["advertise.sh"])
    (folder / "token").write_text(token_of_pod_on(plane, node))
    shutil.copy(plane.folder / "apiserver.crt", folder / "ca.crt")
    variables = {variable["name"]: variable.get("value", "") for variable in container["env"]} | {
        "PATH": os.environ["PATH"],
        "NODE_NAME": node,
        "KUBERNETES_SERVICE_HOST": "127.0.0.1",
        "KUBERNETES_SERVICE_PORT": str(plane.port),
        "ACCOUNT_DIR": str(folder),
        "STATE_DIR": str(folder),
    }
    with subprocess.Popen([container["command"][0], folder / "advertise.sh"], env=variables) as process:
        try:
            yield
        finally:
            process.terminate()
    assert process.returncode == 0


def assert_offers(plane, node, expected):
    def offered():
        status = plane.request("GET", f"/api/v1/nodes/{node}").json()["status"]
        return [
            {name: n for name, n in status[part].items() if "/" in name}
            for part in ("capacity", "allocatable")
        ]

    expected = [{"example.com/other": "1", **expected}] * 2
    assert settled(offered, expected.__eq__, patience=20) == expected


def test_it_may_only_patch_the_status_of_nodes(plane):
    assert_rights_are_exactly(plane, "kube-system/extended-resources", rights({"nodes/status": "patch"}))


def test_a_pod_is_confined_to_the_resources_of_its_own_node(plane):
    register(plane, "own", **{"genmanifests/pool": "licensed"})
    register(plane, "other")
    token = token_of_pod_on(plane, "own")

    def status(node, patch):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/merge-patch+json"}
        return plane.request(
            "PATCH", f"/api/v1/nodes/{node}/status?dryRun=All", patch, headers=headers
        ).status

    capacity = {"status": {"capacity": {SEAT: "1"}}}
    assert settled(lambda: status("other", capacity), lambda code: code == 403, patience=20) == 403
    assert status("own", capacity) == 200
    assert status("own", {"metadata": {"labels": {"trusted": "true"}}}) == 403


def test_resources_are_advertised_scheduled_restored_and_withdrawn(plane, tmp_path):
    register(plane, "joined", rack="r1")
    with advertiser(plane, "joined", tmp_path):
        assert_offers(plane, "joined", {SEAT: "2", DONGLE: "1"})
        assert settled((tmp_path / "ready").exists, bool, patience=10)

        for number in range(3):
            container = {"name": "main", "image": "app", "resources": {"limits": {SEAT: "1"}}}
            pod = {"metadata": {"name": f"seat-{number}"}, "spec": {"containers": [container]}}
            assert plane.request("POST", "/api/v1/namespaces/default/pods", pod).status == 201

        def verdicts():
            return sorted(
                c["status"] for pod in pods(plane, "default") for c in pod["status"].get("conditions", ())
            )

        assert settled(verdicts, lambda seen: len(seen) == 3) == ["False", "True", "True"]

        plane.request("DELETE", "/api/v1/nodes/joined")
        register(plane, "joined", rack="r1")
        assert_offers(plane, "joined", {SEAT: "2", DONGLE: "1"})
        settled(
            lambda: plane.request("GET", "/api/v1/nodes/joined").body,
            lambda body: b"genmanifests/ext" in body,
        )

    for resources in ({SEAT: "3"}, {}):
        apply(plane, resources)
        with advertiser(plane, "joined", tmp_path):
            assert_offers(plane, "joined", resources)

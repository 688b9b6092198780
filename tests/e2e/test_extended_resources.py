"""`extendedResourcesVia: status`, with a stock kubelet."""

import json

import pytest

from tests.real.waiting import settled
from tools.node.cluster import PAUSE_IMAGE

pytestmark = pytest.mark.usefixtures("our_addons")
SEAT = "example.com/seat"


def await_seats(admin):
    return settled(lambda: admin.node()["status"]["allocatable"].get(SEAT), lambda seats: seats == "2")


def request_seats(cluster, name, count):
    container = {"name": "idle", "image": PAUSE_IMAGE, "resources": {"limits": {SEAT: count}}}
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": {"seated": name}},
        "spec": {"containers": [container], "tolerations": [{"operator": "Exists"}]},
    }
    cluster.kubectl("create", "-f", "-", input=json.dumps(pod))


@pytest.fixture(autouse=True)
def _free_the_seats(cluster):
    yield
    cluster.kubectl("delete", "pods", "--selector=seated", "--now")


def test_a_pod_that_requests_the_resource_runs_and_one_too_many_stays_pending(admin, cluster):
    assert await_seats(admin) == "2"

    request_seats(cluster, "both", 2)
    admin.running_pod("seated=both")
    request_seats(cluster, "third", 1)

    status = settled(lambda: cluster.get("pod/third")["status"], lambda status: "conditions" in status)
    assert status["phase"] == "Pending"
    assert f"Insufficient {SEAT}" in status["conditions"][0]["message"]


def test_the_resource_returns_after_the_node_is_deleted_and_registers_again(admin, cluster):
    assert await_seats(admin) == "2"
    before = admin.node()["metadata"]["uid"]

    cluster.kubectl("delete", "node/node")
    admin.restart_kubelet()
    cluster.kubectl("wait", "node/node", "--for=create")
    # What kubeadm had written on the old Node, and needs for an upgrade.
    cluster.kubeadm("init", "phase", "upload-config", "kubelet")
    cluster.kubeadm("init", "phase", "mark-control-plane")

    assert admin.node()["metadata"]["uid"] != before
    assert await_seats(admin) == "2"
    request_seats(cluster, "again", 2)
    assert admin.running_pod("seated=again")["spec"]["nodeName"] == "node"

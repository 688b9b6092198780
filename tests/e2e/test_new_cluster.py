"""docs/new-cluster.md on two machines, which have no configuration for Kubernetes but our files."""

import json
import re
from pathlib import Path

import pytest

from tests.e2e.conftest import MINOR
from tests.e2e.manual import Admin
from tests.real.product import ROOT, genmanifests
from tests.real.waiting import settled
from tools.node.cluster import PAUSE_IMAGE, Cluster, address_pods_from
from tools.node.machine import Machine

CONFIG = Path(__file__).with_name("new-cluster.yaml")
TUTORIAL = ROOT / "docs/new-cluster.md"
TOOLS_IMAGE = "example.com/curl:1"
FPGA = "example.com/fpga"
PATIENCE = 180
WAIT = f"--timeout={PATIENCE}s"


def follow(machine, words):
    """Run the tutorial's one block of commands that has those words."""
    blocks = re.findall(r"^```sh\n(.*?)^```$", TUTORIAL.read_text(), re.MULTILINE | re.DOTALL)
    [block] = [block for block in blocks if words in block]
    return machine.run("sh", "-ec", block)


def lay_pod_network(cluster, machines):
    """Flannel's work: each machine gives out its Node's range, and routes to the others' ranges."""
    for machine in machines:
        cluster.kubectl("wait", f"node/{machine.name}", "--for=jsonpath={.spec.podCIDR}", WAIT)
        subnet = cluster.get("node", machine.name)["spec"]["podCIDR"]
        address_pods_from(machine, subnet)
        for other in machines:
            if other is not machine:
                other.run("ip", "route", "add", subnet, "via", machine.address)


@pytest.fixture(scope="module")
def worker(machine):  # `machine` ends the run where none can boot
    with Machine(MINOR, "worker1", "192.0.2.11") as worker:
        yield worker


@pytest.fixture(scope="module")
def admin(worker):
    with Machine(MINOR, "cp1") as first:
        first.link(worker)
        admin = Admin(Cluster(first), CONFIG)
        images = {PAUSE_IMAGE, TOOLS_IMAGE, *genmanifests("images", *admin.arguments()).split()}
        first.load_images(images)
        worker.load_images(name for name in images if not re.search("apiserver|controller|scheduler", name))
        for machine, pool in ((first, "control-plane"), (worker, "accelerated")):
            machine.run("tee", "-a", "/etc/hosts", input=f"{first.address} api.demo.example.com\n")
            admin.unpack_node_files(machine, pool, *admin.arguments())
            machine.run("systemctl", "daemon-reload")

        follow(first, "kubeadm init")
        follow(first, "kubeadm token create")
        discovery = "/etc/kubernetes/kubeadm/discovery.conf"
        worker.write(discovery, first.run("cat", discovery))
        follow(worker, "kubeadm join")
        # `kubeadm join` can return before the kubelet has registered its Node.
        admin.cluster.kubectl("wait", f"node/{worker.name}", "--for=create", WAIT)

        admin.applied = admin.apply()
        lay_pod_network(admin.cluster, [first, worker])
        admin.cluster.kubectl("wait", "nodes", "--all", "--for=condition=Ready", WAIT)
        yield admin


def start_pod(cluster, name, pool, script, limits=None):
    container = {"name": name, "image": TOOLS_IMAGE, "command": ["sh", "-c", script]}
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": {"run": name}},
        "spec": {
            "containers": [container | {"resources": {"limits": limits}}],
            "nodeSelector": {"genmanifests/pool": pool},
            "tolerations": [{"operator": "Exists"}],
        },
    }
    cluster.kubectl("create", "-f", "-", input=json.dumps(pod))


def nodes_of(cluster, selector):
    cluster.kubectl("wait", "pods", f"--selector={selector}", "--for=condition=Ready", WAIT)
    return {pod["spec"]["nodeName"] for pod in cluster.get("pods", f"--selector={selector}")["items"]}


def test_kubeadm_installs_no_addon_of_its_own(admin):
    told = admin.applied.splitlines()

    assert {"daemonset.apps/kube-proxy created", "deployment.apps/coredns created"} <= set(told)
    assert [line for line in told if not line.endswith(" created")] == []


def test_each_node_has_its_pools_labels_taints_and_resources(cluster):
    def taints(node):
        return [(each["key"], each.get("value"), each["effect"]) for each in node["spec"].get("taints", [])]

    def node(name):
        """Once the node controller has taken its not-ready taint away."""
        return settled(lambda: cluster.get("node", name), lambda node: len(taints(node)) == 1, PATIENCE)

    cluster.kubectl("wait", "node/worker1", r"--for=jsonpath={.status.allocatable.example\.com/fpga}", WAIT)
    first, worker = node("cp1"), node("worker1")

    assert worker["metadata"]["labels"]["genmanifests/pool"] == "accelerated"
    assert worker["metadata"]["labels"]["example.com/accelerator"] == "fpga"
    assert taints(worker) == [("example.com/accelerator", "fpga", "NoSchedule")]
    assert worker["status"]["allocatable"][FPGA] == "2"
    assert first["metadata"]["labels"]["genmanifests/pool"] == "control-plane"
    assert taints(first) == [("node-role.kubernetes.io/control-plane", None, "NoSchedule")]
    assert FPGA not in first["status"]["capacity"]


def test_a_pod_on_the_worker_reaches_a_service_and_dns_on_the_other_machine(admin, cluster):
    start_pod(cluster, "server", "control-plane", "hostname >/name && exec httpd -f -p 8080 -h /")
    start_pod(cluster, "client", "accelerated", "exec sleep 3600", {FPGA: 1})
    cluster.kubectl("expose", "pod/server", "--name=web", "--port=80", "--target-port=8080")
    admin.await_rollout("deployment/coredns")

    assert nodes_of(cluster, "run=client") == {"worker1"}
    assert nodes_of(cluster, "run=server") == nodes_of(cluster, "k8s-app=kube-dns") == {"cp1"}
    fetch = ["exec", "client", "--", "curl", "--max-time", "5", "http://web.kube-system/name"]
    assert settled(lambda: cluster.kubectl(*fetch, check=False), bool, PATIENCE) == "server\n"

"""A cluster of one node, as `kubeadm init` makes it on a Machine."""

import json
from pathlib import Path
from string import Template
from typing import Any

from tools.node.machine import Machine
from tools.testbed import programs

_KUBEADM_CONFIG = "/root/kubeadm.yaml"
# As in containerd's config.toml.
PAUSE_IMAGE = "registry.k8s.io/pause:3.10"
_NETWORK_FILE = "/etc/cni/net.d/pods.conflist"


def address_pods_from(machine: Machine, subnet: str) -> None:
    ipam = {"type": "host-local", "subnet": subnet, "routes": [{"dst": "0.0.0.0/0"}]}
    network = {"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "ptp", "ipam": ipam}]}
    machine.write(_NETWORK_FILE, json.dumps(network))


class Cluster:
    """Its Node has the machine's name, and is not ready until `start_pod_network`."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.version = f"v{programs.KUBERNETES_RELEASES[machine.minor]}"

    def init(self) -> None:
        config = Template(Path(__file__).with_name("kubeadm.yaml").read_text())
        self.machine.write(_KUBEADM_CONFIG, config.substitute(version=self.version))
        self.machine.load_images({PAUSE_IMAGE, *self.kubeadm("config", "images", "list").split()})
        self.kubeadm("init")

    def kubeadm(self, *args: str) -> str:
        """Run kubeadm with the config that made the cluster."""
        return self.machine.run("kubeadm", *args, f"--config={_KUBEADM_CONFIG}")

    def kubectl(self, *args: str, input: str = "", check: bool = True) -> str:
        """Run kubectl as an administrator, in kube-system."""
        return self.machine.run("kubectl", "--namespace=kube-system", *args, input=input, check=check)

    def get(self, *args: str, input: str = "") -> Any:
        return json.loads(self.kubectl("get", *args, "--output=json", input=input))

    def start_pod_network(self) -> None:
        address_pods_from(self.machine, "10.244.0.0/24")

    def stop_pod_network(self) -> None:
        self.machine.run("rm", "-f", _NETWORK_FILE)

    def report(self) -> str:
        """What a reader of a failure wants to know."""
        script = """
            kubectl get nodes,pods --all-namespaces --output=wide --request-timeout=5s
            kubectl get events --all-namespaces --field-selector=type=Warning --request-timeout=5s | tail -20
            tail -n 8 /var/log/kubelet.log /var/log/pods/*/*/*.log | cut -c -300
        """
        return self.machine.run("sh", "-c", script, check=False)

"""The manual's steps, as the administrator of the node takes them."""

from pathlib import Path
from typing import Any

from tests.real.product import attempt, genmanifests
from tests.real.waiting import settled
from tools.node.cluster import Cluster
from tools.node.machine import Machine

CONFIG = Path(__file__).with_name("config.yaml")


class Admin:
    """Each of `settings` is a `PATH=VALUE` for `--set`, on top of the config."""

    def __init__(self, cluster: Cluster, config: Path = CONFIG) -> None:
        self.cluster = cluster
        self.config = config

    def arguments(self, *settings: str) -> list[str]:
        # The CoreDNS that we can get refuses the cache settings that the default image has from 1.32.
        # This tag gives a Corefile without them, and the same security context.
        if self.cluster.machine.minor >= 32:
            settings = ("addons.coredns.image=registry.k8s.io/coredns/coredns:v1.11.1", *settings)
        version = f"--kubernetes-version={self.cluster.version}"
        return [str(self.config), version, *(f"--set={setting}" for setting in settings)]

    def render(self, *settings: str) -> str:
        return genmanifests("render", *self.arguments(*settings))

    def apply(self, *settings: str, flags: tuple[str, ...] = ()) -> str:
        return self.cluster.kubectl("apply", *flags, "-f", "-", input=self.render(*settings))

    def install_node_files(self, *arguments: str, config: str = "") -> None:
        self.unpack_node_files(self.cluster.machine, "main", *arguments, config=config)
        self.restart_kubelet()

    def unpack_node_files(self, machine: Machine, pool: str, *arguments: str, config: str = "") -> None:
        archive = attempt("node-files", *arguments, pool, "--format=tar", config=config)
        assert archive.returncode == 0, archive.stderr.decode()
        machine.run("tar", "-C", "/", "-x", input=archive.stdout)

    def restart_kubelet(self) -> None:
        self.cluster.machine.run("sh", "-c", "systemctl daemon-reload && systemctl restart kubelet")

    def await_rollout(self, workload: str) -> None:
        self.cluster.kubectl("rollout", "status", workload, "--timeout=120s")

    def node(self) -> Any:
        return self.cluster.get("node", "node")

    def taints(self) -> set[str]:
        return {f"{taint['key']}:{taint['effect']}" for taint in self.node()["spec"].get("taints", [])}

    def running_pod(self, selector: str) -> Any:
        """The one pod with that label, once it is ready and any older one has gone."""
        pods = settled(
            lambda: self.cluster.get("pods", f"--selector={selector}")["items"],
            lambda pods: len(pods) == 1 and _is_ready(pods[0]),
        )
        assert [_is_ready(pod) for pod in pods] == [True]
        return pods[0]

    def versions(self, manifests: str) -> dict[str, tuple[str, Any]]:
        """For each of those objects in the cluster, what changes when it is replaced or written to."""
        return {
            f"{item['kind']}/{item['metadata']['name']}": (
                item["metadata"]["uid"],
                # A workload's resourceVersion also moves with its status.
                item["metadata"].get("generation") or item["metadata"]["resourceVersion"],
            )
            for item in self.cluster.get("-f", "-", input=manifests)["items"]
        }


def _is_ready(pod: Any) -> bool:
    conditions = {each["type"]: each["status"] for each in pod["status"].get("conditions", [])}
    return conditions.get("Ready") == "True" and "deletionTimestamp" not in pod["metadata"]

"""A config that sets up the machines describes the whole cluster, so what it lacks is missing."""

from collections.abc import Iterator, Sequence

from gen.checks.cluster.network import has_pod_network
from gen.checks.cluster.network.discovery import CILIUM, INSTALLATION, pod_networks, setting
from gen.checks.documents.discovery import Found
from gen.config import Config
from gen.diagnostics import Diagnostic, Note
from gen.diagnostics.rules import error, warning
from gen.kube.cloud import has_cloud_controller
from gen.kube.manifest import Manifest
from gen.kube.networks import cidr_host
from gen.kube.proxy import is_kube_proxy

NO_POD_NETWORK = warning(
    "no-pod-network",
    "The config sets up kubeadm machines, but installs no pod network that genmanifests recognizes, so "
    "they would stay NotReady. Waive this if you install the network some other way.",
)
NO_CLOUD_CONTROLLER = warning(
    "no-cloud-controller",
    "The config sets up kubeadm machines that wait for a cloud controller, but installs none that "
    "genmanifests recognizes. Waive this if you install it some other way.",
)
NO_SERVICE_PROXY = warning(
    "no-service-proxy",
    "kubeadm's kube-proxy is off, and the config installs no service proxy that genmanifests recognizes. "
    "Waive this if you install one some other way.",
)
INSTALLED_TWICE = error(
    "installed-by-kubeadm-too",
    "An addon brings a service proxy or the cluster's DNS, and kubeadm would install its own as well, at "
    "init and again at each upgrade.",
)

CLUSTER_CONFIGURATION = ("kubeadm.k8s.io", "ClusterConfiguration")
_PHASES = {"proxy": "addon/kube-proxy", "dns": "addon/coredns"}


def check_bootstrap(
    config: Config, manifests: Sequence[Manifest], documents: Sequence[Found]
) -> Iterator[Diagnostic]:
    blamed = config.bootstrap.as_key
    if not has_pod_network(manifests):
        hint = "turn the flannel addon on, or add another network's manifests or chart"
        yield blamed.report(NO_POD_NETWORK, "no addon is a pod network, so nodes would stay NotReady", hint)
    provider = config.field["cluster"]["cloudProvider"]
    if provider.text == "external" and not has_cloud_controller(manifests):
        message = "every node would wait for a cloud controller, and no addon is one"
        yield provider.report(NO_CLOUD_CONTROLLER, message, "add your cloud's manifests or chart")
    proxy = next(_service_proxies(manifests), None)
    if proxy is None and _is_off("proxy", documents, config) and not any(map(_may_proxy, manifests)):
        typed = config.bootstrap["clusterConfiguration"]["proxy"]["disabled"]
        at = typed or config.bootstrap["initConfiguration"]["skipPhases"] or blamed
        hint = "turn the kube-proxy addon on, or leave kubeadm's on"
        yield at.report(NO_SERVICE_PROXY, "nothing would implement Services", hint)
    for key, what, ours in (("proxy", "service proxy", proxy), ("dns", "DNS", _dns(manifests, config))):
        if ours and _is_off(key, documents, config) is False:
            typed = config.bootstrap["clusterConfiguration"][key]["disabled"]
            yield (typed if typed.is_set else blamed).report(
                INSTALLED_TWICE,
                f"kubeadm would install its own {what} beside the addon {ours.addon}",
                f"set clusterConfiguration: {{{key}: {{disabled: true}}}}",
                Note(ours.cause, f"this brings {ours.identity}"),
            )


def _is_off(key: str, documents: Sequence[Found], config: Config) -> bool | None:
    """None where no file tells: v1beta2 leaves it to the command line."""
    found = next((each for each in documents if each.pool and each.group_kind == CLUSTER_CONFIGURATION), None)
    if found is None:
        return None
    sources = [*found.siblings, config.bootstrap["initConfiguration"]]
    if any(each.text in ("addon", _PHASES[key]) for source in sources for each in source["skipPhases"]):
        return True
    if found.field[key]["disabled"] or config.bootstrap["clusterConfiguration"][key]["disabled"]:
        return True
    return False if config.version.since("1.22") else None


def _service_proxies(manifests: Sequence[Manifest]) -> Iterator[Manifest]:
    yield from filter(is_kube_proxy, manifests)
    for network in pod_networks(manifests):
        replaces = setting(network.data, "kube-proxy-replacement").text.lower() in ("true", "strict")
        arguments = network.field.parent["args"] if network.field.parent is not None else ()
        if (network.name == CILIUM and replaces) or any(
            each.text in ("--run-service-proxy", "--run-service-proxy=true") for each in arguments
        ):
            yield network.manifest


def _may_proxy(manifest: Manifest) -> bool:
    """Calico with eBPF implements Services, but its operator may need a kube-proxy to get that far."""
    dataplane = manifest.field["spec"]["calicoNetwork"]["linuxDataplane"]
    return manifest.group_kind == INSTALLATION and dataplane.text == "BPF"


def _dns(manifests: Sequence[Manifest], config: Config) -> Manifest | None:
    """The Service that has the name or the address of kubeadm's."""
    address = cidr_host(config.service_subnets[0], 10)
    for service in (each for each in manifests if each.group_kind == ("", "Service")):
        if (
            service.identity[2:] == ("kube-system", "kube-dns")
            or service.field["spec"]["clusterIP"].text == address
        ):
            return service
    return None

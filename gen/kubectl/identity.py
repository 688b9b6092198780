"""What a live cluster says of its own endpoint, subnets and DNS domain."""

import re
from typing import NamedTuple

from gen.diagnostics import InputError, Source, refusal
from gen.diagnostics.rules import error, warning
from gen.files.yaml.reader import Dialect, read_documents
from gen.kube.networks import parse_endpoint
from gen.kubectl.client import Kubectl
from gen.values.field import Field

OTHER_CLUSTER = error(
    "other-cluster",
    "The cluster that `apply` reached differs from the config in its endpoint, subnets, domain or release.",
)
VERSION_SKEW = warning(
    "version-skew",
    "The API server's version is one minor away from the config's, as it is during an upgrade.",
)
UNCONFIRMED_CLUSTER = warning(
    "unconfirmed-cluster",
    "The config has a controlPlaneEndpoint, but the cluster records none, so `apply` cannot confirm that "
    "it reached the right cluster.",
)

_KUBEADM, _PROXY = "ConfigMap kube-system/kubeadm-config", "ConfigMap kube-system/kube-proxy"


class Stated(NamedTuple):
    value: str
    witness: str  # the object that says so


class ClusterIdentity(NamedTuple):
    """A value is empty where the cluster does not tell."""

    endpoint: Stated
    pod_subnet: Stated
    service_subnet: Stated
    dns_domain: Stated
    api_address: Stated  # the first address of the primary service subnet


def read_identity(kubectl: Kubectl) -> ClusterIdentity:
    """kubeadm's word counts. The other objects are read only where it is silent."""
    kubeadm = _document(_config_map(kubectl, "kubeadm-config")["ClusterConfiguration"], _KUBEADM)
    network = kubeadm["networking"]
    endpoint = Stated(kubeadm["controlPlaneEndpoint"].text, _KUBEADM)
    pods = Stated(network["podSubnet"].text, _KUBEADM)
    host, port = _host_and_port(endpoint.value)
    if not (port and pods.value):
        proxy = _config_map(kubectl, "kube-proxy")
        url = _document(proxy["kubeconfig.conf"], _PROXY).at("clusters", 0, "cluster", "server").text
        server = re.sub(r"^https?://(?:[^/]*@)?|/.*", "", url)
        proxy_host, proxy_port = _host_and_port(server)
        # kubeadm gives an endpoint with no port the first node's bindPort, which it does not store.
        if not port and proxy_host and host in ("", proxy_host):
            endpoint = Stated(server if proxy_port else f"{server}:443", _PROXY)
        if not pods.value:
            pods = Stated(_document(proxy["config.conf"], _PROXY)["clusterCIDR"].text, _PROXY)
    service = (
        None if network["serviceSubnet"] else kubectl.raw("/api/v1/namespaces/default/services/kubernetes")
    )
    return ClusterIdentity(
        endpoint,
        pods,
        Stated(network["serviceSubnet"].text, _KUBEADM),
        Stated(network["dnsDomain"].text, _KUBEADM),
        Stated(Field(service)["spec"]["clusterIP"].text, "Service default/kubernetes"),
    )


def _config_map(kubectl: Kubectl, name: str) -> Field:
    return Field(kubectl.raw(f"/api/v1/namespaces/kube-system/configmaps/{name}"))["data"]


def _document(text: Field, witness: str) -> Field:
    try:
        documents = list(read_documents(Source(witness, text.text), Dialect.KUBECTL, origins=False))
    except InputError:
        documents = [None]
    if documents and not isinstance(documents[0], dict):
        raise refusal(OTHER_CLUSTER, f"{text.key} in the cluster's {witness} is not a YAML mapping")
    return Field(documents[0] if documents else None)


def _host_and_port(endpoint: str) -> tuple[str, int | None]:
    try:
        host, port = parse_endpoint(endpoint)
    except ValueError:
        return endpoint, None
    return host.lower(), port

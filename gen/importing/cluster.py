"""The config's `cluster`: version, endpoint, networking and cloud provider."""

import re
from typing import Any, NamedTuple

from gen.checks.config.subnets import SUBNET_OVERLAP
from gen.diagnostics import Diagnostic
from gen.importing.defaults import API_PORT, DNS_DOMAIN, REGISTRY, SERVICE_SUBNET
from gen.importing.ledger import Ledger
from gen.importing.reading import PROXY, Documents, extra_args, text_of
from gen.kube.networks import is_ip, join_endpoint, parse_cidrs, parse_endpoint
from gen.kube.versions import Version, parse_version
from gen.schema.catalog import newest_version
from gen.values.field import Field

# The last release that reads each of kubeadm's older formats.
_LAST_READER = {"v1beta1": Version(1, 17), "v1beta2": Version(1, 25), "v1beta3": Version(1, 36)}
# What `kubeadm config print` writes, and what tells kubeadm to look at the machine.
_NO_ADDRESS = ("", "1.2.3.4", "0.0.0.0", "::")
_MASKS = {
    "node-cidr-mask-size": "nodeCIDRMaskSize",
    "node-cidr-mask-size-ipv4": "nodeCIDRMaskSizeIPv4",
    "node-cidr-mask-size-ipv6": "nodeCIDRMaskSizeIPv6",
}


class Release(NamedTuple):
    """The cluster's version, and the range that the files' format allows where they state none."""

    stated: Version | None
    assumed: Version
    reads_drop_ins: bool


def release_of(documents: Documents, given: str | None, ledger: Ledger) -> Release:
    stated = text_of(documents.cluster["kubernetesVersion"], ledger)
    if not stated and PROXY in documents.workloads:
        image = documents.workloads[PROXY].at("spec", "template", "spec", "containers", 0, "image")
        stated = "".join(re.findall(r":(v1\.[0-9]+\.[0-9]+)$", image.text))
    try:
        version = parse_version(given or stated)
    except ValueError:  # absent, or a label such as stable-1, which kubeadm looks up online
        formats = [each["apiVersion"].text.rpartition("/")[2] for each in documents.kubeadm]
        limits = [_LAST_READER[each] for each in formats if each in _LAST_READER]
        return Release(None, min([*limits, newest_version()]), not limits)
    return Release(version, version, version.since("1.30"))


def cluster_settings(
    documents: Documents, release: Release, needs_endpoint: bool, ledger: Ledger
) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "name": _unless("kubernetes", documents.cluster["clusterName"], ledger),
        "kubernetesVersion": str(release.stated)
        if release.stated
        else ledger.mark(
            "cluster.kubernetesVersion", "the release that kubectl version shows", str(release.assumed)
        ),
        "controlPlaneEndpoint": _endpoint(documents, ledger),
        "cloudProvider": "external" if _has_external_cloud(documents, ledger) else "",
        "imageRepository": _unless(REGISTRY, documents.cluster["imageRepository"], ledger),
        "networking": _networking(documents, ledger),
    }
    if needs_endpoint and not settings["controlPlaneEndpoint"]:
        settings["controlPlaneEndpoint"] = ledger.mark(
            "cluster.controlPlaneEndpoint", "the API server's host and port", "api.invalid"
        )
    return settings


def _unless(default: str, field: Field, ledger: Ledger) -> str:
    text = text_of(field, ledger)
    return "" if text == default else text


def _endpoint(documents: Documents, ledger: Ledger) -> str:
    """kube-proxy's kubeconfig shows what kubeadm installed. Without it, we work that out as kubeadm does."""
    local = documents.init["localAPIEndpoint"]
    bind_port = text_of(local["bindPort"], ledger)
    local_port = int(bind_port) if re.fullmatch("[1-9][0-9]{0,4}", bind_port) else API_PORT
    server = documents["kubeconfig"].at("clusters", 0, "cluster", "server").text
    candidates = [
        (re.sub(r"^https?://(?:[^/]*@)?|/.*", "", server), 443),
        (text_of(documents.cluster["controlPlaneEndpoint"], ledger), local_port),
        (text_of(local["advertiseAddress"], ledger), local_port),
    ]
    for text, default_port in candidates:
        if text in _NO_ADDRESS:
            continue
        try:
            host, port = parse_endpoint(text)
        except ValueError:
            return ledger.mark(
                "cluster.controlPlaneEndpoint", "a host and port; the files' is not valid", "api.invalid"
            )
        if host not in _NO_ADDRESS:
            return host if (port or default_port) == API_PORT else join_endpoint(host, port or default_port)
    return ""


def advertised_address(documents: Documents) -> str:
    address = documents.init["localAPIEndpoint"]["advertiseAddress"].text
    return address if is_ip(address) and address != "1.2.3.4" else ""


def _has_external_cloud(documents: Documents, ledger: Ledger) -> bool:
    holders = [documents.cluster[part]["extraArgs"] for part in ("apiServer", "controllerManager")]
    holders += [each["nodeRegistration"]["kubeletExtraArgs"] for each in documents.kubeadm]
    flags = [
        ledger.take(field)
        for holder in holders
        for name, value, field in extra_args(holder)
        if (name, value) == ("cloud-provider", "external")
    ]
    return bool(flags)


def _networking(documents: Documents, ledger: Ledger) -> dict[str, Any]:
    given = documents.cluster["networking"]
    networking: dict[str, Any] = {
        "podSubnet": _unless("", given["podSubnet"], ledger),
        "serviceSubnet": _unless(SERVICE_SUBNET, given["serviceSubnet"], ledger),
        "dnsDomain": _unless(DNS_DOMAIN, given["dnsDomain"], ledger),
    }
    if not documents.cluster:  # kubeadm copied these from it
        networking["podSubnet"] = _unless("", documents["KubeProxyConfiguration"]["clusterCIDR"], ledger)
        networking["dnsDomain"] = _unless(
            DNS_DOMAIN, documents["KubeletConfiguration"]["clusterDomain"], ledger
        )
    for name, value, field in extra_args(documents.cluster["controllerManager"]["extraArgs"]):
        if name in _MASKS and re.fullmatch("[0-9]{1,3}", value):
            ledger.take(field)
            family = name if name.endswith(("4", "6")) else networking["podSubnet"].partition(",")[0]
            is_ipv6 = family.endswith("ipv6") or ":" in family
            is_usual = int(value) == (64 if is_ipv6 else 24) and not documents.own
            networking[_MASKS[name]] = None if is_usual else int(value)
    return {key: value for key, value in networking.items() if value}


def waivers(networking: dict[str, Any], ledger: Ledger) -> dict[str, list[str]]:
    """kubeadm takes subnets that overlap, and a cluster that runs can no longer move them."""
    try:
        pods = parse_cidrs(networking.get("podSubnet", ""))
        services = parse_cidrs(networking.get("serviceSubnet", SERVICE_SUBNET))
    except ValueError:
        return {}
    if not any(pod.version == each.version and pod.overlaps(each) for pod in pods for each in services):
        return {}
    message = "the pod and service subnets overlap; kubeadm allows that, so the config waives the rule"
    hint = "for a new cluster, move one of them and remove the waiver"
    ledger.found.append(Diagnostic(SUBNET_OVERLAP._replace(severity="warning"), message, hint=hint))
    return {"ignore": [SUBNET_OVERLAP.id]}

"""The options of kube-proxy, CoreDNS and the descheduler."""

import re
from typing import Any

from gen.importing import defaults
from gen.importing.cluster import Release, advertised_address
from gen.importing.ledger import Ledger
from gen.importing.pruning import Pruner
from gen.importing.reading import Documents, text_of
from gen.importing.secrets import corefile_holds_secret
from gen.kube.networks import is_ip
from gen.schema.catalog import catalog_for, document_schema

_OFFICIAL = (defaults.REGISTRY, "k8s.gcr.io")
# The words of each Corefile that kubeadm has written, with one space between them.
_STOCK_COREFILE = (
    r"\.:53 \{ errors health (?:\{ lameduck 5s \} )?ready kubernetes DOMAIN in-addr\.arpa ip6\.arpa "
    r"\{ pods insecure fallthrough in-addr\.arpa ip6\.arpa ttl 30 \} prometheus :9153 "
    r"forward \. (?P<upstreams>[^{}]+?) (?:\{ max_concurrent 1000 \} )?"
    r"cache 30 (?:\{ disable success DOMAIN disable denial DOMAIN \} )?loop reload loadbalance \}"
)


def installed(documents: Documents, ledger: Ledger) -> list[str]:
    """Which of its two addons kubeadm would install. Without its config, those whose own files are here."""
    skipped = [
        ledger.take(phase).text
        for phase in documents.init["skipPhases"]
        if phase.text.split("/")[0] == "addon"
    ]
    names = []
    for name, section, kind in (
        ("kube-proxy", "proxy", "KubeProxyConfiguration"),
        ("coredns", "dns", "Corefile"),
    ):
        disabled = text_of(documents.cluster[section]["disabled"], ledger) == "true"
        if disabled or {"addon", "addon/all", f"addon/{name}"} & set(skipped):
            if documents[kind]:
                ledger.leave_document(documents[kind], f"kubeadm's config turns {name} off")
        elif documents.cluster or documents.init or documents[kind]:
            names.append(name)
    if documents.cluster["dns"]["type"].text == "kube-dns":
        return [name for name in names if name != "coredns"]
    ledger.take(documents.cluster["dns"]["type"])
    return names


def kube_proxy(
    documents: Documents, release: Release, networking: dict[str, Any], ledger: Ledger
) -> dict[str, Any]:
    document, pod_subnet = documents["KubeProxyConfiguration"], networking.get("podSubnet", "")
    derived = _any_address((pod_subnet or networking.get("serviceSubnet", "")).partition(",")[0])
    config = Pruner(catalog_for(release.stated).schema("KubeProxyConfiguration"), ledger).settings(
        document, defaults.KUBE_PROXY | {"bindAddress": derived, "clusterCIDR": pod_subnet}
    )
    # kubeadm goes by the advertised address's family, and we by that of the subnets.
    address = advertised_address(documents)
    if address and not document["bindAddress"] and _any_address(address) != derived:
        config["bindAddress"] = _any_address(address)
    return {"mode": config.pop("mode", None), "config": config}


def _any_address(like: str) -> str:
    return "::" if ":" in like else "0.0.0.0"


def coredns_image(
    documents: Documents, release: Release, repository: str, ledger: Ledger
) -> tuple[str, dict[str, str]]:
    """The image, if its tag is pinned. Else mirrors, so that the tag follows the cluster's version."""
    own, tag = (text_of(documents.cluster["dns"][key], ledger) for key in ("imageRepository", "imageTag"))
    repository = repository.rstrip("/") or defaults.REGISTRY
    flat = f"{repository}/coredns"
    usual = f"{flat}/coredns" if repository in _OFFICIAL and release.assumed.since("1.21") else flat
    name = f"{own.rstrip('/')}/coredns" if own else usual
    if tag:
        return f"{name}:{tag}", {}
    if name == usual:
        return "", {}
    return "", dict.fromkeys([usual] if release.stated else [usual, flat], name)


def corefile_options(documents: Documents, domain: str, ledger: Ledger) -> dict[str, Any]:
    text = documents["Corefile"].text
    words = " ".join(re.sub("#.*", "", text).split())
    stock = re.fullmatch(_STOCK_COREFILE.replace("DOMAIN", re.escape(domain)), words)
    upstreams = stock["upstreams"].split() if stock else []
    if not text or upstreams == ["/etc/resolv.conf"]:
        return {}
    if upstreams and all(map(is_ip, upstreams)):
        return {"upstreams": list(dict.fromkeys(upstreams))}
    if corefile_holds_secret(text):
        what = "your Corefile, with its credentials in environment variables"
        return {"corefile": ledger.mark("addons.coredns.corefile", what, "null")}
    # Spaces at the end of a line would force the whole text into one quoted line.
    return {"corefile": "".join(f"{line.rstrip()}\n" for line in text.strip().split("\n"))}


def descheduler(documents: Documents, ledger: Ledger) -> dict[str, Any]:
    policy = documents["DeschedulerPolicy"]
    if policy["strategies"] or policy["apiVersion"].text.endswith("v1alpha1"):
        ledger.leave_document(policy, "no supported descheduler reads the v1alpha1 format")
        return {
            "policy": ledger.mark("addons.descheduler.policy", "the policy in the v1alpha2 format", "null")
        }
    return {
        "policy": Pruner(document_schema("DeschedulerPolicy", None), ledger).settings(
            policy, defaults.DESCHEDULER
        )
    }

"""CoreDNS's image and Corefile, as options."""

import re
from typing import Any

from gen.importing import defaults
from gen.importing.cluster import Release
from gen.importing.ledger import Ledger
from gen.importing.reading import Documents, text_of
from gen.importing.secrets import corefile_holds_secret
from gen.kube.networks import is_ip

_OFFICIAL = (defaults.REGISTRY, "k8s.gcr.io")
# The words of each Corefile that kubeadm has written, with one space between them.
_STOCK_COREFILE = (
    r"\.:53 \{ errors health (?:\{ lameduck 5s \} )?ready kubernetes DOMAIN in-addr\.arpa ip6\.arpa "
    r"\{ pods insecure fallthrough in-addr\.arpa ip6\.arpa ttl 30 \} prometheus :9153 "
    r"forward \. (?P<upstreams>[^{}]+?) (?:\{ max_concurrent 1000 \} )?"
    r"cache 30 (?:\{ disable success DOMAIN disable denial DOMAIN \} )?loop reload loadbalance \}"
)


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

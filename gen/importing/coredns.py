"""CoreDNS's image and Corefile, as options."""

from typing import Any

from gen.importing import defaults
from gen.importing.cluster import Release
from gen.importing.ledger import Ledger
from gen.importing.options import as_options, option_path, stock_objects
from gen.importing.reading import Documents, text_of
from gen.importing.secrets import corefile_holds_secret
from gen.kube.corefile import CorefileError, Directive, Token, parse_corefile
from gen.kube.networks import is_ip

_OFFICIAL = (defaults.REGISTRY, "k8s.gcr.io")
# The plugins to which kubeadm gave a block only in later releases.
_ONCE_BARE = ("health", "forward", "cache")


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
    upstreams = _stock_upstreams(text, domain) if text else []
    if not text or upstreams == ["/etc/resolv.conf"]:
        return {}
    if upstreams and all(map(is_ip, upstreams)):
        return {"dns-upstreams": list(dict.fromkeys(upstreams))}
    if corefile_holds_secret(text):
        what = "your Corefile, with its credentials in environment variables"
        return {"dns-corefile": ledger.mark(option_path("dns-corefile"), what, "null")}
    # Spaces at the end of a line would force the whole text into one quoted line.
    return {"dns-corefile": "".join(f"{line.rstrip()}\n" for line in text.strip().split("\n"))}


def _stock_upstreams(text: str, domain: str) -> list[str]:
    """Where a Corefile forwards to, if nothing else tells it from the addon's own."""
    try:
        corefile = parse_corefile(text)
    except CorefileError:
        return []
    if len(corefile.servers) != 1 or corefile.imports or corefile.overlooked:
        return []
    (given,), (stock,) = (
        corefile.servers,
        parse_corefile(_rendered().replace(defaults.DNS_DOMAIN, domain)).servers,
    )
    if _texts(given.keys) != _texts(stock.keys) or len(given.directives) != len(stock.directives):
        return []
    upstreams = []
    for one, own in zip(given.directives, stock.directives, strict=True):
        if one.name.text == "forward":
            upstreams = _texts(one.arguments[1:])
            own = own._replace(arguments=own.arguments[:1] + one.arguments[1:])
        if one.name.text in _ONCE_BARE and not one.block:
            own = own._replace(block=[])
        if _outline(one) != _outline(own):
            return []
    return upstreams


def _rendered() -> str:
    """The addon's Corefile for the newest release, with no option set."""
    manifests = stock_objects({"kubernetesVersion": "v1.99.0"}, as_options({"dns-corefile": None}))
    return next(each.field["data"]["Corefile"].text for each in manifests if each.kind == "ConfigMap")


def _texts(words: list[Token]) -> list[str]:
    return [word.text for word in words]


def _outline(directive: Directive) -> list[object]:
    return [directive.name.text, _texts(directive.arguments), *map(_outline, directive.block)]

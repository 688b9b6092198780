"""CoreDNS's image and Corefile, as options."""

import re
from typing import Any

from gen.diagnostics import InputError
from gen.importing import defaults
from gen.importing.cluster import Release
from gen.importing.ledger import Ledger
from gen.importing.options import as_options, option_path, stock_objects
from gen.importing.reading import Documents, text_of
from gen.importing.secrets import corefile_holds_secret
from gen.kube.corefile import (
    Corefile,
    CorefileError,
    Directive,
    Server,
    Token,
    Zone,
    parse_corefile,
    parse_zone,
)
from gen.kube.networks import is_ip, parse_endpoint

_OFFICIAL = (defaults.REGISTRY, "k8s.gcr.io")
# The plugins to which kubeadm gave a block only in later releases.
_ONCE_BARE = ("health", "forward", "cache")
# What the addon has in a stub domain's block, and the usual hand-written one lacks.
_ADDED_TO_STUBS = ("errors", "prometheus", "loop", "loadbalance")
_PLAIN_SERVER = re.compile(r"^(?:dns://)?(?:\[(.*)\]|([^:]*))(?::53)?$")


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
    typed = _typed(text, domain) if text else {}
    if typed is not None:
        return typed
    if corefile_holds_secret(text):
        what = "your Corefile, with its credentials in environment variables"
        return {"dns-corefile": ledger.mark(option_path("dns-corefile"), what, "null")}
    # Spaces at the end of a line would force the whole text into one quoted line.
    return {"dns-corefile": "".join(f"{line.rstrip()}\n" for line in text.strip().split("\n"))}


def _typed(text: str, domain: str) -> dict[str, Any] | None:
    """The settings from which the addon writes a Corefile that does the same, if there are any."""
    try:
        given = _one_zone_each(parse_corefile(text))
        settings = _settings(given)
        own = _by_zone(parse_corefile(_rendered(settings, domain)))
    except (CorefileError, InputError):
        return None
    servers = _by_zone(given)
    if any(not is_ip(parse_endpoint(each)[0]) for each in _targets(settings)):
        return None
    if given.imports or given.overlooked or len(given.servers) != len(own) or servers.keys() != own.keys():
        return None
    return settings if all(_does_the_same(servers[zones], own[zones]) for zones in own) else None


def _one_zone_each(corefile: Corefile) -> Corefile:
    servers = [server._replace(keys=[key]) for server in corefile.servers for key in server.keys]
    return corefile._replace(servers=servers)


def _settings(corefile: Corefile) -> dict[str, Any]:
    forwards: dict[str, list[str]] = {}
    hosts: dict[str, list[str]] = {}
    for server in corefile.servers:
        zone = parse_zone(server.keys[0].text).name
        for forward in server.plugins("forward"):
            forwards[zone] = [word.text.removeprefix("dns://") for word in forward.arguments[1:]]
        for entry in (each for plugin in server.plugins("hosts") for each in plugin.block if not zone):
            for name in _texts(entry.arguments):
                hosts.setdefault(name, []).append(entry.name.text)
    upstreams = forwards.pop("", [])
    settings = {
        "dns-upstreams": [] if upstreams == ["/etc/resolv.conf"] else upstreams,
        "dns-stub-domains": forwards,
        "dns-hosts": {name: each if each[1:] else each[0] for name, each in hosts.items()},
    }
    return {name: value for name, value in settings.items() if value}


def _targets(settings: dict[str, Any]) -> list[str]:
    lists = [settings.get("dns-upstreams", []), *settings.get("dns-stub-domains", {}).values()]
    return [server for servers in lists for server in servers]


def _by_zone(corefile: Corefile) -> dict[tuple[Zone, ...], Server]:
    return {tuple(parse_zone(key.text) for key in server.keys): server for server in corefile.servers}


def _does_the_same(given: Server, own: Server) -> bool:
    """The order of plugins means nothing to CoreDNS."""
    is_stub = bool(parse_zone(own.keys[0].text).name)
    wanted = []
    for plugin in own.directives:
        same = given.plugins(plugin.name.text)
        if not same and is_stub and plugin.name.text in _ADDED_TO_STUBS:
            continue
        is_bare = same and plugin.name.text in _ONCE_BARE and not same[0].block
        wanted.append(_outline(plugin._replace(block=[]) if is_bare else plugin))
    return sorted(wanted) == sorted(map(_outline, given.directives))


def _rendered(settings: dict[str, Any], domain: str) -> str:
    """The addon's Corefile for the newest release."""
    cluster = {"kubernetesVersion": "v1.99.0", "networking": {"dnsDomain": domain}}
    manifests = stock_objects(cluster, as_options({"dns-corefile": None, **settings}))
    return next((each.field["data"]["Corefile"].text for each in manifests if each.kind == "ConfigMap"), "")


def _texts(words: list[Token]) -> list[str]:
    return [word.text for word in words]


def _outline(directive: Directive) -> str:
    name, arguments = directive.name.text, _texts(directive.arguments)
    if is_ip(name):  # an entry of hosts
        return "\n".join(f"{name} {each}" for each in arguments)
    if name == "forward":
        arguments = [_PLAIN_SERVER.sub(r"\1\2", each) for each in arguments]
    inner = sorted(line for each in directive.block for line in _outline(each).split("\n"))
    return repr([name, arguments, inner])

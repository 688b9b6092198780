"""Where a Corefile sends queries: to which server block, and on to which upstream."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from gen.checks.corefile.plugins import DNS_INVALID_SETTING, report_at
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import DUPLICATE_ENTRY, error, warning
from gen.kube.corefile import Corefile, Server, Zone, is_within, parse_zone, zone_name
from gen.kube.networks import endpoint_ip, parse_endpoint, parse_ip
from gen.values.field import Field

DNS_LOOP = error("dns-loop", "CoreDNS would forward queries to itself. Its loop plugin then stops it.")
DNS_LOOPBACK_UPSTREAM = warning(
    "dns-loopback-upstream",
    "CoreDNS would forward queries to another port of its own pod, where only a sidecar could answer.",
)
DNS_HIDES_CLUSTER_DOMAIN = error(
    "dns-hides-cluster-domain", "A stub domain would take the queries for the names of Services or pods."
)
DNS_HIDES_REVERSE_ZONE = warning(
    "dns-hides-reverse-zone", "A stub domain would take the reverse lookups of Services' addresses."
)
DNS_DOMAIN_UNSERVED = warning(
    "dns-domain-unserved",
    "No kubernetes plugin of the Corefile answers for the cluster's domain, or none where the Service sends "
    "queries.",
)


class _Surroundings(NamedTuple):
    corefile: Corefile
    text: Field
    options: Field  # those that the text was written from, if any
    dns_port: str
    service_ip: str
    service_subnet: str
    on_host_network: bool


class Served(_Surroundings):
    """A Corefile, and the surroundings in which it is served."""

    def zones(self, server: Server) -> list[Zone]:
        return [parse_zone(key.text, self.dns_port) for key in server.keys if not key.is_variable]

    @cached_property
    def spellings(self) -> dict[Zone, set[bool]]:
        """For each zone, whether its keys are in lower case."""
        found: dict[Zone, set[bool]] = {}
        for key in (key.text for server in self.corefile.servers for key in server.keys):
            found.setdefault(parse_zone(key, self.dns_port), set()).add(key.islower())
        return found

    @cached_property
    def ports(self) -> set[str]:
        return {zone.port for server in self.corefile.servers for zone in self.zones(server)}

    @cached_property
    def own_names(self) -> set[str]:
        """The zones that are no stub domains."""
        zones = (zone for server in self.corefile.servers for zone in self.zones(server))
        return {zone.name for zone in zones if not self.typed_zones(zone)}

    @cached_property
    def cluster_servers(self) -> list[tuple[Server, list[Zone]]]:
        return [(each, self.zones(each)) for each in self.corefile.servers if each.plugins("kubernetes")]

    @cached_property
    def _stubs(self) -> dict[str, list[Field]]:
        found: dict[str, list[Field]] = {}
        for name, servers in self.options["stubDomains"].items():
            found.setdefault(zone_name(name), []).append(servers.as_key)
        return found

    def typed_zones(self, zone: Zone) -> list[Field]:
        return self._stubs.get(zone.name, [])

    def typed_targets(self, zone: Zone, target: tuple[str, str]) -> list[Field]:
        stubs = [self.options["stubDomains"][name.key] for name in self.typed_zones(zone)]
        lists = stubs if zone.name else [self.options["upstreams"]]
        return [each for servers in lists for each in servers if _target(each.text) == target]


def check_routes(served: Served) -> Iterator[Diagnostic]:
    yield from _bound_loops(served)
    yield from _bound_twice(served)
    yield from _bound_names(served)
    seen: set[Zone] = set()
    for server in served.corefile.servers:
        if server.plugins("bind", "view"):  # it gets only some of its zones' queries
            continue
        for zone in served.zones(server):
            if zone in seen:
                yield from _repeated(served, zone)
            elif not server.plugins("kubernetes", "rewrite"):
                yield from _hidden(served, zone)
            seen.add(zone)
            if zone.scheme == "dns" and not server.plugins("rewrite"):  # which asks for another name
                yield from _forwards(served, server, zone)


def check_domain(served: Served, domain: str) -> Iterator[Diagnostic]:
    """A Corefile without the plugin, or with a rewrite, may reach the domain in another way."""
    corefile = served.corefile
    words = [word for each in corefile.plugins("kubernetes") for word in each.arguments]
    words += [key for server in corefile.servers for key in server.keys]
    if not corefile.plugins("kubernetes") or corefile.imports or any(word.is_variable for word in words):
        return
    name = zone_name(domain)
    if any(name in word.text for each in corefile.plugins("rewrite") for word in each.words[:4]):
        return
    for server in corefile.servers:
        own = [zone.name for zone in served.zones(server)]
        for plugin in server.plugins("kubernetes"):
            names = [zone_name(word.text) for word in plugin.arguments] or own
            if name in names and any(is_within(name, zone) for zone in own):
                return
    message = f"no kubernetes plugin answers for {domain}, where pods look for Services"
    hint = f'write "kubernetes {domain} in-addr.arpa ip6.arpa", or change cluster.networking.dnsDomain'
    yield served.text.report(DNS_DOMAIN_UNSERVED, message, hint)


def check_listener(served: Served, port: str) -> Iterator[Diagnostic]:
    """The probes have ports of their own, so a pod that no query reaches is Ready all the same."""
    servers = served.corefile.servers
    if (
        not servers
        or served.corefile.imports
        or any(key.is_variable for each in servers for key in each.keys)
    ):
        return
    for server in servers:
        is_local = all(each.startswith("127.") or each in ("::1", "lo") for each in _addresses(server))
        if not is_local and any(zone.port == port for zone in served.zones(server)):
            return
    message = f"no server block listens on port {port} of the pod's address, where the Service sends queries"
    yield served.text.report(DNS_DOMAIN_UNSERVED, message, f"write .:{port}, and do not bind it to loopback")


def _addresses(server: Server) -> list[str]:
    """An empty one stands for all."""
    return [word.text for plugin in server.plugins("bind") for word in plugin.arguments] or [""]


def _bound_twice(served: Served) -> Iterator[Diagnostic]:
    """A zone may stand in several blocks only on different addresses."""
    seen: dict[Zone, set[str]] = {}
    for server in served.corefile.servers if not served.corefile.imports else ():
        if server.plugins("view") or any(plugin.block for plugin in server.plugins("bind")):
            continue
        for key in (key for key in server.keys if not key.is_variable and key.text == key.text.lower()):
            zone = parse_zone(key.text, served.dns_port)
            taken = seen.setdefault(zone, set())
            for address in _addresses(server):
                if (address in taken or "" in taken) if address else taken - {""}:
                    message = f"the zone {zone.name or '.'} is served twice on {address or min(taken - {''})}"
                    yield report_at(served.text, key, DUPLICATE_ENTRY, message, "keep one of the two")
                    break
                taken.add(address)


def _bound_names(served: Served) -> Iterator[Diagnostic]:
    """A pod's own interfaces are lo and numbered ones. A warning, as a sidecar may add any other."""
    for server in served.corefile.servers if not served.on_host_network else ():
        for word in (word for plugin in server.plugins("bind") for word in plugin.arguments):
            if word.text != "lo" and re.fullmatch(r"[A-Za-z][A-Za-z._-]{0,14}", word.text):
                message = f"CoreDNS exits unless its pod has an interface named {word.text}"
                hint = "bind takes addresses and interfaces, but no host names"
                yield report_at(served.text, word, DNS_INVALID_SETTING.as_warning(), message, hint)


def _bound_loops(served: Served) -> Iterator[Diagnostic]:
    """Blocks that bind to addresses, as those of node-cache do."""
    for server in served.corefile.servers:
        bound = _addresses(server)
        own = {(ip, zone.port) for ip in bound for zone in served.zones(server) if zone.scheme == "dns"}
        for plugin in server.plugins("forward") if not server.plugins("rewrite", "view") else ():
            for word in plugin.arguments[1:]:
                if _target(word.text) in own:
                    message = f"this block itself listens on {word.text}, so queries would loop"
                    yield report_at(served.text, word, DNS_LOOP, message, "name another server")


def _repeated(served: Served, zone: Zone) -> Iterator[Diagnostic]:
    typed = served.typed_zones(zone)[1:]
    spellings = served.spellings[zone] if zone.name else ()
    # Some releases start with a zone that stands twice in different case.
    rule = DUPLICATE_ENTRY if typed or len(spellings) < 2 else DUPLICATE_ENTRY.as_warning()
    message = f"another {'stub domain' if typed else 'server block'} is {zone.name or '.'} too"
    for place in typed or [served.text]:
        yield place.report(rule, message, "case and a final dot make no difference; keep one of the two")


def _cluster_zones(served: Served, zone: Zone) -> Iterator[str]:
    """The zones of each kubernetes plugin whose block loses queries to `zone`, the longer match."""
    for server, zones in served.cluster_servers:
        own = [each.name for each in zones if (each.scheme, each.port) == zone[::2]]
        if any(name != zone.name and is_within(zone.name, name) for name in own):
            for plugin in server.plugins("kubernetes"):
                names = [zone_name(word.text) for word in plugin.arguments] or own
                yield from (name for name in names if name and not _has_own_block(served, name, zone))


def _has_own_block(served: Served, name: str, zone: Zone) -> bool:
    """Whether a block that is longer still wins `name` back."""
    return not is_within(zone.name, name) and name in served.own_names


def _hidden(served: Served, zone: Zone) -> Iterator[Diagnostic]:
    place = next(iter(served.typed_zones(zone)), served.text)
    subject = f"the block for {zone.name}" if place is served.text else "this"
    names = list(_cluster_zones(served, zone))
    for domain in (name for name in names if not name.endswith(("in-addr.arpa", "ip6.arpa"))):
        if is_within(domain, zone.name) or any(is_within(zone.name, f"{x}.{domain}") for x in ("svc", "pod")):
            message = f"{subject} would take queries for the cluster domain {domain} away from Kubernetes"
            hint = "name a domain that neither holds the cluster's names nor lies among them"
            yield place.report(DNS_HIDES_CLUSTER_DOMAIN, message, hint)
            return
    reverse = parse_ip(served.service_ip).reverse_pointer if served.service_ip else ""
    if is_within(reverse, zone.name) and any(is_within(reverse, name) for name in names):
        message = f"{subject} would take the reverse lookups of Services, such as {served.service_ip}"
        hint = f"name narrower zones that leave out {served.service_subnet or 'the service subnet'}"
        yield place.report(DNS_HIDES_REVERSE_ZONE, message, hint)


def _target(text: str) -> tuple[str, str] | None:
    """The address and port of a plain DNS server. None for a file, a name or another protocol."""
    text = text.removeprefix("dns://")
    try:
        ip = endpoint_ip(text)
    except ValueError:
        return None
    return (ip, str(parse_endpoint(text)[1] or 53)) if ip else None


def _forwards(served: Served, server: Server, zone: Zone) -> Iterator[Diagnostic]:
    words = [word.text for plugin in server.plugins("forward") for word in plugin.arguments[1:]]
    for ip, port in filter(None, map(_target, words)):
        own_pod = ip.startswith("127.") or ip in ("::1", "0.0.0.0", "::")
        if own_pod and port == zone.port and not served.on_host_network:
            rule, message = DNS_LOOP, f"inside its pod, {ip} is CoreDNS itself, so queries would loop"
            hint = (
                "name the servers behind the node's own resolver, or forward to /etc/resolv.conf and set "
                "the kubelet's resolvConf to their list, such as /run/systemd/resolve/resolv.conf"
            )
        elif own_pod and port == zone.port:
            rule, message = DNS_LOOP, f"CoreDNS itself listens on {ip} of its node, so queries would loop"
            hint = "name a server outside the cluster's DNS"
        elif own_pod and port not in served.ports and not served.on_host_network:
            rule, message = DNS_LOOPBACK_UPSTREAM, f"{ip} is CoreDNS's own pod, not its node"
            hint = "use an address that pods can reach"
        elif ip == served.service_ip and port == zone.port == "53":
            rule, message = DNS_LOOP, f"{ip} is CoreDNS's own Service, so queries would loop"
            hint = "name a server outside the cluster's DNS"
        else:
            continue
        for place in served.typed_targets(zone, (ip, port)) or [served.text]:
            yield place.report(rule, message, hint)

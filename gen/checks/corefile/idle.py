"""Words that CoreDNS takes without complaint, and that then do not do what they seem to."""

import re
from collections.abc import Iterator

from gen.checks.corefile.values import is_address
from gen.diagnostics import quote
from gen.kube.corefile import Directive, Server, Token
from gen.kube.networks import is_ip
from gen.kube.versions import Version

_Idle = tuple[Token, str, str]  # with a message and a hint


def idle_words(server: Server, release: Version | None) -> Iterator[_Idle]:
    for key in server.keys:
        if key.text.startswith("*."):
            hint = f"write {key.text[2:]}, which holds all names under it"
            yield key, "a * in a zone matches only itself, so this block gets no queries", hint
    for plugin in server.directives:
        if plugin.arguments:
            yield from _arguments(plugin, server)
        if plugin.name.text == "hosts":
            yield from _entries(plugin, release)


def _arguments(plugin: Directive, server: Server) -> Iterator[_Idle]:
    name, first, last = plugin.name.text, plugin.arguments[0], plugin.arguments[-1]
    if name == "forward" and is_ip(first.text):
        message = f"forward takes {first.text} for the zone to forward, and not for a server"
        yield first, message, "put a . before it, to forward all names"
    elif name == "cache" and len(plugin.arguments) == 1 and re.fullmatch(r"(\d+[smh])+", first.text):
        message = f"cache takes {quote(first.text)} for a zone, and caches nothing else"
        yield first, message, "write a number of seconds, without a unit"
    elif name in ("ready", "prometheus") and ":" in first.text and not is_address(first.text):
        if not first.is_variable:
            yield first, f"{name} cannot listen there, and CoreDNS runs without it", "use a port up to 65535"
    elif name == "autopath" and last.text == "@kubernetes":
        for kubernetes in server.plugins("kubernetes"):
            if not any(word.text == "verified" or word.is_variable for word in kubernetes.words):
                hint = 'write "pods verified" in the block of kubernetes'
                yield last, "autopath does nothing while kubernetes does not watch pods", hint


def _entries(hosts: Directive, release: Version | None) -> Iterator[_Idle]:
    has_wildcards = release is None or release.since("1.14.5")
    for entry in hosts.block:
        if any(is_ip(word.text) for word in entry.arguments[:1]) and not is_ip(entry.name.text):
            yield (
                entry.name,
                "hosts skips a line that does not start with an address",
                "put the address first",
            )
        elif is_ip(entry.name.text) and not has_wildcards:
            for word in (word for word in entry.arguments if word.text.startswith("*.")):
                yield word, "hosts has wildcards only from CoreDNS 1.14.5", "use the template plugin"

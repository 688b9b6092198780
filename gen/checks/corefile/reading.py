"""Reads a plugin's words as the plugin does. It goes word by word, so a brace may become an argument."""

from collections.abc import Mapping
from typing import NamedTuple

from gen.checks.corefile.refusal import Refused, absence
from gen.checks.corefile.rewrite import check_rewrite
from gen.checks.corefile.values import wanted
from gen.diagnostics import quote
from gen.kube.coredns_plugins import MOST_UPSTREAMS, Plugin, key_at
from gen.kube.corefile import Directive, Token, zone_name
from gen.kube.selectors import parse_selector
from gen.kube.versions import Version

_ACL_LISTS = {"type": "TYPE", "net": "NETWORK"}


class NamedFile(NamedTuple):
    path: Token
    is_needed: bool  # to start


class Reading:
    """All uses of one plugin in a server block, which CoreDNS hands to it as one run of words."""

    def __init__(self, plugin: Plugin, uses: list[Directive], release: Version) -> None:
        self._plugin, self._release, self._name = plugin, release, uses[0].name.text
        self._uses = uses
        self._ahead = [word for use in uses for word in use.words][::-1]
        self.files: list[NamedFile] = []

    def run(self) -> None:
        """Raises Refused."""
        plugin = self._plugin
        if plugin.once and self._uses[1:]:
            message = f"{self._name} may stand only once in a server block"
            raise Refused(self._uses[1].name, message, "join the two, or give each a server block")
        is_old_balancer = self._name == "loadbalance" and not self._release.since("1.10.1")
        if is_old_balancer and self._uses[0].arguments[1:] and self._uses[0].block:
            return  # it passes over the line, and takes the brace for a use without arguments
        while self._ahead and plugin.usage is not None:
            start = self._ahead.pop()
            if start.text == "{" and plugin.once:
                hint = "if it takes one, the { belongs on the plugin's own line"
                raise Refused(start, f"{self._name} cannot read this block", hint)
            if start != self._uses[0].name and plugin.once:
                raise Refused(start, f"{self._name} cannot read {quote(start.text)} here")
            arguments = self._arguments(start, plugin.usage)
            if self._name == "rewrite":
                self._rewrite(start, arguments)
            elif self._name == "autopath" and not (last := arguments[-1]).text.startswith("@"):
                self.files += [] if last.is_variable else [NamedFile(last, last.text.startswith("/"))]
            elif plugin.options is not None and not (self._name == "dns64" and arguments):
                self._whole(start, arguments, self._block(start, plugin.options))
            if plugin.reads_first_only:
                return

    def _opens(self) -> bool:
        is_open = bool(self._ahead) and self._ahead[-1].text == "{" and not self._ahead[-1].starts_line
        return is_open and bool(self._ahead.pop())

    def _block(self, start: Token, options: Mapping[str, str]) -> list[str]:
        seen: list[str] = []
        is_open = self._opens()
        if self._plugin.needs_block and not is_open:
            raise Refused(start, f"{self._name} needs a block of options that opens on its own line")
        while is_open and self._ahead and (word := self._ahead.pop()).text != "}":
            name = word.text.lower() if self._plugin.any_case else word.text
            if key := key_at(options, name, self._release) or key_at(options, "*", self._release):
                arguments = self._arguments(word, options[key])
                if self._name == "acl":
                    self._acl(arguments)
                elif self._name == "kubernetes" and name in ("labels", "namespace_labels"):
                    self._selector(word, arguments)
            elif word.is_variable or (self._name == "hosts" and "fallthrough" not in seen):
                self._arguments(word, "[WORD...]")
            elif self._name == "hosts":
                raise Refused(word, "hosts takes no entry after fallthrough", "put fallthrough last")
            else:
                message = f"{self._name} has no option {quote(word.text)}"
                raise Refused(word, message, absence(options, name, self._release))
            seen.append(word.text)
        return seen

    def _arguments(self, owner: Token, usage: str) -> list[Token]:
        kinds, words = usage.removesuffix(";").split(), list[Token]()
        most = len(kinds) if usage.endswith(";") else len(self._ahead)
        while self._ahead and len(words) < most and not self._ahead[-1].starts_line:
            if self._ahead[-1].text == "{" and not usage.endswith(";"):
                break
            words.append(self._ahead.pop())
        subject = self._name if owner.text in (self._name, "{", "}") else f"{owner.text} of {self._name}"
        hint = "a } needs a line of its own" if any(word.text == "}" for word in words) else ""
        if len(words) < sum(not kind.startswith("[") for kind in kinds):
            form = usage.removesuffix(";").strip().replace("0..", "NUMBER")
            raise Refused(owner, f"{subject} lacks an argument", f"it takes {form}")
        for index, word in enumerate(words):
            if index >= len(kinds) and "..." not in usage:
                raise Refused(word, f"{quote(word.text)} is one argument too many for {subject}", hint)
            kind = kinds[min(index, len(kinds) - 1)].strip("[]").removesuffix("...")
            if word.is_variable:
                continue
            if expected := wanted(
                kind, word.text.lower() if self._plugin.any_case else word.text, self._release
            ):
                raise Refused(word, f"{subject} takes {expected}, not {quote(word.text)}", hint)
            if kind in ("FILE", "DATA", "UPSTREAM", "SERVER") and word.text.startswith("/"):
                self.files.append(NamedFile(word, kind != "DATA"))
            elif kind == "FILE":  # where it is looked for depends on the image and on the root plugin
                self.files.append(NamedFile(word, False))
        return words

    def _whole(self, start: Token, arguments: list[Token], options: list[str]) -> None:
        if self._name == "forward" and len(arguments) - 1 > MOST_UPSTREAMS:
            raise Refused(start, f"forward takes at most {MOST_UPSTREAMS} servers")
        if self._name in ("forward", "grpc") and all(word.text == "." for word in arguments[1:]):
            raise Refused(start, f"{self._name} names no server")
        if (
            self._name == "trace"
            and arguments[1:]
            and not arguments[0].is_variable
            and arguments[0].text.lower() not in ("zipkin", "datadog")
        ):
            raise Refused(arguments[0], f"trace takes zipkin or datadog, not {quote(arguments[0].text)}")
        if self._name != "kubernetes":
            return
        if {"namespaces", "namespace_labels"} <= set(options):
            raise Refused(start, "kubernetes takes namespaces or namespace_labels, not both")
        zones = [zone_name(word.text) for word in arguments]
        if zones and all(zone.endswith((".in-addr.arpa", ".ip6.arpa")) for zone in zones):
            raise Refused(start, "kubernetes has only reverse zones", "name the cluster's domain too")

    def _selector(self, option: Token, words: list[Token]) -> None:
        try:
            if not any(word.is_variable for word in words):
                parse_selector(" ".join(word.text for word in words))
        except ValueError as problem:
            raise Refused(words[0], f"{option.text} takes a label selector", str(problem)) from None

    def _acl(self, words: list[Token]) -> None:
        """Lists that each follow the word type or net. The rest of a list after a * is not read."""
        kind = "type|net"
        for word, following in zip(words, [*(each.text.lower() for each in words[1:]), "net"], strict=False):
            if word.is_variable or (word.text == "*" and kind != "type|net"):
                kind = "WORD"
            elif word.text.lower() in _ACL_LISTS:
                kind = _ACL_LISTS[word.text.lower()]
                if following in _ACL_LISTS:
                    raise Refused(word, f"{word.text} of acl lacks an argument")
            elif expected := wanted(kind, word.text, self._release):
                raise Refused(word, f"acl takes {expected}, not {quote(word.text)}")

    def _rewrite(self, start: Token, words: list[Token]) -> None:
        if len(words) < 2 and self._opens():
            while self._ahead and (word := self._ahead.pop()).text != "}":
                words.append(word)
        if not any(word.is_variable for word in words):
            check_rewrite(start, words, self._release)

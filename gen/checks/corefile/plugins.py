"""A Corefile's zones and plugins, against the build of CoreDNS that reads it."""

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from gen.checks.corefile.idle import idle_words
from gen.checks.corefile.reading import NamedFile, Reading
from gen.checks.corefile.refusal import Refused, absence
from gen.checks.corefile.values import is_zone
from gen.config.model import recall
from gen.diagnostics import Diagnostic, Origin, Rule, quote
from gen.diagnostics.rules import IGNORED_SETTING, error, warning
from gen.kube.coredns_plugins import NEWEST, PLUGINS, key_at
from gen.kube.corefile import Directive, Server, Token, is_within, parse_corefile, parse_zone, zone_name
from gen.kube.versions import Version, parse_version
from gen.values.field import Field
from gen.values.origins import origin_of

if TYPE_CHECKING:
    from gen.config.memo import Memo

DNS_UNKNOWN_PLUGIN = error(
    "dns-unknown-plugin",
    "This release of CoreDNS has no such plugin, and exits. A build of your own may have it.",
)
DNS_INVALID_SETTING = error(
    "dns-invalid-setting",
    "CoreDNS would exit because of an invalid zone, an invalid argument or option of a plugin, or a plugin "
    "that may be used only once.",
)
DNS_MISSING_FILE = error("dns-missing-file", "The Corefile names a file that no volume of the pod holds.")
DNS_NO_FALLTHROUGH = warning(
    "dns-no-fallthrough",
    "The hosts or template plugin takes all queries of its block, and fails the names that it lacks.",
)

# Where the release is in doubt, a fault is an error only if each of these has one too.
_SPREAD = ("1.6.2", "1.8.4", "1.11.3", NEWEST)


class Build(NamedTuple):
    """What is known of the program. Nothing is, for a ConfigMap alone."""

    release: Version | None = None
    is_upstream: bool = False  # so it has no other plugins, and its image holds no other files
    only: Collection[str] = ()  # its plugins, if it has fewer than CoreDNS
    lacks: Callable[[str], bool] = lambda _: False  # whether a file is missing from the pod


def report_at(text: Field, token: Token, rule: Rule, message: str, hint: str = "") -> Diagnostic:
    """Points at the word if the Corefile was typed as a literal block, and else names its line."""
    start = origin_of(text.value)
    if start and start.source.line(start.line)[start.column - 1 :].startswith("|"):
        end = text.text.find("\n", token.line_offset)
        number, own = start.line + token.line, text.text[token.line_offset : end if end >= 0 else None]
        if (typed := start.source.line(number)).endswith(own):
            origin = Origin(start.source, number, len(typed) - len(own) + token.column, len(token.text))
            return text.report(rule, message, hint)._replace(origin=origin)
    return text.report(rule, f"{message} (the Corefile's line {token.line})", hint)


def check_plugins(text: Field, build: Build, memo: "Memo | None" = None) -> Iterator[Diagnostic]:
    """Of a Corefile that parses."""
    problems, files = recall(memo, _read, text, Build(build.release, build.is_upstream, build.only))
    yield from problems
    for path, is_needed in dict.fromkeys(files):
        if build.lacks(path.text):
            rule = DNS_MISSING_FILE if is_needed and build.is_upstream else DNS_MISSING_FILE.as_warning()
            message = f"no volume of the pod holds {quote(path.text)}"
            yield report_at(text, path, rule, message, "mount it with a patch to the workload")


def _read(text: Field, build: Build) -> tuple[list[Diagnostic], list[NamedFile]]:
    corefile, problems = parse_corefile(text.text), []
    files = [NamedFile(each, True) for each in corefile.imports if not set(each.text) & set("*?[{")]
    for server in corefile.servers:
        for key in server.keys:
            port = parse_zone(key.text).port
            has_name = not key.text.rpartition("://")[2].startswith(":")
            if not key.is_variable and not (has_name and is_zone(key.text) and int(port[:9]) <= 65535):
                message = f"{quote(key.text)} is not a zone with an optional port"
                problems.append(
                    report_at(text, key, DNS_INVALID_SETTING, message, "write it like example.com:53")
                )
        for name in dict.fromkeys(each.name.text for each in server.directives if not each.name.is_variable):
            problems += _plugin(server.plugins(name), text, build, files)
        problems += _fallthrough(server, text)
        for word, message, hint in idle_words(server, build.release):
            problems.append(report_at(text, word, IGNORED_SETTING.as_warning(), message, hint))
    return problems, files


def _plugin(uses: list[Directive], text: Field, build: Build, files: list[NamedFile]) -> Iterator[Diagnostic]:
    name, spread = uses[0].name, [parse_version(each) for each in _SPREAD]
    release = build.release or spread[-1]
    is_exact = build.is_upstream and build.release is not None and release.until(NEWEST)
    program = f"CoreDNS {str(release)[1:]}" if build.release else "CoreDNS"
    if not key_at(PLUGINS, name.text, release) or (build.only and name.text not in build.only):
        rule = DNS_UNKNOWN_PLUGIN if is_exact else DNS_UNKNOWN_PLUGIN.as_warning()
        message = f"{'node-cache' if build.only else program} has no plugin {quote(name.text)}"
        hint = "" if key_at(PLUGINS, name.text, release) else absence(PLUGINS, name.text, release)
        hint = hint or "if your own build has it, add dns-unknown-plugin to checks.ignore"
        yield report_at(text, name, rule, message, hint)
    elif fault := _fault(uses, release, files):
        everywhere = all(_fault(uses, each, []) for each in spread if key_at(PLUGINS, name.text, each))
        # node-cache's release of CoreDNS is known only roughly.
        is_sure = (is_exact and not build.only) or (everywhere and release.until(NEWEST))
        rule = DNS_INVALID_SETTING if is_sure else DNS_INVALID_SETTING.as_warning()
        message = str(fault) if everywhere or not build.release else f"in {program}, {fault}"
        yield report_at(text, fault.token, rule, message, fault.hint)


def _fault(uses: list[Directive], release: Version, files: list[NamedFile]) -> Refused | None:
    reading = Reading(PLUGINS[key_at(PLUGINS, uses[0].name.text, release) or ""], uses, release)
    try:
        reading.run()
    except Refused as fault:
        return fault
    files += reading.files
    return None


def _fallthrough(server: Server, text: Field) -> Iterator[Diagnostic]:
    """Plugins run in a fixed order, whatever the Corefile's, and these two come before those two."""
    for plugin in server.plugins("hosts", "template") if server.plugins("kubernetes", "forward") else ():
        is_hosts, words = plugin.name.text == "hosts", {word.text for word in plugin.words}
        zones = [zone_name(word.text) for word in plugin.arguments[1 if is_hosts else 2 :]] or [""]
        takes_all = any(is_within(parse_zone(key.text).name, zone) for key in server.keys for zone in zones)
        patterns = {
            word.text for each in plugin.block if each.name.text == "match" for word in each.arguments
        }
        # A template without a pattern, or with one for all names, is meant to answer every query of its type.
        is_partial = is_hosts or (patterns and patterns.isdisjoint((".*", "^.*$", "(.*)", "^(.*)$", ".")))
        if takes_all and is_partial and "fallthrough" not in words:
            lacks = "hosts fails every name that it does not list"
            lacks = lacks if is_hosts else "template fails every name that it does not match"
            message = f"{lacks}, before kubernetes or forward is asked"
            hint = "end its block with the line fallthrough"
            yield report_at(text, plugin.name, DNS_NO_FALLTHROUGH, message, hint)

"""kube-proxy's flags. A configuration file replaces nearly all of them, but each is parsed first."""

import re
from collections.abc import Iterator

from gen.checks.documents.kube_proxy.flags import (
    FIELDS,
    OVER_THE_FILE,
    PORT_FLAGS,
    Flag,
    check_with_flags,
    known_flags,
    parse_flags,
)
from gen.checks.documents.kube_proxy.mounts import check_config_file, check_kubeconfig
from gen.checks.documents.kube_proxy.releases import release_of
from gen.checks.programs.discovery import Program
from gen.diagnostics import Diagnostic, Rule, did_you_mean, quote
from gen.diagnostics.rules import IGNORED_SETTING, INVALID_VALUE, REQUIRED_FIELD, error
from gen.kube.flags import flag_name
from gen.kube.proxy import proxy_arguments
from gen.kube.versions import Version
from gen.schema.catalog import version_data
from gen.values.field import Field

UNKNOWN_FLAG = error(
    "unknown-proxy-flag",
    "kube-proxy exits on a flag that its release does not have. Waive this for a patched kube-proxy.",
)

_ON_WINDOWS = re.compile(
    "windows-.*|source-vip|network-name|enable-dsr|root-hnsendpoint-name|forward-healthcheck-vip"
)
_OURS = ("--config=/var/lib/kube-proxy/config.conf", "--hostname-override=$(NODE_NAME)")


def check(program: Program) -> Iterator[Diagnostic]:
    arguments = proxy_arguments(program.container)
    if all(each.text in _OURS for each in arguments):
        return
    release = release_of(program.container["image"].text, program.kubernetes)
    flags = list(parse_flags(arguments, release))
    last = {each.name: each for each in flags}
    has_file = bool("config" in last and last["config"].text)
    for before, flag in zip([None, *flags], flags, strict=False):
        if not flag.name:
            yield from _stray(flag, before, release) if program.container["command"] else ()
        elif flag.type:
            yield from list(_value(flag, release)) or (_ignored(flag, program) if has_file else ())
        elif _ON_WINDOWS.fullmatch(flag.name):
            yield from _needs_windows(flag, f"the flag --{flag.name}", UNKNOWN_FLAG, program)
        else:
            yield _unknown(flag, release, has_file=has_file)
    if has_file:
        if (given := last["config"]).is_known_here:
            yield from check_config_file(given.word, given.text or "", program.container)
        return
    yield from check_with_flags(None, arguments, release)
    if "kubeconfig" in last and (given := last["kubeconfig"]).is_known_here:
        yield from check_kubeconfig(given.word, given.text or "", program.container, Field(None))
    if (mode := last.get("proxy-mode")) and mode.text == "kernelspace":
        yield from _needs_windows(mode, "the kernelspace mode", INVALID_VALUE, program)


def _stray(word: Flag, before: Flag | None, release: Version) -> Iterator[Diagnostic]:
    """It may be the value of a flag that we do not know, and a variable may turn into a flag."""
    if word.text and "$(" not in word.text and (before is None or before.type) and release.since("1.21"):
        is_value = before and before.type == "bool" and "=" not in before.word.text
        hint = f"write {before.word.text}={word.text}" if before and is_value else "write it as --name=value"
        yield word.word.report(INVALID_VALUE, f"kube-proxy takes only flags, not {word.word.quoted}", hint)


def _ignored(flag: Flag, program: Program) -> Iterator[Diagnostic]:
    """kube-proxy starts, so this is a warning. Only an addon's extraArgs take no such flag."""
    path = FIELDS.get(flag.name, "")
    if (path or flag.name in PORT_FLAGS) and not OVER_THE_FILE.fullmatch(path):
        extra = (program.config.field if program.config else Field(None)).at(
            "addons", program.workload.addon, "extraArgs"
        )
        typed = (*extra.mapping, *(each.text or each["name"].text for each in extra))
        rule = IGNORED_SETTING if flag.name in map(flag_name, typed) else IGNORED_SETTING.as_warning()
        message = f"kube-proxy ignores --{flag.name} when it has a configuration file"
        yield flag.word.report(rule, message, _hint(program, path))


def _needs_windows(flag: Flag, what: str, rule: Rule, program: Program) -> Iterator[Diagnostic]:
    pod = program.workload.pod or Field(None)
    if pod.at("spec", "nodeSelector", "kubernetes.io/os").text == "linux":
        yield flag.word.report(rule, f"only Windows has {what}, and these pods run on Linux", "remove it")
    elif not re.search(r"(?i)windows(?!-(service|priorityclass))|\.exe", str(pod.value)):
        message = f"only Windows has {what}, and nothing says that these pods run there"
        yield flag.word.report(rule.as_warning(), message, "select kubernetes.io/os: windows")


def _value(flag: Flag, release: Version) -> Iterator[Diagnostic]:
    if flag.name != "v" and not flag.word.text.startswith("--"):
        yield flag.word.report(INVALID_VALUE, "this flag starts with two dashes", f"write -{flag.word.text}")
    elif flag.text is None:
        yield flag.word.report(REQUIRED_FIELD, f"--{flag.name} needs a value", f"write --{flag.name}=VALUE")
    elif flag.is_known_here and flag.name == "version" and flag.text.startswith("v"):
        if not re.fullmatch(rf"v{re.escape(release.series)}\.\d+([-+].+)?", flag.text):
            hint = "it can only add a suffix to kube-proxy's own version"
            yield flag.word.report(INVALID_VALUE, f"--version cannot be {quote(flag.text)}", hint)
    elif flag.is_known_here:
        try:
            flag.read()
        except ValueError as problem:
            yield flag.word.report(INVALID_VALUE, f"--{flag.name} cannot be {quote(flag.text)}", str(problem))


def _unknown(flag: Flag, release: Version, *, has_file: bool) -> Diagnostic:
    data = version_data("kube-proxy-flags")
    if entry := data["flags"].get(flag.name):
        hint = "remove it" if release.since(entry.get("x-since", "1.0")) else "it came with a later release"
        return flag.word.report(UNKNOWN_FLAG, f"kube-proxy {release.series} has no flag --{flag.name}", hint)
    hint = did_you_mean(flag.name, known_flags(release))
    if has_file:  # a fork that has the flag would most likely ignore it
        message = f"kube-proxy has no flag --{flag.name} that counts beside a configuration file"
        return flag.word.report(IGNORED_SETTING, message, hint or "remove it")
    is_recorded = release.since("1.17") and release.until(data["newest"])
    rule = UNKNOWN_FLAG if is_recorded else UNKNOWN_FLAG.as_warning()
    return flag.word.report(rule, f"no kube-proxy that we know has the flag --{flag.name}", hint)


def _hint(program: Program, field: str) -> str:
    if program.config is None:
        return f"set {field or 'the field'} in that file instead"
    if not field:
        return "set the field under config instead"
    return "set mode instead" if field == "mode" else f"set config.{field} instead"

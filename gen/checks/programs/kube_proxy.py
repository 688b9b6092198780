"""kube-proxy's flags. A configuration file replaces nearly all of them, but each is parsed first."""

import re
from collections.abc import Iterator

from gen.checks.documents.kube_proxy.flags import (
    FIELDS,
    OVER_THE_FILE,
    Flag,
    check_with_flags,
    known_flags,
    parse_flags,
)
from gen.checks.documents.kube_proxy.mounts import check_kubeconfig
from gen.checks.documents.kube_proxy.releases import release_of
from gen.checks.programs.discovery import Program
from gen.diagnostics import Diagnostic, did_you_mean, quote
from gen.diagnostics.rules import IGNORED_SETTING, INVALID_VALUE, REQUIRED_FIELD, error
from gen.kube.proxy import proxy_arguments
from gen.kube.versions import Version
from gen.schema.catalog import version_data
from gen.values.field import Field

UNKNOWN_FLAG = error(
    "unknown-proxy-flag",
    "kube-proxy exits on a flag that its release does not have. Waive this for a patched kube-proxy.",
)

_REPLACED = ("healthz-port", "metrics-port")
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
    has_file = any(each.name == "config" and each.text for each in flags)
    for flag in flags:
        path = FIELDS.get(flag.name, "")
        if has_file and flag.type and (path or flag.name in _REPLACED) and not OVER_THE_FILE.fullmatch(path):
            message = f"kube-proxy ignores --{flag.name} when it has a configuration file"
            yield flag.word.report(IGNORED_SETTING, message, _hint(program, path))
        elif flag.type:
            yield from _value(flag)
        elif not _ON_WINDOWS.fullmatch(flag.name):
            yield _unknown(flag, release, has_file=has_file)
    if not has_file:
        yield from check_with_flags(None, arguments, release)
        last = {each.name: each for each in flags if each.is_known_here}
        if given := last.get("kubeconfig"):
            yield from check_kubeconfig(given.word, given.text or "", program.container, Field(None))
        mode = last.get("proxy-mode")
        if (
            mode
            and mode.text == "kernelspace"
            and not re.search(r"(?i)windows|\.exe", str(program.workload.pod and program.workload.pod.value))
        ):
            message = "only Windows has the kernelspace mode, and nothing says that these pods run there"
            yield mode.word.report(INVALID_VALUE.as_warning(), message, "select kubernetes.io/os: windows")


def _value(flag: Flag) -> Iterator[Diagnostic]:
    if flag.name != "v" and not flag.word.text.startswith("--"):
        yield flag.word.report(INVALID_VALUE, "this flag starts with two dashes", f"write -{flag.word.text}")
    elif flag.text is None:
        yield flag.word.report(REQUIRED_FIELD, f"--{flag.name} needs a value", f"write --{flag.name}=VALUE")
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

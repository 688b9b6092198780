"""The kinds of value that several of kubeadm's kinds have, read as kubeadm reads them."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import Check, Scope, choice, each, needing, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, warning
from gen.kube.networks import parse_api_ip
from gen.kube.versions import Version, parse_version
from gen.values.field import Field

FAILS_LATER = warning(
    "kubeadm-fails-later",
    "`kubeadm config validate` accepts this value, but the kubeadm command that uses it, or a program that "
    "it starts, will fail.",
)

_NUMBER = "(?:0|[1-9][0-9]*)"
_PRERELEASE = rf"(?:{_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_BUCKET = "(?:(?:release|ci|ci-cross)/)?"
_RELEASE = re.compile(
    rf"{_BUCKET}v?({_NUMBER}\.{_NUMBER}\.{_NUMBER})(?:-{_PRERELEASE}(?:\.{_PRERELEASE})*)?"
    r"(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?"
)
_LABEL = re.compile(rf"{_BUCKET}(?:latest|stable)(?:-[1-9](?:\.[1-9][0-9]?)?)?")
_HOST = r"(?:\[[^\]]*\]|[^\x00-\x20\\^`{|}\[]*?)"


def later(check: Check) -> Check:
    """The findings of a check that kubeadm itself does not make."""
    return lambda field, scope: [found._replace(rule=FAILS_LATER) for found in check(field, scope)]


def is_address(text: str) -> bool:
    try:
        parse_api_ip(text)
    except ValueError:
        return False
    return True


def stated_release(field: Field) -> Version | None:
    """None for a label such as `stable`, and for what is no version."""
    match = _RELEASE.fullmatch(field.text)
    try:
        return parse_version(match[1]) if match else None
    except ValueError:
        return None


@word
def release_or_label(field: Field) -> Iterator[Diagnostic]:
    if not (_RELEASE.fullmatch(field.text) or _LABEL.fullmatch(field.text)):
        yield field.report(INVALID_VALUE, f"{field.quoted} is not a release", "write it like v1.34.3")


@word
def matching(field: Field, pattern: str, noun: str, hint: str) -> Iterator[Diagnostic]:
    """The text, even if empty, matches as a whole. `noun` has its article."""
    if not re.fullmatch(pattern, field.text):
        yield field.report(INVALID_VALUE, f"{field.quoted} is not {noun}", hint)


def url_scheme(text: str) -> str:
    """The scheme, or "". Unlike urllib, this refuses what Go's url.Parse refuses."""
    match = re.fullmatch(r"(?s)(?:([A-Za-z][A-Za-z0-9+.-]*):)?([^?#]*).*", text)
    scheme, rest = match.groups("") if match else ("", "")
    if re.search(r"[\x00-\x1f\x7f]", text) or re.search("%(?![0-9A-Fa-f]{2})", rest):
        raise ValueError("it has a control character or a stray %")
    if not scheme and ":" in rest.partition("/")[0]:
        raise ValueError("start it with a scheme, such as https://")
    if rest.startswith("//"):
        host = rest[2:].partition("/")[0].rpartition("@")[2]
        if not re.fullmatch(_HOST, re.sub(r":[0-9]*\Z", "", host)) or re.search(
            r":[^:\]]*[^0-9:\]][^:\]]*\Z", host
        ):
            raise ValueError("its host or port is not valid")
    return scheme.lower()


def split_host_port(text: str) -> tuple[str, str]:
    """As Go's net.SplitHostPort, which judges neither part."""
    match = re.fullmatch(r"(?:\[([^\[\]]*)\]|([^:\[\]]*)):([^:\[\]]*)", text)
    if not match:
        raise ValueError("write host:port, with no scheme, and an IPv6 address in brackets")
    return match[1] or match[2] or "", match[3]


def flags(field: Field, scope: Scope) -> Iterator[Diagnostic]:
    """A list of names and values in v1beta4, and a mapping before."""
    yield from each(needing("name"))(field, scope)
    for name in [*(item["name"] for item in field), *(entry.as_key for _, entry in field.items())]:
        if name.text.startswith("-"):
            yield name.report(
                FAILS_LATER, f"kubeadm puts two more dashes before {name.quoted}", "remove the dashes"
            )
        elif name.parent is field and not name:
            yield name.report(INVALID_VALUE, "a flag has no name")


def flag(given: Field, name: str) -> Field:
    """The value of a flag, in either form. The last counts."""
    return next((item["value"] for item in [*given][::-1] if item["name"].text == name), given[name])


absolute_path = matching("(?s)/.*", "an absolute path", 'start it with "/"')
pull_policy = choice(("Always", "IfNotPresent", "Never"), "a pull policy")


def ignored_checks(checks: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if len({item.text.lower() for item in checks}) > 1:
        for item in (item for item in checks if item.text.lower() == "all"):
            yield item.report(
                FAILS_LATER, "kubeadm takes no other check beside all", "keep all, or the others"
            )

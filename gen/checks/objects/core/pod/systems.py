"""What holds only on Linux or only on Windows."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import Scope, choice, fields, forbidden, required, since, valid_name, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, OUT_OF_RANGE
from gen.kube.names import dns_subdomain_problem
from gen.kube.workloads import containers
from gen.values.field import Field

_NOT_IN_CONTEXT = {
    "linux": ("windowsOptions",),
    "windows": (
        "allowPrivilegeEscalation",
        "appArmorProfile",
        "capabilities",
        "fsGroup",
        "fsGroupChangePolicy",
        "privileged",
        "procMount",
        "readOnlyRootFilesystem",
        "runAsGroup",
        "runAsUser",
        "seLinuxChangePolicy",
        "seLinuxOptions",
        "seccompProfile",
        "supplementalGroups",
        "supplementalGroupsPolicy",
        "sysctls",
    ),
}
# Before these minors the server drops the field unread.
_READ_SINCE = {
    "procMount": 33,
    "seLinuxChangePolicy": 33,
    "supplementalGroupsPolicy": 33,
    "hostUsers": 33,
    "resources": 34,
}
_HOST_PROCESS = ("securityContext", "windowsOptions", "hostProcess")
_NETBIOS_DOMAIN = r'[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}'
_DNS_PART = r"[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?"
_MOST_CREDENTIAL_BYTES = 64 * 1024


def _user_name_problem(name: str) -> str | None:
    domain, backslash, user = name.rpartition("\\")
    domains = rf"{_NETBIOS_DOMAIN}|{_DNS_PART}(?:\.{_DNS_PART})*"
    if re.search(r"[\x00-\x1f\x7f]", name):
        return "it may not hold control characters"
    if backslash and (len(domain) >= 256 or not re.fullmatch(domains, domain)):
        return "before the backslash there must be a NetBIOS or DNS name"
    if not user.strip(". ") or len(user) > 104 or re.search(r'["/:;|=,+*?<>@\[\]]', user):
        return 'the user needs 1 to 104 characters, not all dots or spaces, and none of "/:;|=,+*?<>@[]'
    return None


@word
def _credential_spec(spec: Field) -> Iterator[Diagnostic]:
    yield from required(spec)
    if len(spec.text) > _MOST_CREDENTIAL_BYTES:
        yield spec.report(OUT_OF_RANGE, "a credential spec may have at most 64 KiB")


check_windows_options = fields(
    {
        "gmsaCredentialSpecName": valid_name(dns_subdomain_problem),
        "gmsaCredentialSpec": _credential_spec(),
        "runAsUserName": since(17, valid_name(_user_name_problem, "Windows user name")),
    }
)


def check_os(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    if spec.get("os") is None:
        return
    name = spec["os"]["name"]
    yield from choice(name, _NOT_IN_CONTEXT, "an operating system", needed=True)
    contexts = [holder["securityContext"] for holder in (spec, *containers(spec))]
    foreign = [context[key] for context in contexts for key in _NOT_IN_CONTEXT.get(name.text, ())]
    if name.text == "windows":
        foreign += [spec["hostUsers"], spec["resources"], spec["shareProcessNamespace"]]
        foreign += filter(None, (spec["hostPID"], spec["hostIPC"]))
    for field in foreign:
        if field.value != [] and scope.since(_READ_SINCE.get(str(field.key), 0)):
            yield from forbidden(field, f"in a {name.text} pod")


def check_host_process(spec: Field, _scope: Scope) -> Iterator[Diagnostic]:
    holders = (spec, *containers(spec))
    if not any(holder.get(*_HOST_PROCESS) for holder in holders):
        return
    default, *own = (holder.at(*_HOST_PROCESS) for holder in holders)
    for setting in own:
        if setting.is_set and default.is_set and setting.value != default.value:
            note = default.note("the pod's is here")
            yield setting.report(CONFLICTING_FIELDS, "hostProcess must be the same as the pod's", "", note)
    effective = [bool(setting if setting.is_set else default) for setting in own]
    if not any(effective):
        return
    if not all(effective):
        yield spec.report(CONFLICTING_FIELDS, "either all containers are host processes, or none is")
    if not spec["hostNetwork"]:
        yield spec["hostNetwork"].report(CONFLICTING_FIELDS, "host processes need hostNetwork: true")

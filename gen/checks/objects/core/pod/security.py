"""Security contexts, and the namespaces that a pod shares with its node."""

import re
from collections.abc import Iterator

from gen.checks.objects.core.pod.paths import descending_path
from gen.checks.objects.core.pod.systems import check_windows_options
from gen.checks.vocabulary import (
    Check,
    Scope,
    each,
    fields,
    forbidden,
    in_range,
    pointer_choice,
    required,
    since,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE
from gen.kube.workloads import containers
from gen.values.field import Field

_SYSCTL_PART = r"[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?"
_SYSCTLS_BY_NAMESPACE = {
    "hostNetwork": r"net\..*",
    "hostIPC": r"kernel\.(?:sem|shm(?:all|max|mni|_rmid_forced)?|msg(?:max|mnb|mni)?)|fs\.mqueue\..*",
}
_LONGEST_APP_ARMOR_PROFILE = 4095


@word
def _local_profile(profile: Field, *, may_be_empty: bool) -> Iterator[Diagnostic]:
    name = profile["localhostProfile"]
    if profile["type"].text != "Localhost":
        yield from forbidden(name, "unless the type is Localhost")
    elif not (may_be_empty and name.is_set):
        yield from required(name, "the type Localhost needs a profile on the node")


@word
def _app_armor_name(name: Field) -> Iterator[Diagnostic]:
    if name.text != name.text.strip() or len(name.text) > _LONGEST_APP_ARMOR_PROFILE:
        hint = f"it may have at most {_LONGEST_APP_ARMOR_PROFILE} characters, and no space at either end"
        yield name.report(INVALID_VALUE, f"{name.quoted} is not an AppArmor profile", hint)


def _sysctl_name(name: Field, scope: Scope) -> Iterator[Diagnostic]:
    separator = "[./]" if scope.since(23) else r"\."

    def problem(text: str) -> str | None:
        valid = len(text) <= 253 and re.fullmatch(rf"{_SYSCTL_PART}(?:{separator}{_SYSCTL_PART})*", text)
        return None if valid else "write it like net.core.somaxconn, in at most 253 characters"

    return valid_name(name, problem, "sysctl")


@word
def _escalation(context: Field) -> Iterator[Diagnostic]:
    if context.get("allowPrivilegeEscalation") is not False:
        return
    message, hint = "allowPrivilegeEscalation cannot be false with", "remove one of them"
    if context.get("privileged"):
        yield context.report(CONFLICTING_FIELDS, f"{message} privileged", hint)
    if "CAP_SYS_ADMIN" in (context.get("capabilities", "add") or ()):
        yield context.report(CONFLICTING_FIELDS, f"{message} CAP_SYS_ADMIN", hint)


_id = in_range(0, 2**31 - 1)
_SHARED: dict[str, Check] = {
    "runAsUser": _id,
    "runAsGroup": _id,
    "seccompProfile": fields(
        {"localhostProfile": descending_path},
        _local_profile(may_be_empty=True),
        needs=("type",),
    ),
    "appArmorProfile": fields(
        {"localhostProfile": _app_armor_name()},
        _local_profile(may_be_empty=False),
        needs=("type",),
    ),
    "windowsOptions": check_windows_options,
}
check_container_security = fields(
    {**_SHARED, "procMount": since(33, pointer_choice(("Default", "Unmasked"), "a procMount type"))},
    _escalation(),
)
check_pod_security = fields(
    {
        **_SHARED,
        "fsGroup": _id,
        "supplementalGroups": each(_id),
        "sysctls": each(fields({"name": _sysctl_name}, needs=("name",)), name="sysctl"),
        "fsGroupChangePolicy": since(20, pointer_choice(("Always", "OnRootMismatch"), "a policy")),
        "supplementalGroupsPolicy": since(33, pointer_choice(("Merge", "Strict"), "a policy")),
        "seLinuxChangePolicy": since(33, pointer_choice(("Recursive", "MountOption"), "a policy")),
    }
)


def check_host_namespaces(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    if spec.get("hostPID") and spec["shareProcessNamespace"]:
        yield from forbidden(spec["shareProcessNamespace"], "with hostPID")
    if scope.since(29) and spec.get("securityContext", "sysctls"):
        for sysctl in spec["securityContext"]["sysctls"]:
            yield from _host_sysctl(sysctl["name"], spec)
    if scope.since(33):
        yield from _own_users(spec, scope) if spec.get("hostUsers") is False else _host_users(spec)


def _host_sysctl(name: Field, spec: Field) -> Iterator[Diagnostic]:
    for key, pattern in _SYSCTLS_BY_NAMESPACE.items():
        if spec[key] and re.fullmatch(pattern, name.text.replace("/", ".")):
            message = f"with {key}, the sysctl {name.quoted} would change the node"
            yield name.report(CONFLICTING_FIELDS, message, "set it on the node instead")


def _own_users(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    # From 1.35 a feature gate can allow hostNetwork.
    shared = [spec["hostPID"], spec["hostIPC"]] + ([] if scope.since(35) else [spec["hostNetwork"]])
    if scope.since(34):
        shared += [container["volumeDevices"] for container in containers(spec)]
    for field in filter(None, shared):
        yield from forbidden(field, "with hostUsers: false")


def _host_users(spec: Field) -> Iterator[Diagnostic]:
    for container in containers(spec):
        if container.get("securityContext", "procMount") == "Unmasked":
            mount = container["securityContext"]["procMount"]
            yield mount.report(CONFLICTING_FIELDS, "Unmasked needs a user namespace", "set hostUsers: false")

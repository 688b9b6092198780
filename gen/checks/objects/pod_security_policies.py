"""PodSecurityPolicies, which servers have until 1.24."""

import re
from collections.abc import Iterator

from gen.checks.objects.core.pod.paths import no_backsteps
from gen.checks.objects.core.pod.storage import STORAGE_SOURCES, csi_driver_name
from gen.checks.vocabulary import (
    Check,
    choice,
    each,
    fields,
    forbidden,
    in_range,
    needing,
    required,
    unique,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, OUT_OF_RANGE
from gen.kube.names import dns_subdomain_problem
from gen.values.field import Field

_VOLUMES = (
    *("*", "hostPath", "emptyDir", "gitRepo", "secret", "persistentVolumeClaim", "downwardAPI", "configMap"),
    *("projected", "ephemeral", "cephFS"),
    *(key for key in STORAGE_SOURCES if key != "cephfs"),
)
_SEGMENT = r"[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?"
_SYSCTL_PATTERN = rf"(?:{_SEGMENT}[./])*(?:{_SEGMENT}|(?:[a-z0-9][-_a-z0-9]*)?\*)"
_GROUP_RULES = ("MustRunAs", "MayRunAs", "RunAsAny")


@word
def _rising(ids: Field) -> Iterator[Diagnostic]:
    if ids["min"].number > ids["max"].number:
        yield ids["min"].report(OUT_OF_RANGE, f"min {ids['min'].number} is above max {ids['max'].number}")


def _strategy(*rules: str) -> Check:
    ranges = each(fields({"min": in_range(0), "max": in_range(0)}, _rising()))
    return fields({"rule": choice(rules, "a rule here"), "ranges": ranges}, needs=("rule",))


@word
def _group_ranges(strategy: Field) -> Iterator[Diagnostic]:
    if strategy["rule"].text != "RunAsAny":
        yield from required(strategy["ranges"])
    elif strategy["ranges"]:
        yield from forbidden(strategy["ranges"], "with the rule RunAsAny")


def _sysctl_problem(pattern: str) -> str | None:
    is_valid = len(pattern) <= 253 and re.fullmatch(_SYSCTL_PATTERN, pattern)
    return None if is_valid else "write it like kernel.msgmax or net.*"


def _overlap(first: str, second: str) -> bool:
    pairs = ((first, second), (second, first))
    return first == second or any(a.endswith("*") and b.startswith(a[:-1]) for a, b in pairs)


@word
def _consistent(spec: Field) -> Iterator[Diagnostic]:
    dropped = {name.text for name in spec["requiredDropCapabilities"]}
    for name in (*spec["allowedCapabilities"], *spec["defaultAddCapabilities"]):
        if name.text in dropped:
            yield name.report(CONFLICTING_FIELDS, f"{name.quoted} is in requiredDropCapabilities too")
    if dropped and any(name.text == "*" for name in spec["allowedCapabilities"]):
        yield from forbidden(spec["requiredDropCapabilities"], "while all capabilities are allowed")
    if spec["defaultAllowPrivilegeEscalation"] and spec["allowPrivilegeEscalation"].value is False:
        yield from forbidden(spec["defaultAllowPrivilegeEscalation"], "while escalation is not allowed")
    for name in spec["allowedUnsafeSysctls"]:
        if any(_overlap(name.text, other.text) for other in spec["forbiddenSysctls"]):
            yield name.report(CONFLICTING_FIELDS, f"{name.quoted} overlaps with forbiddenSysctls")


@word
def _runtime_classes(strategy: Field) -> Iterator[Diagnostic]:
    allowed, default = strategy["allowedRuntimeClassNames"], strategy["defaultRuntimeClassName"]
    names = [name.text for name in allowed]
    yield from unique(allowed, "class")
    for name in (*allowed, default):
        if name is default and not name.is_set:
            continue
        if name is default or name.text != "*":
            yield from valid_name(name, dns_subdomain_problem, "class name")
    if "*" not in names:
        yield from choice(default, names, "one of allowedRuntimeClassNames")
    elif len(names) > 1:
        yield allowed.report(CONFLICTING_FIELDS, '"*" must stand alone')


_sysctls = each(valid_name(_sysctl_problem, "sysctl pattern"))
_spec = fields(
    {
        "runAsUser": _strategy("MustRunAs", "MustRunAsNonRoot", "RunAsAny"),
        "runAsGroup": fields({}, _strategy(*_GROUP_RULES), _group_ranges()),
        "seLinux": _strategy("MustRunAs", "RunAsAny"),
        "supplementalGroups": _strategy(*_GROUP_RULES),
        "fsGroup": _strategy(*_GROUP_RULES),
        "volumes": each(choice(_VOLUMES, "a type of volume", needed=True)),
        "allowedHostPaths": each(fields({"pathPrefix": no_backsteps}, needs=("pathPrefix",))),
        "allowedFlexVolumes": each(needing("driver")),
        "allowedCSIDrivers": each(fields({"name": csi_driver_name}, needs=("name",))),
        "allowedUnsafeSysctls": _sysctls,
        "forbiddenSysctls": _sysctls,
        "runtimeClass": _runtime_classes(),
    },
    _consistent(),
    needs=("runAsUser", "seLinux", "supplementalGroups", "fsGroup"),
)

CHECKS = {("policy", "PodSecurityPolicy"): fields({"spec": _spec}, needs=("spec",))}

"""The Pod Security Standards: what the levels baseline and restricted forbid, in each of their versions."""

from collections.abc import Iterator
from typing import NamedTuple

from gen.kube.workloads import containers
from gen.values.field import Field

_CAPABILITIES = frozenset(
    [
        "AUDIT_WRITE",
        "CHOWN",
        "DAC_OVERRIDE",
        "FOWNER",
        "FSETID",
        "KILL",
        "MKNOD",
        "NET_BIND_SERVICE",
        "SETFCAP",
        "SETGID",
        "SETPCAP",
        "SETUID",
        "SYS_CHROOT",
    ]
)
_VOLUMES = frozenset(
    [
        "configMap",
        "csi",
        "downwardAPI",
        "emptyDir",
        "ephemeral",
        "image",
        "persistentVolumeClaim",
        "projected",
        "secret",
    ]
)
# Each with the first version of the standards that allows it.
_SELINUX_TYPES = {
    "": 0,
    "container_t": 0,
    "container_init_t": 0,
    "container_kvm_t": 0,
    "container_engine_t": 31,
}
_SYSCTLS = {
    "kernel.shm_rmid_forced": 0,
    "net.ipv4.ip_local_port_range": 0,
    "net.ipv4.ip_unprivileged_port_start": 0,
    "net.ipv4.ping_group_range": 0,
    "net.ipv4.tcp_syncookies": 0,
    "net.ipv4.ip_local_reserved_ports": 27,
    "net.ipv4.tcp_fin_timeout": 29,
    "net.ipv4.tcp_keepalive_intvl": 29,
    "net.ipv4.tcp_keepalive_probes": 29,
    "net.ipv4.tcp_keepalive_time": 29,
    "net.ipv4.tcp_rmem": 32,
    "net.ipv4.tcp_wmem": 32,
    "net.ipv4.tcp_notsent_lowat": 37,
    "net.ipv4.tcp_slow_start_after_idle": 37,
}
_HANDLERS = (
    ("livenessProbe",),
    ("readinessProbe",),
    ("startupProbe",),
    ("lifecycle", "postStart"),
    ("lifecycle", "preStop"),
)
_APPARMOR = "container.apparmor.security.beta.kubernetes.io/"
_POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
_CONTAINER_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"


class Policy(NamedTuple):
    restricted: bool  # otherwise baseline
    version: int  # the minor of the standards, which is never above
    server: int  # that of the API server


class Breach(NamedTuple):
    field: Field
    what: str  # follows "forbids"
    fix: str = "remove it"


def breaches(pod: Field, policy: Policy) -> Iterator[Breach]:
    """For a pod, or a template of one, that is valid otherwise."""
    spec = pod["spec"]
    yield from _host_access(spec, policy)
    yield from _volumes(spec, policy)
    yield from _privileges(spec, policy)
    yield from _confinement(pod, policy)
    yield from _seccomp(pod, policy)
    if policy.restricted and not _has_own_users(spec, policy):
        yield from _root(spec, policy)


def _contexts(spec: Field) -> list[Field]:
    """The pod's securityContext, and then each container's."""
    return [each["securityContext"] for each in (spec, *containers(spec))]


def _is_restricted_linux(spec: Field, policy: Policy) -> bool:
    return policy.restricted and not (policy.version >= 25 and spec["os"]["name"].text == "windows")


def _has_own_users(spec: Field, policy: Policy) -> bool:
    return policy.version >= 35 and spec["hostUsers"].value is False


def _host_access(spec: Field, policy: Policy) -> Iterator[Breach]:
    yield from (Breach(spec[key], key) for key in ("hostNetwork", "hostPID", "hostIPC") if spec[key])
    for context in _contexts(spec):
        if process := context["windowsOptions"]["hostProcess"]:
            yield Breach(process, "a host process")
    for container in containers(spec):
        yield from (
            Breach(port["hostPort"], "a host port") for port in container["ports"] if port["hostPort"]
        )
        hosts = (
            container.at(*way, action, "host") for way in _HANDLERS for action in ("httpGet", "tcpSocket")
        )
        if policy.version >= 34:
            yield from (Breach(host, "a host in a probe or a hook") for host in hosts if host)


def _volumes(spec: Field, policy: Policy) -> Iterator[Breach]:
    for volume in spec["volumes"]:
        for kind, source in volume.items():
            is_forbidden = kind not in _VOLUMES if policy.restricted else kind == "hostPath"
            if is_forbidden and kind != "name" and source.is_set:
                yield Breach(source, f"a volume of the type {kind}", "use a persistentVolumeClaim")


def _privileges(spec: Field, policy: Policy) -> Iterator[Breach]:
    strict = _is_restricted_linux(spec, policy)
    drops_all = strict and policy.version >= 22
    allowed = {"NET_BIND_SERVICE"} if drops_all else _CAPABILITIES
    # Before 1.33 a server drops procMount from the pod, unless a feature gate is on.
    masks_proc = policy.server >= 33 and (policy.restricted or not _has_own_users(spec, policy))
    for context in _contexts(spec)[1:]:
        capabilities, escalation = context["capabilities"], context["allowPrivilegeEscalation"]
        if context["privileged"]:
            yield Breach(context["privileged"], "a privileged container")
        for added in capabilities["add"]:
            if added.text not in allowed:
                yield Breach(added, f"the capability {added.quoted}")
        if drops_all and "ALL" not in (each.text for each in capabilities["drop"]):
            yield Breach(capabilities["drop"], "a container that keeps its capabilities", "set drop: [ALL]")
        if strict and policy.version >= 8 and escalation.value is not False:
            yield Breach(escalation, "privilege escalation", "set allowPrivilegeEscalation: false")
        if masks_proc and context["procMount"].value not in (None, "Default"):
            yield Breach(context["procMount"], "an unmasked /proc")


def _confinement(pod: Field, policy: Policy) -> Iterator[Breach]:
    def unless_listed(field: Field, since: dict[str, int], what: str) -> Iterator[Breach]:
        first = since.get(field.text)
        if first is None or first > policy.version:
            later = f" before v1.{first}" if first else ""
            yield Breach(field, f"the {what} {field.quoted}{later}")

    for sysctl in pod["spec"]["securityContext"]["sysctls"]:
        yield from unless_listed(sysctl["name"], _SYSCTLS, "sysctl")
    for context in _contexts(pod["spec"]):
        options = context["seLinuxOptions"]
        yield from unless_listed(options["type"], _SELINUX_TYPES, "SELinux type")
        yield from (Breach(options[key], f"an SELinux {key}") for key in ("user", "role") if options[key])
        if (profile := context["appArmorProfile"]["type"]).text == "Unconfined":
            yield Breach(profile, "running without AppArmor")
    for key, value in pod["metadata"]["annotations"].items():
        if key.startswith(_APPARMOR) and value.text == "unconfined":
            yield Breach(value, "running without AppArmor")


def _seccomp(pod: Field, policy: Policy) -> Iterator[Breach]:
    spec, annotations = pod["spec"], pod["metadata"]["annotations"]

    def profile(holder: Field, key: str) -> Field:
        """The standards read annotations before v1.19 and fields after. Old servers copy one to the other."""
        field, annotation = holder["securityContext"]["seccompProfile"]["type"], annotations[key]
        if policy.version < 19:
            return field if policy.server < 25 and not annotation else annotation
        return annotation if policy.server < 27 and annotation and not field else field

    shared = profile(spec, _POD_SECCOMP)
    own = [profile(each, _CONTAINER_SECCOMP + each["name"].text) for each in containers(spec)]
    strict = _is_restricted_linux(spec, policy) and policy.version >= 19
    for each in (shared, *own):
        if each.text.lower() == "unconfined":
            yield Breach(each, "running without seccomp", "use the profile RuntimeDefault")
    if strict and not shared and not all(own):
        yield Breach(
            shared, "a container with no seccomp profile", "set seccompProfile: {type: RuntimeDefault}"
        )


def _root(spec: Field, policy: Policy) -> Iterator[Breach]:
    shared, *own = (context["runAsNonRoot"] for context in _contexts(spec))
    unsafe = [each for each in (shared, *own) if each.value is False]
    if not shared.is_set and not all(each.is_set for each in own):
        unsafe.append(shared)
    yield from (Breach(each, "a container that may run as root", "set runAsNonRoot: true") for each in unsafe)
    for context in _contexts(spec):
        if policy.version >= 23 and context["runAsUser"].value == 0:
            yield Breach(context["runAsUser"], "the user 0", "choose another user")

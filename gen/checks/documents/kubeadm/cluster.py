"""The rules of a ClusterConfiguration."""

import re
from collections.abc import Iterator

from gen.checks.documents.feature_gates import UNKNOWN_GATE
from gen.checks.documents.kubeadm.values import (
    absolute_path,
    flag,
    flags,
    is_address,
    later,
    release_or_label,
    split_host_port,
    stated_release,
    url_scheme,
)
from gen.checks.vocabulary import (
    Scope,
    all_of,
    at_most_one,
    choice,
    each,
    fields,
    needing,
    optional_name,
    parsed,
    required,
    settings,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic, choices_hint, span
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, NEEDS_VERSION, OUT_OF_RANGE
from gen.kube.images import parse_image
from gen.kube.names import dns_label_problem, dns_subdomain_problem
from gen.kube.networks import Network, parse_api_cidr
from gen.values.field import Field

# kubeadm's own gates, with their first and last minor. None is no known end.
_GATES = {
    "ControlPlaneKubeletLocalMode": (31, 35),
    "EtcdLearnerMode": (27, 32),
    "IPv6DualStack": (16, 23),
    "NodeLocalCRISocket": (32, 36),
    "PublicKeysECDSA": (18, 36),
    "RootlessControlPlane": (22, None),
    "UnversionedKubeletConfigMap": (23, 25),
    "UpgradeAddonsBeforeControlPlane": (28, 30),
    "WaitForAllControlPlaneComponents": (30, 34),
}
_GATES_KNOWN_UNTIL = 34
_ALGORITHMS = {"RSA-2048": 31, "RSA-3072": 31, "RSA-4096": 31, "ECDSA-P256": 31, "ECDSA-P384": 34}
_PATH_TYPES = (
    "DirectoryOrCreate",
    "Directory",
    "FileOrCreate",
    "File",
    "Socket",
    "CharDevice",
    "BlockDevice",
)
_MOST_SERVICE_BITS = 20
_MOST_NODE_BITS = 16


def _alternative_name_problem(name: str) -> str | None:
    if is_address(name) or (len(name) <= 253 and not dns_subdomain_problem(name.removeprefix("*."))):
        return None
    return 'write an IP address or a lower-case DNS name, which may start with "*.", and no port or scheme'


def _parse_endpoint(text: str) -> None:
    try:
        host, port = split_host_port(text)
    except ValueError:
        host, port = text, ""
    if not is_address(host) and dns_subdomain_problem(host):
        raise ValueError(
            "write an IP address or a lower-case DNS name, with or without a port, and no scheme"
        )
    if port and not (re.fullmatch(r"\+?0*[0-9]{1,5}", port) and 1 <= int(port[-5:]) <= 65535):
        raise ValueError("the port must be from 1 to 65535")


@word
def _repository(field: Field) -> Iterator[Diagnostic]:
    try:
        parse_image(f"{field.text}/name:tag")
    except ValueError:
        hint = "write a host and a lower-case path, with no scheme, tag or final slash"
        yield field.report(INVALID_VALUE, f"{field.quoted} is not an image repository", hint)


def _release(field: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from release_or_label(field)
    oldest = scope.version.minor - 1
    if (stated := stated_release(field)) and stated[:2] < (1, oldest):
        message = f"kubeadm {scope.version.series} sets up nothing older than 1.{oldest}"
        yield field.report(NEEDS_VERSION, message, "use the kubeadm of that release")


def _gates(gates: Field, scope: Scope) -> Iterator[Diagnostic]:
    minor = scope.version.minor
    known = [name for name, (first, last) in _GATES.items() if first <= minor <= (last or minor)]
    for name, gate in gates.items():
        if name in known:
            continue
        message = f"kubeadm {scope.version.series} has no feature gate {gate.as_key.quoted}"
        if name in _GATES:
            first, last = _GATES[name]
            hint = f"it exists in Kubernetes {span(f'1.{first}', f'1.{last}' if last else None)}"
            yield gate.as_key.report(NEEDS_VERSION, message, hint)
        else:
            hint = f"{choices_hint(name, known)}\na component's own gates go in its extraArgs"
            yield gate.as_key.report(
                INVALID_VALUE if minor <= _GATES_KNOWN_UNTIL else UNKNOWN_GATE, message, hint
            )


def last_minor_with(gates: Field, newest: int) -> int:
    """The last minor up to `newest` that has dropped none of these gates."""
    return min([newest, *(_GATES[name][1] or newest for name in gates.mapping if name in _GATES)])


def _algorithm(field: Field, scope: Scope) -> Iterator[Diagnostic]:
    return choice(field, [name for name, first in _ALGORITHMS.items() if scope.since(first)], "an algorithm")


def _external_etcd(etcd: Field, scope: Scope) -> Iterator[Diagnostic]:
    authority, certificate, key = etcd["caFile"], etcd["certFile"], etcd["keyFile"]
    if certificate or key:
        for each_file in (authority, certificate, key):
            yield from required(each_file, "a client certificate needs caFile, certFile and keyFile")
    for file in filter(None, (authority, certificate, key)):
        yield from absolute_path(file, scope)
    yield from later(required())(etcd["endpoints"], scope)
    for endpoint in (*etcd["endpoints"], *etcd["httpEndpoints"]):
        if problems := list(parsed(endpoint, url_scheme, "a URL")):
            yield from problems
        elif not (scheme := url_scheme(endpoint.text)):
            yield endpoint.report(INVALID_VALUE, f"{endpoint.quoted} has no scheme", "start it with https://")
        elif scheme != "https" and (authority or certificate or key):
            yield endpoint.report(CONFLICTING_FIELDS, "with TLS files, an endpoint must start with https://")


def _parse_subnets(text: str) -> list[Network]:
    subnets = [parse_api_cidr(part) for part in text.split(",")]
    if len({subnet.version for subnet in subnets}) < len(subnets):
        raise ValueError("write one subnet, or an IPv4 and an IPv6 one with a comma between them")
    return subnets


def _subnets(config: Field, scope: Scope) -> Iterator[Diagnostic]:
    services, pods = config["networking"]["serviceSubnet"], config["networking"]["podSubnet"]
    for field, fewest in ((services, 10), (pods, 14)):
        if not field:
            continue
        if problems := list(parsed(field, _parse_subnets, "a subnet or a pair of them")):
            yield from problems
            continue
        subnets, gate = _parse_subnets(field.text), config["featureGates"]["IPv6DualStack"]
        if len(subnets) > 1 and not scope.since(23) and not (gate.value if gate.is_set else scope.since(21)):
            hint = "set featureGates: {IPv6DualStack: true}"
            yield field.report(CONFLICTING_FIELDS, "two subnets need dual-stack, which is off", hint)
        for subnet in subnets:
            shortest = subnet.max_prefixlen - _MOST_SERVICE_BITS
            if subnet.num_addresses < fewest:
                yield field.report(OUT_OF_RANGE, f"{subnet} has fewer than {fewest} addresses")
            elif field is services and subnet.prefixlen < shortest and scope.since(20):
                yield field.report(
                    OUT_OF_RANGE, f"{subnet} is too large for Services", f"use /{shortest} or less"
                )
            elif field is pods and scope.since(23):  # before, the flags depended on the dual-stack gate
                yield from _node_ranges(field, subnet, config["controllerManager"]["extraArgs"])


def _node_ranges(field: Field, subnet: Network, given: Field) -> Iterator[Diagnostic]:
    if flag(given, "allocate-node-cidrs").text == "false":
        return
    name = f"node-cidr-mask-size-ipv{subnet.version}"
    mask = flag(given, name)
    if mask and not re.fullmatch(r"[+-]?[0-9]{1,18}", mask.text):
        yield mask.report(INVALID_VALUE, f"{mask.quoted} is not a prefix length", "write it like '24'")
        return
    size = int(mask.text or (24 if subnet.version == 4 else 64))
    hint = f"change the subnet, or {name} in the controller manager's extraArgs"
    if subnet.prefixlen > size:
        yield field.report(OUT_OF_RANGE, f"{subnet} is smaller than one node's /{size}", hint)
    elif size - subnet.prefixlen > _MOST_NODE_BITS:
        yield field.report(
            OUT_OF_RANGE, f"{subnet} holds more than {2**_MOST_NODE_BITS:,} ranges of /{size}", hint
        )


_names = each(valid_name(_alternative_name_problem, "name for a certificate"))
_names_in_any_case = each(
    valid_name(lambda name: _alternative_name_problem(name.lower()), "name for a certificate")
)
_variables = later(each(needing("name")))
_volume = fields(
    {"name": optional_name(dns_label_problem), "pathType": choice(_PATH_TYPES, "a type of host path")},
    needs=("name", "hostPath", "mountPath"),
)
_component = settings({"extraArgs": flags, "extraEnvs": _variables, "extraVolumes": later(each(_volume))})

check = all_of(
    settings(
        {
            "apiServer": _component,
            "apiServer.certSANs": _names_in_any_case,
            "certificatesDir": absolute_path,
            "controlPlaneEndpoint": parsed(_parse_endpoint, "an endpoint"),
            "controllerManager": _component,
            "dns.imageRepository": _repository(),
            "dns.type": choice(("CoreDNS", "kube-dns"), "a DNS addon"),
            "encryptionAlgorithm": _algorithm,
            "etcd": fields({"external": _external_etcd}, at_most_one(("local", "external"))),
            "etcd.local.dataDir": absolute_path,
            "etcd.local.extraArgs": flags,
            "etcd.local.extraEnvs": _variables,
            "etcd.local.imageRepository": _repository(),
            "etcd.local.peerCertSANs": _names,
            "etcd.local.serverCertSANs": _names,
            "featureGates": _gates,
            "imageRepository": _repository(),
            "kubernetesVersion": _release,
            "networking.dnsDomain": valid_name(dns_subdomain_problem, "DNS domain"),
            "scheduler": _component,
        }
    ),
    _subnets,
)

"""The first step of `apply`: is this the cluster that the config describes?"""

from collections.abc import Callable, Iterator, Sequence

from gen.config import Config
from gen.diagnostics import Diagnostic, InputError
from gen.diagnostics.secrecy import scalars
from gen.kube.manifest import Manifest
from gen.kube.networks import Network, cidr_host, endpoint_ip, parse_api_cidr, parse_endpoint
from gen.kube.versions import parse_version
from gen.kubectl.client import Kubectl
from gen.kubectl.identity import (
    OTHER_CLUSTER,
    UNCONFIRMED_CLUSTER,
    VERSION_SKEW,
    ClusterIdentity,
    Stated,
    read_identity,
)
from gen.values.field import Field
from gen.values.origins import origin_of

_API_PORT = 6443
_WAIVE = f"add --set 'checks.ignore=[{OTHER_CLUSTER.id}]' for this run"
_HINT = f"choose the right cluster with --kubeconfig and --context\nif the change is intended, {_WAIVE}"


def guard(kubectl: Kubectl, config: Config, manifests: Sequence[Manifest]) -> list[Diagnostic]:
    """The warnings, if the run may go on. It only reads, and `kubectl` must be connected."""
    waived = _waived(config)
    found = list(_version(config, kubectl.server_version))
    if OTHER_CLUSTER.id not in waived:
        found += _differences(config, _identity(kubectl), manifests)
    found = [each for each in found if each.rule.id not in waived]
    if errors := [each for each in found if each.is_error]:
        where = f"the context {kubectl.context}" if kubectl.context else "the cluster"
        first, *others = errors
        hint = f"nothing was changed in {where}\n{first.hint}"
        raise InputError([first._replace(hint=hint), *(each._replace(hint="") for each in others)])
    return found


def compared(config: Config) -> list[object]:
    """The values that the guard compares with the cluster's, so that a secret among them gets read."""
    if OTHER_CLUSTER.id in _waived(config):
        return []
    return [config.field["cluster"][key].value for key in ("controlPlaneEndpoint", "networking")]


def _waived(config: Config) -> set[str]:
    """A waiver for one addon does not count, since these rules are about none."""
    waivers = config.field["checks"]["ignore"]
    return {each.text or each["rule"].text for each in waivers if not each["addon"].is_set}


def _identity(kubectl: Kubectl) -> ClusterIdentity:
    try:
        return read_identity(kubectl)
    except InputError as error:
        hint = f"apply reads this to tell which cluster it has reached; to go on unguarded, {_WAIVE}"
        raise InputError(
            found._replace(hint=f"{found.hint}\n{hint}".strip()) for found in error.diagnostics
        ) from None


def _version(config: Config, server_version: str) -> Iterator[Diagnostic]:
    """Clusters go up one minor at a time, and either the config or the server may be raised first."""
    field = config.field["cluster"]["kubernetesVersion"]
    try:
        server = parse_version(server_version)
    except ValueError:
        yield field.report(
            OTHER_CLUSTER, f"the API server's version, {server_version!r}, is no release", _HINT
        )
        return
    message = f"the config is for Kubernetes {config.version.series}, but the API server runs {server}"
    ahead = config.version.minor - server.minor
    if config.version.major != server.major or abs(ahead) > 1:
        yield field.report(OTHER_CLUSTER, message, _HINT)
    elif ahead > 0:
        hint = "upgrade the control plane first: kube-proxy must not be newer than any API server"
        yield field.report(VERSION_SKEW, message, hint)
    elif ahead < 0:
        yield field.report(VERSION_SKEW, message, "raise it once the whole control plane is upgraded")


def _differences(
    config: Config, live: ClusterIdentity, manifests: Sequence[Manifest]
) -> Iterator[Diagnostic]:
    endpoint, network = config.field["cluster"]["controlPlaneEndpoint"], config.field["cluster"]["networking"]
    if endpoint and not live.endpoint.value:
        message = "the cluster records no endpoint, so nothing confirms that it is this one"
        yield endpoint.report(UNCONFIRMED_CLUSTER, message, "check the context that the plan names")
    yield from _compare(endpoint, endpoint.text, live.endpoint, _same_endpoint)
    yield from _compare(network["podSubnet"], ",".join(config.pod_subnets), live.pod_subnet, _same_subnets)

    # A default says nothing of the cluster, unless something that we install is built on it.
    services, domain, whole = network["serviceSubnet"], network["dnsDomain"], config.describes_whole_cluster
    if whole or _is_typed(services) or any(map(_has_fixed_address, manifests)):
        yield from _compare(services, ",".join(config.service_subnets), live.service_subnet, _same_subnets)
        yield from _compare(
            services,
            config.service_subnets[0],
            live.api_address,
            lambda subnet, address: cidr_host(subnet, 1) == endpoint_ip(address),
            ", which is not the subnet's first address",
        )
    if whole or _is_typed(domain) or any(_configures(each, domain.text) for each in manifests):
        yield from _compare(domain, domain.text, live.dns_domain, _same_domain)


def _compare(
    field: Field, ours: str, theirs: Stated, same: Callable[[str, str], bool], remark: str = ""
) -> Iterator[Diagnostic]:
    try:
        if not ours or not theirs.value or same(ours, theirs.value):
            return
    except ValueError:
        pass  # what cannot be read is not our value, which can
    default = "" if _is_typed(field) else " by default"
    message = f"this is {ours}{default}, but the cluster's {theirs.witness} has {theirs.value}{remark}"
    hint = f"if this is the right cluster, set {field.path}" if default else _HINT
    yield field.report(OTHER_CLUSTER, message, hint)


def _is_typed(field: Field) -> bool:
    return origin_of(field.as_key.value) is not None


def _has_fixed_address(manifest: Manifest) -> bool:
    address = manifest.field["spec"]["clusterIP"].text
    return manifest.group_kind == ("", "Service") and address not in ("", "None")


def _configures(manifest: Manifest, domain: str) -> bool:
    return manifest.kind == "ConfigMap" and any(domain in str(each) for each in scalars(manifest.body))


def _same_endpoint(ours: str, theirs: str) -> bool:
    (host, port), (their_host, their_port) = parse_endpoint(ours), parse_endpoint(theirs)
    same_host = _same_domain(endpoint_ip(ours) or host, endpoint_ip(theirs) or their_host)
    return same_host and (port or _API_PORT) == (their_port or _API_PORT)


def _same_subnets(ours: str, theirs: str) -> bool:
    """The order counts, since the first is the primary family."""
    return _subnets(ours) == _subnets(theirs)


def _subnets(text: str) -> list[Network]:
    return [parse_api_cidr(part.strip()) for part in text.split(",")]


def _same_domain(ours: str, theirs: str) -> bool:
    return ours.lower().rstrip(".") == theirs.lower().rstrip(".")

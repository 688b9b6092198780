"""Cilium in kube-proxy's place."""

from collections.abc import Iterator, Sequence

from gen.checks.cluster.hints import chart_values, merge_patch
from gen.checks.cluster.network.discovery import CILIUM, PodNetwork, setting
from gen.checks.config.subnets import note_on, subnet_ranges
from gen.config import Config
from gen.diagnostics import Diagnostic, Note
from gen.diagnostics.rules import error, warning
from gen.kube.manifest import Manifest
from gen.kube.networks import is_ip, parse_endpoint, parse_ip
from gen.kube.proxy import is_kube_proxy
from gen.values.field import Field

TWO_SERVICE_PROXIES = warning(
    "two-service-proxies",
    "Cilium replaces kube-proxy, and kube-proxy runs too. Each translates addresses without the other's "
    "knowledge, so connections break when either is added or removed.",
)
API_SERVER_UNREACHABLE = error(
    "api-server-unreachable",
    "Cilium replaces kube-proxy, but would look for the API server at a Service address that works only "
    "once Cilium runs. Waive this if kube-proxy is installed some other way. For manifests without a "
    "config, it is a warning.",
)

_OTHER_WAYS = ("k8s-api-server", "k8s-api-server-urls", "k8s-kubeconfig-path")


def check_services(
    networks: Sequence[PodNetwork], manifests: Sequence[Manifest], config: Config | None
) -> Iterator[Diagnostic]:
    for cilium in (network for network in networks if network.name == CILIUM):
        replaces = setting(cilium.data, "kube-proxy-replacement")
        if replaces.text.lower() not in ("true", "strict"):
            continue
        proxy = next((each for each in manifests if each.kind == "DaemonSet" and is_kube_proxy(each)), None)
        if proxy is None:
            yield from _check_api_server(cilium, replaces, config)
            continue
        hint = "remove kube-proxy, or set this to false"
        if config:
            keep = chart_values(config, cilium.manifest, "{kubeProxyReplacement: false}") or merge_patch(
                replaces, "{data: {kube-proxy-replacement: 'false'}}"
            )
            hint = f"remove addons.{proxy.addon}, or {keep}"
        note = Note(
            proxy.cause or proxy.field["metadata"]["name"].origin, "kube-proxy is here", str(proxy.identity)
        )
        yield replaces.report(TWO_SERVICE_PROXIES, "Cilium replaces kube-proxy, which runs too", hint, note)


def _check_api_server(cilium: PodNetwork, replaces: Field, config: Config | None) -> Iterator[Diagnostic]:
    arguments = [] if cilium.field.parent is None else [each.text for each in cilium.field.parent["args"]]
    if any(setting(cilium.data, way) or f"--{way}" in " ".join(arguments) for way in _OTHER_WAYS):
        return
    host = setting(cilium.environment, "KUBERNETES_SERVICE_HOST")
    if not host:
        rule = API_SERVER_UNREACHABLE if config else API_SERVER_UNREACHABLE.as_warning()
        message = (
            "Cilium replaces kube-proxy, so it cannot reach the API server unless it is given the address"
        )
        note = cilium.field.note("this container has no KUBERNETES_SERVICE_HOST")
        yield replaces.report(rule, message, _hint(cilium, config), note)
    for subnet, typed in subnet_ranges(config, "serviceSubnet") if config and is_ip(host.text) else ():
        if parse_ip(host.text) in subnet:
            message = (
                f"{host.text} is a Service's address, which works only once Cilium has reached the API server"
            )
            note = note_on(typed, f"the service subnet {subnet}")
            yield host.report(API_SERVER_UNREACHABLE, message, _hint(cilium, config), note)


def _hint(cilium: PodNetwork, config: Config | None) -> str:
    hint = "set KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT for the agent and the operator"
    if config is None:
        return hint
    endpoint = config.cluster.get("controlPlaneEndpoint", "")
    host, port = parse_endpoint(endpoint) if endpoint else ("HOST", None)
    value = "{$from: cluster.controlPlaneEndpoint}" if host == endpoint else f"'{host}'"
    return chart_values(
        config, cilium.manifest, f"{{k8sServiceHost: {value}, k8sServicePort: {port or 6443}}}"
    ) or (f"{hint}, to {value} and '{port or 6443}'")

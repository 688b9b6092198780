"""CoreDNS or node-cache in its pod: the release against the cluster, and the Corefile against both."""

import posixpath
import re
from collections.abc import Iterator

from gen.checks.corefile.plugins import Build, check_plugins
from gen.checks.corefile.routes import Served, check_domain, check_listener, check_routes
from gen.checks.corefile.syntax import parsed
from gen.checks.programs.discovery import Program
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import NEEDS_VERSION, error
from gen.kube.coredns_plugins import NODE_CACHE_PLUGINS, NODE_CACHE_RELEASES, key_at
from gen.kube.corefile import Corefile, CorefileError, Directive, parse_corefile
from gen.kube.manifest import Manifest
from gen.kube.networks import endpoint_ip, is_ip
from gen.kube.versions import parse_version
from gen.values.field import Field

DNS_PROBE_UNANSWERED = error(
    "dns-probe-unanswered",
    "The Corefile does not answer a probe, so CoreDNS would be restarted for ever or never turn Ready.",
)
DNS_RELEASE_MISMATCH = error(
    "dns-release-mismatch",
    "This release of CoreDNS watches an API that the cluster does not serve, "
    "so it would not learn of endpoints.",
)

_PROBED = {"/health": ("health", ":8080"), "/ready": ("ready", ":8181")}  # the plugin, and its default
_NODE_CACHE = "k8s-dns-node-cache"
_UPSTREAM = re.compile(
    r"(?:(?:registry\.k8s\.io|k8s\.gcr\.io)/(?:coredns/|dns/)?|(?:docker\.io/)?coredns/)[^/]+"
)
# What the kubelet and upstream's image put into every container.
_ALWAYS_THERE = ("/etc/resolv.conf", "/etc/hosts", "/etc/ssl/", "/var/run/secrets/", "/run/secrets/", "/dev/")


def is_served_by(workload: Manifest) -> bool:
    """Whether `check` will find a Corefile through this workload."""
    for container in (workload.pod or Field(None))["spec"]["containers"]:
        name = re.split("[:@]", container["image"].text.rpartition("/")[2])[0]
        is_coredns = "coredns" in (name, workload.addon and container["name"].text)
        if name == _NODE_CACHE or (is_coredns and _flag(container, "conf").startswith("/")):
            return True
    return False


def check(program: Program) -> Iterator[Diagnostic]:
    pod, config = program.workload.pod or Field(None), program.config
    container, is_cache = program.container, program.name == _NODE_CACHE
    conf = _flag(container, "conf")
    # node-cache writes the file that it serves from this one.
    path = _flag(container, "basecorefile") or "/etc/coredns/Corefile.base" if is_cache else conf
    text = _mounted(program, pod["spec"], path) or _mounted(program, pod["spec"], conf)
    if text and text.key != "Corefile":  # which the documents' check does not find
        yield from parsed(text, is_read=True, is_rendered=False)
    try:
        corefile = parse_corefile(text.text)
    except CorefileError:  # reported with the documents
        return
    if not is_cache:
        yield from _release(program, corefile)
    if not text:
        return
    if not corefile.overlooked:
        yield from check_plugins(text, _build(program, pod["spec"], path), config.memo if config else None)
    service = Field(None) if is_cache else _service(program, pod)
    on_host_network = bool(pod["spec"]["hostNetwork"])
    if program.config or not corefile.imports:  # an imported file may hold the plugins
        yield from _probes(program, corefile, text, on_host_network)
    served = Served(
        corefile,
        text,
        options=config.field["addons"][program.workload.addon] if config else Field(None),
        dns_port=_flag(container, "dns.port") or _flag(container, "p") or "53",
        service_ip=(endpoint_ip(service["clusterIP"].text) or "") if service else "",
        service_subnet=config.service_subnets[0] if config else "",
        on_host_network=on_host_network,
    )
    yield from check_routes(served)
    if config and served.service_ip:
        yield from check_domain(served, config.field["cluster"]["networking"]["dnsDomain"].text)
        if len(pod["spec"]["containers"]) == 1 and (port := _target_port(service, container)):
            yield from check_listener(served, port)


def _build(program: Program, pod: Field, conf: str) -> Build:
    release, config = program.image.version, program.config
    options = config.field["addons"][program.workload.addon] if config else Field(None)
    image = program.container["image"]
    # Under a mirror or another repository, the image that an addon chooses is still upstream's.
    is_chosen = (
        program.workload.addon == program.name
        and not options["image"]
        and not (config and config.field["patches"])
    )
    is_upstream = is_chosen or bool(_UPSTREAM.fullmatch(image.text))

    def lacks(path: str) -> bool:
        return _lacks(program, pod, posixpath.normpath(posixpath.join(posixpath.dirname(conf), path)))

    if program.name != _NODE_CACHE:
        return Build(release if release and release.since("1.5.0") else None, is_upstream, (), lacks)
    inside = (own for first, own in NODE_CACHE_RELEASES.items() if release and release.since(first))
    names = {key.partition(" ")[0] for key in NODE_CACHE_PLUGINS}
    plugins = {name for name in names if not release or key_at(NODE_CACHE_PLUGINS, name, release)}
    return Build(next(map(parse_version, inside), None), is_upstream, plugins, lacks)


def _lacks(program: Program, pod: Field, path: str) -> bool:
    """Only of a ConfigMap that is applied with the pod do we know the files."""
    if path.startswith(_ALWAYS_THERE) or _mounted(program, pod, path).is_set:
        return False
    volumes = {volume["name"].text: volume["configMap"]["name"].text for volume in pod["volumes"]}
    maps = (each for each in program.manifests if each.identity.name in volumes.values())
    known = {each.identity for each in maps if not each.field["binaryData"]}
    for mount in program.container["volumeMounts"]:
        source = ("", "ConfigMap", program.workload.identity.namespace, volumes.get(mount["name"].text))
        if f"{path}/".startswith(posixpath.join("/", mount["mountPath"].text, "")) and source not in known:
            return False
    return True


def _flag(container: Field, name: str) -> str:
    """The last value given, after an equals sign or as the next argument."""
    words = [each.text for each in (*container["command"], *container["args"])]
    value = ""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        flag, equals, attached = word.partition("=")
        if flag in (f"-{name}", f"--{name}"):
            value = attached if equals else following
    return value


def _mounted(program: Program, pod: Field, path: str) -> Field:
    """The entry of a ConfigMap that the container sees at `path`."""
    volumes = {volume["name"].text: volume["configMap"] for volume in pod["volumes"]}
    for mount in program.container["volumeMounts"] if path.startswith("/") else ():
        source = volumes.get(mount["name"].text, Field(None))
        inside = posixpath.relpath(path, posixpath.join("/", mount["mountPath"].text))
        file = posixpath.normpath(posixpath.join(mount["subPath"].text, inside))
        keys = {item["path"].text: item["key"].text for item in source["items"]} or {file: file}
        identity = ("", "ConfigMap", program.workload.identity.namespace, source["name"].text)
        for manifest in program.manifests if file in keys else ():
            if manifest.identity == identity and (text := manifest.field["data"][keys[file]]).is_set:
                return text
    return Field(None)


def _service(program: Program, pod: Field) -> Field:
    labels = pod["metadata"]["labels"].mapping.items()
    for manifest in program.manifests:
        if manifest.identity[:3] == ("", "Service", program.workload.identity.namespace):
            selector, address = (manifest.field["spec"][key] for key in ("selector", "clusterIP"))
            if selector and selector.mapping.items() <= labels and is_ip(address.text):
                return manifest.field["spec"]
    return Field(None)


def _target_port(service: Field, container: Field) -> str:
    """Where the Service sends queries, if the container declares that port."""
    for port in (each for each in service["ports"] if each["port"].number == 53):
        target = port["targetPort"].value or 53
        for own in container["ports"]:
            if target in (own["name"].value, own["containerPort"].value):
                return str(own["containerPort"].value)
    return ""


def _release(program: Program, corefile: Corefile) -> Iterator[Diagnostic]:
    release, image, minor = program.image.version, program.container["image"], program.kubernetes.minor
    if release is None:
        return
    if (
        not release.since("1.5.0")
        and program.container.at("readinessProbe", "httpGet", "path").text == "/ready"
    ):
        message = f"CoreDNS {release} has no ready plugin, which the readiness probe needs"
        yield image.report(NEEDS_VERSION, message, "use 1.5.0 or newer")
    if not corefile.plugins("kubernetes") and not (program.config and corefile.imports):
        return
    if release.since("1.11.0") and minor < 21:
        message = f"CoreDNS {release} needs discovery.k8s.io/v1, which came with Kubernetes 1.21"
        yield image.report(DNS_RELEASE_MISMATCH, message, "use a release before 1.11.0")


def _probes(program: Program, corefile: Corefile, text: Field, any_host: bool) -> Iterator[Diagnostic]:
    named = {port["name"].text: port["containerPort"].value for port in program.container["ports"]}
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        request = program.container[probe]["httpGet"]
        if request["path"].text not in _PROBED:
            continue
        name, default = _PROBED[request["path"].text]
        port = str(named.get(request["port"].value, request["port"].value))
        if not any(_listens(plugin, default, port, any_host) for plugin in corefile.plugins(name)):
            line = name if default == f":{port}" else f"{name} :{port}"
            message = f"the Corefile has no {name} plugin on :{port}, which a probe needs"
            yield text.report(DNS_PROBE_UNANSWERED, message, f'add the line "{line}" to a server block')


def _listens(plugin: Directive, default: str, port: str, any_host: bool) -> bool:
    if any(word.is_variable for word in plugin.arguments):
        return True
    host, _, own = (plugin.arguments[0].text if plugin.arguments else default).rpartition(":")
    return own == port and (any_host or host in ("", "0.0.0.0", "[::]"))

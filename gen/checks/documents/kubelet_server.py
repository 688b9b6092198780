"""What a kubelet's servers and its client ask. They start after the config has passed."""

from collections.abc import Iterator

from gen.checks.documents.kubelet_settings import Clash, Settings
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import warning

SHARED_PORT = warning(
    "shared-kubelet-port",
    "A kubelet's health check has the same port as another of its servers. If the health check binds the "
    "port first, as it usually does, the kubelet exits.",
)

_FOR_HTTP2 = ("TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256")


def check_health_port(settings: Settings) -> Iterator[Diagnostic]:
    health = settings["healthzPort"]
    number = health.number if health.is_set else 10248
    servers = [(settings["readOnlyPort"], 0)]
    if settings["enableServer"].value is not False:
        servers.append((settings["port"], 10250))
    # Two addresses can share a port, unless one of them stands for all.
    address = settings["address"].text or "0.0.0.0"
    health_address = settings["healthzBindAddress"].text or "127.0.0.1"
    if address != health_address and not {address, health_address} & {"0.0.0.0", "::"}:
        return
    for port, default in servers:
        if number and number == (port.number or default):
            message = f"the health check and another of the kubelet's servers both have the port {number}"
            yield (port if port else health).report(SHARED_PORT, message, "give each a port of its own")


def server_clashes(settings: Settings) -> Iterator[Clash]:
    burst, rate = settings["kubeAPIBurst"], settings["kubeAPIQPS"]
    if settings.keeps_zero("kubeAPIBurst") and not burst and rate.value != 0:
        yield Clash(burst, rate, "a limited rate needs a burst of at least 1", "raise it")
    kubeconfig, webhook = settings["--kubeconfig"], settings["authentication.webhook.enabled"]
    if kubeconfig.value == "" and webhook.value is not False:
        yield Clash(kubeconfig, webhook, "webhook authentication needs an API server", "leave the flag out")
    elif kubeconfig.value == "" and (mode := settings["authorization.mode"]).text != "AlwaysAllow":
        yield Clash(kubeconfig, mode, "webhook authorization needs an API server", "leave the flag out")
    if settings["enableServer"].value is False:
        return
    port, read_only = settings["port"], settings["readOnlyPort"]
    if read_only.number == (port.number or 10250):
        yield Clash(read_only, port, "the kubelet's main server has this port", "use another, or 0 for none")
    # Some release after 1.34 stops reading half a pair when it asks the cluster for its certificate.
    may_ignore_files = settings.version.since("1.35") and settings["serverTLSBootstrap"]
    for one, other in (("tlsCertFile", "tlsPrivateKeyFile"), ("tlsPrivateKeyFile", "tlsCertFile")):
        if settings[one] and not settings[other] and not may_ignore_files:
            yield Clash(settings[one], settings[other], f"this needs {other}", "set both or neither")
    ciphers, oldest = {each.text for each in settings.items("tlsCipherSuites")}, settings["tlsMinVersion"]
    if ciphers and ciphers.isdisjoint(_FOR_HTTP2) and oldest.text != "VersionTLS13":
        message = "HTTP/2 needs a cipher suite that this list lacks"
        yield Clash(settings["tlsCipherSuites"], oldest, message, f"add {' or '.join(_FOR_HTTP2)}")

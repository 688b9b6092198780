"""CoreDNS's plugins and what they take, by release, from plugin.cfg and each setup.go at every tag.

A name may be followed by `first-gone`, the releases that have it. In a usage, `[a]` is optional, `a...`
repeats, `a|b` is a choice, `1..9` a range, and an upper-case word a kind of value. After a final `;` the
plugin stops reading, so that the line's next word is taken for another option.
"""

from collections.abc import Mapping
from typing import NamedTuple

from gen.kube.versions import Version

NEWEST = "1.14.7"
FORWARDS_TO_NAMES = "1.14.4"
MOST_UPSTREAMS = 15
ANY = "[WORD...]"


class Plugin(NamedTuple):
    usage: str | None = None  # None if only its name is checked
    options: Mapping[str, str] | None = None  # None if it reads no block
    once: bool = False  # in a server block
    reads_first_only: bool = False  # and overlooks all that follows its arguments


def _names(names: str) -> dict[str, Plugin]:
    return dict.fromkeys(names.split(", "), Plugin())


_SIZES = "INTEGER [1..] [0..] [WORD...]"
_CACHE = {
    "success": _SIZES,
    "denial": _SIZES,
    "prefetch": "0.. [DURATION] [PERCENTAGE]",
    "serve_stale 1.6.6-1.9.2": "[PERIOD]",
    "serve_stale 1.9.2-": "[PERIOD] [REFRESH] [WORD...]",
    "serve_stale_policy 1.14.7-": "WORD",
    "servfail 1.9.4-": "PERIOD",
    "disable 1.9.4-": "success|denial [WORD...]",
    "keepttl 1.10.1-": "",
}
_FORWARD = {
    "except": "ZONE...",
    "max_fails": "0.. ;",
    "health_check -1.6.8": "PERIOD ;",
    "health_check 1.6.8-1.9.2": "PERIOD [no_rec...]",
    "health_check 1.9.2-": "PERIOD [no_rec|domain] [WORD...]",
    "force_tcp": "",
    "prefer_udp": "",
    "tls": "[FILE] [FILE] [FILE]",
    "tls_servername": "WORD ;",
    "expire": "PERIOD ;",
    "policy": "random|round_robin|sequential ;",
    "max_concurrent 1.6.8-": "0.. ;",
    "next 1.11.4-": "WORD...",
    "failfast_all_unhealthy_upstreams 1.12.1-": "",
    "failover 1.13.0-": "WORD...",
    "max_connect_attempts 1.13.2-": "0.. ;",
    "max_idle_conns 1.14.1-": "0.. ;",
    "max_age 1.14.3-": "PERIOD ;",
    "next_on_nodata 1.14.4-": "",
    "resolver 1.14.4-": "WORD...",
    "read_timeout 1.14.5-": "PERIOD ;",
    "doh_method 1.14.5-": "GET|POST ;",
    "source_address 1.14.6-": "WORD ;",
}
_KUBERNETES = {
    "endpoint_pod_names": "",
    "pods": "disabled|insecure|verified",
    "namespaces": "WORD...",
    "endpoint": "WORD...",
    "tls": "FILE FILE FILE",
    "labels": "WORD...",
    "namespace_labels": "WORD...",
    "fallthrough": ANY,
    "ttl": "0..3600 [WORD...]",
    "noendpoints": "",
    "ignore": "[empty_service] [WORD...]",
    "kubeconfig": "FILE [WORD]",
    "resyncperiod -1.7.0": ANY,
    "upstream -1.7.0": ANY,
    "transfer -1.8.0": ANY,
    "multicluster 1.12.2-": ANY,
    "startup_timeout 1.12.3-": "DURATION [WORD...]",
    "apiserver_qps 1.14.0-": "WORD",
    "apiserver_burst 1.14.0-": "0..",
    "apiserver_max_inflight 1.14.0-": "0..",
    "zonal 1.14.7-": "",
}
_HOSTS = {
    "fallthrough": ANY,
    "no_reverse": ";",
    "ttl": "1..65535 [WORD...]",
    "reload": "PERIOD",
    "fallthrough_unsupported 1.14.7-": ANY,
}
_TEMPLATE = {
    **dict.fromkeys(("answer", "additional", "authority"), "WORD..."),
    "match": "PATTERN...",
    "rcode": "CODE ;",
    "fallthrough": ANY,
    "upstream": ANY,
    "ederror 1.10.1-": "INTEGER [WORD]",
}
_ERRORS = {
    "consolidate -1.8.5": "DURATION PATTERN",
    "consolidate 1.8.5-": "DURATION PATTERN [warning|error|info|debug|show_first] [WORD]",
    "stacktrace 1.9.3-": ";",
}

PLUGINS: dict[str, Plugin] = {
    "autopath": Plugin("WORD..."),
    "bind": Plugin("INTERFACE...", {"except 1.8.4-": "INTERFACE..."}),
    "bufsize 1.6.6-": Plugin("[512..4096]", reads_first_only=True),
    "cache": Plugin("[SECONDS] [WORD...]", _CACHE, once=True),
    "debug": Plugin(""),
    "errors": Plugin("[stdout]", _ERRORS, once=True),
    "forward -1.9.4": Plugin("ZONE UPSTREAM...", _FORWARD, once=True),
    "forward 1.9.4-": Plugin("ZONE UPSTREAM...", _FORWARD),
    "health": Plugin("[ADDRESS]", {"lameduck": "DURATION"}),
    "hosts": Plugin("[DATA] [WORD...]", _HOSTS, once=True),
    "kubernetes": Plugin(ANY, _KUBERNETES, once=True),
    "loadbalance -1.10.1": Plugin("[round_robin]", reads_first_only=True),
    "loadbalance 1.10.1-": Plugin("[round_robin|weighted] [WORD]", reads_first_only=True),
    "log": Plugin(ANY, {"class": "all|success|denial|error..."}),
    "loop": Plugin("", once=True),
    "prometheus -1.14.3": Plugin("[ADDRESS]", once=True),
    "prometheus 1.14.3-": Plugin("[ADDRESS]", {"runtime_metrics": "", "tls": "FILE"}, once=True),
    "ready -1.12.2": Plugin("[ADDRESS]", once=True),
    "ready 1.12.2-": Plugin("[ADDRESS]", {"monitor": "until-ready|continuously"}, once=True),
    "reload": Plugin("[INTERVAL] [JITTER]", reads_first_only=True),
    "rewrite": Plugin(ANY),
    "template": Plugin("CLASS TYPE [WORD...]", _TEMPLATE),
    "tls -1.14.7": Plugin("FILE FILE [FILE]", reads_first_only=True),
    "whoami": Plugin("", reads_first_only=True),
    "file": Plugin("DATA [WORD...]", reads_first_only=True),
    **dict.fromkeys(("dnssec", "grpc", "nsid", "pprof"), Plugin(once=True)),
    **_names("auto, cancel, chaos, dnstap, erratic, etcd, k8s_external, metadata, on, root, route53"),
    **_names("secondary, tls 1.14.7-, trace, proxy -1.5.0, federation -1.7.0, any 1.5.1-, azure 1.6.2-"),
    **_names("clouddns 1.6.3-, sign 1.6.3-, acl 1.6.4-, transfer 1.6.5-, dns64 1.7.0-, local 1.8.1-"),
    **_names("minimal 1.8.4-, geoip 1.8.5-, header 1.8.5-, tsig 1.9.4-, view 1.10.0-, timeouts 1.10.1-"),
    **_names("multisocket 1.12.0-, quic 1.12.2-, nomad 1.13.0-, grpc_server 1.14.0-, https 1.14.0-"),
    **_names("https3 1.14.0-, proxyproto 1.14.3-, shed 1.14.7-"),
}

# node-cache is built from CoreDNS with only these, and from these releases of it.
NODE_CACHE_PLUGINS = frozenset(
    (
        "bind",
        "bufsize",
        "cache",
        "debug",
        "dns64",
        "errors",
        "forward",
        "health",
        "hosts",
        "loadbalance",
        "log",
        "loop",
        "pprof",
        "prometheus",
        "reload",
        "rewrite",
        "template",
        "timeouts",
        "trace",
        "whoami",
    )
)
NODE_CACHE_RELEASES = {"1.26.7": "1.13.1", "1.24.0": "1.11.3", "1.22.20": "1.10.0", "1.17.0": "1.7.0"}


def spans(table: Mapping[str, object], name: str) -> list[tuple[str, str, str]]:
    """Each key for `name`, with its first release and the first without it. Either may be empty."""
    found = []
    for key in table:
        own, _, span = key.partition(" ")
        if own == name:
            first, _, gone = span.partition("-")
            found.append((key, first, gone))
    return found


def key_at(table: Mapping[str, object], name: str, release: Version) -> str | None:
    for key, first, gone in spans(table, name):
        if release.since(first or "0.0") and not (gone and release.since(gone)):
            return key
    return None

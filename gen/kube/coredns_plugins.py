"""CoreDNS's plugins and what they take, by release, from plugin.cfg and each setup.go at every tag.

A name may be followed by `first-gone`, the releases that have it. In a usage, `[a]` is optional, `a...`
repeats, `a|b` is a choice, `1..9` a range, and an upper-case word a kind of value. After a final `;` the
plugin stops reading, so that the line's next word is taken for another option. The option `*` stands
for any other word, where a plugin passes over those.
"""

from collections.abc import Mapping
from typing import NamedTuple

from gen.kube.versions import Version

NEWEST = "1.14.7"
FORWARDS_TO_NAMES = "1.14.4"
MOST_UPSTREAMS = 15
ANY = "[WORD...]"
# Those of the DNS library in the newest release.
RECORD_TYPES = """
    A AAAA AFSDB AMTRELAY ANY APL ATMA AVC AXFR CAA CDNSKEY CDS CERT CNAME CSYNC DHCID DLV DNAME DNSKEY DS EID
    EUI48 EUI64 GID GPOS HINFO HIP HTTPS IPSECKEY ISDN IXFR KEY KX L32 L64 LOC LP MAILA MAILB MB MD MF MG
    MINFO MR MX NAPTR NID NIMLOC NINFO NS NSAP-PTR NSEC NSEC3 NSEC3PARAM NULL NXNAME NXT None OPENPGPKEY OPT
    PTR PX RESINFO RKEY RP RRSIG RT Reserved SIG SMIMEA SOA SPF SRV SSHFP SVCB TA TALINK TKEY TLSA TSIG TXT
    UID UINFO UNSPEC URI X25 ZONEMD
"""


class Plugin(NamedTuple):
    usage: str | None = None  # None if only its name is checked
    options: Mapping[str, str] | None = None  # None if it reads no block
    once: bool = False  # in a server block
    reads_first_only: bool = False  # and overlooks all that follows its first use
    needs_block: bool = False
    any_case: bool = False  # of its options and their choices


def _names(names: str) -> dict[str, Plugin]:
    return dict.fromkeys(names.split(", "), Plugin())


_SIZES = "INTEGER [1..] [0..] [WORD...]"
_CACHE = {
    "success": _SIZES,
    "denial": _SIZES,
    "prefetch": "0.. [DURATION] [PERCENTAGE]",
    "serve_stale 1.6.6-1.9.2": "[PERIOD]",
    "serve_stale 1.9.2-1.14.4": "[PERIOD] [REFRESH]",
    "serve_stale 1.14.4-1.14.7": "[PERIOD] [REFRESH] [PERIOD]",
    "serve_stale 1.14.7-": "[PERIOD] [REFRESH] [PERIOD] [PERIOD] [PERIOD]",
    "serve_stale_policy 1.14.7-": "WORD",
    "servfail 1.9.4-": "PERIOD",
    "disable 1.9.4-": "success|denial [WORD...]",
    "keepttl 1.10.1-": "",
}
_FORWARD = {
    "except": "WORD...",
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
    "resolver 1.14.4-": "PEER...",
    "read_timeout 1.14.5-": "TIMEOUT ;",
    "doh_method 1.14.5-": "GET|POST ;",
    "source_address 1.14.6-": "PEER ;",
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
    "kubeconfig -1.8.2": "FILE WORD",
    "kubeconfig 1.8.2-": "FILE [WORD]",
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
    "fallthrough_unsupported 1.14.7-": "",
}
_TEMPLATE = {
    **dict.fromkeys(("answer", "additional", "authority"), "TEMPLATE..."),
    "match": "PATTERN...",
    "rcode": "CODE ;",
    "fallthrough": ANY,
    "upstream": ANY,
    "ederror 1.10.1-": "0..65535 [WORD]",
}
_ERRORS = {
    "consolidate -1.8.5": "DURATION PATTERN",
    "consolidate 1.8.5-1.14.0": "DURATION PATTERN [warning|error|info|debug]",
    "consolidate 1.14.0-": "DURATION PATTERN [warning|error|info|debug|show_first] [show_first]",
    "stacktrace 1.9.3-": ";",
}
_READY = {"monitor": "until-ready|continuously", "* -1.14.4": ";"}
_ACL = dict.fromkeys(("allow", "block", "filter 1.8.2-", "drop 1.10.1-"), ANY)
_ZONE_FILES = {"reload": "DURATION [WORD...]", "upstream": ANY, "transfer -1.8.0": ANY}
_FILE = {
    **_ZONE_FILES,
    "reload": "PERIOD [WORD...]",
    "fallthrough 1.12.2-": ANY,
    "reload_by_mtime 1.14.4-": ";",
}
_DNS64 = {"prefix": "PREFIX ;", "translate_all": ";", "allow_ipv4 1.8.7-": ";"}
_DNSTAP = {
    **dict.fromkeys(("identity", "version", "extra 1.11.1-"), "WORD ;"),
    "skipverify 1.11.0-": ";",
    "tls 1.14.4-": "WORD WORD...",
    "* -1.14.4": ";",
}
_ETCD = {
    **dict.fromkeys(("stubzones", "debug"), ";"),
    **dict.fromkeys(("fallthrough", "upstream"), ANY),
    **dict.fromkeys(("path", "min-lease-ttl 1.12.4-", "max-lease-ttl 1.12.4-"), "WORD ;"),
    "endpoint": "WORD...",
    "tls": "[FILE] [FILE] [FILE]",
    "credentials": "WORD WORD",
}
_EXTERNAL = {
    "ttl": "0..3600 [WORD...]",
    "apex": "WORD...",
    "headless 1.9.4-": ";",
    "fallthrough 1.11.0-": ANY,
}
_GRPC = {
    **{name: _FORWARD[name] for name in ("except", "tls", "tls_servername", "policy")},
    "fallthrough 1.12.3-": ANY,
}
_HEADER = {
    **dict.fromkeys(("set -1.12.4", "clear -1.12.4"), "aa|ra|rd..."),
    **dict.fromkeys(("query 1.9.4-", "response 1.9.4-"), "set|clear aa|ra|rd..."),
}
_SECONDARY = {
    "transfer -1.8.0": ANY,
    "transfer 1.8.0-": "from PEER...",
    "upstream -1.8.0": ANY,
    "fallthrough 1.14.4-": ANY,
    "catalog 1.14.5-": ANY,
}
_TIMEOUTS = {**dict.fromkeys(("read", "write", "idle"), "DEADLINE"), "maxtcpqueries 1.14.7-": "INTEGER"}
_TLS = {
    "client_auth": "nocert|request|require|verify_if_given|require_and_verify",
    "keylog 1.14.3-": "WORD",
    "acme 1.14.7-": "WORD...",
    **{f"{name} 1.14.7-": "WORD" for name in ("email", "ca", "storage", "ca_root", "resolver")},
}
_TRACE = {
    "every": "0..",
    "service": "WORD",
    "client_server": "[true|false|True|False|TRUE|FALSE|t|f|T|F|1|0]",
    "datadog_analytics_rate 1.8.0-": "[WORD]",
    "zipkin_max_backlog_size 1.9.4-": "INTEGER",
    "zipkin_max_batch_size 1.9.4-": "INTEGER",
    "zipkin_max_batch_interval 1.9.4-": "DURATION",
    "* -1.14.4": ";",
}
_TSIG = {"secret": "WORD WORD", "secrets": "FILE", "require": "WORD...", "require_opcode 1.14.3-": "WORD..."}

PLUGINS: dict[str, Plugin] = {
    "acl 1.6.4-": Plugin(ANY, _ACL, any_case=True),
    "any 1.5.1-1.14.4": Plugin(),
    "any 1.14.4-": Plugin("", {}, reads_first_only=True),
    "auto": Plugin(ANY, {**_ZONE_FILES, "directory": "WORD [CAPTURE] [WORD]"}),
    "autopath": Plugin("WORD..."),
    "bind": Plugin("INTERFACE...", {"except 1.8.4-": "INTERFACE..."}),
    "bufsize 1.6.6-": Plugin("[512..4096]", reads_first_only=True),
    "cache": Plugin("[SECONDS] [WORD...]", _CACHE, once=True),
    "cancel": Plugin("[TIMEOUT]"),
    "debug": Plugin(""),
    "dns64 1.7.0-": Plugin("[PREFIX]", _DNS64),
    "dnssec": Plugin(ANY, {"key": "WORD...", "cache_capacity": "INTEGER ;"}, once=True),
    "dnstap -1.9.4": Plugin("WORD ;", reads_first_only=True),
    "dnstap 1.9.4-": Plugin("WORD...", _DNSTAP),
    "errors": Plugin("[stdout]", _ERRORS, once=True),
    "etcd": Plugin(ANY, _ETCD, reads_first_only=True),
    "file": Plugin("DATA [WORD...]", _FILE),
    "forward -1.9.4": Plugin("ZONE UPSTREAM...", _FORWARD, once=True),
    "forward 1.9.4-": Plugin("ZONE UPSTREAM...", _FORWARD),
    "geoip 1.8.5-": Plugin("FILE", {"edns-subnet 1.9.2-": ";"}, once=True),
    "grpc": Plugin("ZONE SERVER...", _GRPC, once=True),
    "header 1.8.5-": Plugin(ANY, _HEADER, reads_first_only=True, needs_block=True, any_case=True),
    "health": Plugin("[ADDRESS]", {"lameduck": "DURATION"}),
    "hosts": Plugin("[DATA] [WORD...]", _HOSTS, once=True),
    "k8s_external": Plugin(ANY, _EXTERNAL),
    "kubernetes": Plugin(ANY, _KUBERNETES, once=True),
    "loadbalance -1.10.1": Plugin("[round_robin]", reads_first_only=True),
    "loadbalance 1.10.1-1.12.4": Plugin("[round_robin|weighted] [WORD]", reads_first_only=True),
    "loadbalance 1.12.4-": Plugin("[round_robin|weighted] [WORD]", {"prefer": ANY, "reload": "DURATION"}),
    "local 1.8.1-1.14.4": Plugin(),
    "local 1.14.4-": Plugin("", {"localhost_prefix 1.14.5-": "on|off"}),
    "log": Plugin(ANY, {"class": "all|success|denial|error..."}),
    "loop": Plugin("", once=True),
    "metadata": Plugin(ANY, {}, once=True),
    "minimal 1.8.4-": Plugin("", reads_first_only=True),
    "multisocket 1.12.0-": Plugin("[1..]", once=True),
    "nsid": Plugin(ANY, once=True),
    "on": Plugin("startup|shutdown|certrenew WORD...", any_case=True),
    "pprof": Plugin("[ADDRESS]", {"block": "[INTEGER]"}, once=True),
    "prometheus -1.14.3": Plugin("[LISTENER]", once=True),
    "prometheus 1.14.3-": Plugin("[LISTENER]", {"runtime_metrics": "", "tls": "FILE"}, once=True),
    "ready -1.12.2": Plugin("[LISTENER]", once=True),
    "ready 1.12.2-": Plugin("[LISTENER]", _READY, once=True),
    "reload": Plugin("[INTERVAL] [JITTER]", reads_first_only=True),
    "rewrite": Plugin(ANY),
    "root": Plugin("WORD ;"),
    "secondary": Plugin(ANY, _SECONDARY),
    "template": Plugin("CLASS TYPE [WORD...]", _TEMPLATE),
    "timeouts 1.10.1-": Plugin("", _TIMEOUTS, needs_block=True),
    "tls -1.14.7": Plugin("FILE FILE [FILE]", _TLS, reads_first_only=True),
    "tls 1.14.7-": Plugin("[FILE] [FILE] [FILE]", _TLS, reads_first_only=True),
    "trace": Plugin("[WORD] [WORD]", _TRACE),
    "transfer 1.6.5-": Plugin(ANY, {"to": "RECEIVER...", "source 1.14.5-": "PEER"}, needs_block=True),
    "tsig 1.9.4-": Plugin(ANY, _TSIG, once=True),
    "view 1.10.0-": Plugin("WORD", {"expr": "WORD..."}, once=True),
    "whoami": Plugin("", reads_first_only=True),
    **_names("chaos, erratic, route53, proxy -1.5.0, federation -1.7.0, azure 1.6.2-, clouddns 1.6.3-"),
    **_names("sign 1.6.3-, quic 1.12.2-, nomad 1.13.0-"),
    **_names("grpc_server 1.14.0-, https 1.14.0-, https3 1.14.0-, proxyproto 1.14.2-, shed 1.14.7-"),
}

# node-cache is built from CoreDNS with only these, by its own release, and from these releases of CoreDNS.
NODE_CACHE_PLUGINS = _names(
    "bind, cache, debug, errors, forward, health, loadbalance, log, loop, pprof, prometheus, reload, whoami, "
    "template 1.15.13-, hosts 1.17.0-, rewrite 1.17.0-, trace 1.17.0-, dns64 1.21.3-, bufsize 1.22.7-, "
    "timeouts 1.26.8-"
)
NODE_CACHE_RELEASES = {"1.26.7": "1.13.1", "1.24.0": "1.11.3", "1.22.20": "1.10.0", "1.17.0": "1.7.0"}


def spans(table: Mapping[str, object], name: str) -> list[tuple[str, str, str]]:
    """Each key for `name`, with its first release and the first without it. Either may be empty."""
    found = []
    for key in [key for key in table if key.startswith(name)]:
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

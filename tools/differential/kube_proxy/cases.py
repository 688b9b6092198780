"""Changes to kube-proxy's fields and flags: each of them in turn, alone and in pairs."""

import re
import subprocess
from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

from gen.kube.versions import Version
from gen.schema import Node
from gen.schema.catalog import catalog_for
from tools.testbed.programs import kubernetes

Change = tuple[str, Any]  # a field's dotted path or a --flag, and its value

_NUMBERS = [-1001, -1, 0, 1, 5, 31, 32, 1001, 2**31]
_DURATIONS = ["-1s", "0s", "1ms", "5s", "31s", "1h", "2h", "30", "1d"]
_SUBNETS = ["10.244.0.0/16", "10.244.0.1/16", "010.244.0.0/16", "fd00::/56", "10.244.0.0", "10.0.0.0/33", ""]
_ADDRESSES = ["127.0.0.1", "0.0.0.0", "::", "127.0.0.01", "localhost", "127.0.0.256", ""]
_LISTENERS = [
    "0.0.0.0:10249",
    "0.0.0.0:10256",
    "0.0.0.0:10250",
    "[::]:10249",
    "127.0.0.1:0",
    ":10249",
    "[::1]",
    "0.0.0.0:70000",
    "127.0.0.1:10256",
    "127.0.0.1:10249",
    "localhost:10249",
]
_GATES = [
    *("AllAlpha", "AllBeta", "ContextualLogging", "LoggingAlphaOptions", "LoggingBetaOptions", "NodeSwap"),
    *("NFTablesProxyMode", "IPv6DualStack", "KubeProxyDrainingTerminatingNodes", "WinDSR", "NoSuchGate"),
]
# By a pattern for the name, in lower case and without dashes. The first that matches counts.
_VALUES: dict[str, list[Any]] = {
    "detectlocalmode": ["ClusterCIDR", "NodeCIDR", "BridgeInterface", "InterfaceNamePrefix", "nodeCIDR", ""],
    "^(proxy)?mode": ["iptables", "ipvs", "nftables", "userspace", "kernelspace", "IPVS", ""],
    "(healthz|metrics)bindaddress": [*_ADDRESSES, *_LISTENERS],
    "bindaddress$": [*_ADDRESSES, "0.0.0.0:10249"],
    "clustercidr": [*_SUBNETS, "10.244.0.0/16,fd00::/56", "10.244.0.0/16,10.245.0.0/16", "10.244.0.0/16,"],
    "nodeportaddresses|excludecidrs": [
        *([each] for each in [*_SUBNETS, "primary", "localhost"]),
        *(["primary", "10.0.0.0/8"], ["10.0.0.0/8", "primary"], ["10.0.0.0/8", "fd00::/8"]),
        *(["10.0.0.0/8", ""], ["10.0.0.0/8", " fd00::/8"], ['"10.0.0.0/8']),
    ],
    "featuregates": [{name: is_on} for name in _GATES for is_on in (True, False)],
    "format$": ["text", "json", "JSON", ""],
    r"logging\.vmodule": [[{"filePattern": each, "verbosity": 2}] for each in ("proxier*", "", "a=b", "a,b")],
    "vmodule": ["proxier*=2", "proxier", "=2", "a=b", "a=-1", "a=2147483648", "a=1,b=2,", ""],
    "^v$": [-1, 0, 5, "08", "+1", "0x1", 2**31, "many"],
    "^version$": [True, False, "raw", "v1.2.3", "v", "a"],
    "^(healthz|metrics)port$": [-1, 0, 10249, 10256, 70000, "many"],
    "buffersize": ["0", "0Ki", "1Ki", "-1", "much"],
    "hiddenmetrics": ["1.29", "1.30", "1.33", "1.34", "v1.33"],
    "portrange": ["30000-32767", "20-10", "20+10", "70000", "a"],
    "contenttype": ["application/json", "application/vnd.kubernetes.protobuf", "json", "a b", ""],
    "kubeconfig": ["/var/lib/kube-proxy/kubeconfig.conf", "/var/lib/kube-proxy/absent", "/run/absent", ""],
    "master": ["http://127.0.0.1:6443", "http://[", ""],
    "hostnameoverride": ["node", "NODE", " "],
    "scheduler": ["rr", "lc", "fastest"],
}
# In the order in which they are tried on a field's format and types, or on a flag's type.
_BY_TYPE: dict[str, list[Any]] = {
    "duration": _DURATIONS,
    "bool": [True, False, "maybe"],
    "int|Level": [*_NUMBERS, "many"],
    "number|float": [-1, 0, 0.5, 100, "many"],
    "": ["a", "a b", ""],
}
_NOT_FLAGS = (
    "logtostderr",
    "log-dir",
    "udp-timeout",
    "cleanup-ipvs",
    "resource-container",
    "enable-dsr",
    "vv",
)
_NOT_IN_HELP = ("--healthz-port", "--metrics-port")
# Settings that are judged together. Two picked at random seldom are.
_RELATED = (
    *("log|featuregates|^v$|vmodule", "syncperiod", "detectlocal|^pod|clustercidr"),
    *("bindaddress|port$", "qps|burst"),
)


class Case(NamedTuple):
    mode: str
    changes: tuple[Change, ...]
    has_file: bool  # the addon's; without one, the flags are those of a pod that is validated

    def __str__(self) -> str:
        return f"mode={self.mode!r} {dict(self.changes)}{'' if self.has_file else ' with no file'}"


def cases(version: Version, random: Random) -> Iterator[Case]:
    fields = dict(_fields(catalog_for(version).definition("KubeProxyConfiguration"), ""))
    flags = dict(_flags(version.minor))
    modes = ["", "iptables", "ipvs", *(["nftables"] if version.since("1.29") else [])]
    turns = [(name, True) for name in (*fields, *fields, *flags)] + [(name, False) for name in flags]
    random.shuffle(turns)
    for name, has_file in cycle(turns):
        choices, names = fields | flags if has_file else flags, [name]
        if random.random() < 0.5:
            groups = [each for each in _RELATED if re.search(each, _plain(name))] or [""]
            names.append(random.choice([each for each in choices if re.search(groups[0], _plain(each))]))
        own = [mode for mode in modes if mode and _plain(name).startswith(mode)]
        mode = random.choice(modes + own * 4)
        yield Case(mode, tuple({each: random.choice(choices[each]) for each in names}.items()), has_file)


def _plain(name: str) -> str:
    return name.replace("-", "").lower()


def _values(name: str, type_name: str) -> list[Any]:
    named = [values for pattern, values in _VALUES.items() if re.search(pattern, _plain(name))]
    return (named or [values for pattern, values in _BY_TYPE.items() if re.search(pattern, type_name)])[0]


def _fields(schema: Node, prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for name, node in schema["properties"].items():
        if "properties" in node:
            yield from _fields(node, f"{prefix}{name}.")
        elif name not in ("apiVersion", "kind"):
            yield prefix + name, _values(prefix + name, f"{node.get('format')} {node['type']}")


def _flags(minor: int) -> Iterator[tuple[str, list[Any]]]:
    """From the program's own help, so that a gap in our data shows."""
    command = ["unshare", "--map-root-user", "--net", str(kubernetes(minor) / "kube-proxy"), "--help"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    yield from ((f"--{name}", [True, "1s"]) for name in _NOT_FLAGS)
    yield from ((name, [_as_text(each) for each in _values(name, "int")]) for name in _NOT_IN_HELP)
    for name, type_name in re.findall(r"^ {2}(?:-\w, | {4})(--[\w-]+)(?: (\S+))?", text, re.MULTILINE):
        yield name, [_as_text(each) for each in _values(name, type_name or "bool")]


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ",".join(f"{key}={_as_text(item)}" for key, item in value.items())
    return (
        ",".join(value)
        if isinstance(value, list)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )

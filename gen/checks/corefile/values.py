"""The kinds of value that plugins take."""

import ipaddress
import re
from collections.abc import Callable

from gen.kube.coredns_plugins import FORWARDS_TO_NAMES, RECORD_TYPES
from gen.kube.durations import parse_duration
from gen.kube.networks import is_ip
from gen.kube.versions import Version

_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_HOST_AND_PORT = re.compile(r"(?:\[([^]]*)\]|([^:\[\]]*)):([^:\[\]]*)")
_LITERAL = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^]])*\]")  # in a pattern
# In a Go template. What is never closed runs to the end, so that no text is read twice.
_QUOTED = r"""(?>/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\])*+"?|`[^`]*+`?|'(?:\\.|[^'\\])*+'?)"""
_ACTION = rf"\{{\{{((?:{_QUOTED}|[^{{}}])*+)\}}\}}"
_CODES = "NOERROR|FORMERR|SERVFAIL|NXDOMAIN|NOTIMPL?|REFUSED|YX[A-Z]+|NXRRSET|NOTAUTH|NOTZONE|BAD[A-Z]+"


def _within(text: str, least: str, most: str) -> bool:
    return bool(_INTEGER.fullmatch(text)) and float(least or "-inf") <= int(text) <= float(most or "inf")


def _lasts(text: str, least: float, most: float = float("inf")) -> bool:
    try:
        return least <= parse_duration(text) <= most
    except ValueError:
        return False


def is_address(text: str) -> bool:
    """Go also takes a service's name for the port, but the image has no list of those."""
    match = _HOST_AND_PORT.fullmatch(text)
    return match is not None and (match[3] in ("", "http", "https") or _within(match[3], "0", "65535"))


def _host(text: str) -> str:
    match = _HOST_AND_PORT.fullmatch(text)
    return (match[1] or match[2] or "" if match else text.strip("[]")).partition("%")[0]


def _is_server(text: str) -> bool:
    """An address, or a file that lists some. A folder reads as empty."""
    return is_ip(_host(text)) or text == "." or ("/" in text and not text[0].isdigit())


def _is_network(text: str) -> bool:
    try:
        return bool(ipaddress.ip_interface(text))
    except ValueError:
        return False


def _is_pattern(text: str) -> bool:
    """Only faults that Go's dialect is sure to have: it is not Python's."""
    if "\\Q" in text:
        return True
    bare = _LITERAL.sub("x", text)
    return bare.count("(") == bare.count(")") and not re.search(r"\[|\\|(?:^|[(|])[*+]|\(\?<?[=!]", bare)


def count_groups(pattern: str) -> int:
    """Never too few."""
    return len(re.findall(r"\((?!\?[^P<])", pattern if "\\Q" in pattern else _LITERAL.sub("x", pattern)))


def _is_template(text: str) -> bool:
    """Whether each action is closed, and names no field without its dot: no function has a capital."""
    if not re.fullmatch(rf"(?s)(?:{_ACTION}|(?!\{{\{{).)*+", text):
        return False
    actions = re.sub(f"(?s){_QUOTED}", "", " ".join(re.findall(f"(?s){_ACTION}", text)))
    return not re.search(r"(?<![\w.$])[A-Z]", actions)


def _is_ttl_range(text: str) -> bool:
    match = re.fullmatch(r"(?=-?\d)(\d{0,20})(?:-(\d{0,20}))?", text)
    return match is not None and int(match[1] or 0) <= int(match[2] or 2**32 - 1) < 2**32


def is_zone(text: str) -> bool:
    name = re.sub(r"^(?:dns|tls|grpc|https3?|quic)://", "", text)
    if ":" in name and "/" not in name.rpartition(":")[2]:
        name, _, port = name.rpartition(":")
        if not _INTEGER.fullmatch(port):
            return False
    return name in ("", ".") or all(0 < len(label) < 64 for label in name.removesuffix(".").split("."))


_KINDS: dict[str, tuple[str, Callable[[str], object]]] = {
    "ADDRESS": ("an address such as :8080", is_address),
    "CAPTURE": ("a regular expression with a group", lambda text: "(" in text and _is_pattern(text)),
    "CLASS": ("a class such as IN or ANY", re.compile("IN|CS|CH|HS|NONE|ANY").fullmatch),
    "CODE": ("a response code such as NXDOMAIN", re.compile(_CODES).fullmatch),
    "DEADLINE": ("1s to 24h", lambda text: _within(text, "1", "86400") or _lasts(text, 1, 86400)),
    "DURATION": ("a duration such as 5s", lambda text: _lasts(text, float("-inf"))),
    "INTEGER": ("a whole number", _INTEGER.fullmatch),
    "INTERFACE": (
        "an IP address or an interface's name",
        lambda text: is_ip(text) or re.fullmatch(r"(?![-\d.]+$)[\w.@-]{1,15}", text),
    ),
    "INTERVAL": ("a duration of 2s or more", lambda text: _lasts(text, 2)),
    "JITTER": ("a duration of 1s or more", lambda text: _lasts(text, 1)),
    "LISTENER": ("an address such as :8080", _HOST_AND_PORT.fullmatch),  # that may fail to listen
    "NETWORK": ("an IP address or a CIDR", _is_network),
    "PATTERN": ("a regular expression", _is_pattern),
    "PEER": ("an IP address", lambda text: is_ip(_host(text))),
    "PERCENTAGE": ("10% to 90%", lambda text: text.endswith("%") and _within(text[:-1], "10", "90")),
    "PERIOD": ("a duration such as 5s", lambda text: _lasts(text, 0)),
    "PREFIX": (
        "an IPv6 prefix of 32 to 96 bits, in steps of 8",
        lambda text: _is_network(text) and re.fullmatch(".*:.*/(?:32|40|48|56|64|72|80|88|96)", text),
    ),
    "RECEIVER": ("an IP address or *", lambda text: text == "*" or is_ip(_host(text))),
    "REFRESH": ("immediate or verify", lambda text: text.lower() in ("immediate", "verify")),
    "SECONDS": ("1 second or more", lambda text: not _within(text, "", "0")),
    "SERVER": (
        "an IP address or a file",
        lambda text: text.startswith("unix://") or _is_server(text.rpartition("://")[2]),
    ),
    "TEMPLATE": ('a Go template in quotes, like "{{ .Name }} 60 IN A 192.0.2.1"', _is_template),
    "TIMEOUT": ("a duration above 0, such as 5s", lambda text: _lasts(text, 1e-10)),
    "TTLS": ("a number of seconds, or a range like 5-30", _is_ttl_range),
    "TYPE": ("a record type such as A or ANY", lambda text: text in RECORD_TYPES.split()),
    "ZONE": ("a zone", is_zone),
}


def wanted(kind: str, text: str, release: Version) -> str:
    """What should stand in place of `text`. Empty if it fits."""
    if kind == "UPSTREAM":
        return _upstream(text, release)
    if kind in ("WORD", "FILE", "DATA") or (kind == "JITTER" and _is_no_jitter(text, release)):
        return ""
    if kind in _KINDS:
        description, fits = _KINDS[kind]
        return "" if fits(text) else description
    least, dots, most = kind.partition("..")
    if dots:
        return "" if _within(text, least, most) else f"a whole number from {least}{most and ' to '}{most}"
    return "" if text in kind.split("|") else kind.replace("|", " or ")


def _is_no_jitter(text: str, release: Version) -> bool:
    return release.since("1.14.2") and _lasts(text, 0) and not parse_duration(text)


def _upstream(text: str, release: Version) -> str:
    scheme, _, rest = text.rpartition("://")
    schemes = ("dns", "tls", "https") if release.since("1.14.5") else ("dns", "tls")
    if scheme and scheme not in schemes:
        return f"a server that speaks {' or '.join(schemes)}"
    if _is_server(rest):
        return ""
    if not release.since(FORWARDS_TO_NAMES):
        return f"an IP address or a file (names work from CoreDNS {FORWARDS_TO_NAMES})"
    return "" if re.fullmatch(r"(?![\d.]+$)[\w.-]+", _host(rest)) else "an IP address, a file or a name"

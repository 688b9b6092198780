"""The functions that Kubernetes adds to CEL.

The runtime has no room for new types, so a quantity, a URL or an address is a map of one key, its type.
"""

import re
from collections.abc import Callable, Iterator
from ipaddress import IPv4Interface, IPv6Interface, ip_interface
from itertools import islice
from typing import Any
from urllib.parse import parse_qs, quote

from gen.kube import names
from gen.kube.crd_formats import crd_format
from gen.kube.go_patterns import go_pattern
from gen.kube.networks import Address, parse_cidr, parse_ip
from gen.kube.quantities import UNIT, parse_quantity
from gen.kube.urls import Url, parse_request_uri

REFUSED = "refused: "  # starts the errors that the server's function gives too
Boxed = dict[str, str]

_NUMBER = "0|[1-9][0-9]*"
_WORD = f"(?:{_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_SEMVER = rf"({_NUMBER})\.({_NUMBER})\.({_NUMBER})(?:-({_WORD}(?:\.{_WORD})*))?(?:\+[\w-]+(?:\.[\w-]+)*)?"
_NAMES: dict[str, Callable[[str], str | None]] = {
    "dns1123Label": names.dns_label_problem,
    "dns1123Subdomain": names.dns_subdomain_problem,
    "dns1035Label": names.service_name_problem,
    "qualifiedName": names.label_key_problem,
    "labelValue": names.label_value_problem,
}
_FORMATS = (
    *_NAMES,
    *(f"{name}Prefix" for name in _NAMES if "dns" in name),
    "uri",
    "uuid",
    "byte",
    "date",
    "datetime",
)


def _quantity(text: str) -> str:
    if re.fullmatch(r"[+-]?\.?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?", text) and text:
        raise NotImplementedError  # Go takes some quantities that have no digits
    return str(parse_quantity(text))


def _ip(text: str) -> str:
    if getattr(address := parse_ip(text), "ipv4_mapped", None):
        raise ValueError("it is an IPv4 address in the form of IPv6")
    return str(address)


def _cidr(text: str) -> str:
    address, _, length = text.partition("/")
    if length != str(parse_cidr(text).prefixlen):
        raise ValueError("the prefix length has a leading zero")
    return f"{_ip(address)}/{length}"


def _url(text: str) -> str:
    parse_request_uri(text)
    return text


def _semver(text: str) -> str:
    if not re.fullmatch(_SEMVER, text, re.ASCII):
        raise ValueError("write it like 1.2.3")
    return text.partition("+")[0]


def _constructors(kind: str, test: str, read: Callable[[str], str]) -> dict[str, Callable[..., Any]]:
    def make(text: str) -> Boxed:
        try:
            return {kind: read(text)}
        except ValueError:
            raise ValueError(f"{REFUSED}{kind}() cannot read its argument") from None

    def fits(text: str) -> bool:
        try:
            read(text)
        except ValueError:
            return False
        return True

    return {f"{kind}(string)": make, f"{test}(string)": fits}


def _amount(value: Boxed | int) -> int:
    return value * UNIT if isinstance(value, int) else int(value["quantity"])


def _whole(value: Boxed) -> int:
    if _amount(value) % UNIT or abs(_amount(value)) >= 10**18 * UNIT:
        raise NotImplementedError  # Go's answer depends on how the quantity was written
    return _amount(value) // UNIT


def _rank(value: Boxed) -> Any:
    if "quantity" in value:
        return _amount(value)
    release, _, early = value["semver"].partition("-")
    words = [(0, int(word), "") if word.isdigit() else (1, 0, word) for word in early.split(".")]
    return [*map(int, release.split("."))], not early, words


def _address(value: Boxed | str) -> Address:
    return parse_ip(_ip(value) if isinstance(value, str) else value["ip"])


def _prefix(value: Boxed | str) -> IPv4Interface | IPv6Interface:
    return ip_interface(_cidr(value) if isinstance(value, str) else value["cidr"])


def _contains(outer: Boxed, inner: Boxed | str) -> bool:
    network, other = _prefix(outer).network, _prefix(inner).network
    return other.network_address in network and other.prefixlen >= network.prefixlen


def _is_global_unicast(value: Boxed) -> bool:
    ip = _address(value)
    special = ip.is_unspecified or ip.is_loopback or ip.is_multicast or ip.is_link_local
    return not special and str(ip) != "255.255.255.255"


def _is_link_local_multicast(value: Boxed) -> bool:
    packed = _address(value).packed
    return packed[:3] == b"\xe0\0\0" if len(packed) == 4 else packed[0] == 0xFF and packed[1] & 0xF == 2


def _parts(value: Boxed) -> Url:
    return parse_request_uri(value["url"].partition("#")[0])


def _find_all(text: str, pattern: str, most: int = -1) -> list[str]:
    def matches() -> Iterator[str]:
        end = -1
        for found in go_pattern(pattern).finditer(text):
            if found.end() > end:  # Go passes over an empty match that touches the one before
                yield found[0]
            end = found.end()

    return list(islice(matches(), most if most >= 0 else None))


def _format_problems(named: Boxed, text: str) -> list[list[str]]:
    """An optional list, as a list of at most one."""
    name = named["format"]
    if known := crd_format(name):
        return [] if known.accepts(text) else [[f"it is not {known.noun}"]]
    if name.endswith("Prefix") and len(text) > 1 and text.endswith("-"):
        text = text[:-2] + "a"
    problem = _NAMES[name.removesuffix("Prefix")](text)
    return [[problem]] if problem else []


def _format(name: str) -> Callable[[], Boxed]:
    return lambda: {"format": name}


def _extreme(choose: Callable[[list[Any]], Any]) -> Callable[[list[Any]], Any]:
    def extreme(items: list[Any]) -> Any:
        if not items:
            raise ValueError(f"{REFUSED}an empty list has no {choose.__name__}()")
        return choose(items)

    return extreme


# By signature. A type before the name makes the function a method of that type.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "list.isSorted()": lambda items: items == sorted(items),
    "list.sum()": sum,
    "list.min()": _extreme(min),
    "list.max()": _extreme(max),
    "sets.contains(list,list)": lambda one, other: all(each in one for each in other),
    "sets.intersects(list,list)": lambda one, other: any(each in one for each in other),
    "sets.equivalent(list,list)": lambda one, other: all(
        each in one and each in other for each in one + other
    ),
    **{
        f"list.{name}({kind})": find
        for name, find in {
            "indexOf": lambda items, item: items.index(item) if item in items else -1,
            "lastIndexOf": lambda items, item: max(
                (i for i, each in enumerate(items) if each == item), default=-1
            ),
        }.items()
        for kind in ("string", "int", "double", "bool")
    },
    "string.find(string)": lambda text, pattern: "".join(_find_all(text, pattern, 1)),
    "string.findAll(string)": _find_all,
    "string.findAll(string,int)": _find_all,
    **_constructors("quantity", "isQuantity", _quantity),
    "sign(map)": lambda value: (_amount(value) > 0) - (_amount(value) < 0),
    "map.asInteger()": _whole,
    "map.asApproximateFloat()": lambda value: _amount(value) / UNIT,
    **dict.fromkeys(
        ("map.add(map)", "map.add(int)"), lambda a, b: {"quantity": str(_amount(a) + _amount(b))}
    ),
    **dict.fromkeys(
        ("map.sub(map)", "map.sub(int)"), lambda a, b: {"quantity": str(_amount(a) - _amount(b))}
    ),
    "map.isGreaterThan(map)": lambda one, other: _rank(one) > _rank(other),
    "map.isLessThan(map)": lambda one, other: _rank(one) < _rank(other),
    "map.compareTo(map)": lambda one, other: (_rank(one) > _rank(other)) - (_rank(one) < _rank(other)),
    **_constructors("semver", "isSemver", _semver),
    "map.major()": lambda value: _rank(value)[0][0],
    "map.minor()": lambda value: _rank(value)[0][1],
    "map.patch()": lambda value: _rank(value)[0][2],
    **_constructors("url", "isURL", _url),
    "map.getScheme()": lambda value: _parts(value).scheme,
    "map.getHost()": lambda value: _parts(value).host,
    "map.getHostname()": lambda value: _parts(value).hostname,
    "map.getPort()": lambda value: _parts(value).port,
    "map.getEscapedPath()": lambda value: quote(_parts(value).path, "/%!$&'()*+,;=:@[]"),
    "map.getQuery()": lambda value: parse_qs(_parts(value).query, keep_blank_values=True),
    **_constructors("ip", "isIP", _ip),
    "ip.isCanonical(string)": lambda text: _ip(text) == text,
    "map.family()": lambda value: _address(value).version,
    "map.isUnspecified()": lambda value: _address(value).is_unspecified,
    "map.isLoopback()": lambda value: _address(value).is_loopback,
    "map.isLinkLocalUnicast()": lambda value: _address(value).is_link_local,
    "map.isLinkLocalMulticast()": _is_link_local_multicast,
    "map.isGlobalUnicast()": _is_global_unicast,
    **_constructors("cidr", "isCIDR", _cidr),
    **dict.fromkeys(
        ("map.containsIP(map)", "map.containsIP(string)"),
        lambda outer, ip: _address(ip) in _prefix(outer).network,
    ),
    **dict.fromkeys(("map.containsCIDR(map)", "map.containsCIDR(string)"), _contains),
    "map.ip()": lambda value: {"ip": str(_prefix(value).ip)},
    "map.masked()": lambda value: {"cidr": str(_prefix(value).network)},
    "map.prefixLength()": lambda value: _prefix(value).network.prefixlen,
    "string(map)": lambda value: value.get("ip") or value["cidr"],
    **{f"format.{name}()": _format(name) for name in _FORMATS},
    "map.validate(string)": _format_problems,
}

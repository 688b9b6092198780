"""Reads the value of a kubelet flag by its Go type, into what a configuration file would hold."""

import re
from collections.abc import Callable

from gen.checks.config.kubelet_flag_names import THRESHOLD_FLAGS
from gen.diagnostics import quote
from gen.kube.durations import parse_duration
from gen.kube.networks import is_ip, parse_ip
from gen.kube.quantities import parse_quantity
from gen.kube.taints import parse_taint

_BOOLEANS = {
    **dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False),
}


def read_flag_value(name: str, go_type: str, text: str) -> object:
    """Raises ValueError, with advice. A type that is not known here stays text."""
    if name in THRESHOLD_FLAGS:
        return _pairs(text, "<")
    if name == "node-labels":  # the only map whose keys need no value
        return _pairs(",".join(item if "=" in item else f"{item}=" for item in _items(text)))
    return _READERS.get(name if name in _OWN_SYNTAX else go_type, str)(text)


def _node_addresses(text: str) -> str:
    addresses = [parse_ip(item.strip()) for item in _items(text) if is_ip(item.strip())]
    if len({each.version for each in addresses}) < len(addresses):
        raise ValueError("write at most one address of each IP family")
    if len(addresses) > 1 and any(each.is_unspecified for each in addresses):
        raise ValueError("0.0.0.0 and :: must stand alone")
    return text


def _reserved_memory(text: str) -> list[dict[str, object]]:
    nodes: list[dict[str, object]] = []
    for part in text.split(";") if text else ():
        match = re.fullmatch(r"([+-]?[0-9]{1,9}):([^:]+)", part)
        if not match:
            raise ValueError("write it like 0:memory=1Gi;1:memory=2Gi")
        limits = {name: _kept_if(parse_quantity)(amount) for name, amount in _pairs(match[2]).items()}
        nodes.append({"numaNode": int(match[1]), "limits": limits})
    return nodes


def _module_levels(text: str) -> list[dict[str, object]]:
    return [{"filePattern": name, "verbosity": _integer(31)(level)} for name, level in _pairs(text).items()]


def _headers(text: str) -> str:
    _pairs(text, ":")
    return text


def _boolean(text: str) -> bool:
    if text not in _BOOLEANS:
        raise ValueError(f"write true or false, not {quote(text)}")
    return _BOOLEANS[text]


def _integer(bits: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        # To Go, a leading zero means octal.
        digits = re.sub(r"^([+-]?)0(?=[0-9_])", r"\g<1>0o", text)
        try:
            number = int(digits, 0)
        except ValueError:
            raise ValueError("write a whole number") from None
        if text != text.strip() or not text.isascii() or not -(2**bits) <= number < 2**bits:
            raise ValueError(f"write a whole number of at most {2**bits - 1}")
        return number

    return read


def _items(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def _pairs(text: str, separator: str = "=") -> dict[str, str]:
    parts = [item.partition(separator) for item in _items(text)]
    if not all(found for _, found, _ in parts):
        raise ValueError(f"write name{separator}value, with commas between several")
    return {key.strip(): value.strip() for key, _, value in parts}


def _one_pair(text: str) -> dict[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ValueError("write name=value")
    return {key.strip(): value.strip()}


def _kept_if(parse: Callable[[str], object]) -> Callable[[str], str]:
    def read(text: str) -> str:
        parse(text)
        return text

    return read


_OWN_SYNTAX = ("manifest-url-header", "node-ip", "reserved-memory", "vmodule")
_READERS: dict[str, Callable[[str], object]] = {
    "bool": _boolean,
    "duration": _kept_if(parse_duration),
    "int": _integer(63),
    "int32": _integer(31),
    "ip": _kept_if(lambda text: text and parse_ip(text.strip())),
    "Level": _integer(31),
    "manifest-url-header": _headers,
    "node-ip": _node_addresses,
    "reserved-memory": _reserved_memory,
    "vmodule": _module_levels,
    "mapStringBool": lambda text: {key: _boolean(value) for key, value in _pairs(text).items()},
    "mapStringString": _pairs,
    "onePair": _one_pair,
    "quantity": _kept_if(parse_quantity),
    "strings": _items,
    "uint": _integer(64),
    "[]v1.Taint": lambda text: [parse_taint(item) for item in _items(text)],
}

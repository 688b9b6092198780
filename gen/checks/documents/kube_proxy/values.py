"""kube-proxy's own syntax for a value. Each function raises ValueError, with advice."""

import csv
import re
from collections.abc import Callable

from gen.kube.durations import parse_duration
from gen.kube.networks import Address, parse_api_cidr, parse_api_ip

_LOUDEST = 2**31 - 1


def parse_listener(text: str, lowest_port: int = 1) -> tuple[Address, int | None]:
    match = re.fullmatch(r"(?:\[(.*)\]|([^:]*)):\+?0*([0-9]{1,5})", text)
    try:
        address = parse_api_ip(match[1] or match[2] or "" if match else text)
    except ValueError:
        raise ValueError("write an IP address, with or without a port, like 0.0.0.0:10249") from None
    if match and not lowest_port <= int(match[3]) <= 65535:
        raise ValueError("the port must be from 1 to 65535")
    return address, int(match[3]) if match else None


def parse_cluster_cidr(text: str) -> None:
    families = [parse_api_cidr(part).version for part in text.split(",")]
    if len(set(families)) < len(families):
        raise ValueError("give one subnet, or one of IPv4 and one of IPv6")


def parse_port_range(text: str) -> None:
    match = re.fullmatch(r"([0-9]{1,5})(?:([-+])([0-9]{1,5}))?", text.strip())
    if match:
        first, other = int(match[1]), int(match[3] or match[1])
        if first <= (first + other if match[2] == "+" else other) <= 65535:
            return
    raise ValueError("write it like 30000-32767")


def read_flag(name: str, go_type: str, text: str) -> object:
    """The value as a file would hold it. kube-proxy parses it even where a file then replaces it."""
    from gen.checks.config.kubelet_flag_values import read_flag_value

    if reader := _READERS.get(name) or _READERS.get(go_type):
        return reader(text)
    if name == "version" and text != "raw" and not text.startswith("v"):
        go_type = "bool"
    return read_flag_value(name, go_type, text)


def _level(text: str) -> int:
    if not (match := re.fullmatch("0*([0-9]{1,10})", text)) or int(match[1]) > _LOUDEST:
        raise ValueError(f"write a whole number from 0 to {_LOUDEST}")
    return int(match[1])


def _module_levels(text: str) -> list[dict[str, object]]:
    pairs = [item.partition("=") for item in text.split(",") if item]
    if not all(pattern and level for pattern, _, level in pairs):
        raise ValueError("write pattern=level, with commas between several")
    return [{"filePattern": pattern, "verbosity": _level(level)} for pattern, _, level in pairs]


def _number(text: str) -> float:
    if not re.fullmatch(r"(?i)[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?|inf(inity)?)", text):
        raise ValueError("write a number")
    return float(text)


def _row(text: str) -> list[str]:
    """A list is a row of CSV, so a stray comma gives an empty item."""
    try:
        return next(csv.reader([text], strict=True))
    except csv.Error:
        raise ValueError("write the items with commas between them, and no quotes") from None


def _text_for(parse: Callable[[str], object]) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text:
            parse(text)
        return text

    return read


def _parse_server(text: str) -> None:
    if not re.fullmatch(r"(\w+://|(?!\w+://))([^\s/\[\]]*|\[[^\s\]]+\](:\d+)?)(/.*)?", text):
        raise ValueError("write a URL, like https://api.example.com:6443")


def _parse_node_name(text: str) -> None:
    if text.isspace():
        raise ValueError("write the node's name")


def _format(text: str) -> str:
    if not text:
        raise ValueError("use text or json")
    return text


def _interval(text: str) -> str:
    if not parse_duration(text):
        raise ValueError("it must be longer than 0s")
    return text


# By a flag's name, else by its type.
_READERS: dict[str, Callable[[str], object]] = {
    "bind-address": _text_for(parse_api_ip),
    "hostname-override": _text_for(_parse_node_name),
    "log-flush-frequency": _interval,
    "logging-format": _format,
    "master": _text_for(_parse_server),
    "v": _level,
    "vmodule": _module_levels,
    "float32": _number,
    "ipport": _text_for(lambda text: parse_listener(text, lowest_port=0)),
    "port-range": _text_for(parse_port_range),
    "strings": _row,
}

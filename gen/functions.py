"""The filters and tests that templates get besides Jinja's own. All are pure."""

import base64
import hashlib
import re
import shlex
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from gen.diagnostics import choices_hint
from gen.field import Field
from gen.kube.durations import parse_duration
from gen.kube.images import parse_image
from gen.kube.networks import is_ip, join_endpoint, parse_cidr, parse_endpoint, parse_ip
from gen.kube.quantities import UNIT, parse_quantity
from gen.kube.selectors import parse_selector, selects
from gen.kube.versions import parse_version
from gen.merge import merge
from gen.schema.formats import FORMATS
from gen.values import Embedded, derived, origin_of
from gen.yamlio import write_documents


def text(value: Any) -> str:
    """A scalar as it stands inside a longer string."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return derived(str(value), value)
    if value is None or isinstance(value, dict | list):
        what = "an unset value" if value is None else "a mapping or a list"
        raise ValueError(f"{what} cannot be part of a text; test it with if, or use the yaml or join filter")
    return str(value)


def joined(parts: list[Any]) -> str:
    """The parts as one text, placed where the first of them that a user typed stands."""
    whole = "".join([text(part) for part in parts])
    embedded = [document for part in parts if isinstance(part, Embedded) for document in part.documents]
    if embedded and all(isinstance(document, dict) and "kind" in document for document in embedded):
        return _embedded(whole, embedded)
    return derived(whole, *parts)


def to_yaml(*documents: Any) -> str:
    """Keys are sorted, so that their order in a config restarts no pod."""
    return _embedded("---\n".join(write_documents(map(_sorted, documents))), list(documents))


def _embedded(whole: str, documents: list[Any]) -> Embedded:
    result = Embedded(whole)
    result.documents, result.origin = documents, next(filter(None, map(origin_of, documents)), None)
    return result


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: (key != "apiVersion", key != "kind", key != "name", key))
        return {key: _sorted(value[key]) for key in keys}
    return [_sorted(item) for item in value] if isinstance(value, list) else value


def merged(*layers: Any) -> Any:
    return reduce(merge, (layer for layer in layers if layer is not None), {})


def values_at(tree: Any, path: str) -> list[Any]:
    """What stands at a dotted path, where * is each item of a list. Other shapes give nothing."""
    fields = [Field(tree)]
    for step in path.split("."):
        fields = [
            child for field in fields for child in (field if step == "*" else [field[step]]) if child.is_set
        ]
    return [field.value for field in fields]


def flags(arguments: Mapping[str, Any] | list[Any] | None) -> list[str]:
    """Any form of `extraArgs` as a list of `--name=value`. In a map, an unset value gives no flag."""
    if isinstance(arguments, Mapping):
        return [_flag(name, arguments[name]) for name in sorted(arguments) if arguments[name] is not None]
    return [item if isinstance(item, str) else _flag(item["name"], item["value"]) for item in arguments or ()]


def _flag(name: str, value: Any) -> str:
    return derived(f"--{name.removeprefix('--')}={text(value)}", name, value)


def flag_name(flag: str) -> str:
    return flag.lstrip("-").partition("=")[0].replace("_", "-")


def pairs(mapping: Mapping[str, Any]) -> str:
    """`a=1,b=2`, as flags take a map."""
    return ",".join(f"{key}={text(mapping[key])}" for key in sorted(mapping))


def named(items: list[Any]) -> list[Any]:
    """Names as objects with a name."""
    return [derived({"name": item}, item) if isinstance(item, str) else item for item in items]


_SYSTEMD = {"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$", "\n": "\\n", "\t": "\\t"}


def systemd(argument: str) -> str:
    """One argument of an ExecStart line, which reaches the program exactly."""
    # systemd refuses a line that holds a noncharacter, so those go in as bytes, like the controls.
    special = r'[\\"%$\x00-\x1f\x7f\ufdd0-\ufdef\ufffe\uffff\U0001fffe-\U0010ffff]'
    escaped = re.sub(special, lambda found: _SYSTEMD.get(found[0]) or _bytes(found[0]), text(argument))
    return f'"{escaped}"'


def _bytes(character: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in character.encode())


def cidr_host(cidr: str, number: int) -> str:
    network = parse_cidr(cidr)
    return str(network[number]) if number < network.num_addresses else ""


def overlapping(cidr: str, other: str) -> bool:
    one, another = parse_cidr(cidr), parse_cidr(other)
    return one.version == another.version and one.overlaps(another)


def endpoint(address: str, default_port: int) -> str:
    host, port = parse_endpoint(address)
    return join_endpoint(host, port or default_port)


def endpoint_ip(address: str) -> str | None:
    """The IP address of `host[:port]`, in the one spelling that compares equal. None for a name."""
    host, _ = parse_endpoint(address)
    if not is_ip(host):
        return None
    ip = parse_ip(host)
    return str(getattr(ip, "ipv4_mapped", None) or ip)


def image_version(image: str) -> str | None:
    version = parse_image(image).version
    return str(version) if version else None


FILTERS: dict[str, Callable[..., Any]] = {
    "b64encode": lambda value: base64.b64encode(text(value).encode()).decode(),
    "choices_hint": choices_hint,
    "cidr_host": cidr_host,
    "endpoint": endpoint,
    "endpoint_ip": endpoint_ip,
    "find_all": lambda value, pattern: [found[0] for found in re.finditer(pattern, text(value))],
    "flag_name": flag_name,
    "flags": flags,
    "image_version": image_version,
    "merge": merged,
    "named": named,
    "pairs": pairs,
    "quantity": lambda value: parse_quantity(value) / UNIT,
    "reverse_name": lambda address: parse_ip(address).reverse_pointer,
    "seconds": parse_duration,
    "sha256": lambda value: hashlib.sha256(text(value).encode()).hexdigest(),
    "shell": lambda value: shlex.quote(text(value)),
    "systemd": systemd,
    "text": lambda value: joined([value]),
    "values_at": values_at,
    "yaml": to_yaml,
    "yaml_documents": lambda documents: to_yaml(*documents),
}
TESTS: dict[str, Callable[..., bool]] = {
    "before": lambda version, release: not parse_version(version).since(str(release)),
    "ipv6": lambda address: ":" in address,
    "matching": lambda value, pattern: re.fullmatch(pattern, text(value)) is not None,
    "overlapping": overlapping,
    "selected_by": lambda labels, selector: selects(parse_selector(selector), labels),
    "since": lambda version, release: parse_version(version).since(str(release)),
    "valid": lambda value, name: isinstance(value, str) and FORMATS[name].accepts(value),
}

"""The filters and tests that templates get besides Jinja's own. All are pure."""

import base64
import hashlib
import re
import shlex
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from jinja2 import Undefined

from gen.diagnostics import choices_hint
from gen.files.yaml import write_documents
from gen.kube.durations import parse_duration
from gen.kube.flags import flag_name, flags
from gen.kube.images import parse_image
from gen.kube.networks import (
    cidr_host,
    endpoint,
    endpoint_ip,
    overlapping,
    parse_ip,
)
from gen.kube.quantities import UNIT, parse_quantity
from gen.kube.selectors import parse_selector, selects
from gen.kube.versions import parse_version
from gen.schema.formats import FORMATS
from gen.values.field import Field
from gen.values.merge import merge
from gen.values.origins import derived
from gen.values.text import embedded_text, joined, text


def to_yaml(*documents: Any) -> str:
    """Keys are sorted, so that their order in a config restarts no pod."""
    return embedded_text("---\n".join(write_documents(map(_sorted, documents))), list(documents))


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


def pairs(mapping: Mapping[str, Any]) -> str:
    """`a=1,b=2`, as flags take a map."""
    return ",".join(f"{key}={text(mapping[key])}" for key in sorted(mapping))


def flag_pairs(given: Any) -> list[Any]:
    """Flags in any form as objects with a name and a value. One without a value is a switch."""
    split = ((flag, flag.partition("=")[2] if "=" in flag else "true") for flag in flags(given))
    return [
        derived({"name": derived(str(flag_name(flag)), flag), "value": derived(value, flag)}, flag)
        for flag, value in split
    ]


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


def image_version(image: str) -> str | None:
    version = parse_image(image).version
    return str(version) if version else None


def is_unset(value: Any) -> bool:
    return value is None or isinstance(value, Undefined)


def default(value: Any, default_value: Any = "", boolean: bool = False) -> Any:
    """Jinja's own passes none through, and that is what an unset option is."""
    return default_value if is_unset(value) or (boolean and not value) else value


FILTERS: dict[str, Callable[..., Any]] = {
    "alike": lambda nodes: nodes,  # built-in addons get a quicker one, and a copy of them works with this
    "b64encode": lambda value: base64.b64encode(text(value).encode()).decode(),
    "choices_hint": choices_hint,
    "cidr_host": cidr_host,
    "d": default,
    "default": default,
    "endpoint": endpoint,
    "endpoint_ip": endpoint_ip,
    "find_all": lambda value, pattern: [found[0] for found in re.finditer(pattern, text(value))],
    "flag_name": flag_name,
    "flag_pairs": flag_pairs,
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

"""A program's command-line flags, in any form that a config takes them."""

from collections.abc import Mapping
from typing import Any

from gen.values.origins import derived
from gen.values.text import text


def flags(arguments: Mapping[str, Any] | list[Any] | None) -> list[str]:
    """Any form of `extraArgs` as a list of `--name=value`. In a map, an unset value gives no flag."""
    if isinstance(arguments, Mapping):
        return [_flag(name, arguments[name]) for name in sorted(arguments) if arguments[name] is not None]
    return [item if isinstance(item, str) else _flag(item["name"], item["value"]) for item in arguments or ()]


def _flag(name: str, value: Any) -> str:
    return derived(f"--{name.removeprefix('--')}={text(value)}", name, value)


def flag_name(flag: str) -> str:
    return flag.lstrip("-").partition("=")[0].replace("_", "-")

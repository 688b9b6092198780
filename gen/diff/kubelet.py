"""A pool's kubelet settings, read back from its node files, which are all that a tree has."""

from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from gen.diagnostics import InputError, Source
from gen.files.systemd import start_arguments
from gen.files.yaml import Dialect, read_documents
from gen.values.field import Field
from gen.values.merge import merge

_UNITS = "/etc/systemd/system/kubelet.service.d/"
_BASE_CONFIG = "/var/lib/kubelet/config.yaml"
_CONFIGS = "/etc/kubernetes/kubelet.conf.d/"

Files = dict[str, str]  # of one pool, by path


class Kubelet(NamedTuple):
    flags: dict[str, list[str]]  # each value given, in order
    config: dict[str, Any]

    def last(self, flag: str) -> str | None:
        return self.flags[flag][-1] if flag in self.flags else None

    def text(self, flag: str, key: str) -> str:
        """A flag wins over the configuration."""
        given = self.last(flag)
        return str(self.config.get(key, "")) if given is None else given

    def mapping(self, flag: str, key: str = "") -> dict[str, str]:
        """Repeats of a flag merge, and replace the configuration's map whole."""
        if flag in self.flags:
            return pairs(",".join(self.flags[flag]))
        return {name: str(value) for name, value in Field(self.config)[key].mapping.items()}


def pairs(text: str) -> dict[str, str]:
    parts = (item.partition("=") for item in text.split(",") if item.strip())
    return {key.strip(): value.strip() for key, _, value in parts}


def is_read_by_kubelet(path: str) -> bool:
    return path.startswith((_UNITS, _CONFIGS)) or path == _BASE_CONFIG


def unit_drop_ins(paths: Collection[str]) -> list[str]:
    """In the order in which systemd reads them."""
    return sorted(path for path in paths if path.startswith(_UNITS) and path.endswith(".conf"))


def kubelet_of(files: Files, units: list[str]) -> Kubelet:
    """`units` are the paths of the files that state its command."""
    flags = _flags(start_arguments(*(files[path] for path in units)))
    drop_ins = sorted(path for path in files if path.startswith(_CONFIGS) and path.endswith(".conf"))
    if units and "config-dir" not in flags:
        drop_ins = []
    config: dict[str, Any] = {}
    for path in (_BASE_CONFIG, *drop_ins):
        # A file that the kubelet cannot read gives it no settings, and still shows as a line diff.
        with suppress(InputError):
            for document in read_documents(Source(path, files.get(path, "")), Dialect.KUBECTL, origins=False):
                config = merge(config, Field(document).mapping)
    return Kubelet(flags, config)


def _flags(arguments: list[str]) -> dict[str, list[str]]:
    """A kubelet takes nothing but flags, so any other word is the value of the flag before it."""
    flags: dict[str, list[str]] = {}
    for argument, following in pairwise([*arguments, "-"]):
        if argument.startswith("-"):
            name, equals, value = argument.lstrip("-").partition("=")
            is_apart = not equals and not following.startswith("-")
            flags.setdefault(name.replace("_", "-"), []).append(following if is_apart else value)
    return flags

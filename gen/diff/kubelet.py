"""A pool's kubelet settings, read back from its node files, which are all that a tree has."""

import os
import re
from contextlib import suppress
from typing import Any, NamedTuple

from gen.diagnostics import InputError, Source
from gen.files.yaml import Dialect, read_documents
from gen.values.field import Field
from gen.values.merge import merge

_UNITS = "/etc/systemd/system/kubelet.service.d/"
_BASE_CONFIG = "/var/lib/kubelet/config.yaml"
_CONFIGS = "/etc/kubernetes/kubelet.conf.d/"
DROP_IN = f"{_UNITS}20-genmanifests.conf"
OUR_FILES = (DROP_IN, f"{_CONFIGS}20-genmanifests.conf")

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


def kubelet_of(files: Files) -> Kubelet:
    flags = _flags(files.get(DROP_IN, ""))
    drop_ins = sorted(path for path in files if path.startswith(_CONFIGS) and path.endswith(".conf"))
    if DROP_IN in files and "config-dir" not in flags:
        drop_ins = []
    config: dict[str, Any] = {}
    for path in (_BASE_CONFIG, *drop_ins):
        # A file that the kubelet cannot read gives it no settings, and still shows as a line diff.
        with suppress(InputError):
            for document in read_documents(Source(path, files.get(path, "")), Dialect.KUBECTL, origins=False):
                config = merge(config, Field(document).mapping)
    return Kubelet(flags, config)


def _flags(unit: str) -> dict[str, list[str]]:
    """The one place that parses our unit file. It undoes the filter `systemd`."""

    def unescaped(found: re.Match[str]) -> str:
        if (escape := found[0]).startswith("\\x"):
            return os.fsdecode(bytes.fromhex(escape.replace("\\x", "")))
        return {"\\n": "\n", "\\t": "\t"}.get(escape, escape[1])

    flags: dict[str, list[str]] = {}
    for argument in re.findall(r'^\s*"--?((?:[^"\\\n]|\\.)*)"', unit, re.MULTILINE):
        name, _, value = re.sub(r"(?:\\x[0-9a-f]{2})+|\\.|%%|\$\$", unescaped, argument).partition("=")
        flags.setdefault(name.replace("_", "-"), []).append(value)
    return flags

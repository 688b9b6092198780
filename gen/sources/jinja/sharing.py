"""The variables that a built-in addon names, so that clusters which agree in them can share its result.

The addon is then given only these, so it cannot read what its key lacks. A test holds the built-in
templates to reading `cluster` only as `cluster.key`.
"""

import re
from typing import Any

from gen.addons.addon import Addon
from gen.config import Config
from gen.sources.jinja.tables import Program
from gen.values.origins import Record


class Reads:
    def __init__(self, addon: Addon, tables: Program) -> None:
        code = "\n".join([tables.text, *(path.read_text("utf-8") for path in addon.folder.glob("*.j2"))])
        self._whole = {name for name in ("addons", "pools", "vars") if re.search(rf"\b{name}\b", code)}
        if any(output.node_file for output in addon.outputs):
            self._whole.add("pools")
        self._settings = frozenset(re.findall(r"\bcluster\.(\w+)", code))

    def of(self, variables: dict[str, Any]) -> dict[str, Any]:
        whole = variables["cluster"]
        cluster = Record({key: value for key, value in whole.items() if key in self._settings})
        cluster.origin, cluster.declared = None, whole.declared & self._settings
        return {name: variables[name] for name in sorted(self._whole)} | {"cluster": cluster}


def inputs(named: dict[str, Any], config: Config) -> dict[str, Any]:
    """`pools` lists each fake Node, so the settings that it is made from stand in for it."""
    return named | {"pools": config.settings["nodePools"]} if "pools" in named else named

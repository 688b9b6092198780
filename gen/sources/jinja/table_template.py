"""The template that an addon's tables make, compiled when it is first run."""

from functools import cached_property
from typing import Any

from jinja2 import Template

from gen.addons.addon import Addon
from gen.sources.jinja.sandbox import Sandbox
from gen.sources.jinja.tables import Program


class TableTemplate:
    def __init__(self, addon: Addon, sandbox: Sandbox) -> None:
        self.name = str(addon.folder / "addon.yaml.tables")
        self.program = Program(addon.tables)
        self._sandbox = sandbox

    def run(self, variables: dict[str, Any]) -> None:
        if self.program.cells:
            list(self._template.generate(variables))

    @cached_property
    def _template(self) -> Template:
        code = self._sandbox.compile(self.program.text, self.name, self.name)
        return Template.from_code(self._sandbox, code, self._sandbox.make_globals(None))

"""The template that an addon's tables make, compiled when it is first run."""

from functools import cached_property
from typing import Any

from jinja2 import Template

from gen.addons.addon import Addon
from gen.diagnostics import InputError
from gen.sources.jinja.sandbox import Sandbox
from gen.sources.jinja.tables import Program


class TableTemplate:
    def __init__(self, addon: Addon, sandbox: Sandbox) -> None:
        self.name = str(addon.folder / "addon.yaml.tables")
        self.program = Program(addon.tables)
        self._addon = addon
        self._sandbox = sandbox
        self._checked = addon.built_in  # tests hold those to the same checks

    def run(self, variables: dict[str, Any]) -> None:
        if not self._checked:
            from gen.sources.jinja.table_mistakes import table_mistakes  # most configs have no own addons

            if mistakes := table_mistakes(self._addon, self.program, self._sandbox, variables):
                raise InputError(mistakes)
            self._checked = True
        if self.program.cells:
            list(self._template.generate(variables))

    @cached_property
    def _template(self) -> Template:
        code = self._sandbox.compile(self.program.text, self.name, self.name)
        return Template.from_code(self._sandbox, code, self._sandbox.make_globals(None))

"""An addon's tables, worked out for one cluster."""

from typing import Any

from gen.addons import releases
from gen.config import Config, EnabledAddon
from gen.diagnostics import Diagnostic, rules
from gen.sources.jinja.data import as_data
from gen.sources.jinja.tables import RESERVED_FLAG, Program
from gen.sources.jinja.variables import extended
from gen.values.field import Document, Field


class TableRun:
    """Adds `release` and the derived values to `variables`, and what fires to `diagnostics`.

    The tables' template calls the public methods.
    """

    def __init__(
        self,
        program: Program,
        enabled: EnabledAddon,
        config: Config,
        variables: dict[str, Any],
        diagnostics: list[Diagnostic],
    ) -> None:
        self._program = program
        self._addon, self._options, self._cause = enabled
        self._variables = variables
        self._diagnostics = diagnostics
        self._releases = self._addon.tables["releases"]
        if self._addon.tables["derivedForPools"]:
            variables["pools"] = [extended(pool) for pool in variables["pools"]]  # other addons share them
        if self._releases:
            release = releases.offered(self._releases.value, config.version, self._options.get("image"))
            variables["release"] = release
            if not self._releases["running"]:
                self._settle_release(release["pinned"] or release["default"])

    def constant(self, number: int) -> Any:
        return self._program.constants[number]

    def data(self, value: Any) -> Any:
        return as_data(value)[0]

    def derive(self, name: str, value: Any) -> Any:
        value = self._variables[name] = self.data(value)
        if name == self._releases["running"].value:
            self._settle_release(value)
        return value

    def derive_for(self, pool: dict[str, Any], name: str, value: Any) -> None:
        if name in pool or name in getattr(pool, "declared", ()):
            raise ValueError(f"a pool has a key {name} already")
        pool[name] = self.data(value)

    def fire(self, number: int, message: str, hint: str, at: Any, key: str | int | None = None) -> None:
        row = self._program.rows[number]
        rule = self._addon.known_rules[row["rule"].text or RESERVED_FLAG["rule"]]
        self._report(row, rule, message, hint, self._blamed(at, key))

    def _settle_release(self, version: str | None) -> None:
        table = self._releases.value
        self._variables["release"] |= releases.running(table, version)
        options = Document(self._options, fallback=self._cause)
        for path, field, message in releases.missing_options(table, version, options):
            self._report(self._releases["options"][path], rules.NEEDS_VERSION, message, "", field)

    def _blamed(self, at: Any, key: str | int | None) -> Field:
        if key is None:
            return Document(self.data(at), fallback=self._cause)
        # The options start at their first entry, which is not to blame for another's default.
        return Document(dict(at) if at is self._options else self.data(at), fallback=self._cause)[key]

    def _report(self, row: Field, rule: rules.Rule, message: str, hint: str, at: Field) -> None:
        """Every row fires through here, which is how the test suite knows that each one has."""
        self._diagnostics.append(Diagnostic(rule, str(message), at.origin, str(hint)))

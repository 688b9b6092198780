"""The tables of an addon.yaml as one template, which is compiled and bounded like any other.

The template prints nothing. It hands its results to `_tables`, which is a `TableRun`.
"""

import re
from typing import Any, NamedTuple

from gen.values.field import Field

RESERVED_FLAG = {
    "rule": "conflicting-fields",
    "message": "--{{ name }} has an option of its own",
    "hint": "{% if option %}set {{ option }} instead{% endif %}",
}
_ENTRY = re.compile(r"([\w.]+)(?:\.([A-Za-z_]\w*)|\[([^][:]+)\])")


class Cell(NamedTuple):
    """A piece of the template, and the entry of addon.yaml that it stands for."""

    field: Field
    code: str


class Program:
    def __init__(self, tables: Field) -> None:
        self.cells: list[Cell] = []
        self.rows: list[Field] = []  # all that can fire, by the number that the template passes
        self.constants: list[Any] = []
        for name, value in tables["derived"].items():
            self._tag(value, f"set {name} = _tables.derive('{name}', {self._value(value)})")
        if table := tables["derivedForPools"]:
            self._tag(table, "for pool in pools")
            for name, value in table.items():
                self._tag(value, f"do _tables.derive_for(pool, '{name}', {self._value(value)})")
            self._tag(table, "endfor")
        for row in tables["checks"]:
            self._check(row)
        if table := tables["reservedFlags"]:
            self._reserved_flags(table)

    @property
    def text(self) -> str:
        return "\n".join(cell.code for cell in self.cells)

    def field_at(self, line: int) -> Field:
        for cell in self.cells:
            line -= cell.code.count("\n") + 1
            if line <= 0:
                break
        return cell.field

    def _tag(self, field: Field, code: str) -> None:
        self.cells.append(Cell(field, f"{{% {code} %}}"))

    def _value(self, field: Field) -> str:
        if isinstance(field.value, str):
            return f"({field.value})"
        self.constants.append(field.value)
        return f"_tables.constant({len(self.constants) - 1})"

    def _check(self, row: Field) -> None:
        loops = [row["for"]] if row["for"].text else list(row["for"])
        for loop in loops:
            self._tag(loop, f"for {loop.text}")
        self._tag(row, "with")
        for name, value in row["let"].items():
            self._tag(value, f"set {name} = _tables.data({self._value(value)})")
        self._tag(row["when"], f"if ({row['when'].text or 'true'})")
        for index, case in enumerate(list(row["firstOf"]) or [row]):
            condition = case["when"].text if case is not row else ""
            self._tag(case["when"], f"{'elif' if index else 'if'} ({condition or 'true'})")
            at = case["at"] or row["at"]
            self._fire(case, at, _place(at.text.strip()), {})
        for end in ("endif", "endif", "endwith", *["endfor"] * len(loops)):
            self._tag(row, end)

    def _reserved_flags(self, table: Field) -> None:
        self._tag(table, "for flag in options.get('extraArgs') | flags")
        self._tag(table, "set name = flag | flag_name")
        self._tag(table, "set option = none")
        for index, row in enumerate(table):
            self._tag(row["flags"], f"set _flags{index} = {self._value(row['flags'])} or {{}}")
        for index, row in enumerate(table):
            names = [f"name in _flags{index}"] if row["flags"].is_set else []
            if row["matching"]:
                self.constants.append(row["matching"].value)
                names.append(f"name is matching(_tables.constant({len(self.constants) - 1}))")
            condition = f"({' or '.join(names) or 'true'}) and ({row['when'].text or 'true'})"
            self._tag(row["when"], f"{'elif' if index else 'if'} {condition}")
            self._tag(row, f"set option = _flags{index}[name] if name in _flags{index} else none")
            self._fire(row, row, "flag", RESERVED_FLAG)
        self._tag(table, "endif")
        self._tag(table, "endfor")

    def _fire(self, row: Field, at: Field, place: str, defaults: dict[str, str]) -> None:
        for part in ("message", "hint"):
            wording = row[part].text.strip() if row[part].is_set else defaults.get(part, "")
            self.cells.append(Cell(row[part], f"{{% set _{part} %}}{wording}{{% endset %}}"))
        self._tag(at, f"do _tables.fire({len(self.rows)}, _message, _hint, {place})")
        self.rows.append(row)


def _place(at: str) -> str:
    """A path is passed as its holder and its last key, since a boolean or an unset value has no origin."""
    if entry := _ENTRY.fullmatch(at):
        return f"{entry[1]}, ({entry[3] or repr(entry[2])})"
    return f"({at or 'none'})"

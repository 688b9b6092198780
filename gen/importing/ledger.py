"""The account of an import: what was carried over, what was not, and what the user has to supply."""

from collections.abc import Iterator
from typing import Any

from gen.diagnostics import Diagnostic, did_you_mean
from gen.diagnostics.rules import warning
from gen.importing.defaults import is_default, is_zero
from gen.values.field import Field

NOT_IMPORTED = warning(
    "not-imported", "`import` left out a setting or a document, because the config has no field for it."
)
FILL_IN = warning(
    "fill-in", "The config needs a value that the imported files do not hold, so you have to fill it in."
)

_MOST_LISTED = 20


class Ledger:
    def __init__(self) -> None:
        self.found: list[Diagnostic] = []
        self.stand_ins: list[str] = []
        self.variables: dict[str, str] = {}  # for each secret, the one that the config refers to
        self._taken: set[tuple[Field, str]] = set()
        self._hints: dict[str, str] = {}
        self._entered: set[tuple[Field, str]] = set()
        self._left: dict[tuple[Field, str], list[Field]] = {}

    def take(self, field: Field) -> Field:
        """Notes that `field` is accounted for."""
        self._taken.add((field.root, field.path))
        holder = field.parent
        while holder is not None:
            self._entered.add((field.root, holder.path))
            holder = holder.parent
        return field

    def is_taken(self, field: Field) -> bool:
        return (field.root, field.path) in self._taken

    def leave(self, field: Field, reason: str, hint: str = "") -> None:
        self._hints[reason] = hint
        self._left.setdefault((field.root, reason), []).append(self.take(field))

    def leave_document(self, document: Field, reason: str) -> None:
        self.found.append(document.report(NOT_IMPORTED, reason))

    def rest(self, holder: Field, defaults: dict[str, Any]) -> Iterator[Field]:
        """The settings under `holder` that say something and are not accounted for."""
        for child in [*holder, *(child for _, child in holder.items())]:
            place, default = (child.root, child.path), defaults.get(str(child.key))
            if place in self._taken:
                continue
            if place in self._entered or (child.mapping and isinstance(default, dict)):
                yield from self.rest(child, default if isinstance(default, dict) else {})
            elif not (is_zero(child.value) or is_default(child.value, default)):
                yield child

    def mark(self, path: str, what: str, stand_in: str) -> str:
        """A value that `render` refuses. `stand_in` serves only to check the rest of the config."""
        self.found.append(Diagnostic(FILL_IN, f"fill in {what}", path=path))
        self.stand_ins.append(f"{path}={stand_in}")
        return f"<FILL IN {what}>"

    def diagnostics(self) -> list[Diagnostic]:
        """One for each document and reason."""
        listed = []
        for (document, reason), fields in self._left.items():
            names = list(dict.fromkeys(map(_name, fields)))
            if len(names) > _MOST_LISTED:
                names[_MOST_LISTED:] = [f"and {len(names) - _MOST_LISTED:,} more"]
            hints = (
                did_you_mean(each.path, [asked])
                for each in fields[:_MOST_LISTED]
                if (asked := self._but_for_case(each))
            )
            found = document.report(
                NOT_IMPORTED, f"{reason}: {', '.join(names)}", next(hints, self._hints[reason])
            )
            listed.append(found._replace(origin=fields[0].as_key.origin))
        return listed + self.found

    def _but_for_case(self, field: Field) -> str:
        """The setting that was looked for, if `field` is that in another case."""
        path = field.path
        asked = (
            other for root, other in (*self._taken, *self._entered) if root is field.root and other != path
        )
        return next((other for other in asked if other.lower() == path.lower()), "")


def _name(field: Field) -> str:
    """A kubelet's flag goes by its name. Those of the control plane are too many to tell apart."""
    if field.parent is not None and field.parent.key == "extraArgs":
        return f"the rest of {field.parent.path}"
    if field.parent is not None and isinstance(field.key, int) and field["name"].text:
        return f"{field.parent.path}.{field['name'].text}"
    return field.path

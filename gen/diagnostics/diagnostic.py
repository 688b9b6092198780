"""One finding, and the exception that carries a stage's findings out of it."""

from collections.abc import Iterable
from typing import NamedTuple

from gen.diagnostics.origin import Origin
from gen.diagnostics.rules import Rule


class Note(NamedTuple):
    """Another place that takes part in a mistake."""

    origin: Origin | None
    text: str
    subject: str = ""  # the object that the place is in


class Diagnostic(NamedTuple):
    rule: Rule
    message: str
    origin: Origin | None = None
    hint: str = ""
    path: str = ""
    subject: str = ""  # the object that `path` starts from; empty in a config
    notes: tuple[Note, ...] = ()
    secret: bool = False  # the line at `origin` must not be shown
    addon: str = ""  # the one that causes it, where `subject` may not tell

    @property
    def is_error(self) -> bool:
        return self.rule.severity == "error"


def caused_by(addon: str, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [found._replace(addon=addon) for found in diagnostics]


class InputError(Exception):
    """The input cannot be used, for the reasons in `diagnostics`."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__("; ".join(found.message for found in self.diagnostics))


def refusal(rule: Rule, message: str, origin: Origin | None = None, hint: str = "") -> InputError:
    return InputError([Diagnostic(rule, message, origin, hint)])

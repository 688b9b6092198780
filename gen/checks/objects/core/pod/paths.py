"""File paths and modes."""

from collections.abc import Iterator

from gen.checks.vocabulary import Scope, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, OUT_OF_RANGE
from gen.values.field import Field


def no_backsteps(path: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if ".." in path.text.split("/"):
        yield path.report(INVALID_VALUE, f'the path {path.quoted} must not hold ".."')


def descending_path(path: Field, scope: Scope) -> Iterator[Diagnostic]:
    if path.text.startswith("/"):
        yield path.report(INVALID_VALUE, f"the path {path.quoted} must be relative", 'remove the leading "/"')
    yield from no_backsteps(path, scope)


def file_path(path: Field, scope: Scope) -> Iterator[Diagnostic]:
    """A file that the kubelet writes into a volume, where it keeps names like `..data` for itself."""
    yield from descending_path(path, scope)
    if path.text.startswith("..") and path.text.partition("/")[0] != "..":
        yield path.report(INVALID_VALUE, f'the path {path.quoted} must not start with ".."')


@word
def _file_mode(mode: Field) -> Iterator[Diagnostic]:
    if not 0 <= mode.number <= 0o777:
        hint = "a mode with no leading 0 is decimal: write 0644, or 420"
        yield mode.report(OUT_OF_RANGE, f"a file mode must be from 0 to 0777, not {mode.quoted}", hint)


file_mode = _file_mode()

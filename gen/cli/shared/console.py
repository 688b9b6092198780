"""Streams and exit codes: the result on standard output, all or nothing, and the rest on standard error."""

import contextlib
import errno
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from types import TracebackType
from typing import Self, TextIO, TypeVar

from gen import __version__
from gen.diagnostics import Diagnostic, InputError, counted, refusal
from gen.diagnostics.rules import CANNOT_WRITE, LIMIT_EXCEEDED
from gen.output import diagnostics as report
from gen.output.inert import inert_json, inert_line, inert_lines

DIFFERENCES = 1
REFUSED = 2

_T = TypeVar("_T")


class Console:
    """Wraps a command's work. On the way out it prints the diagnostics and sets the exit code."""

    def __init__(self, diagnostics: str = "text", strict: bool = False) -> None:
        self._style = diagnostics
        self._strict = strict
        self._found: list[Diagnostic] = []
        self._remarks: list[str] = []
        self._summary = ""

    def __enter__(self) -> Self:
        self._unraisable, sys.unraisablehook = sys.unraisablehook, self._on_unraisable
        return self

    def _on_unraisable(self, event: "sys.UnraisableHookArgs") -> None:
        """Without memory, even closing a generator fails, and Python would print a traceback for each."""
        if event.exc_type is not MemoryError:
            self._unraisable(event)

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, MemoryError):
            while traceback:  # its frames hold the memory
                with contextlib.suppress(RuntimeError):  # this one is still running
                    traceback.tb_frame.clear()
                traceback = traceback.tb_next
            error = _no_memory()
        sys.unraisablehook = self._unraisable
        if isinstance(error, InputError):
            self._found += error.diagnostics
            self._remarks = []
        errors = None
        with contextlib.suppress(MemoryError):
            errors = sum(found.is_error for found in self._print_diagnostics())
        if errors is None:  # a flood of them takes more memory than its input did
            error = _no_memory()
            self._found, self._remarks, self._summary = list(error.diagnostics), [], ""
            errors = len(self._print_diagnostics())
        if isinstance(error, InputError) and not errors:
            self._print_remark("--strict makes these warnings fail")
        for remark in self._remarks:
            self._print_remark(remark)
        if self._summary:
            self._print_remark(f"{counted(errors, 'error') if errors else 'no errors'} in {self._summary}")
        if isinstance(error, InputError):
            sys.exit(REFUSED)

    def collect(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._found += diagnostics

    def gate(self) -> None:
        """Ends the command if what was collected forbids any output."""
        if any(self._strict or found.is_error for found in self._found):
            raise InputError([])

    def remark(self, text: str) -> None:
        """A line for people, which follows the diagnostics if all goes well."""
        self._remarks.append(text)

    def summarize(self, checked: str) -> None:
        """The last line counts the errors in what this describes, also when the command fails."""
        self._summary = checked

    def report(self, text: str, output_format: str = "text") -> None:
        """A result that is read in a log, unlike manifests, which must stay as they are."""
        self.result(inert_json(text) if output_format == "json" else inert_lines(text))

    def result(self, output: str | bytes) -> None:
        self.gate()
        try:
            _write(sys.stdout, output)
        except OSError as error:
            raise refusal(CANNOT_WRITE, f"standard output is incomplete: {error.strerror}") from None

    def progress(self, items: Sequence[_T]) -> Iterator[_T]:
        """The items, counted off on a terminal."""
        shown = len(items) > 1 and _on_terminal()
        try:
            for done, item in enumerate(items, 1):
                if shown:
                    _tell(f"\r\x1b[K[{done}/{len(items)}] {inert_line(str(item))}")
                yield item
        finally:
            if shown:
                _tell("\r\x1b[K")

    def status(self, text: str) -> None:
        """A line on a terminal, which the next one replaces."""
        if _on_terminal():
            width = 0
            with contextlib.suppress(OSError):
                width = os.get_terminal_size(sys.stderr.fileno()).columns
            _tell("\r\x1b[K" + "".join(filter(str.isprintable, text))[: (width or 80) - 1])

    def announce(self, text: str) -> None:
        """A line for people that cannot wait for the end of the command."""
        self.status("")
        self._print_remark("".join(filter(str.isprintable, text)))

    def ask(self, question: str) -> str:
        """The warnings come first, as they bear on the answer."""
        if self._style == "text":
            self._print_diagnostics()
            self._found = []
        _tell(inert_line(question))
        return sys.stdin.readline()

    def _print_diagnostics(self) -> list[Diagnostic]:
        # Clusters that share a layer each read it, and each find its mistakes.
        unique = {(found.rule.id, str(found.origin), report.headline(found)): found for found in self._found}
        found = report.in_file_order(unique.values())
        if self._style == "json":
            for part in report.json_parts(found):
                _tell(part)
        elif self._style == "sarif":
            from gen.output.sarif import as_sarif

            _tell(as_sarif(found, __version__))
        elif self._style == "github":
            _tell(report.as_github(found))
        else:
            _tell(report.as_text(found, colour=_on_terminal() and not os.environ.get("NO_COLOR")))
        return found

    def _print_remark(self, text: str) -> None:
        if self._style not in ("json", "sarif"):
            _tell(f"genmanifests: {inert_line(text)}\n")


def _no_memory() -> InputError:
    return refusal(LIMIT_EXCEEDED, "there is not enough memory for this input")


def _on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def _tell(text: str) -> None:
    """A standard error that is closed or full changes neither the result nor the exit code."""
    with contextlib.suppress(OSError):
        _write(sys.stderr, text)


def _write(stream: TextIO | None, output: str | bytes) -> None:
    """Text goes out as UTF-8 in any locale."""
    data = memoryview(output.encode(errors="surrogateescape") if isinstance(output, str) else output)
    if not data:
        return
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
    try:
        while data:  # a raw stream, as under `python -u`, may take only a part
            data = data[stream.buffer.write(data) :]
        stream.buffer.flush()
    except OSError:
        # Python would try to flush the rest again as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise

"""What `apply` shows and asks while it runs."""

import signal
import sys
from typing import Self

from gen.cli.shared.console import Console
from gen.diagnostics import refusal
from gen.diff import Report
from gen.diff.output import as_json, as_text
from gen.kubectl.rules import NOT_CONFIRMED


class Dialogue:
    def __init__(self, console: Console, output_format: str, yes: bool, can_ask: bool) -> None:
        self._console, self._format, self._yes, self._can_ask = console, output_format, yes, can_ask
        self._has_begun = False
        self.status, self.remark, self.warn = console.status, console.remark, console.collect
        self.announce = console.announce

    def __enter__(self) -> Self:
        # A CI job that is cancelled is owed the same account as Ctrl-C.
        self._on_termination = signal.signal(signal.SIGTERM, signal.default_int_handler)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        signal.signal(signal.SIGTERM, self._on_termination)
        self.status("")
        if isinstance(error, KeyboardInterrupt):
            state = "run the same command again to finish" if self._has_begun else "nothing was changed"
            raise refusal(NOT_CONFIRMED, f"interrupted: {state}") from None

    def show(self, context: str, report: Report) -> None:
        self.status("")
        reports = [report] if report.entries or report.effects else []
        if self._format == "json":
            self._console.report(as_json(reports, context=context or None), "json")
        else:
            self._console.report(f"context: {context or '(none)'}\n{as_text(reports)}")

    def confirm(self, context: str) -> None:
        if not self._yes:
            if not (self._can_ask and all(each and each.isatty() for each in (sys.stdin, sys.stderr))):
                message = "nothing was changed, as there is no terminal to ask on"
                raise refusal(NOT_CONFIRMED, message, None, "pass --yes to apply, or --dry-run to only look")
            answer = self._console.ask(f"Apply this to {context or 'the cluster'}? [y/N] ")
            if answer.strip().lower() not in ("y", "yes"):
                raise refusal(NOT_CONFIRMED, "nothing was changed, as the answer was not yes")
        self._has_begun = True

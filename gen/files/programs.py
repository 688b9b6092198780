"""Runs one of the user's own programs, such as helm. No other module starts a process."""

import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, NamedTuple

from gen.diagnostics import InputError, Origin, listed, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED, MISSING_PROGRAM, PROGRAM_FAILED
from gen.files import limits

_MOST_LINES = 20
_LONGEST_LINE = 1000
_SECONDS_TO_DRAIN = 5


class Finished(NamedTuple):
    name: str
    status: int
    output: bytes
    errors: str

    def failure(self, named_at: Origin | None, hint: str = "") -> InputError:
        """The error for a run that failed, in the program's own words."""
        lines = [line.rstrip()[:_LONGEST_LINE] for line in self.errors.splitlines() if line.strip()]
        first, *rest = lines[-_MOST_LINES:] or [f"it said nothing, and its exit status was {self.status}"]
        return refusal(
            PROGRAM_FAILED, f"{self.name} failed: {first}", named_at, "\n".join(filter(None, [*rest, hint]))
        )


def find_program(names: Sequence[str], named_at: Origin | None, hint: str = "") -> str:
    """The path of the first of these that is on PATH. `named_at` is the config line that needs it."""
    for name in names:
        if path := shutil.which(name):
            return str(Path(path).absolute())
    message = f"this needs the program {listed(names, 'or')}, which is not on PATH"
    raise refusal(MISSING_PROGRAM, message, named_at, hint)


def run_program(
    command: Sequence[str | Path],
    named_at: Origin | None,
    *,
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    seconds: float | None = None,
    check: bool = True,
    on_output: Callable[[bytes], None] | None = None,
) -> Finished:
    """`variables` are added to our environment. Without `check`, a failure is the caller's to judge.

    Any user can see a process's arguments, so a secret belongs in `stdin`.
    `on_output` gets each piece of standard output as it comes, on another thread.
    """
    name, pipe, seconds = Path(command[0]).name, subprocess.PIPE, seconds or limits.PROGRAM_SECONDS
    try:
        environment = {**os.environ, **(variables or {})}
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise refusal(PROGRAM_FAILED, f"cannot run {command[0]}: {reason}", named_at) from None

    # Popen.communicate would keep any amount of output.
    output, errors = bytearray(), bytearray()
    threads = [
        Thread(target=_feed, args=(process.stdin, stdin), daemon=True),
        Thread(target=_collect, args=(process, process.stdout, output, on_output), daemon=True),
        Thread(target=_collect, args=(process, process.stderr, errors, None), daemon=True),
    ]
    waiter = Thread(target=process.wait, daemon=True)  # a wait with a timeout polls, and so returns late
    try:
        for thread in (*threads, waiter):
            thread.start()
        waiter.join(seconds)
        if waiter.is_alive():
            raise refusal(LIMIT_EXCEEDED, f"{name} did not finish in {seconds:g} seconds", named_at)
    finally:
        process.kill()
        process.wait()
    if max(len(output), len(errors)) <= limits.PROGRAM_BYTES:
        for thread in threads:
            thread.join(_SECONDS_TO_DRAIN)
    if max(len(output), len(errors)) > limits.PROGRAM_BYTES:
        message = f"the limit for the output of {name} is {limits.PROGRAM_BYTES // limits.MIB} MiB"
        raise refusal(LIMIT_EXCEEDED, message, named_at)
    if threads[1].is_alive():
        raise refusal(PROGRAM_FAILED, f"{name} ended, but left a process that holds its output", named_at)
    finished = Finished(name, process.returncode, bytes(output), errors.decode(errors="replace"))
    if check and finished.status:
        raise finished.failure(named_at)
    return finished


def _feed(stream: IO[bytes], data: bytes) -> None:
    with suppress(OSError), stream:  # a program that fails need not read it all
        stream.write(data)


def _collect(
    process: "subprocess.Popen[bytes]",
    stream: IO[bytes],
    kept: bytearray,
    tell: Callable[[bytes], None] | None,
) -> None:
    with stream:
        while chunk := os.read(stream.fileno(), limits.MIB):
            kept += chunk
            if tell:
                tell(chunk)
            if len(kept) > limits.PROGRAM_BYTES:
                process.kill()
                return

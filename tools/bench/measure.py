"""The CPU time and peak memory of whole processes."""

import contextlib
import os
import select
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

_SAMPLE_SECONDS = 0.05


class Cost(NamedTuple):
    seconds: float  # user and system
    mebibytes: float


def cost(*commands: Command, exit_code: int = 0) -> Cost:
    """Of the commands, one after another, with their workers. Output goes to a file, as it would in use."""
    seconds = peak = 0.0
    for command in commands:
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(command, stdout=output, stderr=errors)
            together = _peak_with_children(process.pid)
            # The times include each child that was waited for, but the memory is that of the largest alone.
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != exit_code:
                errors.seek(0)
                told = errors.read(4000).decode(errors="replace")
                raise RuntimeError(f"{command[0]} exited with {process.returncode}:\n{told}")
        seconds += usage.ru_utime + usage.ru_stime
        peak = max(peak, usage.ru_maxrss / 1024, together / 1024)
    return Cost(seconds, peak)


def fresh_cost(command: Command, folder: Path, exit_code: int = 0) -> Cost:
    """Each run writes its whole tree."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    return cost(command, exit_code=exit_code)


def _peak_with_children(pid: int) -> int:
    """Samples until the process ends, in KiB. A page that forks share counts once."""
    peak, family, seen = 0, {pid}, set[int]()
    with os.fdopen(os.pidfd_open(pid)) as ended:
        while not select.select([ended], [], [], _SAMPLE_SECONDS)[0]:
            running = {int(each.name) for each in Path("/proc").iterdir() if each.name.isdigit()}
            parents = {each: _parent(each) for each in running - seen}
            while born := {each for each, parent in parents.items() if parent in family} - family:
                family |= born
            family, seen = family & running, running
            if len(family) > 1:
                peak = max(peak, sum(map(_proportional_size, family)))
    return peak


def _parent(pid: int) -> int:
    with contextlib.suppress(OSError):  # it has just ended
        return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])
    return 0


def _proportional_size(pid: int) -> int:
    with contextlib.suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    return 0


def median(costs: Sequence[Cost]) -> Cost:
    """The median time and the highest peak."""
    return Cost(statistics.median(each.seconds for each in costs), max(each.mebibytes for each in costs))


def ratio(ours: Sequence[Cost], theirs: Sequence[Cost]) -> float:
    """The median over pairs of neighbouring runs, which a machine's changing load affects alike."""
    return statistics.median(one.seconds / other.seconds for one, other in zip(ours, theirs, strict=True))

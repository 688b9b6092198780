"""The CPU time and peak memory of whole processes."""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float  # user and system
    mebibytes: float


def cost(*commands: Command) -> Cost:
    """Of the commands, one after another. Their output goes to a file, as it would in use."""
    seconds = peak = 0.0
    for command in commands:
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(command, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != 0:
                errors.seek(0)
                raise RuntimeError(f"{command[0]} failed:\n{errors.read().decode()}")
        seconds += usage.ru_utime + usage.ru_stime
        peak = max(peak, usage.ru_maxrss / 1024)
    return Cost(seconds, peak)


def median(costs: Sequence[Cost]) -> Cost:
    """The median time and the highest peak."""
    return Cost(statistics.median(each.seconds for each in costs), max(each.mebibytes for each in costs))


def ratio(ours: Sequence[Cost], theirs: Sequence[Cost]) -> float:
    """The median over pairs of neighbouring runs, which a machine's changing load affects alike."""
    return statistics.median(one.seconds / other.seconds for one, other in zip(ours, theirs, strict=True))

"""Each kind of work at a usual size and at ten times that."""

from pathlib import Path

from tools.bench.growing import WORKS
from tools.bench.growing.work import Work
from tools.bench.measure import fresh_cost
from tools.bench.table import Table

_MOST_FACTOR = 20  # quadratic work gives 100
_ROUNDS = 3
_LEAST = 5  # the size that stands for start-up


def rows(table: Table, folder: Path) -> None:
    for number, work in enumerate(WORKS):
        if not table.wants(name := f"{work.size:,} {work.name}"):
            continue
        start, usual, large = _seconds(work, folder / str(number))
        factor = (large - start) / max(usual - start, start / 2)  # a smaller difference is lost in the noise
        table.add(
            {
                "Work": name,
                "Start-up": f"{start:.2f} s",
                "CPU": f"{usual:.2f} s",
                "CPU for ten times as many": f"{large:.2f} s",
                "Factor without start-up": f"{factor:.1f}",
            },
            met=factor < _MOST_FACTOR,
        )


def _seconds(work: Work, folder: Path) -> list[float]:
    """For each size the least of some rounds, as other work on the machine only adds to a time."""
    commands = {}
    for count in (_LEAST, work.size, work.size * 10):
        (own := folder / str(count)).mkdir(parents=True)
        commands[own] = work.command(own, count)
    rounds = [
        [fresh_cost(command, own, work.exit_code).seconds for own, command in commands.items()]
        for _ in range(_ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]

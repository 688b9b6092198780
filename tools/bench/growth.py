"""Each kind of work at a usual size and at ten times that."""

from pathlib import Path

from tools.bench.growing import WORKS
from tools.bench.growing.work import Work
from tools.bench.measure import fresh_cost
from tools.bench.table import Table

_MOST_FACTOR = 20  # quadratic work gives 100
_LEAST = 5  # the size that stands for start-up


def rows(table: Table, folder: Path) -> None:
    for number, work in enumerate(WORKS):
        if not table.wants(name := f"{work.size:,} {work.name}"):
            continue
        start, usual, large = (
            _seconds(work, count, folder / f"{number}-{count}", runs)
            for count, runs in ((_LEAST, 3), (work.size, 3), (work.size * 10, 1))
        )
        factor = (large - start) / max(usual - start, 0.01)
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


def _seconds(work: Work, count: int, folder: Path, runs: int) -> float:
    folder.mkdir()
    command = work.command(folder, count)
    return sorted(fresh_cost(command, folder, work.exit_code).seconds for _ in range(runs))[runs // 2]

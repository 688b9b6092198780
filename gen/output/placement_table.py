"""Workloads against pools, as a table, as JSON, or as a grid for a terminal."""

import json
import math
import textwrap
from collections.abc import Iterator, Sequence

from gen.output.inert import inert_line
from gen.scheduling.placement import Fit, Verdict
from gen.scheduling.room import Cell, Counts, Load
from gen.scheduling.shortage import Shortage, least_use

_ANSWERS = {Fit.NO: "no", Fit.MAYBE: "maybe", Fit.LATER: "yes", Fit.YES: "yes"}
_COLUMNS = ("workload", "pool", "runs", "reason")
_KEYS = (*_COLUMNS, "pods", "fits", "atMost", "limitedBy")
_HEADS = (*map(str.upper, _COLUMNS), "PODS", "AT-MOST", "LIMITED-BY")
_LEGEND = "A number is the most pods that fit, with what runs out first. Pipe this to see every reason."


def _answer(verdict: Verdict) -> str:
    return "no" if verdict.waits_for_ever else _ANSWERS[verdict.fit]


def placement_as(output_format: str, loads: Sequence[Load], with_counts: bool) -> str:
    """One line for each pair, so that the reasons fit and grep finds them."""
    lines = [
        (
            *(str(load.workload.identity), cell.pool, _answer(cell.verdict), cell.verdict.reason),
            *(None if load.is_daemon else load.needs.pods, cell.fits, cell.at_most, cell.limit),
        )
        for load in loads
        for cell in load.cells()
    ]
    shown = None if with_counts else len(_COLUMNS)
    if output_format == "json":
        return json.dumps([dict(zip(_KEYS, line[:shown], strict=False)) for line in lines], indent=2) + "\n"
    texts = (["-" if each is None else str(each) for each in (*line[:5], *line[6:])] for line in lines)
    return _aligned([line[:shown] for line in (list(_HEADS), *texts)])


def _aligned(table: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in table)


def placement_grid(counts: Counts, loads: Sequence[Load], width: int) -> str:
    """Pools that do not fit beside each other continue in another grid below."""
    use = least_use(counts)
    resources = list(dict.fromkeys(name for each in use.values() for name in each))
    names = ["WORKLOAD", *(str(load.workload.identity) for load in loads), "", "nodes"]
    names += (f"{name} asked for" for name in resources)
    pods = ["PODS", *("each" if load.is_daemon else str(load.needs.pods) for load in loads)]
    pods += [""] * (len(names) - len(pods))
    cells = [{cell.pool: _cell_text(cell) for cell in load.cells()} for load in loads]
    columns = [
        [
            *(pool, *(row[pool] for row in cells), ""),
            str(sum(group.count for group in counts.groups if group.pool.name == pool)),
            *(f"{math.ceil(round(own[name] * 100, 9))}%" if name in own else "-" for name in resources),
        ]
        for pool, own in use.items()
    ]
    columns = [[_cut(text, max(width // 3, 8)) for text in column] for column in columns]
    for_names = min(width * 3 // 5, width - _width(pods) - max(map(_width, columns), default=0))
    left = [[_cut(name, max(for_names, 8)) for name in names], pods]
    bands = _bands(columns, width + 2 - sum(map(_width, left)))
    grids = [_aligned(list(zip(*left, *band, strict=True))) for band in bands]
    return "\n".join([*grids, textwrap.fill(_LEGEND, width) + "\n"])


def _width(column: Sequence[str]) -> int:
    return max(map(len, column)) + 2


def _bands(columns: list[list[str]], width: int) -> Iterator[list[list[str]]]:
    band: list[list[str]] = []
    for column in columns:
        if band and sum(map(_width, [*band, column])) > width:
            yield band
            band = []
        band.append(column)
    yield band


def _cut(text: str, width: int) -> str:
    """In the middle, since names differ at their ends."""
    text, head = inert_line(text), (width - 1) // 3
    return text if len(text) <= width else f"{text[:head]}…{text[head + 1 - width :]}"


def _cell_text(cell: Cell) -> str:
    answer, limit = _answer(cell.verdict), cell.limit.rpartition("/")[2]
    limit = "port" if cell.limit.startswith("host port") else limit
    if answer == "no":
        cause = limit or ("taint" if cell.verdict.taint else "selector" if cell.verdict.selector else "")
        return f"no: {cause}" if cause else "no"
    if cell.at_most is None:
        return answer
    doubt = "maybe " if answer == "maybe" or not cell.fits else ""
    return f"{doubt}{cell.at_most} {limit}".rstrip()


def closing_line(shortages: Sequence[Shortage]) -> str:
    if not shortages:
        return "the counts rule nothing out; only the scheduler can tell that everything fits"
    told = (f"{each.who} ({each.remedy or 'more nodes would not help'})" for each in shortages)
    return f"certainly does not fit: {'; '.join(told)}"

"""Workloads against pools, as a table or as JSON."""

import json
from collections.abc import Sequence

from gen.scheduling.placement import Fit, Row, Verdict

_ANSWERS = {Fit.NO: "no", Fit.MAYBE: "maybe", Fit.LATER: "yes", Fit.YES: "yes"}
_COLUMNS = ("workload", "pool", "runs", "reason")


def _answer(verdict: Verdict) -> str:
    return "no" if verdict.waits_for_ever else _ANSWERS[verdict.fit]


def placement_as(output_format: str, rows: Sequence[Row]) -> str:
    """One line for each pair, so that the reasons fit and grep finds them."""
    lines = [
        (str(row.workload.identity), nodes.pool.name, _answer(verdict), verdict.reason)
        for row in rows
        for nodes, verdict in row.verdicts()
    ]
    if output_format == "json":
        return json.dumps([dict(zip(_COLUMNS, line, strict=True)) for line in lines], indent=2) + "\n"
    table = [tuple(map(str.upper, _COLUMNS)), *lines]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in table)

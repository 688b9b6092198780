"""Workloads for which the pools have no room."""

from collections.abc import Iterator, Sequence

from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import warning
from gen.scheduling.shortage import Shortage

DOES_NOT_FIT = warning(
    "does-not-fit",
    "The pools do not have room for all pods of a workload. Only `placement` reports this.",
)


def check_room(shortages: Sequence[Shortage]) -> Iterator[Diagnostic]:
    for each in shortages:
        top = each.loads[0].workload.field
        place = top["spec"]["replicas"] if each.nodes and top["spec"]["replicas"] else top["metadata"]["name"]
        message = f"there is no room for {each.who}: {each.cause}"
        yield place.report(DOES_NOT_FIT, message, each.remedy and f"it takes {each.remedy}")

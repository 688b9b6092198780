"""The group coordination.k8s.io: Leases."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import fields, in_range, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.values.field import Field


@word
def _micro_time(time: Field) -> Iterator[Diagnostic]:
    if not re.search(r"[.,][0-9]{6}[Z+-]", time.text):
        message = f"{time.quoted} needs six digits after the seconds"
        yield time.report(INVALID_VALUE, message, "write it like 2026-01-31T12:00:00.000000Z")


_spec = fields(
    {
        "leaseDurationSeconds": in_range(1),
        "leaseTransitions": in_range(0),
        "acquireTime": _micro_time(),
        "renewTime": _micro_time(),
    }
)

CHECKS = {("coordination.k8s.io", "Lease"): fields({"spec": _spec})}

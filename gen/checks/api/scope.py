"""What a check knows besides its field."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from gen.diagnostics import Diagnostic
from gen.field import Field
from gen.kube.versions import Version

Check = Callable[[Field, "Scope"], Iterable[Diagnostic]]


class Scope:
    """One run over a cluster's objects, for one Kubernetes version."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self._passed: dict[tuple[Check, str | int], Any] = {}

    def since(self, minor: int) -> bool:
        return self.version.minor >= minor

    def shared(self, check: Check, field: Field) -> Iterable[Diagnostic]:
        """Runs a check that reads nothing outside `field`, unless that very value has just passed it.

        The Nodes of a pool share their taints, capacity and most else, as the same Python objects.
        """
        if self._passed.get((check, field.key), self) is field.value:
            return ()
        found = list(check(field, self))
        if not found:
            self._passed[check, field.key] = field.value
        return found

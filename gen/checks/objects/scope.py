"""What a check knows besides its field."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from gen.diagnostics import Diagnostic
from gen.kube.versions import Version
from gen.values.field import Field

Check = Callable[[Field, "Scope"], Iterable[Diagnostic]]


class Scope:
    """One run over a cluster's objects, for one Kubernetes version."""

    def __init__(self, version: Version) -> None:
        self.version = version

    def since(self, minor: int) -> bool:
        return self.version.minor >= minor

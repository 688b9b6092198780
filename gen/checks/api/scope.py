"""What a check knows besides its field."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from gen.diagnostics import Diagnostic
from gen.field import Field
from gen.kube.versions import Version

Check = Callable[[Field, "Scope"], Iterable[Diagnostic]]


class Scope:
    """One run over a cluster's objects, for one Kubernetes version."""

    def __init__(self, version: Version) -> None:
        self.version = version

    def since(self, minor: int) -> bool:
        return self.version.minor >= minor

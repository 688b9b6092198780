"""What every source of an addon's objects takes and gives."""

from typing import NamedTuple, Protocol

from gen.config import Config, EnabledAddon
from gen.diagnostics import Diagnostic, Origin, Secrets, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED
from gen.files import limits
from gen.kube.manifest import Manifest, NodeFile


class Rendered(NamedTuple):
    manifests: list[Manifest]
    node_files: list[NodeFile]
    diagnostics: list[Diagnostic]


class AddonSource(Protocol):
    """One instance serves all clusters of a run, so it may keep what they share."""

    def render(self, enabled: EnabledAddon, config: Config, secrets: Secrets) -> Rendered:
        """Gives nothing for an addon that takes nothing from this source. It may raise InputError."""


def check_count(objects: int, cause: Origin | None) -> None:
    if objects > limits.OBJECTS:
        raise refusal(LIMIT_EXCEEDED, f"the limit for one cluster is {limits.OBJECTS:,} objects", cause)

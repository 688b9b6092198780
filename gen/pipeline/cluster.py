"""What a render gives."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gen.config import Config
from gen.diagnostics import Diagnostic, Secrets
from gen.kube.manifest import Manifest, NodeFile


class Draft(NamedTuple):
    """A render before the finishing touches, which no secret may enter, and before the checks."""

    config: Config
    manifests: list[Manifest]
    node_files: list[NodeFile]


class Cluster(NamedTuple):
    """A config and all that it renders to, checked. It has stand-ins for secrets until it is revealed."""

    config: Config
    manifests: list[Manifest]
    node_files: list[NodeFile]
    warnings: list[Diagnostic]
    secrets: Secrets
    twins: Sequence[Manifest] = ()  # the objects with other stand-ins, if the config has any
    draft: Draft | None = None


Part = Callable[[Cluster], Sequence[Manifest | NodeFile]]  # picks what a command prints
Reads = Callable[[Config], object]  # picks the values of the config that it uses besides

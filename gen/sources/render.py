"""Each enabled addon, through every source of objects."""

from collections.abc import Iterator
from itertools import pairwise

from gen.config import Config
from gen.diagnostics import Diagnostic, InputError, Secrets, rules
from gen.kube.manifest import NodeFile
from gen.sources.interface import AddonSource, Rendered, check_count
from gen.sources.jinja.render import Templates
from gen.values.origins import origin_of


class Renderer:
    def __init__(self) -> None:
        self._sources: list[AddonSource] = [Templates()]

    def render(self, config: Config, secrets: Secrets) -> Rendered:
        manifests, node_files, diagnostics = result = Rendered([], [], [])
        for enabled in config.addons:
            try:
                for source in self._sources:
                    part = source.render(enabled, config, secrets)
                    node_files += part.node_files
                    diagnostics += part.diagnostics
                    if part.manifests:
                        manifests += part.manifests
                        check_count(manifests, enabled.cause)
            except InputError as error:
                diagnostics += error.diagnostics
        diagnostics += _clashing_files(node_files)
        return result


def _clashing_files(files: list[NodeFile]) -> Iterator[Diagnostic]:
    """A path can be one file only, and cannot be a folder too. The built-in addons' own never clash."""
    paths = sorted(files, key=lambda file: (file.pool, file.path.split("/")))
    for one, other in pairwise(paths):
        if one.pool == other.pool and f"{other.path}/".startswith(f"{one.path}/"):
            message = f"the node files {one.path} and {other.path} of the pool {one.pool} clash"
            yield Diagnostic(rules.DUPLICATE_ENTRY, message, origin_of(other.path) or origin_of(one.path))

"""Each enabled addon, through every source of objects."""

from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from gen.config import Config, EnabledAddon
from gen.diagnostics import Diagnostic, InputError, Secrets, rules
from gen.diagnostics.diagnostic import caused_by
from gen.kube.copies import names_of
from gen.kube.manifest import Manifest, NodeFile
from gen.sources.interface import AddonSource, Rendered, check_count
from gen.sources.jinja.render import Templates
from gen.values.origins import origin_of

if TYPE_CHECKING:
    from gen.sources.helm_addons import Charts

# The module and class for each key of an addon. Only a config that has the key pays for the import.
_SOURCES: dict[str, tuple[str, str]] = {
    "manifests": ("gen.sources.vendored", "VendoredManifests"),
    "kustomization": ("gen.sources.kustomize.build", "Kustomizations"),
    "objects": ("gen.sources.objects", "ConfigObjects"),
}


class Renderer:
    def __init__(self, for_tree: bool = True) -> None:
        self._for_tree = for_tree  # a tree must be the same in every run
        self._templates = Templates()
        self._sources: dict[str, AddonSource] = {}

    def render(self, config: Config, secrets: Secrets) -> Rendered:
        manifests, node_files, diagnostics = result = Rendered([], [], [])
        namespaces: dict[str, list[Any]] = {}
        copies = 0
        for enabled in config.addons:
            try:
                for source in self._sources_of(enabled):
                    part = source.render(enabled, config, secrets)
                    node_files += part.node_files
                    diagnostics += caused_by(enabled.addon.name, part.diagnostics)
                    if part.manifests:
                        manifests += _without_shared(part.manifests, namespaces, enabled)
                        copies += sum(len(names_of(each)) - 1 for each in part.manifests)
                        check_count(len(manifests) + copies, enabled.cause)
            except InputError as error:
                diagnostics += caused_by(enabled.addon.name, error.diagnostics)
        # Charts come last, since they are told of the CRDs that all others bring.
        if charts := [each for each in config.addons if each.addon.upstream and each.options.get("chart")]:
            part = self._charts.render(charts, manifests, config, secrets, self._for_tree)
            manifests += part.manifests
            diagnostics += part.diagnostics
            check_count(len(manifests) + copies, charts[-1].cause)
        diagnostics += _clashing_files(node_files)
        return result

    @cached_property
    def _charts(self) -> "Charts":
        from gen.sources.helm_addons import Charts

        return Charts()

    def _sources_of(self, enabled: EnabledAddon) -> Iterator[AddonSource]:
        addon = enabled.addon
        if not addon.upstream:
            yield self._templates
        for key, (module, name) in _SOURCES.items():
            if key in enabled.options and (addon.takes_objects if key == "objects" else addon.upstream):
                if key not in self._sources:
                    self._sources[key] = getattr(import_module(module), name)()
                yield self._sources[key]


def _without_shared(new: list[Manifest], seen: dict[str, list[Any]], enabled: EnabledAddon) -> list[Manifest]:
    """The parts of one upstream project often each bring the same Namespace. `seen` gathers them by name."""
    namespaces = [each for each in new if each.kind == "Namespace"]
    shared = {id(each) for each in namespaces if each.body in seen.get(each.identity.name, ())}
    for each in (each for each in namespaces if id(each) not in shared):
        seen.setdefault(each.identity.name, []).append(each.body)
    return [each for each in new if id(each) not in shared] if shared and enabled.addon.upstream else new


def _clashing_files(files: list[NodeFile]) -> Iterator[Diagnostic]:
    """A path can be one file only, and cannot be a folder too. The built-in addons' own never clash."""
    paths = sorted(files, key=lambda file: (file.pool, file.path.split("/")))
    for one, other in pairwise(paths):
        if one.pool == other.pool and f"{other.path}/".startswith(f"{one.path}/"):
            message = f"the node files {one.path} and {other.path} of the pool {one.pool} clash"
            yield Diagnostic(rules.DUPLICATE_ENTRY, message, origin_of(other.path) or origin_of(one.path))

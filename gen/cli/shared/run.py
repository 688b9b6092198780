"""What the commands that read configs have in common."""

from collections.abc import Callable, Iterator, Sequence

import click

from gen.cli.shared.console import Console
from gen.diagnostics import InputError, choices_hint
from gen.kube.manifest import NAMESPACES, Manifest, NodeFile
from gen.pipeline.render import Cluster, Pipeline


class Run(Console):
    """A console and a pipeline, both set up by the options of `config_options`."""

    def __init__(
        self,
        overrides: Sequence[str],
        kubernetes_version: str | None,
        strict: bool,
        diagnostics: str,
        for_tree: bool = False,
    ) -> None:
        super().__init__(diagnostics, strict)
        self.pipeline = Pipeline(overrides, kubernetes_version, for_tree=for_tree)

    def render(self, config: str, placement_may_fail: bool = False) -> Cluster:
        cluster = self.pipeline.render(config, placement_may_fail)
        self.collect(cluster.warnings)
        return cluster

    def reveal(self, cluster: Cluster, part: Callable[[Cluster], Sequence[Manifest | NodeFile]]) -> Cluster:
        revealed = self.pipeline.reveal(cluster, part)
        self.collect(revealed.warnings)
        return revealed

    def render_each(self, configs: Sequence[str]) -> Iterator[Cluster]:
        """Goes on past a broken config, to report on all, and then fails."""
        for config in self.progress(configs):
            try:
                yield self.render(config)
            except InputError as error:
                self.collect(error.diagnostics)
        self.gate()


def choose(name: str, choices: Sequence[str], what: str, parameter: str) -> None:
    if name not in choices:
        raise click.BadParameter(
            f"{name!r} is not {what}\n{choices_hint(name, choices)}".strip(), param_hint=parameter
        )


def only_addons(cluster: Cluster, addons: Sequence[str]) -> list[Manifest]:
    """Those addons' objects, and the Namespaces that they need."""
    if not addons:
        return cluster.manifests
    for name in addons:
        choose(
            name, [enabled.addon.name for enabled in cluster.config.addons], "an addon that is on", "--only"
        )
    needed = {each.identity.namespace for each in cluster.manifests if each.addon in addons}
    return [
        each
        for each in cluster.manifests
        if each.addon in addons or (each.addon == NAMESPACES and each.identity.name in needed)
    ]

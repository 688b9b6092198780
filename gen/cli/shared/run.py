"""What the commands that read configs have in common."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import TypeVar

import click

from gen.cli.shared.console import Console
from gen.diagnostics import Diagnostic, InputError, choices_hint
from gen.files.text import STDIN
from gen.kube.manifest import NAMESPACES, Manifest
from gen.pipeline.cluster import Part, Reads
from gen.pipeline.render import Cluster, Pipeline

_T = TypeVar("_T")
_LEAST_SECONDS = 0.005  # for one cluster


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

    def reveal(self, cluster: Cluster, part: Part, reads: Reads | None = None) -> Cluster:
        revealed = self.pipeline.reveal(cluster, part, reads)
        self.collect(revealed.warnings)
        return revealed

    def render_each(self, configs: Sequence[str], part: Callable[[Cluster], _T]) -> list[_T]:
        """A part of each cluster. Goes on past a broken config, to report on all, and then fails.

        `part` may run in another process, so only what it returns counts.
        """
        costs = [0.0]

        def work(config: str) -> tuple[Sequence[Diagnostic], list[_T]]:
            try:
                cluster = self.pipeline.render(config)
            except InputError as error:
                return error.diagnostics, []
            costs.append(_seconds_for(cluster))
            return cluster.warnings, [part(cluster)]

        def results() -> Generator[tuple[Sequence[Diagnostic], list[_T]], None, None]:
            yield work(configs[0])  # workers inherit what this imports, and it tells how long the rest takes
            if rest := configs[1:]:
                from gen.commands.workers import in_order

                can_repeat = all(each != STDIN and os.path.isfile(each) for each in rest)  # noqa: PTH113
                yield from in_order(work, rest, len(rest) * max(_LEAST_SECONDS, *costs) if can_repeat else 0)

        parts = []
        with closing(results()) as each:
            for _, (diagnostics, found) in zip(self.progress(configs), each, strict=True):
                self.collect(diagnostics)
                parts += found
        self.gate()
        return parts


def _seconds_for(cluster: Cluster) -> float:
    """Roughly what another cluster like it takes. Objects from upstream are large, and Helm is slow."""
    upstream = {each.addon.name for each in cluster.config.addons if each.addon.upstream}
    charts = sum("chart" in each.options for each in cluster.config.addons if each.addon.upstream)
    return 0.1 * charts + sum(
        0.00001 if each.model else 0.003 if each.addon in upstream else 0.0004 for each in cluster.manifests
    )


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

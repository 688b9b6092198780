"""One render, stage by stage."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from gen.addons.library import Library
from gen.checks.cluster import check_cluster
from gen.checks.config import check_config
from gen.checks.config.node_settings import check_node_settings
from gen.checks.documents import check_documents
from gen.checks.objects.dispatch import check_objects
from gen.config import Config, load_config
from gen.config.made_texts import share_secrecy
from gen.diagnostics import Diagnostic, InputError, Secrets, Source
from gen.diagnostics.referred import with_other_ends
from gen.files.text import Budget, read_source
from gen.kube.manifest import Manifest, NodeFile
from gen.pipeline.attribution import AttributingRenderer
from gen.pipeline.finish import finish_workloads, with_owner
from gen.pipeline.kindless import add_kindless, add_kindless_of_refused
from gen.pipeline.namespaces import with_namespaces
from gen.pipeline.order import ordered
from gen.pipeline.reference_kinds import KINDS
from gen.pipeline.stages import Findings
from gen.pipeline.waivers import check_config_waivers


class Cluster(NamedTuple):
    """A config and all that it renders to, checked."""

    config: Config
    manifests: list[Manifest]
    node_files: list[NodeFile]
    warnings: list[Diagnostic]
    secrets: Secrets


@contextmanager
def _concealing() -> Iterator[Secrets]:
    """The one way out for a config's errors."""
    secrets = Secrets()
    try:
        yield secrets
    except InputError as error:
        raise InputError(secrets.concealed(with_other_ends(error.diagnostics))) from None


class Pipeline:
    """Renders configs. Those of one pipeline share their addons and compiled templates."""

    def __init__(
        self, overrides: Sequence[str] = (), kubernetes_version: str | None = None, ignore: Sequence[str] = ()
    ) -> None:
        self._ignore = ignore
        self._overrides = overrides
        self._kubernetes_version = kubernetes_version
        self._library = Library()
        self._renderer = AttributingRenderer()

    def load(self, file: str | Path | Source) -> Config:
        with _concealing() as secrets:
            return self._load(file, secrets)

    def render(self, file: str | Path | Source, placement_may_fail: bool = False) -> Cluster:
        with _concealing() as secrets:
            return self._render(self._load(file, secrets), secrets, placement_may_fail)

    def _load(self, file: str | Path | Source, secrets: Secrets) -> Config:
        budget = Budget.for_config()
        if isinstance(file, Source):
            budget.spend(len(file.text), file.name)
        source = file if isinstance(file, Source) else read_source(file, budget)
        try:
            config = load_config(
                source, budget, self._library, secrets, self._overrides, self._kubernetes_version, KINDS
            )
        except InputError:
            add_kindless_of_refused(source, self._overrides, secrets)
            raise
        add_kindless(config.field, secrets)
        share_secrecy(config.made_from, secrets)
        return config

    def _render(self, config: Config, secrets: Secrets, placement_may_fail: bool) -> Cluster:
        findings = Findings(self._ignore, config)
        findings.stage(
            check_config_waivers(config),
            check_config(config),
        )

        manifests, node_files, reported = self._renderer.render(config, secrets)
        findings.stage(reported, check_node_settings(config))

        manifests = with_namespaces(manifests)
        if config.settings["patches"]:
            from gen.pipeline.patches import apply_patches

            patched, problems = apply_patches(manifests, config)
            findings.stage(problems)
            # One may have moved an object, or removed a Namespace on purpose.
            manifests = with_namespaces(patched, removed_from=manifests)
        manifests = with_owner(finish_workloads(manifests, config), config.owner)

        findings.about(manifests, node_files)
        documents, problems = check_documents(manifests, node_files, config.version)
        findings.stage(check_objects(manifests, config.version), problems)
        findings.stage(check_cluster(config, manifests, documents, placement_may_fail))
        return Cluster(
            config,
            ordered(manifests),
            node_files,
            secrets.concealed(with_other_ends(findings.all())),
            secrets,
        )

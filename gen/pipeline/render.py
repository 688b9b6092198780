"""One render, stage by stage."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

from gen.addons.library import Library
from gen.checks.cluster import check_cluster
from gen.checks.config import check_config
from gen.checks.config.node_settings import check_node_settings
from gen.checks.documents import check_documents
from gen.checks.objects.dispatch import check_objects
from gen.config import Config, load_config
from gen.diagnostics import Diagnostic, InputError, Secrets, Source
from gen.diagnostics.referred import with_other_ends
from gen.files.text import Budget, read_source
from gen.kube.manifest import Manifest
from gen.pipeline.capacity import with_carried_capacity
from gen.pipeline.cluster import Cluster, Draft, Part, Reads
from gen.pipeline.namespaces import with_namespaces
from gen.pipeline.order import ordered
from gen.pipeline.reference_kinds import reference_kinds
from gen.pipeline.secrecy import concealing, finished, traced
from gen.pipeline.stages import Findings
from gen.pipeline.waivers import check_config_waivers
from gen.sources.render import Renderer

if TYPE_CHECKING:
    from gen.config.memo import Memo

__all__ = ["Cluster", "Pipeline"]


class Pipeline:
    """Renders configs. Those of one pipeline share their addons, compiled templates and a memo."""

    def __init__(
        self,
        overrides: Sequence[str] = (),
        kubernetes_version: str | None = None,
        ignore: Sequence[str] = (),
        for_tree: bool = False,
        crds: Sequence[Manifest] = (),
    ) -> None:
        self._crds = crds
        self._ignore = ignore
        self._overrides = overrides
        self._kubernetes_version = kubernetes_version
        self._library = Library()
        self._renderer = Renderer(for_tree)
        self._memo: Memo | None = None
        self._may_share = False  # a single render has nothing to gain

    def render(self, file: str | Path | Source, placement_may_fail: bool = False) -> Cluster:
        return self._render(file, Secrets(), placement_may_fail)

    def _render(
        self,
        file: str | Path | Source,
        secrets: Secrets,
        placement_may_fail: bool,
        public: Draft | None = None,
    ) -> Cluster:
        """With real secrets, `public` is the draft with stand-ins."""
        with concealing(secrets):
            config = self._load(file, secrets) if public else self._load_next(file, secrets)
            findings, real = Findings(self._ignore, config), secrets.without_stand_ins
            draft, twins = traced(self._draft(config, secrets, findings), secrets, self._redraft, public)
            manifests, node_files = finished(draft, public), draft.node_files

            findings.about(manifests, node_files)
            documents, problems = check_documents(manifests, node_files, config.version, memo=config.memo)
            findings.stage(real([*self._check_objects(manifests, config), *problems]))
            findings.stage(real(check_cluster(config, manifests, documents, placement_may_fail)))
        self._memo = config.memo  # only now has it counted all the objects that it holds
        warnings = secrets.concealed(with_other_ends(findings.all()))
        return Cluster(config, ordered(manifests), node_files, warnings, secrets, twins, draft)

    def _draft(self, config: Config, secrets: Secrets, findings: Findings) -> Draft:
        findings.stage(check_config_waivers(config), secrets.without_stand_ins(check_config(config)))

        manifests, node_files, reported = self._renderer.render(config, secrets)
        findings.stage(secrets.without_stand_ins([*reported, *check_node_settings(config)]))

        manifests = with_namespaces(manifests)
        if config.settings["patches"]:
            from gen.pipeline.patches import apply_patches

            patched, problems = apply_patches(manifests, config)
            findings.stage(problems)
            # One may have moved an object, or removed a Namespace on purpose.
            manifests = with_namespaces(patched, removed_from=manifests)
        return Draft(config, with_carried_capacity(manifests, config.memo), node_files)

    def _check_objects(self, manifests: list[Manifest], config: Config) -> Iterable[Diagnostic]:
        if not config.memo:
            return check_objects(manifests, config.version, self._crds)
        from gen.pipeline.objects import check_new_objects

        return check_new_objects(manifests, config.version, self._crds, config.memo)

    def reveal(self, cluster: Cluster, part: Part, reads: Reads | None = None) -> Cluster:
        """The cluster with the real secrets in `part`. The rest may still hold stand-ins."""
        if not cluster.secrets.references:
            return cluster
        from gen.pipeline.reveal import revealed

        source, public = cluster.config.source, cluster.draft
        return revealed(
            cluster, part, reads, self._redraft, lambda real: self._render(source, real, False, public)
        )

    def load(self, file: str | Path | Source) -> tuple[Config, Config]:
        """The config with each of the two stand-ins for its secrets."""
        with concealing(Secrets()) as secrets:
            config = self._load(file, secrets)
        if not secrets.references:
            return config, config
        with concealing(Secrets(varied=secrets.references)) as others:
            return config, self._load(config.source, others)

    def _redraft(self, source: Source, secrets: Secrets) -> Draft:
        """The same config, with other values for its secrets."""
        with concealing(secrets):
            config = self._load(source, secrets)
            return self._draft(config, secrets, Findings(self._ignore, config))

    def _load_next(self, file: str | Path | Source, secrets: Secrets) -> Config:
        """With the memo, unless the config is broken or has a secret.

        Secrets are marked in their layer's source, so such a config ends the memo and reads its own layers.
        """
        source, budget = _read(file)
        memo, may_share = self._memo, self._may_share
        self._memo, self._may_share = None, False
        if may_share:
            from gen.config.memo import Memo

            memo = memo if memo and not memo.is_full else Memo()
            trial, marked = Secrets(), set(source.secret_places)
            with suppress(InputError):
                config = self._typed(source, copy(budget), trial, memo)
                if not (trial or trial.references):
                    self._may_share = True
                    return config
            source.secret_places &= marked
        config = self._typed(source, budget, secrets)
        self._may_share = not (secrets or secrets.references)
        return config

    def _load(self, file: str | Path | Source, secrets: Secrets) -> Config:
        return self._typed(*_read(file), secrets)

    def _typed(self, source: Source, budget: Budget, secrets: Secrets, memo: "Memo | None" = None) -> Config:
        version, kinds = self._kubernetes_version, reference_kinds(secrets)
        return load_config(source, budget, self._library, secrets, self._overrides, version, kinds, memo)


def _read(file: str | Path | Source) -> tuple[Source, Budget]:
    """A config, and what is left for its layers."""
    budget = Budget.for_config()
    if isinstance(file, Source):
        budget.spend(len(file.text), file.name)
    return file if isinstance(file, Source) else read_source(file, budget), budget

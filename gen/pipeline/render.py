"""One render, stage by stage."""

from collections.abc import Callable, Iterator, Sequence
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
from gen.diagnostics.secrecy import SecretReference
from gen.files.text import Budget, read_source
from gen.kube.manifest import Manifest, NodeFile
from gen.pipeline.attribution import AttributingRenderer
from gen.pipeline.finish import finish_workloads, with_owner
from gen.pipeline.kindless import add_kindless, add_kindless_of_refused
from gen.pipeline.namespaces import with_namespaces
from gen.pipeline.order import ordered
from gen.pipeline.reference_kinds import reference_kinds
from gen.pipeline.secrecy import Draft, about_real_values, contents, marked
from gen.pipeline.stages import Findings
from gen.pipeline.waivers import check_config_waivers


class Cluster(NamedTuple):
    """A config and all that it renders to, checked. It has stand-ins for secrets until it is revealed."""

    config: Config
    manifests: list[Manifest]
    node_files: list[NodeFile]
    warnings: list[Diagnostic]
    secrets: Secrets
    twins: Sequence[Manifest] = ()  # the objects with other stand-ins, if the config has any
    draft: Draft | None = None


@contextmanager
def _concealing(secrets: Secrets) -> Iterator[Secrets]:
    """The one way out for a config's errors."""
    try:
        yield secrets
    except InputError as error:
        raise InputError(secrets.concealed(with_other_ends(error.diagnostics))) from None


class Pipeline:
    """Renders configs. Those of one pipeline share their addons and compiled templates."""

    def __init__(
        self,
        overrides: Sequence[str] = (),
        kubernetes_version: str | None = None,
        ignore: Sequence[str] = (),
        for_tree: bool = False,
    ) -> None:
        self._ignore = ignore
        self._overrides = overrides
        self._kubernetes_version = kubernetes_version
        self._library = Library()
        self._renderer = AttributingRenderer(for_tree)

    def load(self, file: str | Path | Source) -> tuple[Config, Config]:
        """The config with each of the two stand-ins for its secrets."""
        with _concealing(Secrets()) as secrets:
            config = self._load(file, secrets)
        if not secrets.references:
            return config, config
        with _concealing(Secrets(varied=secrets.references)) as others:
            return config, self._load(config.source, others)

    def render(self, file: str | Path | Source, placement_may_fail: bool = False) -> Cluster:
        with _concealing(Secrets()) as secrets:
            return self._render(file, secrets, placement_may_fail)

    def reveal(self, cluster: Cluster, part: Callable[[Cluster], Sequence[Manifest | NodeFile]]) -> Cluster:
        """The cluster with the real secrets in `part`. The rest may still hold stand-ins."""
        if not any(each.holds_secret for each in part(cluster)):
            return cluster
        from gen.config.secret_references import read_secret

        source, references = cluster.config.source, cluster.secrets.references
        real, errors = {}, list[Diagnostic]()
        for reference, origin in references.items():
            if len(references) == 1 or self._reaches(reference, cluster, part):
                try:
                    real[reference] = read_secret(reference, origin)
                except InputError as error:
                    errors += error.diagnostics
        if errors:
            raise InputError(cluster.secrets.concealed(errors))
        secrets = Secrets(real)
        try:
            with _concealing(secrets):
                revealed = self._render(source, secrets, False, cluster)
        except InputError as error:
            raise InputError(about_real_values(error.diagnostics, cluster.warnings, secrets)) from None
        return revealed._replace(warnings=about_real_values(revealed.warnings, cluster.warnings, secrets))

    def _reaches(
        self,
        reference: SecretReference,
        cluster: Cluster,
        part: Callable[[Cluster], Sequence[Manifest | NodeFile]],
    ) -> bool:
        other = self._redraft(cluster.config.source, Secrets(varied=[reference]))
        varied = cluster._replace(
            manifests=ordered(_finished(other, cluster.draft)), node_files=other.node_files
        )
        return contents(part(varied)) != contents(part(cluster))

    def _load(self, file: str | Path | Source, secrets: Secrets) -> Config:
        budget = Budget.for_config()
        if isinstance(file, Source):
            budget.spend(len(file.text), file.name)
        source = file if isinstance(file, Source) else read_source(file, budget)
        try:
            config = load_config(
                source,
                budget,
                self._library,
                secrets,
                self._overrides,
                self._kubernetes_version,
                reference_kinds(secrets),
            )
        except InputError:
            add_kindless_of_refused(source, self._overrides, secrets)
            raise
        add_kindless(config.field, secrets)
        share_secrecy(config.made_from, secrets)
        return config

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
        return Draft(config, manifests, node_files)

    def _redraft(self, source: Source, secrets: Secrets) -> Draft:
        """The same config, with other values for its secrets."""
        with _concealing(secrets):
            config = self._load(source, secrets)
            return self._draft(config, secrets, Findings(self._ignore, config))

    def _render(
        self,
        file: str | Path | Source,
        secrets: Secrets,
        placement_may_fail: bool,
        like: Cluster | None = None,
    ) -> Cluster:
        """With real secrets, `like` is the render with stand-ins."""
        config = self._load(file, secrets)
        findings = Findings(self._ignore, config)
        draft, twin = self._draft(config, secrets, findings), None
        if like and like.draft:
            draft = marked(draft, like.draft, secrets)
        elif secrets.references:
            twin = self._redraft(config.source, Secrets(varied=secrets.references))
            draft = marked(draft, twin, secrets)
        manifests, node_files = _finished(draft, like and like.draft), draft.node_files

        findings.about(manifests, node_files)
        documents, problems = check_documents(manifests, node_files, config.version)
        findings.stage(secrets.without_stand_ins([*check_objects(manifests, config.version), *problems]))
        findings.stage(
            secrets.without_stand_ins(check_cluster(config, manifests, documents, placement_may_fail))
        )
        warnings = secrets.concealed(with_other_ends(findings.all()))
        twins = ordered(_finished(twin, draft)) if twin else []
        return Cluster(config, ordered(manifests), node_files, warnings, secrets, twins, draft)


def _finished(draft: Draft, with_stand_ins: Draft | None) -> list[Manifest]:
    public = with_stand_ins and _finished(with_stand_ins, None)
    return with_owner(finish_workloads(draft.manifests, draft.config, public), draft.config.owner)

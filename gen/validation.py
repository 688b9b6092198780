"""`validate`: configs by rendering them, and anyone's manifests by the same rules."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gen.addons import Library
from gen.catalog import catalog_for, newest_version
from gen.checks.cluster.host_ports import check_daemon_ports
from gen.checks.cluster.references import check_references
from gen.checks.documents import check_documents
from gen.checks.objects import check_objects
from gen.checks.versions import check_version
from gen.config.layers import layer_files
from gen.config.load import target_version
from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.field import Document
from gen.files import STDIN, Budget, read_source
from gen.findings import Findings
from gen.inputs import files_by_cluster, is_config, read_manifests
from gen.kube.versions import Version
from gen.manifest import Manifest
from gen.pipeline import Pipeline
from gen.rulebook import check_waivers
from gen.values import located


class Validation(NamedTuple):
    diagnostics: list[Diagnostic]
    configs: int
    objects: int  # those read from manifests
    version: Version  # that those were checked for


def validate(
    paths: Sequence[str | Path],
    kubernetes_version: str | None = None,
    ignore: Sequence[str] = (),
    overrides: Sequence[str] = (),
) -> Validation:
    """Without a version, each config has its own, and manifests are checked for the newest that we know."""
    findings, budget = Findings(ignore), Budget.for_manifests()
    findings.stage(check_waivers((Document(rule, "--ignore") for rule in ignore), Library().find().values()))
    version = newest_version()
    if kubernetes_version is not None:
        source = Source("--kubernetes-version", kubernetes_version)
        option = Document(located(kubernetes_version, Origin(source, 1, 1, len(kubernetes_version))))
        version = target_version(option)
        findings.add(check_version(option, chooses_images=False))

    configs: list[Source] = []
    objects = 0
    for files in _clusters(paths):
        manifests: list[Manifest] = []
        problems: list[Diagnostic] = []
        for file in files:
            try:
                source = read_source(file, budget)
                configs.append(source) if is_config(source) else read_manifests(source, manifests, problems)
            except InputError as error:
                problems += error.diagnostics
        findings.add([*problems, *_check_manifests(manifests, version)])
        objects += len(manifests)

    pipeline, whole = Pipeline(overrides, kubernetes_version, ignore), _not_layers(configs)
    diagnostics = findings.all()
    for source in whole:
        try:
            diagnostics += pipeline.render(source).warnings
        except InputError as error:
            diagnostics += error.diagnostics
    return Validation(diagnostics, len(whole), objects, version)


def _clusters(paths: Sequence[str | Path]) -> Iterator[Sequence[str | Path]]:
    """The files that are applied together: all that were named, but each tree of a fleet on its own."""
    together: dict[str, str | Path] = {}
    for path in paths:
        is_folder = path != STDIN and os.path.isdir(path)  # noqa: PTH112 - unlike pathlib's, it never raises
        groups: Sequence[Sequence[str | Path]] = files_by_cluster(Path(path)) if is_folder else [[path]]
        if len(groups) == 1:
            together |= {os.path.normpath(file): file for file in groups[0]}
        else:
            yield from groups
    yield list(together.values())


def _check_manifests(manifests: list[Manifest], version: Version) -> list[Diagnostic]:
    found = [*check_objects(manifests, version), *check_documents(manifests, (), version)[1]]
    # The rules between objects trust the types, and a broken object may be the one that a name refers to.
    if not any(each.is_error for each in found):
        found += [*check_references(manifests, catalog_for(version)), *check_daemon_ports(manifests)]
    return found


def _not_layers(configs: list[Source]) -> list[Source]:
    """A file that another extends, and that is no config by its own word, is checked as part of that one."""
    below = {file for source in configs for file in layer_files(source)}
    return [each for each in configs if os.path.realpath(each.name) not in below or "apiVersion" in each.text]

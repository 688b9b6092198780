"""`validate`: configs by rendering them, and anyone's manifests by the same rules."""

import os
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from gen.addons.library import Library
from gen.checks.cluster.host_ports import check_daemon_ports
from gen.checks.cluster.network import check_network
from gen.checks.cluster.placeholders import check_placeholders
from gen.checks.cluster.pod_security import check_pod_security
from gen.checks.cluster.references import check_references
from gen.checks.config.versions import check_version
from gen.checks.documents import check_documents
from gen.checks.objects.dispatch import TOO_LARGE_TO_APPLY, check_objects
from gen.checks.programs import check_programs
from gen.commands.folders import index_above, walk_clusters
from gen.commands.tally import Tally
from gen.commands.vendored_files import without_vendored
from gen.config.layers import layer_files
from gen.config.load import target_version
from gen.config.recognition import is_config
from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.diagnostics.rules import EMPTY_INPUT
from gen.files.text import STDIN, Budget, read_source, source_name
from gen.kube.manifest import Manifest
from gen.kube.versions import Version
from gen.output.streams import HEADER
from gen.pipeline.render import Pipeline
from gen.pipeline.stages import Findings
from gen.pipeline.waivers import check_waivers
from gen.schema.catalog import catalog_for, newest_version
from gen.sources.manifests import is_empty, read_manifests
from gen.values.field import Document
from gen.values.origins import located


class Validation(NamedTuple):
    diagnostics: list[Diagnostic]
    configs: int
    objects: int  # those read from manifests
    version: Version  # that those were checked for
    tally: Tally  # of the configs and the objects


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
    empty: list[Source] = []
    objects, tally = 0, Tally()
    for files in without_vendored(list(_clusters(paths, findings)), overrides):
        manifests: list[Manifest] = []
        problems: list[Diagnostic] = []
        for file in files:
            try:
                source, before = read_source(file, budget), len(manifests)
                if is_config(source):
                    configs.append(source)
                    continue
                read_manifests(source, manifests, problems)
                if len(manifests) == before and is_empty(source):
                    empty.append(source)
            except InputError as error:
                problems += error.diagnostics
        folders = {Path(file).parent for file in files if Path(file).parent.name == "manifests"}
        left_out = [each for folder in sorted(folders) for each in index_above(folder).left_out_objects()]
        problems += _check_manifests(manifests, version, left_out, kubernetes_version is None)
        findings.add(problems)
        tally.add(manifests, problems, ignore)
        objects += len(manifests)

    # A file that another extends, and that is no config by its own word, is checked as part of that one.
    layers = {file for source in configs for file in layer_files(source)}
    whole = [
        each for each in configs if os.path.realpath(each.name) not in layers or "apiVersion" in each.text
    ]
    findings.add(_nothing_in(each.name) for each in empty if os.path.realpath(each.name) not in layers)
    if not (configs or objects or any(each.is_error for each in findings.all())):
        findings.add([_nothing_to_check(paths)])

    pipeline = Pipeline(overrides, kubernetes_version, ignore)
    diagnostics = findings.all()
    for source in whole:
        try:
            diagnostics += pipeline.render(source).warnings
            tally.valid += 1
        except InputError as error:
            diagnostics += error.diagnostics
            tally.invalid += 1
    return Validation(diagnostics, len(whole), objects, version, tally)


def _clusters(paths: Sequence[str | Path], findings: Findings) -> Iterator[Sequence[str | Path]]:
    """The files that are applied together: all that were named, but each tree of a fleet on its own."""
    together: dict[str, str | Path] = {}
    for path in paths:
        is_folder = path != STDIN and os.path.isdir(path)  # noqa: PTH112 - unlike pathlib's, it never raises
        unread: list[Diagnostic] = []
        groups: Sequence[Sequence[str | Path]] = walk_clusters(Path(path), unread) if is_folder else [[path]]
        findings.add(unread)
        if len(groups) == 1:
            together |= {os.path.normpath(file): file for file in groups[0]}
        else:
            yield from groups
    yield list(together.values())


def _check_manifests(
    manifests: list[Manifest], version: Version, left_out: list[Manifest], is_assumed: bool
) -> list[Diagnostic]:
    """`left_out` are the objects that a tree names but does not hold."""
    documents, problems = check_documents(manifests, (), version, is_assumed=is_assumed)
    found = [*filterfalse(_is_our_large_crd, check_objects(manifests, version)), *problems]
    # Anyone's manifests may be meant for server-side apply.
    found = [
        each._replace(rule=each.rule.as_warning()) if each.rule is TOO_LARGE_TO_APPLY else each
        for each in found
    ]
    # The rules between objects trust the types, and a broken object may be the one that a name refers to.
    if not any(each.is_error for each in found):
        present = {each.identity for each in manifests} if left_out else set()
        named = [*manifests, *(each for each in left_out if each.identity not in present)]
        found += [*check_references(named, catalog_for(version)), *check_daemon_ports(manifests)]
        found += check_pod_security(manifests, version)
        found += check_programs(manifests, version)
        found += [*check_network(manifests, documents), *check_placeholders(manifests)]
    return found


def _is_our_large_crd(found: Diagnostic) -> bool:
    """`render` has said how to apply it."""
    is_large_crd = found.rule is TOO_LARGE_TO_APPLY and found.subject.startswith("CustomResourceDefinition ")
    return is_large_crd and found.origin is not None and HEADER in found.origin.source.text


def _nothing_in(name: str) -> Diagnostic:
    hint = f"did the command that writes it fail? If it may be empty, add --ignore {EMPTY_INPUT.id}"
    return Diagnostic(EMPTY_INPUT, "this holds no object and no config", Origin(Source(name)), hint)


def _nothing_to_check(paths: Sequence[str | Path]) -> Diagnostic:
    origin = Origin(Source(source_name(paths[0]))) if len(paths) == 1 else None
    hint = "validate what kustomize builds from a kustomization, and an addon through a config that uses it"
    return Diagnostic(EMPTY_INPUT, "there is no object and no config to check", origin, hint if paths else "")

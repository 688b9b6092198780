"""`validate`: configs by rendering them, and anyone's manifests by the same rules."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, filterfalse
from pathlib import Path
from typing import NamedTuple

from gen.addons.library import Library
from gen.checks.cluster.host_ports import check_daemon_ports, is_daemon_with_ports
from gen.checks.cluster.network import check_network, is_of_network
from gen.checks.cluster.placeholders import check_placeholders, has_placeholder
from gen.checks.cluster.pod_security import check_pod_security
from gen.checks.cluster.references import NAMED_BY_OTHERS, check_references
from gen.checks.config.versions import check_version
from gen.checks.documents import check_documents, holds_documents
from gen.checks.objects.apiextensions.structural import NOT_CHECKED
from gen.checks.objects.dispatch import NO_SCHEMA, TOO_LARGE_TO_APPLY
from gen.checks.programs import check_programs, runs_program
from gen.checks.unknown_values import UnknownValues, has_unknown_value, without_sops
from gen.commands.contents import Cluster, Contents
from gen.commands.crds import read_crds
from gen.commands.own_checks import check_each_object
from gen.commands.stored import Stored, concerned, concerns, links, with_readers
from gen.commands.tally import Tally
from gen.config.load import target_version
from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.diagnostics.rules import EMPTY_INPUT
from gen.files.text import source_name
from gen.kube.manifest import Identity, Manifest
from gen.kube.versions import Version
from gen.output.streams import HEADER
from gen.pipeline.render import Pipeline
from gen.pipeline.stages import Findings
from gen.pipeline.waivers import check_waivers
from gen.schema.catalog import catalog_for, newest_version
from gen.values.field import Document
from gen.values.origins import located


class Validation(NamedTuple):
    diagnostics: list[Diagnostic]
    configs: int
    objects: int  # those read from manifests
    version: Version  # that those were checked for; the newest, if configs beside them differ
    tally: Tally  # of the configs and the objects
    versions: Sequence[Version] = ()  # all of those
    skipped: Mapping[str, str] = {}  # the files that were not judged, each with the reason
    unbuilt: Mapping[str, str] = {}  # and the kustomizations and charts that could not be built


def validate(
    paths: Sequence[str | Path],
    kubernetes_version: str | None = None,
    ignore: Sequence[str] = (),
    overrides: Sequence[str] = (),
    exclude: Sequence[str] = (),
    crds: Sequence[str | Path] = (),
) -> Validation:
    """Without a version, each config has its own, which the manifests beside it take too."""
    findings = Findings(ignore)
    findings.stage(check_waivers((Document(rule, "--ignore") for rule in ignore), Library().find().values()))
    version = None
    if kubernetes_version is not None:
        source = Source("--kubernetes-version", kubernetes_version)
        option = Document(located(kubernetes_version, Origin(source, 1, 1, len(kubernetes_version))))
        version = target_version(option)
        findings.add(check_version(option, chooses_images=False))

    given, unread = read_crds(crds)
    findings.add(unread)
    contents = Contents(paths, exclude, overrides)
    found: list[Diagnostic] = []
    objects, tally, versions = 0, Tally(), set()
    for cluster, problems, doubts in checked_clusters(contents, version, given):
        tally.add(list(chain(*cluster.parts)), [*contents.problems, *problems, *doubts], ignore)
        found += problems
        if count := sum(map(len, cluster.parts)):
            objects += count
            versions.add(cluster.version)
    findings.add([*contents.problems, *found])
    if not (contents.configs or objects or any(each.is_error for each in findings.all())):
        findings.add([nothing_to_check(paths, contents)])

    pipeline = Pipeline(overrides, kubernetes_version, ignore, crds=given)
    diagnostics = findings.all()
    for source in contents.configs:
        try:
            diagnostics += pipeline.render(source).warnings
            tally.valid += 1
        except InputError as error:
            diagnostics += error.diagnostics
            tally.invalid += 1
    used = sorted(versions) or [version or newest_version()]
    return Validation(
        diagnostics, len(contents.configs), objects, used[-1], tally, used, contents.skipped, contents.unbuilt
    )


def checked_clusters(
    contents: Contents, version: Version | None, crds: list[Manifest], beside: Sequence[Manifest] = ()
) -> Iterator[tuple[Cluster, list[Diagnostic], list[Diagnostic]]]:
    """Each with its problems and doubts. Its objects may refer to those `beside` it."""
    names = [_name_of(each) for each in beside if each.kind in NAMED_BY_OTHERS]
    for read in contents.clusters(version, crds):
        parts = [
            [each if isinstance(each, Stored) else without_sops(each) for each in part] for part in read.parts
        ]
        cluster = read._replace(parts=parts, left_out=[*read.left_out, *names])
        problems, doubts = _check_cluster(cluster, crds)
        yield cluster, [each for each in problems if not _is_between_strangers(each, contents)], doubts


def _check_cluster(cluster: Cluster, crds: list[Manifest]) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """What is wrong, and where an unknown value keeps us from judging."""
    parts, manifests = cluster.parts, list(chain(*cluster.parts))
    unknown = UnknownValues(
        manifests, lambda each: not isinstance(each, Stored) or concerns(has_unknown_value, each)
    )
    found = _check_each(manifests, cluster, crds)
    # The rules between objects trust the types, so of a broken object they get only the name.
    broken = {each.subject for each in found if each.is_error}
    if (typed := unknown.without_misfits(found)) is not None:
        # A CEL rule would miss the values that were taken out.
        found += (each for each in _check_each(typed, cluster, crds) if each.rule.id != "cel-rule")
    names = {each.identity: each for each in cluster.left_out}
    for each in manifests if broken or len(parts) > 1 else ():
        is_named = each.kind in NAMED_BY_OTHERS and each.identity.name
        if is_named and (len(parts) > 1 or str(each.identity) in broken):
            names[each.identity] = _name_of(each)
    for part in parts:
        sound = [each for each in part if str(each.identity) not in broken] if broken else part
        found += _check_between(sound, names, cluster)
    problems, doubts = [], []
    for finding in found:
        if not unknown.explain(finding):
            problems.append(finding)
        elif finding.is_error or finding.rule == NO_SCHEMA:
            doubts.append(finding._replace(rule=NOT_CHECKED))
    return problems, doubts


def _check_each(manifests: list[Manifest], cluster: Cluster, crds: list[Manifest]) -> list[Diagnostic]:
    holders = with_readers(holds_documents, manifests)
    _, problems = check_documents(holders, (), cluster.version, is_assumed=cluster.is_assumed)
    found = [*filterfalse(_is_our_large_crd, check_each_object(manifests, cluster.version, crds)), *problems]
    # Anyone's manifests may be meant for server-side apply.
    return [
        each._replace(rule=each.rule.as_warning()) if each.rule == TOO_LARGE_TO_APPLY else each
        for each in found
    ]


def _check_between(
    manifests: list[Manifest], names: dict[Identity, Manifest], cluster: Cluster
) -> list[Diagnostic]:
    """`names` are the objects that these may refer to besides each other."""
    version, present = cluster.version, {each.identity for each in manifests if each.identity in names}
    named = [*manifests, *(each for identity, each in names.items() if identity not in present)]
    holders = with_readers(holds_documents, manifests)
    documents, problems = check_documents(holders, (), version, is_assumed=cluster.is_assumed)
    found = list(check_references(named, catalog_for(version), links))
    found += check_daemon_ports(concerned(is_daemon_with_ports, manifests))
    found += check_pod_security(manifests, version)
    if not any(each.is_error for each in problems):
        others = [each for each in manifests if each.pod_path is None or concerns(runs_program, each)]
        network = [each for each in manifests if each.kind == "ConfigMap" or concerns(is_of_network, each)]
        found += [*check_programs(others, version), *check_network(network, documents)]
    return [*found, *check_placeholders(with_readers(has_placeholder, manifests))]


def _is_between_strangers(found: Diagnostic, contents: Contents) -> bool:
    other = found.notes[0].origin if found.notes else None
    is_clash = found.rule.id in ("duplicate-object", "host-port-collision")
    return bool(is_clash and found.origin and other and contents.are_apart(found.origin.source, other.source))


def _name_of(manifest: Manifest) -> Manifest:
    """As a tree's index gives an object that the tree leaves out."""
    _, kind, namespace, name = manifest.identity
    metadata = {"name": name, "namespace": namespace}
    return Manifest(
        {"apiVersion": manifest.api_version, "kind": kind, "metadata": metadata}, holds_secret=True
    )


def _is_our_large_crd(found: Diagnostic) -> bool:
    """`render` has said how to apply it."""
    is_large_crd = found.rule == TOO_LARGE_TO_APPLY and found.subject.startswith("CustomResourceDefinition ")
    return is_large_crd and found.origin is not None and found.origin.source.has(HEADER)


def nothing_to_check(paths: Sequence[str | Path], contents: Contents) -> Diagnostic:
    origin = Origin(Source(source_name(paths[0]))) if len(paths) == 1 else None
    hint = (
        "name a kustomization's folder, and validate an addon through a config that uses it" if paths else ""
    )
    if contents.skipped or contents.unbuilt:
        hint = "--list-skipped tells what was left out, and why"
    rule = EMPTY_INPUT.as_warning() if contents.unbuilt else EMPTY_INPUT
    return Diagnostic(rule, "there is no object and no config to check", origin, hint)

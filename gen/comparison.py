"""`diff`: each side loaded from a config, a tree or manifests, and their clusters paired."""

import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gen.diagnostics import Diagnostic, InputError, Origin, Source, choices_hint, quote, refusal
from gen.diagnostics.rules import NOT_COMPARABLE
from gen.diff import Report, Side, compare_sides
from gen.files import STDIN, Budget, file_name, read_source
from gen.inputs import files_by_cluster, is_config, read_manifests
from gen.manifest import Manifest, NodeFile
from gen.output import index
from gen.pipeline import Pipeline

_Fleet = dict[str, Path]  # trees by cluster name, which are read one pair at a time


class Comparison(NamedTuple):
    reports: list[Report]  # one for each cluster that differs
    warnings: list[Diagnostic]  # about NEW: those about OLD are no longer anyone's to fix


def compare(
    old: str | Path,
    new: str | Path,
    overrides: Sequence[str] = (),
    kubernetes_version: str | None = None,
    only: Sequence[str] = (),
) -> Comparison:
    warnings: list[Diagnostic] = []
    before = _load(old, Pipeline(), [])
    after = _load(new, Pipeline(overrides, kubernetes_version), warnings)
    if (overrides or kubernetes_version) and not (isinstance(after, Side) and after.config):
        message = "--set and --kubernetes-version apply to NEW, and this is not a config"
        raise refusal(NOT_COMPARABLE, message, Origin(Source(str(new))))
    if isinstance(after, Side) and after.config:
        options = [f"--set={each}" for each in overrides]
        options += [f"--kubernetes-version={kubernetes_version}"] if kubernetes_version else []
        after = after._replace(config=f"{after.config} {shlex.join(options)}".rstrip())
    reports: Iterable[Report]
    if isinstance(before, dict) and isinstance(after, dict):
        reports = (
            compare_sides(*_narrowed(_tree(before.get(name)), _tree(after.get(name)), only), name)
            for name in sorted(before | after)
        )
    else:
        sides = _one_cluster(before, after, old), _one_cluster(after, before, new)
        addons = sorted({manifest.addon for side in sides for manifest in side.manifests})
        for name in (name for name in only if name not in addons):
            message = f"--only: neither side is a config or a tree with objects of {quote(name)}"
            raise refusal(NOT_COMPARABLE, message, None, choices_hint(name, addons))
        reports = [compare_sides(*_narrowed(*sides, only))]
    return Comparison([report for report in reports if report.entries], warnings)


def _narrowed(old: Side, new: Side, addons: Sequence[str]) -> tuple[Side, Side]:
    """Only the objects that one side or the other has from these addons."""
    if not addons:
        return old, new
    wanted = {each.identity for each in (*old.manifests, *new.manifests) if each.addon in addons}

    def narrow(side: Side) -> Side:
        return side._replace(
            manifests=[each for each in side.manifests if each.identity in wanted], node_files=None
        )

    return narrow(old), narrow(new)


def _one_cluster(side: Side | _Fleet, other: Side | _Fleet, path: str | Path) -> Side:
    """Against a config, a fleet stands for its cluster of that name."""
    if isinstance(side, Side):
        return side
    name = other.name if isinstance(other, Side) else ""
    if name in side:
        return _tree(side[name])
    hint = f"name one cluster's folder, such as {side[min(side)]}\n{choices_hint(name, sorted(side))}"
    message = "this is a fleet, and the other side is not one of its clusters"
    raise refusal(NOT_COMPARABLE, message, Origin(Source(str(path))), hint.strip())


def _load(path: str | Path, pipeline: Pipeline, warnings: list[Diagnostic]) -> Side | _Fleet:
    if path != STDIN and os.path.isdir(path):  # noqa: PTH112 - unlike pathlib's, it never raises
        return _folder(Path(path))
    source = read_source(path, Budget.for_manifests())
    if not is_config(source):
        return Side(_manifests([source]))
    cluster = pipeline.render(source)
    warnings += cluster.warnings
    arguments = shlex.quote(str(path))
    return Side(cluster.manifests, cluster.node_files, cluster.config.name, arguments)


def _folder(folder: Path) -> Side | _Fleet:
    if os.path.lexists(folder / index.NAME):
        return {name: folder / file_name(name) for name in _index(folder).clusters} or _tree(folder)
    files, *others = files_by_cluster(folder)
    if others:
        message = "this folder holds rendered trees, but is neither a tree nor a fleet"
        raise refusal(NOT_COMPARABLE, message, Origin(Source(str(folder))), "name the folder given to --out")
    budget = Budget.for_manifests()
    return Side(_manifests(_no_config(read_source(each, budget)) for each in files if each.suffix != ".conf"))


def _no_config(source: Source) -> Source:
    if is_config(source):
        hint = "name the config itself, or render a fleet's configs with --out and name that tree"
        raise refusal(NOT_COMPARABLE, "this is a config, in a folder of manifests", Origin(source), hint)
    return source


def _index(folder: Path) -> index.Index:
    return index.parse_index(read_source(folder / index.NAME, Budget.for_config()))


def _tree(folder: Path | None) -> Side:
    """None stands for a cluster that a fleet does not have."""
    if folder is None:
        return Side([], [])
    budget = Budget.for_manifests()
    manifests, node_files = [], []
    for name in sorted(_index(folder).files):
        source = read_source(folder / file_name(name), budget)
        if name.startswith("nodes/"):
            _, pool, path = name.split("/", 2)
            node_files.append(NodeFile(pool, f"/{path}", source.text))
        else:
            manifests += [Manifest(each.body, Path(name).stem) for each in _manifests([source])]
    return Side(manifests, node_files)


def _manifests(sources: Iterable[Source]) -> list[Manifest]:
    manifests: list[Manifest] = []
    problems: list[Diagnostic] = []
    for source in sources:
        read_manifests(source, manifests, problems)
    # Warnings are for `validate`, and the lines that they quote could be a Secret's.
    if errors := [each for each in problems if each.is_error]:
        raise InputError(errors)
    return manifests

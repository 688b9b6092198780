"""`diff`: each side loaded from a config, a tree or manifests, and their clusters paired."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gen.commands.folders import files_by_cluster, index_above
from gen.config.recognition import is_config
from gen.diagnostics import Diagnostic, InputError, Origin, Source, choices_hint, quote, refusal
from gen.diagnostics.rules import NOT_COMPARABLE
from gen.diff import Report, Side
from gen.diff.commands import path_argument
from gen.diff.model import Effect
from gen.diff.objects import stored_identity
from gen.diff.ownership import label, sole_owner
from gen.diff.secrecy import compare_discreetly
from gen.files.text import STDIN, Budget, file_name, read_source
from gen.kube.manifest import ADDON_LABEL, PRIVATE_MODE, PUBLIC_MODE, Identity, Manifest, NodeFile
from gen.kube.sections import addon_of
from gen.output import index
from gen.pipeline.applying import kubectl_apply
from gen.pipeline.render import Pipeline
from gen.sources.manifests import read_manifests

_Fleet = dict[str, Path]  # trees by cluster name, which are read one pair at a time


class Comparison(NamedTuple):
    reports: list[Report]  # one for each cluster that differs
    warnings: list[Diagnostic]  # about NEW: those about OLD are no longer anyone's to fix
    unmanaged: int = 0  # live objects that are neither in NEW nor ours


class _Reading(NamedTuple):
    is_new: bool  # what is missing from NEW counts as removed, so no part of it may be empty by accident
    options: Sequence[str] = ()
    only: Sequence[str] = ()


_AS_OLD = _Reading(is_new=False)


def compare(
    old: str | Path,
    new: str | Path,
    overrides: Sequence[str] = (),
    kubernetes_version: str | None = None,
    only: Sequence[str] = (),
) -> Comparison:
    warnings: list[Diagnostic] = []
    options = [f"--set={each}" for each in overrides]
    options += [f"--kubernetes-version={kubernetes_version}"] if kubernetes_version else []
    before = _load(old, Pipeline(), [], _AS_OLD)
    reading = _Reading(is_new=True, options=options, only=only)
    after = _load(new, Pipeline(overrides, kubernetes_version), warnings, reading)
    if options and not (isinstance(after, Side) and after.name):
        message = "--set and --kubernetes-version apply to NEW, and this is not a config"
        raise refusal(NOT_COMPARABLE, message, Origin(Source(str(new))))
    if isinstance(before, dict) and isinstance(after, dict):
        reports = [_in_fleet(name, before, after, reading) for name in sorted(before | after)]
    else:
        sides = _one_cluster(before, after, old, _AS_OLD), _one_cluster(after, before, new, reading)
        addons = sorted({manifest.addon for side in sides for manifest in side.manifests} - {""})
        for name in (name for name in only if name not in addons):
            message = f"--only: neither side has objects of {quote(name)}"
            raise refusal(NOT_COMPARABLE, message, None, choices_hint(name, addons))
        reports = [compare_discreetly(*_narrowed(*sides, only))]
    unmanaged = sum(report.unmanaged for report in reports)
    return Comparison([report for report in reports if report.entries], warnings, unmanaged)


def _in_fleet(name: str, old: _Fleet, new: _Fleet, reading: _Reading) -> Report:
    sides = _tree(old.get(name), _AS_OLD, name), _tree(new.get(name), reading, name)
    report = compare_discreetly(*_narrowed(*sides, reading.only), name)
    if name in new:
        return report
    message = "it is not in the fleet under this name any more; it may still run, so nothing is deleted"
    return report._replace(effects=[Effect("not-deleted", [Identity("", "cluster", "", name)], message)])


def _narrowed(old: Side, new: Side, addons: Sequence[str]) -> tuple[Side, Side]:
    """Only the objects that one side or the other has from these addons."""
    if not addons:
        return old, new
    wanted = {stored_identity(each) for each in (*old.manifests, *new.manifests) if each.addon in addons}

    def narrow(side: Side) -> Side:
        return side._replace(
            manifests=[each for each in side.manifests if stored_identity(each) in wanted], node_files=None
        )

    return narrow(old), narrow(new)


def _one_cluster(side: Side | _Fleet, other: Side | _Fleet, path: str | Path, reading: _Reading) -> Side:
    """Against a config, a fleet stands for its cluster of that name."""
    if isinstance(side, Side):
        return side
    name = other.name if isinstance(other, Side) else ""
    if name in side:
        return _tree(side[name], reading, name)
    hint = f"name one cluster's folder, such as {side[min(side)]}\n{choices_hint(name, sorted(side))}"
    message = "this is a fleet, and the other side is not one of its clusters"
    raise refusal(NOT_COMPARABLE, message, Origin(Source(str(path))), hint.strip())


def _load(
    path: str | Path, pipeline: Pipeline, warnings: list[Diagnostic], reading: _Reading
) -> Side | _Fleet:
    if path != STDIN and os.path.isdir(path):  # noqa: PTH112 - unlike pathlib's, it never raises
        return _folder(Path(path), reading)
    source = read_source(path, Budget.for_manifests())
    # A pipe is used up, and a command that read standard input would swallow those pasted after it.
    lasts = path != STDIN and Path(path).is_file() and not str(path).startswith(("/dev/", "/proc/"))
    if not is_config(source):
        return _side(_manifests(source, reading.is_new), [Path(path)] if lasts else [])
    cluster = pipeline.render(source)
    warnings += cluster.warnings
    side = Side(cluster.manifests, cluster.node_files, cluster.config.name, owner=cluster.config.owner)
    side = side._replace(
        secrets=cluster.secrets, declarations=cluster.config.declarations, twins=cluster.twins
    )
    # A command that renders it again would repeat a secret that --set gave.
    if not lasts or (cluster.secrets and any(each.startswith("--set") for each in reading.options)):
        return side
    config = " ".join([path_argument(path), *map(shlex.quote, reading.options)])
    only = "".join(f" --only {shlex.quote(name)}" for name in _present(reading.only, side.manifests))
    apply = f"genmanifests render {config}{only} | {kubectl_apply(side.manifests)} -f -"
    return side._replace(config=config, apply=apply)


def _present(addons: Sequence[str], manifests: list[Manifest]) -> list[str]:
    return sorted({each.addon for each in manifests}.intersection(addons))


def _side(manifests: list[Manifest], files: list[Path]) -> Side:
    # kubectl splits the value of -f at commas, and reads quotes in it.
    can_apply = files and not any(mark in str(each) for each in files for mark in ',"')
    apply = kubectl_apply(manifests) + "".join(f" -f {path_argument(each)}" for each in files)
    return Side(manifests, owner=sole_owner(manifests), apply=apply if can_apply else "")


def _folder(folder: Path, reading: _Reading) -> Side | _Fleet:
    if os.path.lexists(folder / index.NAME):
        fleet = {name: folder / file_name(name) for name in _index(folder).clusters}
        return fleet or _tree(folder, reading, _name_in_fleet(folder))
    files, *others = files_by_cluster(folder)
    if others:
        message = "this folder holds rendered trees, but is neither a tree nor a fleet"
        raise refusal(NOT_COMPARABLE, message, Origin(Source(str(folder))), "name the folder given to --out")
    budget = Budget.for_manifests()
    found = {}
    for file in (each for each in files if each.suffix != ".conf"):
        source = _no_config(read_source(file, budget))
        # A kustomization, or a template that came out as comments, rightly has no objects.
        found[file] = _manifests(source, reading.is_new and not source.text.strip())
    if reading.is_new and not any(found.values()):
        raise _empty(Source(str(folder)))
    side = _side([each for part in found.values() for each in part], [file for file in found if found[file]])
    return _with_left_out(side, index_above(folder))


def _name_in_fleet(tree: Path) -> str:
    """Empty for a tree that stands alone."""
    tree = tree.resolve()
    with suppress(InputError):
        if os.path.lexists(tree.parent / index.NAME):
            return next((name for name in _index(tree.parent).clusters if file_name(name) == tree.name), "")
    return ""


def _no_config(source: Source) -> Source:
    if is_config(source):
        hint = "name the config itself, or render a fleet's configs with --out and name that tree"
        raise refusal(NOT_COMPARABLE, "this is a config, in a folder of manifests", Origin(source), hint)
    return source


def _index(folder: Path) -> index.Index:
    return index.parse_index(read_source(folder / index.NAME, Budget.for_one("a tree's index")))


def _tree(folder: Path | None, reading: _Reading, context: str) -> Side:
    """None stands for a cluster that a fleet does not have."""
    if folder is None:
        return Side([], [])
    budget = Budget.for_manifests()
    manifests, node_files, files = [], [], []
    owned = _index(folder)
    for name in sorted(owned.files):
        source = read_source(folder / file_name(name), budget)
        if name.startswith("nodes/"):
            _, pool, path = name.split("/", 2)
            node_files.append(
                NodeFile(pool, f"/{path}", source.text, mode=owned.modes.get(name, PUBLIC_MODE))
            )
        else:
            addon, holds_objects = addon_of(Path(name).stem), name.startswith("manifests/")
            found = _manifests(source, reading.is_new and holds_objects)
            manifests += [Manifest(each.body, addon) for each in found]
            if found and (not reading.only or addon in reading.only):
                files.append(folder / file_name(name))
    return _with_left_out(_side(manifests, files)._replace(node_files=node_files, context=context), owned)


def _with_left_out(side: Side, owned: index.Index) -> Side:
    """What holds a secret is still a part of the cluster, though the tree has only its name."""
    files = [
        NodeFile(each[0], each[1], "", holds_secret=True, mode=PRIVATE_MODE)
        for each in owned.left_out
        if len(each) == 2
    ]
    return side._replace(
        manifests=side.manifests + owned.left_out_objects(side.owner),
        node_files=None if side.node_files is None else side.node_files + sorted(files),
    )


def _manifests(source: Source, needs_objects: bool) -> list[Manifest]:
    manifests: list[Manifest] = []
    problems: list[Diagnostic] = []
    read_manifests(source, manifests, problems)
    # Warnings are for `validate`, and the lines that they quote could be a Secret's.
    if errors := [each for each in problems if each.is_error]:
        raise InputError(errors)
    if needs_objects and not manifests:
        raise _empty(source)
    return [Manifest(each.body, label(each, ADDON_LABEL)) for each in manifests]


def _empty(source: Source) -> InputError:
    message = "this holds no objects, so all that OLD has in its place would count as removed"
    hint = "check the command that made it; to see everything removed, give a config without addons as NEW"
    return refusal(NOT_COMPARABLE, message, Origin(source), hint)

"""What a rendered tree holds, and how a folder differs from it. Nothing here writes."""

import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from gen.diagnostics import Diagnostic, InputError
from gen.diagnostics.rules import fatal
from gen.files import Budget, file_name, read_source
from gen.manifest import Manifest, NodeFile
from gen.output import index
from gen.output.index import Index, parse_index
from gen.output.streams import HEADER, addon_streams
from gen.yamlio import write_document

FOREIGN_FILE = fatal(
    "foreign-file",
    "A file, folder or link that genmanifests did not write stands where a rendered file belongs.",
)


class Tree(NamedTuple):
    """One cluster's files by relative path, or a fleet's clusters by name."""

    files: Mapping[str, str] = {}
    clusters: Mapping[str, "Tree"] = {}


def cluster_tree(manifests: list[Manifest], node_files: list[NodeFile]) -> Tree:
    files = {f"manifests/{addon}.yaml": text for addon, text in addon_streams(manifests).items()}
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": list(files),
    }
    files["kustomization.yaml"] = (
        f"{HEADER}. Edit the config, not this file.\n{write_document(kustomization)}"
    )
    return Tree(files | {f"nodes/{file.pool}{file.path}": file.text for file in node_files})


class Change(NamedTuple):
    """None stands for a file that is absent."""

    path: Path
    old: bytes | None
    new: bytes | None


class Plan(NamedTuple):
    """Carried out in this order, an index never lacks a file that we wrote, wherever a kill strikes."""

    claims: list[Change]  # indexes that list the old files and the new
    files: list[Change]
    indexes: list[Change]
    paths: list[Path]  # all that is or was ours: a killed run may have left a temporary file beside each


def plan_tree(folder: Path, tree: Tree) -> Plan:
    plan = Plan([], [], [], [])
    problems: list[Diagnostic] = []
    _plan_folder(folder, Path(), tree, plan, problems)
    if problems:
        raise InputError(dict.fromkeys(problems))
    return plan


def _plan_folder(root: Path, below: Path, tree: Tree | None, plan: Plan, problems: list[Diagnostic]) -> None:
    """`tree` is None for a cluster that the fleet no longer has."""
    index_path = root / below / index.NAME
    old_index = _read(root, below / index.NAME, problems)
    owned = Index() if old_index is None else parse_index(read_source(index_path, Budget.for_config()))
    files, clusters = tree or Tree()
    digests = frozenset(index.digest(text.encode()) for text in files.values() if HEADER not in text)
    wanted = Index(frozenset(files), frozenset(clusters), digests)
    plan.paths.append(index_path)
    if (claimed := owned.union(wanted)) != owned:
        plan.claims.append(Change(index_path, old_index, claimed.text().encode()))
    for name in sorted(claimed.files):
        relative = below / file_name(name)
        path, old = root / relative, _read(root, relative, problems)
        new = files[name].encode() if name in files else None
        plan.paths.append(path)
        if _same(old, new):
            continue
        if old is not None and not (name in owned.files and (new is not None or owned.vouches_for(old))):
            problems.append(
                _foreign(path, "genmanifests did not write this file, and will not replace or delete it")
            )
        plan.files.append(Change(path, old, new))
    for name in sorted(claimed.clusters) if below == Path() else ():
        _plan_folder(root, Path(file_name(name)), clusters.get(name), plan, problems)
    new_index = None if tree is None else wanted.text().encode()
    if not _same(old_index, new_index) or claimed != owned:
        plan.indexes.append(Change(index_path, old_index, new_index))


def _read(root: Path, relative: Path, problems: list[Diagnostic]) -> bytes | None:
    """A file of the tree. No link below the root is followed, since it could lead out of it."""
    path = root
    for position, part in enumerate(relative.parts, 1):
        path /= part
        try:
            mode = os.lstat(path).st_mode
        except FileNotFoundError:
            return None
        wanted = "file" if position == len(relative.parts) else "folder"
        if not (stat.S_ISREG(mode) if wanted == "file" else stat.S_ISDIR(mode)):
            found = "a symbolic link" if stat.S_ISLNK(mode) else f"not a {wanted}"
            problems.append(_foreign(path, f"this is {found}, and the tree needs a {wanted} here"))
            return None
    return path.read_bytes()


def _foreign(path: Path, message: str) -> Diagnostic:
    return Diagnostic(FOREIGN_FILE, f"{path}: {message}", None, "move it away, or render into another folder")


def _same(old: bytes | None, new: bytes | None) -> bool:
    """git may have turned the line ends of a checkout into CRLF."""
    return old == new or (old is not None and old.replace(b"\r\n", b"\n") == new)


def unified_diff(plan: Plan) -> Iterator[str]:
    import difflib  # only a tree that differs needs it

    for path, old, new in plan.files + plan.indexes:
        before, after = ((side or b"").decode(errors="replace").replace("\r\n", "\n") for side in (old, new))
        names = [os.devnull if side is None else str(path) for side in (old, new)]
        yield f"--- {names[0]}\n+++ {names[1]}\n"
        lines = difflib.unified_diff(before.splitlines(keepends=True), after.splitlines(keepends=True))
        for line in list(lines)[2:]:
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"

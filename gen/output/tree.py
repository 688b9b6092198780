"""What a rendered tree holds, and how a folder differs from it. Nothing here writes."""

import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gen.addons.declarations import built_in_declarations
from gen.diagnostics import Diagnostic, InputError, quote, refusal
from gen.diagnostics.rules import INVALID_NAME, fatal
from gen.files.text import Budget, file_name, read_source, typed_text
from gen.files.yaml import write_document
from gen.kube.manifest import PUBLIC_MODE, Manifest, NodeFile, is_private
from gen.output import index
from gen.output.index import Index, Member, parse_index
from gen.output.membership import OTHER_TREE, Membership, member, same_file
from gen.output.streams import HEADER, addon_streams

if TYPE_CHECKING:
    from gen.config.memo import Memo

FOREIGN_FILE = fatal(
    "foreign-file",
    "A file, folder or link that genmanifests did not write is in the way of a rendered file.",
)


class Tree(NamedTuple):
    """One cluster's files by relative path, or a fleet's clusters by name."""

    files: Mapping[str, str] = {}
    clusters: Mapping[str, "Tree"] = {}
    name: str = ""
    config: Path | None = None
    owner: str = ""
    left_out: frozenset[tuple[str, ...]] = frozenset()  # as in the index
    modes: Mapping[str, int] = {}  # likewise


def cluster_tree(manifests: list[Manifest], node_files: list[NodeFile], memo: "Memo | None" = None) -> Tree:
    """Without the objects and node files that hold a secret by reference."""
    left_out: set[tuple[str, ...]] = {(each.pool, each.path) for each in node_files if each.holds_secret}
    left_out |= {
        (each.addon, each.api_version, *each.identity[1:]) for each in manifests if each.holds_secret
    }
    streams = addon_streams((each for each in manifests if not each.holds_secret), memo)
    files = {f"manifests/{addon}.yaml": text for addon, text in streams.items()}
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": list(files),
    }
    files["kustomization.yaml"] = (
        f"{HEADER}. Edit the config, not this file.\n{write_document(kustomization)}"
    )
    kept = {f"nodes/{file.pool}{file.path}": file for file in node_files if not file.holds_secret}
    files |= {name: file.text for name, file in kept.items()}
    modes = {name: file.mode for name, file in kept.items() if file.mode != PUBLIC_MODE}
    return Tree(files, left_out=frozenset(left_out), modes=modes)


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
    respellings: list[tuple[Path, Path]]  # names that change only their case, on a disk that ignores it
    dropped: dict[str, str]  # clusters, with the reason
    unaccounted: list[str]  # clusters that stay, though no config is known to give them
    modes: dict[Path, int]  # of the files that have or had one. A checkout loses them, so they are always set
    private: set[Path]  # files that not everyone may read, or might before


def plan_tree(folder: Path, tree: Tree, checking: bool = False) -> Plan:
    """With `checking`, it is no difference that the index does not know a cluster's config yet."""
    plan = Plan([], [], [], [], [], {}, [], {}, set())
    problems: list[Diagnostic] = []
    owned = _index(folder, Path(), problems)
    _refuse_another_s_folder(folder, tree)
    tree = _in_layout(folder, tree, owned)
    clusters, fleet = _plan_clusters(folder, tree, owned, plan, checking)
    _plan_folder(folder, Path(), tree, fleet, clusters, plan, problems)
    if problems:
        raise InputError(dict.fromkeys(problems))
    return plan


def _index(root: Path, below: Path, problems: list[Diagnostic]) -> Index:
    if _read(root, below / index.NAME, problems) is None:
        return Index()
    return parse_index(read_source(root / below / index.NAME, Budget.for_one("a tree's index")))


def _refuse_another_s_folder(folder: Path, tree: Tree) -> None:
    """A fleet's folder may be rendered alone, but only from its own config."""
    above = folder.resolve().parent
    if not (above / index.NAME).is_file():
        return
    fleet = _index(above, Path(), [])
    membership = Membership(above, {tree.name: member(above, tree.config, tree.owner)})
    for name in fleet.clusters:
        old = fleet.members.get(name, Member())
        path = above / file_name(name)
        is_here = path == folder.resolve() or same_file(path, folder.resolve())
        if is_here and membership.successor(name, old) is None:
            raise membership.taken(name, old)


def _in_layout(folder: Path, tree: Tree, owned: Index) -> Tree:
    """A folder keeps its layout, as Argo CD and Flux prune what leaves the path that they watch."""
    if tree.clusters and owned.files and not owned.clusters:
        hint = f"render into another folder, or first move this tree, with its {index.NAME}, to {folder}/NAME"
        raise refusal(OTHER_TREE, f"{folder} holds one cluster's tree, not a fleet", None, hint)
    if tree.clusters or owned.files or not owned.clusters:
        return tree
    if not (tree.name.isprintable() and index.can_own("cluster", tree.name)):
        raise refusal(INVALID_NAME, f"{quote(tree.name)} cannot name a folder", None, "set cluster.name")
    return Tree(clusters={tree.name: tree})


def _plan_clusters(
    root: Path, tree: Tree, owned: Index, plan: Plan, checking: bool
) -> tuple[dict[str, Tree | None], Index]:
    """The clusters to write, with None for those to drop, and the index's entries for all that remain."""
    given = {name: member(root, each.config, each.owner) for name, each in tree.clusters.items()}
    membership, members = Membership(root, given), dict(given)
    clusters: dict[str, Tree | None] = dict(tree.clusters)
    for name in sorted(owned.clusters):
        old, path = owned.members.get(name, Member()), root / file_name(name)
        if (successor := membership.successor(name, old)) == name:
            members[name] = old if checking and not old.config else given[name]
        elif successor and same_file(path, root / file_name(successor)):
            plan.respellings.append((path, root / file_name(successor)))
        elif reason := f"it is now {successor}" if successor else membership.reason_to_drop(name, old):
            clusters[name], plan.dropped[name] = None, reason
        else:
            members[name] = old
            if membership.is_unaccounted_for(old):
                plan.unaccounted.append(name)
    listed = {name.casefold() for name in (*members, *clusters)}
    found = (typed_text(path.parent.name) for path in root.glob(f"*/{index.NAME}") if given)
    plan.unaccounted.extend(sorted(name for name in found if name.casefold() not in listed))
    known = {name: each for name, each in members.items() if each.config}
    return clusters, Index(clusters=frozenset(members), members=known)


def _plan_folder(
    root: Path,
    below: Path,
    tree: Tree | None,
    fleet: Index,
    clusters: Mapping[str, Tree | None],
    plan: Plan,
    problems: list[Diagnostic],
) -> None:
    """`tree` is None for a cluster that the fleet no longer has."""
    index_path = root / below / index.NAME
    old_index, owned = _read(root, below / index.NAME, problems), _index(root, below, problems)
    if owned.clusters and below != Path():
        raise refusal(
            OTHER_TREE, f"{root / below} holds a fleet of its own", None, "set another cluster.name"
        )
    files = tree.files if tree else {}
    digests = frozenset(index.digest(text.encode()) for text in files.values() if HEADER not in text)
    wanted = fleet._replace(files=frozenset(files), digests=digests)
    wanted = wanted._replace(left_out=tree.left_out, modes=tree.modes) if tree else wanted
    plan.paths.append(index_path)
    if (claimed := owned.union(wanted)) != owned:
        plan.claims.append(Change(index_path, old_index, claimed.text().encode()))
    for name in {*owned.modes, *wanted.modes}:
        path, modes = (
            root / below / file_name(name),
            [each.modes.get(name, PUBLIC_MODE) for each in (owned, wanted)],
        )
        if name in files:
            plan.modes[path] = modes[1]
        if any(map(is_private, modes)):
            plan.private.add(path)
    strays = frozenset(_strays(root / below, owned) if owned.files else ())
    _plan_files(root, below, files, owned._replace(files=owned.files | strays), plan, problems)
    for name, cluster in sorted(clusters.items()):
        _plan_folder(root, Path(file_name(name)), cluster, Index(), {}, plan, problems)
    new_index = None if tree is None else wanted.text().encode()
    if not _same(old_index, new_index) or claimed != owned:
        plan.indexes.append(Change(index_path, old_index, new_index))


def _plan_files(
    root: Path, below: Path, files: Mapping[str, str], owned: Index, plan: Plan, problems: list[Diagnostic]
) -> None:
    ours, spellings = set(owned.files), {name.casefold(): name for name in files}
    for name in sorted(owned.files - files.keys()):
        if other := spellings.get(name.casefold()):
            paths = root / below / file_name(name), root / below / file_name(other)
            if same_file(*paths):
                ours = ours - {name} | {other}
                plan.respellings.append(paths)
    for name in sorted(ours | files.keys()):
        relative = below / file_name(name)
        path, old = root / relative, _read(root, relative, problems)
        new = files[name].encode() if name in files else None
        plan.paths.append(path)
        if _same(old, new):
            continue
        # Without our header an edited file cannot be told from the user's own. A power cut leaves empty ones.
        needs_no_proof = new is not None and (not old or HEADER.encode() not in new)
        if old is not None and not (name in ours and (needs_no_proof or owned.vouches_for(old))):
            problems.append(
                _foreign(path, "genmanifests did not write this file, and will not replace or delete it")
            )
        plan.files.append(Change(path, old, new))


def _strays(folder: Path, owned: Index) -> Iterator[str]:
    """Our files that the index lost, as in a merge. A user's copy of one has another name."""
    marks = {path: f"{HEADER}: {path.stem}. " for path in folder.glob("manifests/*.yaml")}
    for file in sorted({Path(path).name for path in built_in_declarations().kubelet_files}):
        marks |= dict.fromkeys(folder.glob(f"nodes/*/etc/**/{file}"), HEADER)
    for path, mark in marks.items():
        relative = path.relative_to(folder)
        name = typed_text(relative.as_posix())
        if name not in owned.files and index.can_own("file", name):
            content = _read(folder, relative, []) or b""
            if mark.encode(errors="surrogateescape") in content:
                yield name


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

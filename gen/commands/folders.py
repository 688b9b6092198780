"""The files in a folder of manifests. What could hold one and cannot be read is reported."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from gen.diagnostics import Diagnostic, InputError, Origin, Source
from gen.diagnostics.rules import UNREADABLE_FILE
from gen.files.text import Budget, read_source, unreadable
from gen.output import index

_SUFFIXES = (".yaml", ".yml", ".json")


def walk_clusters(
    folder: Path,
    problems: list[Diagnostic],
    why_left_out: Callable[[Path, bool], str] = lambda *_: "",
    skipped: dict[str, str] | None = None,
) -> list[list[Path]]:
    """A folder's YAML and JSON files and kubelet drop-ins, with those of each rendered tree apart.

    `why_left_out` gets a path and whether it is a folder. `skipped` gets its answer for each file.
    """
    left_out: dict[str, str] = {}

    def is_left_out(path: Path) -> bool:
        is_folder = os.path.isdir(path)  # noqa: PTH112 - unlike pathlib's, it never raises
        if reason := why_left_out(path, is_folder):
            inner = (Path(here, name) for here, _, names in os.walk(path) for name in names)
            files = inner if is_folder else [path]
            left_out.update({str(each): reason for each in files if each.name.lower().endswith(_SUFFIXES)})
        return bool(reason)

    found: list[Diagnostic] = []
    groups: dict[Path, list[Path]] = {}
    root = folder.resolve()
    seen: set[tuple[Path, Path]] = set()
    # Each folder waits with the real paths of its tree, and of the folders that lead to it.
    waiting: list[tuple[Path, Path, tuple[Path, ...]]] = [(folder, root, ())]
    while waiting:
        here, tree, above = waiting.pop()
        real = here.resolve()
        tree = real if os.path.lexists(here / index.NAME) else tree
        if real in above or (tree, real) in seen:
            continue
        seen.add((tree, real))
        if real in root.parents:
            found.append(_problem(here, f"this link leads to {real}, which holds the folder being read"))
            continue
        folders: list[Path] = []
        for path, is_folder in _entries(here, found, is_left_out):
            (folders if is_folder else groups.setdefault(tree, [])).append(path)
        waiting += [(each, tree, (*above, real)) for each in reversed(folders)]
    if skipped is not None:
        skipped |= left_out
    if not (groups or found or left_out):
        found.append(_problem(folder, "this folder holds no .yaml, .yml or .json file"))
    problems += found
    return list(groups.values())


def _entries(
    folder: Path, problems: list[Diagnostic], is_left_out: Callable[[Path], bool]
) -> Iterator[tuple[Path, bool]]:
    """The files to read and the folders to enter, with whether each is a folder."""
    try:
        paths = sorted(each for each in folder.iterdir() if not each.name.startswith("."))
    except OSError as error:
        problems += unreadable(folder, error).diagnostics
        return
    suffixes = (".conf",) if folder.name == "kubelet.conf.d" else _SUFFIXES
    for path in filterfalse(is_left_out, paths):
        try:
            mode = path.stat().st_mode
        except OSError as error:  # whatever its name, it may stand for a folder
            problems += unreadable(path, error).diagnostics
            continue
        is_wanted = path.name.lower().endswith(suffixes) or path.name == "Kustomization"
        if stat.S_ISDIR(mode) or (is_wanted and stat.S_ISREG(mode)):
            yield path, stat.S_ISDIR(mode)
        elif is_wanted:  # opening it could wait for ever
            kind = "pipe" if stat.S_ISFIFO(mode) else "socket" if stat.S_ISSOCK(mode) else "device"
            hint = "a pipe is read only when you name it on the command line" if kind == "pipe" else ""
            problems.append(_problem(path, f"this is a {kind}, not a file", hint))


def _problem(path: Path, message: str, hint: str = "") -> Diagnostic:
    return Diagnostic(UNREADABLE_FILE, message, Origin(Source(str(path))), hint)


def index_above(folder: Path) -> index.Index:
    """That of the tree whose manifests the folder holds. It is empty for any other folder."""
    path = folder.resolve().parent / index.NAME
    if folder.resolve().name == "manifests" and path.is_file():
        with suppress(InputError):
            return index.parse_index(read_source(path, Budget.for_config()))
    return index.Index()


def files_by_cluster(folder: Path) -> list[list[Path]]:
    """As `walk_clusters`, but a folder that cannot be read whole is refused."""
    problems: list[Diagnostic] = []
    groups = walk_clusters(folder, problems)
    if problems:
        raise InputError(problems)
    return groups

"""A tree brought to disk so that a kill, a full disk or a second run leaves no file half written."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from gen.diagnostics import InputError, refusal
from gen.diagnostics.rules import CANNOT_WRITE
from gen.kube.manifest import PRIVATE_MODE
from gen.output.tree import Change, Plan, Tree, plan_tree

_TEMPORARY = ".genmanifests-tmp"


def compare_tree(folder: Path, tree: Tree) -> Plan:
    try:
        return plan_tree(folder, tree, checking=True)
    except OSError as error:
        raise _failure(error, folder, "") from None


def write_tree(folder: Path, tree: Tree) -> Plan:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            plan = plan_tree(folder, tree)
            _carry_out(plan, folder)
    except OSError as error:
        raise _failure(
            error, folder, "no file is half written, and the next run completes the tree"
        ) from None
    return plan


def _failure(error: OSError, folder: Path, hint: str) -> InputError:
    path = str(error.filename2 or error.filename or folder)
    if not os.path.lexists(path):  # a temporary name is worth showing only if something is in its way
        path = path.removesuffix(_TEMPORARY)
    reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
    return refusal(CANNOT_WRITE, f"{path}: {reason}", None, hint)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """A second run waits. The lock is on the folder itself, so a kill leaves nothing behind."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _carry_out(plan: Plan, root: Path) -> None:
    for leftover in filter(os.path.lexists, map(_temporary, plan.paths)):
        os.unlink(leftover)
    for old, new in plan.respellings:
        old.rename(new)
    # A fleet's index names a cluster before its folder is made, or a kill would leave that folder for good.
    _replace(plan.claims[:1])
    _replace(plan.claims[1:])
    _replace([change for change in plan.files if change.new is not None], plan.modes)
    for path, mode in plan.modes.items():
        if stat.S_IMODE(path.stat().st_mode) != mode and sys.platform != "win32":
            path.chmod(mode)
    for change in plan.files:
        if change.new is None:
            change.path.unlink()
    in_use = {os.path.dirname(change.path) for change in plan.files if change.new is not None}
    _remove_empty({Path(each) for each in {*map(os.path.dirname, plan.paths)} - in_use}, root)
    claimed = {change.path: change.new for change in plan.claims}
    for change in plan.indexes:
        if change.new is None:
            change.path.unlink()
            _remove_empty({change.path.parent}, root)
        elif change.new != claimed.get(change.path):  # a new tree's claim is its index already
            _replace([change])


def _temporary(path: Path) -> str:
    return f"{path}{_TEMPORARY}"


def _replace(changes: list[Change], modes: Mapping[Path, int] = {}) -> None:
    """All are written before any is put in place, so a full disk leaves the old files as they were."""
    staged: dict[Path, str] = {}
    try:
        for folder in dict.fromkeys(os.path.dirname(change.path) for change in changes):
            os.makedirs(folder or ".", exist_ok=True)
        for path, old, new in changes:
            temporary = staged[path] = _temporary(path)
            _create(temporary, new or b"", PRIVATE_MODE if path in modes else 0o666)
            if old is not None and path not in modes:
                os.chmod(temporary, path.stat().st_mode)
        for path, temporary in staged.items():
            os.replace(temporary, path)
        staged = {}
    finally:
        for temporary in staged.values():
            Path(temporary).unlink(missing_ok=True)


def _create(path: str, content: bytes, mode: int) -> None:
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(content)
    except OSError as error:
        error.filename = path  # a failed write names no file
        raise


def _remove_empty(folders: set[Path], root: Path) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):  # it holds something, or is gone already
            while folder != root:
                if folder.exists():
                    folder.rmdir()
                folder = folder.parent

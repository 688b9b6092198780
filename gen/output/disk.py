"""A tree brought to disk so that a kill, a full disk or a second run leaves no file half written."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from gen.diagnostics import InputError, refusal
from gen.diagnostics.rules import CANNOT_WRITE
from gen.output.tree import Change, Plan, Tree, plan_tree

_TEMPORARY = ".genmanifests-tmp"


def compare_tree(folder: Path, tree: Tree) -> Plan:
    try:
        return plan_tree(folder, tree)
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
    path = str(error.filename2 or error.filename or folder).removesuffix(_TEMPORARY)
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
    for folder in plan.folders:
        for leftover in folder.glob(f"*{_TEMPORARY}"):
            leftover.unlink()
    _replace(plan.claims)
    _replace([change for change in plan.files if change.new is not None])
    for change in plan.files:
        if change.new is None:
            change.path.unlink()
    _remove_empty(plan.folders, root)
    for change in plan.indexes:
        if change.new is None:
            change.path.unlink()
            _remove_empty({change.path.parent}, root)
        else:
            _replace([change])


def _replace(changes: list[Change]) -> None:
    """All are written before any is put in place, so a full disk leaves the old files as they were."""
    staged: dict[Path, Path] = {}
    try:
        for path, old, new in changes:
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary = staged[path] = path.with_name(path.name + _TEMPORARY)
            with temporary.open("xb") as stream:
                stream.write(new or b"")
            if old is not None:
                temporary.chmod(path.stat().st_mode)
        for path, temporary in staged.items():
            temporary.replace(path)
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)


def _remove_empty(folders: set[Path], root: Path) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):  # it holds something, or is gone already
            while folder != root:
                if folder.exists():
                    folder.rmdir()
                folder = folder.parent

"""What .gitignore and --exclude leave out of a folder."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gen.diagnostics import InputError, Origin, Source, quote, refusal
from gen.diagnostics.rules import INVALID_VALUE
from gen.files.text import Budget, read_source, typed_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Ignored:
    def __init__(self, exclude: Sequence[str] = ()) -> None:
        patterns = [typed_text(each).removeprefix("./") for each in exclude]
        for each in filter(lambda each: not _is_pattern(each), patterns):
            hint = "write it as a line of .gitignore, such as vendor/ or '*.json'"
            raise refusal(INVALID_VALUE, f"{quote(each)} is not a pattern", Origin(Source("--exclude")), hint)
        self._exclude = _compiled(patterns) if patterns else None
        self._rules: dict[Path, GitIgnoreSpec | None] = {}

    def is_excluded(self, path: Path, is_folder: bool, root: Path) -> bool:
        """A pattern may start from the folder that was named, or from the working one."""
        names = (path.relative_to(root), path, Path(os.path.relpath(path)))
        return any(_verdict(self._exclude, name, is_folder) for name in names)

    def by_git(self, path: Path, is_folder: bool, root: Path, above_root: bool = True) -> bool:
        """The nearest .gitignore that speaks of the path decides. Outside a repository, `root` is the top."""
        path, top = _absolute(path), _absolute(root)
        if above_root:
            top = next((each for each in (top, *top.parents) if os.path.lexists(each / ".git")), top)
        for folder in (each for each in path.parents if each.is_relative_to(top)):
            if (verdict := _verdict(self._of(folder), path.relative_to(folder), is_folder)) is not None:
                return verdict
        return False

    def _of(self, folder: Path) -> "GitIgnoreSpec | None":
        if folder not in self._rules:
            self._rules[folder] = None
            with suppress(InputError):  # then more is read, and never less
                if os.path.isfile(file := folder / ".gitignore"):  # noqa: PTH113 - it never raises
                    lines = read_source(file, Budget.for_config()).lines
                    self._rules[folder] = _compiled(filter(_is_pattern, lines))
        return self._rules[folder]


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _compiled(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


def _is_pattern(line: str) -> bool:
    try:
        _compiled([line])
    except (ValueError, re.error):
        return False
    return True


def _verdict(rules: "GitIgnoreSpec | None", path: Path, is_folder: bool) -> bool | None:
    return rules.check_file(typed_text(path.as_posix()) + "/" * is_folder).include if rules else None

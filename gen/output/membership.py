"""Which of a fleet's clusters a run may replace or drop. In doubt, a cluster stays."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from gen.diagnostics import InputError, quote, refusal
from gen.diagnostics.rules import fatal
from gen.files.text import Budget, file_name, read_source, typed_text
from gen.output.index import Member

OTHER_TREE = fatal(
    "other-tree",
    "The folder given to --out already holds another config's cluster, or holds a fleet where a single "
    "tree was expected, or the reverse.",
)


def member(root: Path, config: Path | None, owner: str) -> Member:
    """The path is relative to the fleet, so it is the same in each checkout and from each folder."""
    if config is None:
        return Member(owner=owner)
    try:
        relative = os.path.relpath(config.parent.resolve() / config.name, root.resolve())
    except ValueError:  # another drive
        return Member(owner=owner)
    path = typed_text(Path(relative).as_posix())
    return Member(path if path.isprintable() else "", owner)


def same_file(one: Path, other: Path) -> bool:
    """Two spellings of a name are one file on the disks of macOS and Windows."""
    try:
        return os.path.samestat(os.lstat(one), os.lstat(other))
    except OSError:
        return False


class Membership:
    """The clusters that one run renders into the fleet at `root`."""

    def __init__(self, root: Path, given: Mapping[str, Member]) -> None:
        self._root = root
        self._given = given
        self._names = {name.casefold(): name for name in given}
        self._configs = [(self._config(each), each.owner) for each in given.values() if each.config]

    def successor(self, name: str, old: Member) -> str | None:
        """The run's cluster that takes this one's folder. One that has no right to it is refused."""
        if (found := self._names.get(name.casefold())) is None:
            return None
        new = self._given[found]
        if old.config and old.config != new.config:
            is_strange = old.owner and old.owner != new.owner
            if is_strange or not (self._is_gone(old) or self._is_given(self._config(old))):
                raise self.taken(name, old)
        return found

    def taken(self, name: str, old: Member) -> InputError:
        source = f", from {os.path.normpath(self._root / file_name(old.config))}" if old.config else ""
        message = f"{self._root / file_name(name)} holds the fleet's cluster {quote(name)}{source}"
        hint = f"give this config a cluster.name of its own, and render it with --out {self._root}"
        return refusal(OTHER_TREE, message, None, hint)

    def reason_to_drop(self, name: str, old: Member) -> str | None:
        """For a cluster that the run does not render."""
        if not self.is_unaccounted_for(old):
            ours = [config for config, owner in self._configs if owner == old.owner]
            renamed = any(same_file(self._config(old), config) for config in ours)
            return "its config now names another cluster" if renamed else None
        if not os.path.lexists(self._root / file_name(name)):
            return "its folder is gone"
        return "its config is gone" if old.config and self._covers(old) else None

    def is_unaccounted_for(self, old: Member) -> bool:
        return not old.config or self._is_gone(old)

    def _covers(self, old: Member) -> bool:
        """Whether the run is of all the configs that stood beside this one, as a glob would give them.

        Otherwise the config may have been renamed, or belong to a team whose files are not at hand.
        """
        gone = self._config(old)
        ours = [config for config, owner in self._configs if owner == old.owner]
        if any(config.parent == gone.parent for config in ours):
            beside = [path for path in gone.parent.iterdir() if path.suffix in (".yaml", ".yml", ".json")]
        elif any((each.parent.parent, each.name) == (gone.parent.parent, gone.name) for each in ours):
            beside = [folder / gone.name for folder in gone.parent.parent.iterdir()]
        else:
            return False
        left_out = [path for path in beside if path.is_file() and not self._is_given(path)]
        layers = "".join(_text(config) for config, _ in self._configs)
        return not any(_may_be_a_cluster(path, layers) for path in left_out)

    def _config(self, of: Member) -> Path:
        return Path(os.path.normpath(self._root.resolve() / file_name(of.config)))

    def _is_gone(self, old: Member) -> bool:
        try:
            os.lstat(self._config(old))
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        return False

    def _is_given(self, path: Path) -> bool:
        return any(path == each for each, _ in self._configs) or any(
            same_file(path, each) for each, _ in self._configs
        )


def _may_be_a_cluster(path: Path, given: str) -> bool:
    """A file that a config of the run names is one of its layers."""
    if re.search(rf"(?m)^[^#\n]*(?<![\w.-]){re.escape(typed_text(path.name))}(?![\w.-])", given):
        return False
    text = _text(path)
    return not text or "genmanifests/v" in text or "extends" in text


def _text(path: Path) -> str:
    try:
        return read_source(path, Budget.for_config()).text if path.is_file() else ""
    except InputError:
        return ""

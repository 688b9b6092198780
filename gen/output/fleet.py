"""Several clusters in one tree."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gen.config import Config
from gen.diagnostics import Diagnostic, InputError, Note, Origin, quote
from gen.diagnostics.rules import DUPLICATE_ENTRY, INVALID_NAME
from gen.files.text import typed_text
from gen.output.index import can_own
from gen.output.tree import Tree
from gen.values.origins import origin_of


class Entry(NamedTuple):
    """All that a fleet needs of one cluster, which is little enough to come from another process."""

    tree: Tree
    origin: Origin
    if_second: Diagnostic  # if another cluster has its name
    unusable: list[Diagnostic]  # if its name cannot be a folder's


def fleet_entry(config: Config, tree: Tree) -> Entry:
    name, folder = config.field["cluster"]["name"], typed_text(config.name)
    message = f"{config.source.name} is the second cluster named {quote(folder)}"
    second = name.report(DUPLICATE_ENTRY, message, "give each its own cluster.name")
    unusable = []
    if not (folder.isprintable() and can_own("cluster", folder)):
        unusable.append(name.report(INVALID_NAME, f"{name.quoted} cannot name a folder", "set cluster.name"))
    return Entry(
        tree._replace(name=folder, config=_config_file(config), owner=config.field["owner"].text),
        Origin(config.source),
        second._replace(origin=origin_of(name.value) or Origin(config.source)),
        unusable,
    )


def fleet_tree(entries: Iterable[Entry], as_fleet: bool = False) -> Tree:
    """One cluster's tree as it is, or several under their names."""
    trees: dict[str, Tree] = {}
    seen: dict[str, Origin] = {}  # without case, as on the disks of macOS and Windows
    problems, unusable = [], []
    for entry in entries:
        folder = entry.tree.name
        if (first := seen.get(folder.casefold())) is not None:
            problems.append(entry.if_second._replace(notes=(Note(first, "the first"),)))
        else:
            unusable += entry.unusable
        seen.setdefault(folder.casefold(), entry.origin)
        trees[folder] = entry.tree
    as_fleet = as_fleet or len(trees) > 1
    if problems or (unusable and as_fleet):
        raise InputError(problems + unusable)
    return Tree(clusters=trees) if as_fleet else trees.popitem()[1]


def _config_file(config: Config) -> Path | None:
    """None if no file stands for the cluster: one that --set names may share its config with others."""
    named_at = origin_of(config.name)
    path = Path(config.source.name)
    return path if path.is_file() and not (named_at and named_at.source.name == "--set") else None

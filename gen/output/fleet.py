"""Several clusters in one tree."""

from collections.abc import Iterable

from gen.config import Config
from gen.diagnostics import InputError, Note, Origin, quote
from gen.diagnostics.rules import DUPLICATE_ENTRY, INVALID_NAME
from gen.files import typed_text
from gen.output.index import can_own
from gen.output.tree import Tree
from gen.values import origin_of


def fleet_tree(clusters: Iterable[tuple[Config, Tree]]) -> Tree:
    """One cluster's tree as it is, or several under their names."""
    trees: dict[str, Tree] = {}
    seen: dict[str, Origin] = {}  # without case, as on the disks of macOS and Windows
    problems, unusable = [], []
    for config, tree in clusters:
        name, folder = config.field["cluster"]["name"], typed_text(config.name)
        if (first := seen.get(folder.casefold())) is not None:
            message = f"{config.source.name} is the second cluster named {quote(folder)}"
            found = name.report(
                DUPLICATE_ENTRY, message, "give each its own cluster.name", Note(first, "the first")
            )
            problems.append(found._replace(origin=origin_of(name.value) or Origin(config.source)))
        elif not (folder.isprintable() and can_own("cluster", folder)):
            unusable.append(
                name.report(INVALID_NAME, f"{name.quoted} cannot name a folder", "set cluster.name")
            )
        seen.setdefault(folder.casefold(), Origin(config.source))
        trees[folder] = tree
    if problems or (unusable and len(trees) > 1):
        raise InputError(problems + unusable)
    return Tree(clusters=trees) if len(trees) > 1 else trees.popitem()[1]

"""Several clusters in one tree."""

from collections.abc import Iterable

from gen.config import Config
from gen.diagnostics import InputError, Note, Origin, quote
from gen.diagnostics.rules import DUPLICATE_ENTRY, INVALID_NAME
from gen.output.tree import Tree
from gen.values import origin_of


def fleet_tree(clusters: Iterable[tuple[Config, Tree]]) -> Tree:
    """One cluster's tree as it is, or several under their names."""
    trees: dict[str, Tree] = {}
    seen: dict[str, Origin] = {}  # without case, as on the disks of macOS and Windows
    problems, unusable = [], []
    for config, tree in clusters:
        name = config.field["cluster"]["name"]
        if (first := seen.get(config.name.casefold())) is not None:
            message = f"{config.source.name} is the second cluster named {quote(config.name)}"
            found = name.report(
                DUPLICATE_ENTRY, message, "give each its own cluster.name", Note(first, "the first")
            )
            problems.append(found._replace(origin=origin_of(name.value) or Origin(config.source)))
        elif config.name.startswith(".") or "\\" in config.name or not config.name.isprintable():
            unusable.append(
                name.report(INVALID_NAME, f"{name.quoted} cannot name a folder", "set cluster.name")
            )
        seen.setdefault(config.name.casefold(), Origin(config.source))
        trees[config.name] = tree
    if problems or (unusable and len(trees) > 1):
        raise InputError(problems + unusable)
    return Tree(clusters=trees) if len(trees) > 1 else trees.popitem()[1]

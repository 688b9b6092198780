"""`--config`, by which the commands that describe a config learn of its own addons."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gen.cli.shared import options

if TYPE_CHECKING:
    from gen.addons.addon import Addon


with_addons_of = click.option(
    "--config", type=options.FILE, metavar="CONFIG", help="Include the addons that you wrote for this config."
)


def addons_of(config: str | None) -> dict[str, Addon]:
    from gen.addons.library import Library
    from gen.config.layers import merge_layers, read_layers
    from gen.config.resolver import Resolver
    from gen.diagnostics import Secrets
    from gen.files.text import Budget, read_source
    from gen.pipeline.reference_kinds import reference_kinds
    from gen.values.field import Field

    # Only the paths are read: people look things up while their config is still wrong.
    budget = Budget.for_config()
    tree = merge_layers(read_layers(read_source(config, budget), budget).values()) if config else {}
    library = Library()
    resolver = Resolver(tree, Path(config or "").stem, library, reference_kinds(Secrets()))
    return library.find(path.text for path in Field(resolver.as_far_as_known("addonPaths")) if path.text)

"""The commands that help to write a config."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from gen.cli import options

if TYPE_CHECKING:
    from gen.addons import Addon

_with_addons_of = click.option(
    "--config", type=options.FILE, metavar="CONFIG", help="Include this config's own addons."
)


def _addons(config: str | None) -> dict[str, Addon]:
    from gen.addons import Library
    from gen.config.layers import merge_layers, read_layers
    from gen.field import Field
    from gen.files import Budget, read_source

    # Only the paths are read: people look things up while their config is still wrong.
    budget = Budget.for_config()
    tree = merge_layers(read_layers(read_source(config, budget), budget).values()) if config else {}
    return Library().find(path.text for path in Field(tree)["addonPaths"] if path.text)


@click.command(epilog="\b\nExample:\n  genmanifests init > config.yaml")
def init() -> None:
    """Print a commented config to start from."""
    from gen.cli.console import Console
    from gen.files import TEMPLATES

    with Console() as console:
        console.result((TEMPLATES / "starter.yaml").read_bytes())


@click.command(epilog="\b\nExample:\n  genmanifests schema > genmanifests.schema.json")
@_with_addons_of
def schema(config: str | None) -> None:
    """Print the config's JSON Schema, for editors."""
    import json

    from gen.cli.console import Console
    from gen.config.reference import editor_schema

    with Console() as console:
        console.result(json.dumps(editor_schema(_addons(config)), indent=2) + "\n")


@click.command(
    epilog="""\b
Examples:
  genmanifests explain addons.kube-proxy.mode
  genmanifests explain nodePools.workers
  genmanifests explain patched-kubelet
  genmanifests explain rules
"""
)
@click.argument("path", default="")
@_with_addons_of
def explain(path: str, config: str | None) -> None:
    """Describe a field of the config, or a rule."""
    from gen.cli.console import Console
    from gen.explain import explain

    with Console() as console:
        console.result(explain(path, _addons(config)))


@click.command(epilog='\b\nExample, in ~/.bashrc:\n  eval "$(genmanifests completion bash)"')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell."""
    from click.shell_completion import shell_complete

    shell_complete(
        context.find_root().command, {}, "genmanifests", "_GENMANIFESTS_COMPLETE", f"{shell}_source"
    )

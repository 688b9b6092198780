"""`genmanifests schema`."""

from __future__ import annotations

import click

from gen.cli.shared.own_addons import addons_of, with_addons_of


@click.command(epilog="\b\nExample:\n  genmanifests schema > genmanifests.schema.json")
@with_addons_of
def schema(config: str | None) -> None:
    """Print the config's JSON Schema, for editors."""
    import json

    from gen.cli.shared.console import Console
    from gen.config.reference import editor_schema

    with Console() as console:
        console.result(json.dumps(editor_schema(addons_of(config)), indent=2) + "\n")

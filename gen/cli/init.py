"""`genmanifests init`."""

from __future__ import annotations

import click


@click.command(epilog="\b\nExample:\n  genmanifests init > config.yaml")
def init() -> None:
    """Print a commented config to start from."""
    from gen.cli.shared.console import Console
    from gen.files.shipped import TEMPLATES

    with Console() as console:
        console.result((TEMPLATES / "starter.yaml").read_bytes())

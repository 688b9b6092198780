"""`genmanifests completion`."""

from __future__ import annotations

import click


@click.command(epilog='\b\nExample, in ~/.bashrc:\n  eval "$(genmanifests completion bash)"')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell."""
    from click.shell_completion import shell_complete

    shell_complete(
        context.find_root().command, {}, "genmanifests", "_GENMANIFESTS_COMPLETE", f"{shell}_source"
    )

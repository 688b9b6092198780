"""`genmanifests explain`."""

from __future__ import annotations

import click

from gen.cli.shared.own_addons import addons_of, with_addons_of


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
@with_addons_of
def explain(path: str, config: str | None) -> None:
    """Describe a field of the config, or a rule."""
    from gen.cli.shared.console import Console
    from gen.commands.explain import explain

    with Console() as console:
        console.report(explain(path, addons_of(config)))

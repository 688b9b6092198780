"""`genmanifests validate`."""

from typing import Any

import click

from gen.cli.shared import options


@click.command(
    epilog="""\b
Examples:
  genmanifests validate clusters/*.yaml
  helm template my-chart | genmanifests validate --kubernetes-version v1.34.3 -
  genmanifests validate --kubernetes-version v1.34.3 --ignore undefined-reference manifests/
"""
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.FILE)
@click.option("--ignore", multiple=True, metavar="RULE", help="Waive this rule. Repeats.")
@options.config_options
def validate(
    files: tuple[str, ...],
    ignore: tuple[str, ...],
    overrides: tuple[str, ...],
    kubernetes_version: str | None,
    **shared: Any,
) -> None:
    """Check configs, or any Kubernetes manifests.

    A FILE may be a folder, or - for standard input. An empty one is an error, unless you add
    --ignore empty-input. Without --kubernetes-version, manifests are checked for the newest minor that this
    release knows.
    """
    from gen.cli.shared.console import Console
    from gen.commands.validate import validate
    from gen.diagnostics import counted, listed

    with Console(**shared) as console:
        result = validate(
            files, kubernetes_version, [rule for each in ignore for rule in each.split(",")], overrides
        )
        console.collect(result.diagnostics)
        checked = [counted(result.configs, "config")] if result.configs else []
        if result.objects or not checked:
            checked.append(f"{counted(result.objects, 'object')} for Kubernetes {result.version.series}")
        console.summarize(f"{listed(checked)}: {result.tally}")
        console.gate()

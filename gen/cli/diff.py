"""`genmanifests diff`."""

import sys
from typing import Any

import click

from gen.cli.shared import options


@click.command(
    epilog="""\b
Examples:
  genmanifests diff rendered config.yaml
  genmanifests diff config.yaml config.yaml --set addons.kube-proxy.mode=ipvs
  genmanifests diff main/rendered branch/rendered --format json
  genmanifests render config.yaml | kubectl get -f - --ignore-not-found -o yaml |
    genmanifests diff - config.yaml

Exit codes: 0 no differences; 1 differences; 2 an error in the input or the command line.
"""
)
@click.argument("old", type=options.FILE)
@click.argument("new", type=options.FILE)
@options.only
@options.text_format
@options.config_options
def diff(
    old: str,
    new: str,
    only: tuple[str, ...],
    output_format: str,
    overrides: tuple[str, ...],
    kubernetes_version: str | None,
    **shared: Any,
) -> None:
    """Show what going from OLD to NEW does to a cluster.

    OLD and NEW can each be a config, a folder that render --out wrote, or manifests such as those from
    kubectl get -o yaml. Give a file, a folder, or - for standard input. --set and --kubernetes-version
    apply only to NEW.
    """
    from gen.cli.shared.console import DIFFERENCES, Console
    from gen.commands.diff import compare
    from gen.diagnostics import counted
    from gen.diff.output import as_json, as_text

    if old == new == "-":
        raise click.UsageError("only one side can be standard input")
    with Console(**shared) as console:
        reports, warnings, unmanaged = compare(old, new, overrides, kubernetes_version, only)
        console.collect(warnings)
        console.report(as_json(reports) if output_format == "json" else as_text(reports), output_format)
        if unmanaged:
            console.remark(f"not managed: {counted(unmanaged, 'live object')} without the owner label of NEW")
        if reports:
            sys.exit(DIFFERENCES)
        console.remark("no differences")

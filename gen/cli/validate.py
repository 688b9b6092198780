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
@click.option("--ignore", multiple=True, metavar="RULE", help="Waive this rule. Can be repeated.")
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="In a folder, skip the paths that match this .gitignore pattern. Can be repeated.",
)
@click.option(
    "--crds",
    multiple=True,
    metavar="PATH",
    type=options.FILE,
    help="Check custom resources against the CRDs in this file or folder. Can be repeated.",
)
@click.option("--list-skipped", is_flag=True, help="Print each file and folder that is not checked, and why.")
@options.config_options
def validate(
    files: tuple[str, ...],
    ignore: tuple[str, ...],
    exclude: tuple[str, ...],
    crds: tuple[str, ...],
    list_skipped: bool,
    overrides: tuple[str, ...],
    kubernetes_version: str | None,
    **shared: Any,
) -> None:
    """Check configs, or any Kubernetes manifests.

    A FILE can also be a folder, or - for standard input. An empty input is an error, unless you add
    --ignore empty-input. In a folder, kustomizations and charts are built, and files that are not manifests
    are skipped.

    Without --kubernetes-version, manifests are checked for the version of a config beside them, or else for
    the newest minor that genmanifests knows.
    """
    from gen.cli.shared.console import Console
    from gen.commands.validate import validate
    from gen.diagnostics import counted, listed

    with Console(**shared) as console:
        result = validate(
            files,
            kubernetes_version,
            [rule for each in ignore for rule in each.split(",")],
            overrides,
            exclude,
            crds,
        )
        for name, reason in sorted({**result.skipped, **result.unbuilt}.items()) if list_skipped else ():
            console.announce(f"{name} is not checked: {reason}")
        console.collect(result.diagnostics)
        checked = [counted(result.configs, "config")] if result.configs else []
        if result.objects or not checked:
            series = listed(dict.fromkeys(each.series for each in result.versions))
            checked.append(f"{counted(result.objects, 'object')} for Kubernetes {series}")
        left = [f"{counted(len(result.skipped), 'file')} skipped"] if result.skipped else []
        left += [f"{counted(len(result.unbuilt), 'folder')} not built"] if result.unbuilt else []
        console.summarize("; ".join([f"{listed(checked)}: {result.tally}", *left]))
        console.gate()

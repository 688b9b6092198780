"""The commands that check and show what a config or a manifest does."""

from typing import Any

import click

from gen.cli import options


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
    from gen.cli.console import Console
    from gen.diagnostics import counted, listed
    from gen.validation import validate

    with Console(**shared) as console:
        result = validate(
            files, kubernetes_version, [rule for each in ignore for rule in each.split(",")], overrides
        )
        console.collect(result.diagnostics)
        console.gate()
        checked = [counted(result.configs, "config")] if result.configs else []
        if result.objects or not checked:
            checked.append(f"{counted(result.objects, 'object')} for Kubernetes {result.version.series}")
        console.remark(f"no errors in {listed(checked)}")


@click.command(epilog="\b\nExample:\n  genmanifests placement config.yaml")
@click.argument("config", type=options.FILE)
@options.only
@options.text_format
@options.config_options
def placement(config: str, only: tuple[str, ...], output_format: str, **shared: Any) -> None:
    """Show which workload runs on which pool, and what decides it.

    "maybe" depends on a label that the config does not know. The table is printed also when it shows a
    mistake, which is then a warning.
    """
    from gen.cli.run import Run, only_addons
    from gen.output.placement_table import placement_as
    from gen.placement import placement

    with Run(**shared) as run:
        cluster = run.render(config, placement_may_fail=True)
        shown = set(only_addons(cluster, only))
        rows = [row for row in placement(cluster.config, cluster.manifests) if row.workload in shown]
        run.result(placement_as(output_format, rows))
        if not cluster.config.pools:
            run.remark("the config has no nodePools")


@click.command(epilog="\b\nExample:\n  genmanifests config clusters/prod.yaml --origins")
@click.argument("file", metavar="CONFIG", type=options.FILE)
@click.option("--origins", is_flag=True, help="Add the file and line that set each value.")
@click.option(
    "--format", "output_format", type=click.Choice(["yaml", "json"]), default="yaml", show_default=True
)
@options.config_options
def config(file: str, origins: bool, output_format: str, **shared: Any) -> None:
    """Print a config, merged and with its defaults.

    It is checked against the schema, but not rendered.
    """
    from gen.cli.run import Run
    from gen.output.settings import settings_as

    with Run(**shared) as run:
        run.result(settings_as(output_format, run.pipeline.load(file), origins))


@click.command(
    epilog="""\b
Examples:
  genmanifests images clusters/*.yaml
  genmanifests images clusters/*.yaml --sources | xargs -n 2 crane copy
"""
)
@click.argument("configs", metavar="CONFIG...", nargs=-1, required=True, type=options.FILE)
@click.option("--sources", is_flag=True, help="Print only the mirrored images, each after its original.")
@options.only
@options.config_options
def images(configs: tuple[str, ...], sources: bool, only: tuple[str, ...], **shared: Any) -> None:
    """Print the images that the clusters pull, one a line."""
    from gen.cli.run import Run, only_addons
    from gen.finish import image_sources

    with Run(**shared) as run:
        pairs = {
            pair for cluster in run.render_each(configs) for pair in image_sources(only_addons(cluster, only))
        }
        lines = {
            f"{source} {image}" if sources else image
            for source, image in pairs
            if not sources or source != image
        }
        run.result("".join(f"{line}\n" for line in sorted(lines)))

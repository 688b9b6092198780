"""`genmanifests config`."""

from typing import Any

import click

from gen.cli.shared import options


@click.command(epilog="\b\nExample:\n  genmanifests config clusters/prod.yaml --origins")
@click.argument("file", metavar="CONFIG", type=options.FILE)
@click.option("--origins", is_flag=True, help="Add the file and line that set each value.")
@click.option(
    "--format", "output_format", type=click.Choice(["yaml", "json"]), default="yaml", show_default=True
)
@options.config_options
def config(file: str, origins: bool, output_format: str, **shared: Any) -> None:
    """Print a config with its layers merged and defaults filled in.

    The config is checked against the schema, but not rendered.
    """
    from gen.cli.shared.run import Run
    from gen.output.settings import settings_as

    with Run(**shared) as run:
        loaded, twin = run.pipeline.load(file)
        run.result(settings_as(output_format, loaded, origins, twin))

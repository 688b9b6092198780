"""`genmanifests node-files`."""

from __future__ import annotations

import sys
from typing import Any

import click

from gen.cli.shared import options


@click.command(
    "node-files",
    epilog="""\b
Examples:
  genmanifests node-files config.yaml workers > user-data
  genmanifests node-files config.yaml workers --format ignition > workers.ign
  genmanifests node-files config.yaml workers --format tar | ssh NODE sudo tar -C / -x
""",
)
@click.argument("config", type=options.FILE)
@click.argument("pool")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["cloud-init", "ignition", "tar"]),
    default="cloud-init",
    help="Print cloud-init's write_files, an Ignition config, or an archive to unpack at /.  [default: "
    "cloud-init]",
)
@options.config_options
def node_files(config: str, pool: str, output_format: str, **shared: Any) -> None:
    """Print the files that belong on the machines of a pool."""
    from gen.cli.shared.run import Run, choose
    from gen.output.node_files import cloud_config, ignition, tar_archive

    if output_format == "tar" and sys.stdout and sys.stdout.isatty():
        raise click.UsageError("an archive is not for a terminal: pipe it to tar, or into a file")
    with Run(**shared) as run:
        cluster = run.render(config)
        files = cluster.node_files
        choose(pool, list(dict.fromkeys(file.pool for file in files)), "a real pool with node files", "POOL")
        cluster = run.reveal(cluster, lambda each: [file for file in each.node_files if file.pool == pool])
        files = [file for file in cluster.node_files if file.pool == pool]
        write = ignition if output_format == "ignition" else cloud_config
        run.result(tar_archive(files) if output_format == "tar" else write(files))

"""`genmanifests images`."""

from typing import Any

import click

from gen.cli.shared import options


@click.command(
    epilog="""\b
Examples:
  genmanifests images clusters/*.yaml
  genmanifests images clusters/*.yaml --sources | xargs -n 2 crane copy
"""
)
@click.argument("configs", metavar="CONFIG...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "--sources",
    is_flag=True,
    help="For each mirrored image, print its original name and then its mirror. Omit other images.",
)
@options.only
@options.config_options
def images(configs: tuple[str, ...], sources: bool, only: tuple[str, ...], **shared: Any) -> None:
    """Print the images that the clusters pull, one per line."""
    from gen.cli.shared.run import Run, only_addons
    from gen.diagnostics import counted
    from gen.pipeline.finish import image_sources
    from gen.pipeline.render import Cluster

    def pulled(cluster: Cluster) -> tuple[set[tuple[str, str]], int]:
        found = set(image_sources(only_addons(cluster, only)))
        secret = found - set(image_sources(cluster.twins)) if cluster.twins else set()
        found -= secret
        if cluster.config.describes_whole_cluster and (not only or cluster.config.bootstrap.key in only):
            from gen.commands.control_plane_images import control_plane_images

            found.update(control_plane_images(cluster))
        return {(str(source), str(image)) for source, image in found}, len(secret)

    with Run(**shared) as run:
        pairs: set[tuple[str, str]] = set()
        for found, secret in run.render_each(configs, pulled):
            if secret:
                run.remark(f"left out {counted(secret, 'image')} with a secret in the name")
            pairs |= found
        lines = {
            f"{source} {image}" if sources else image
            for source, image in pairs
            if not sources or source != image
        }
        run.report("".join(f"{line}\n" for line in sorted(lines)))

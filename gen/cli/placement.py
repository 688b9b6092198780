"""`genmanifests placement`."""

from typing import Any

import click

from gen.cli.shared import options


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
    from gen.cli.shared.run import Run, only_addons
    from gen.output.placement_table import placement_as
    from gen.scheduling.placement import placement

    with Run(**shared) as run:
        cluster = run.render(config, placement_may_fail=True)
        shown = set(only_addons(cluster, only))
        rows = [row for row in placement(cluster.config, cluster.manifests) if row.workload in shown]
        table = placement_as(output_format, rows)
        run.report(cluster.secrets.without_stand_in_texts(table), output_format)
        if not cluster.config.pools:
            run.remark("the config has no nodePools")

"""`genmanifests placement`."""

import sys
from typing import Any

import click

from gen.cli.shared import options


@click.command(
    epilog="""\b
Examples:
  genmanifests placement config.yaml
  genmanifests placement --strict config.yaml apps/
"""
)
@click.argument("config", type=options.FILE)
@click.argument("files", metavar="[FILE...]", nargs=-1, type=options.FILE)
@options.only
@click.option(
    "--ignore", multiple=True, metavar="RULE", help="Waive this rule for each FILE. Can be repeated."
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="In a folder, skip the paths that match this .gitignore pattern. Can be repeated.",
)
@options.text_format
@options.config_options
def placement(
    config: str,
    files: tuple[str, ...],
    only: tuple[str, ...],
    ignore: tuple[str, ...],
    exclude: tuple[str, ...],
    output_format: str,
    **shared: Any,
) -> None:
    """Show which workload runs on which pool, and how many pods fit.

    The table lists the config's workloads and those in each FILE. Files and folders are read as validate
    reads them. "maybe" means that the answer depends on a node label that the config does not state. A
    mistake in placement is only a warning here, so that the table is still printed.
    """
    import shutil

    from gen.checks.cluster.room import check_room
    from gen.cli.shared.run import Run, only_addons
    from gen.commands.placement import applied, findings_for, read_workloads
    from gen.output.placement_table import closing_line, placement_as, placement_grid
    from gen.scheduling.room import count_room
    from gen.scheduling.shortage import shortages

    with Run(**shared) as run:
        cluster = run.render(config, placement_may_fail=True)
        findings = findings_for(cluster, [rule for each in ignore for rule in each.split(",")])
        added = read_workloads(cluster, files, exclude, findings) if files else []
        counts = count_room(cluster.config, applied([*cluster.manifests, *added]))
        shown = {*only_addons(cluster, only), *added}
        loads = [load for load in counts.loads if load.workload in shown]
        short = [each for each in shortages(counts) if any(load.workload in shown for load in each.loads)]
        findings.add(check_room(short))
        run.collect(findings.all())
        with_counts = bool(files) or any(each.allocatable and not each.pool.fake for each in counts.groups)
        if output_format == "text" and counts.groups and sys.stdout is not None and sys.stdout.isatty():
            table = placement_grid(counts, loads, shutil.get_terminal_size().columns)
        else:
            table = placement_as(output_format, loads, with_counts)
        run.report(cluster.secrets.without_stand_in_texts(table), output_format)
        if not cluster.config.pools:
            run.remark("the config has no nodePools")
        elif with_counts or short:
            run.remark(cluster.secrets.without_stand_in_texts(closing_line(short)))

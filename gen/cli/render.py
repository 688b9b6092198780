"""`genmanifests render`."""

from __future__ import annotations

import shlex
import sys
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gen.cli.shared import options

if TYPE_CHECKING:
    from collections.abc import Iterator

    from gen.cli.shared.run import Run
    from gen.pipeline.render import Cluster


@click.command(
    epilog="""\b
Examples:
  genmanifests render config.yaml | kubectl apply -f -
  genmanifests render config.yaml --only kube-proxy --set addons.kube-proxy.mode=ipvs
  genmanifests render clusters/*.yaml --out rendered
  genmanifests render clusters/*.yaml --out rendered --check
  genmanifests render config.yaml --secrets | kubectl apply -f -
"""
)
@click.argument("configs", metavar="CONFIG...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "--out",
    type=click.Path(readable=False),
    metavar="DIR",
    help="Write the manifests and node files to this folder. With several configs, each cluster gets a "
    "subfolder.",
)
@click.option(
    "--check",
    is_flag=True,
    help="Write nothing. If the folder at --out is out of date, print a diff and exit with 1.",
)
@click.option(
    "--fleet", is_flag=True, help="Give the cluster a subfolder of --out, even if there is only one config."
)
@click.option(
    "--secrets",
    is_flag=True,
    help="Print only the objects that hold a secret from $env or $file, which --out leaves out.",
)
@options.only
@options.output_format
@options.config_options
def render(
    configs: tuple[str, ...],
    out: str | None,
    check: bool,
    fleet: bool,
    secrets: bool,
    only: tuple[str, ...],
    output_format: str,
    **shared: Any,
) -> None:
    """Print a cluster's objects, or write them to a folder.

    Nothing is printed or written unless every check passes. Give - as CONFIG to read standard input.
    """
    from gen.cli.shared.run import Run

    if out is None and fleet:
        raise click.UsageError("--fleet needs --out DIR")
    if out is None and (check or len(configs) > 1):
        raise click.UsageError(f"{'--check needs' if check else 'several configs need'} --out DIR")
    if out is not None and (only or output_format != "yaml"):
        raise click.UsageError("a tree is always whole and in YAML: --out takes neither --only nor --format")
    if out is not None and secrets:
        raise click.UsageError("a tree holds no secret from $env or $file: --secrets only prints")
    if out in ("", "-"):
        raise click.UsageError("--out takes a folder; leave it out to print")
    with Run(**shared, for_tree=out is not None) as run:
        if out is None:
            _print_objects(run, configs[0], only, output_format, secrets)
        else:
            _render_tree(run, configs, Path(out), check, fleet)


def _print_objects(run: Run, config: str, only: tuple[str, ...], output_format: str, secrets: bool) -> None:
    from gen.cli.shared.run import only_addons
    from gen.diagnostics import listed
    from gen.output.streams import objects_as
    from gen.pipeline.applying import apply_advice, controller_advice

    cluster = run.reveal(run.render(config), lambda each: only_addons(each, only))
    manifests = [each for each in only_addons(cluster, only) if each.holds_secret or not secrets]
    run.result(objects_as(output_format, manifests))
    if not manifests:
        run.remark(
            "no object holds a secret from $env or $file" if secrets else "there are no API objects to print"
        )
    for advice in filter(None, (apply_advice(manifests), controller_advice(cluster.config, manifests))):
        run.remark(advice)
    if pools := dict.fromkeys(file.pool for file in cluster.node_files if file.holds_secret or not secrets):
        command = f"genmanifests node-files {shlex.quote(config)} POOL"
        other_way = "" if any(file.holds_secret for file in cluster.node_files) else " or --out"
        run.remark(f"the node files of {listed(pools)} are not printed: get them with `{command}`{other_way}")


def _left_out(cluster: Cluster) -> Iterator[str]:
    config = shlex.quote(cluster.config.source.name)
    for each in (each for each in cluster.manifests if each.holds_secret):
        command = f"genmanifests render {config} --secrets"
        yield f"left out {each.identity}, which holds a secret: get it with `{command}`"
    for file in (file for file in cluster.node_files if file.holds_secret):
        command = f"genmanifests node-files {config} {file.pool}"
        yield f"left out nodes/{file.pool}{file.path}, which holds a secret: get it with `{command}`"


def _render_tree(run: Run, configs: tuple[str, ...], folder: Path, check: bool, fleet: bool) -> None:
    from gen.cli.shared.console import DIFFERENCES
    from gen.output.disk import compare_tree, write_tree
    from gen.output.fleet import Entry, fleet_entry, fleet_tree
    from gen.output.tree import cluster_tree
    from gen.pipeline.applying import apply_advice, controller_advice

    path = shlex.quote(str(folder / ("CLUSTER" if fleet or len(configs) > 1 else "") / "manifests"))

    def written(cluster: Cluster) -> tuple[Entry, list[str], list[str]]:
        config, manifests = cluster.config, cluster.manifests
        entry = fleet_entry(config, cluster_tree(manifests, cluster.node_files, config.memo))
        advice = [apply_advice(manifests, path, config.memo), controller_advice(config, manifests)]
        return entry, list(_left_out(cluster)), advice

    entries, remarks, advice = zip(*run.render_each(configs, written), strict=True)
    for line in chain(*remarks):
        run.remark(line)
    plan = (compare_tree if check else write_tree)(folder, fleet_tree(entries, fleet))
    for name, reason in plan.dropped.items():
        run.remark(f"{'would remove' if check else 'removed'} the cluster {name}: {reason}")
    for name in plan.unaccounted:
        run.remark(
            f"kept the cluster {name}, whose config is not known or not found: "
            f"render it, or delete {folder / name} if the cluster is gone"
        )
    if check:
        from gen.output.drift import unified_diff

        run.report("".join(unified_diff(plan)))
        if plan.files or plan.indexes:
            run.remark(f"{folder} is out of date: run the same command without --check")
            sys.exit(DIFFERENCES)
        return
    changes = plan.files
    removed = sum(change.new is None for change in changes)
    run.remark(
        f"{folder}: {len(changes) - removed} written, {removed} removed"
        if changes
        else f"{folder} is up to date"
    )
    for line in filter(None, dict.fromkeys(chain(*advice))):  # a fleet's clusters mostly need the same
        run.remark(line)

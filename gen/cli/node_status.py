"""`genmanifests node-status`."""

from __future__ import annotations

from typing import Any

import click

from gen.cli.shared import options


@click.command(
    "node-status",
    epilog="""\b
Example:
  genmanifests node-status config.yaml |
    kubectl apply --server-side --force-conflicts --subresource=status -f -
""",
)
@click.argument("config", type=options.FILE)
@options.output_format
@options.config_options
def node_status(config: str, output_format: str, **shared: Any) -> None:
    """Print the capacity of fake nodes, to apply to their status.

    kubectl apply stores a Node's status only when it creates the Node. Apply this output to change the
    capacity of existing fake nodes without their controller.
    """
    from gen.cli.shared.run import Run
    from gen.diagnostics import refusal, rules
    from gen.output.streams import node_statuses, objects_as

    with Run(**shared) as run:
        cluster = run.render(config)
        statuses = node_statuses(cluster.manifests)
        if cluster.twins and objects_as("json", statuses) != objects_as("json", node_statuses(cluster.twins)):
            raise refusal(rules.MISPLACED_SECRET, "a fake node's capacity is a secret, and is not printed")
        run.result(objects_as(output_format, statuses))
        if not statuses:
            run.remark("the config has no fake nodes")

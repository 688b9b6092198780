"""`genmanifests apply`."""

import sys
from typing import Any

import click

from gen.cli.shared import options


def _seconds(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    from gen.kube.durations import parse_duration

    try:
        seconds = None if text is None else parse_duration(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if seconds is not None and seconds < 0:
        raise click.BadParameter("it cannot be negative")
    return seconds


@click.command(
    epilog="""\b
Examples:
  genmanifests apply config.yaml
  genmanifests apply config.yaml --context prod --yes
  genmanifests apply config.yaml --dry-run --format json

Exit codes: 0 the cluster matches; 1 --dry-run found differences; 2 an error, or the answer was no.
"""
)
@click.argument("config", type=options.FILE)
@click.option("--kubeconfig", type=click.Path(readable=False), metavar="FILE", help="Passed on to kubectl.")
@click.option("--context", metavar="NAME", help="Passed on to kubectl.")
@click.option("--dry-run", is_flag=True, help="Print what would change, and change nothing.")
@click.option(
    "-y", "--yes", is_flag=True, help="Do not ask for confirmation. This is required without a terminal."
)
@click.option(
    "--prune",
    is_flag=True,
    help="Delete objects that carry the config's owner label and are no longer rendered.",
)
@click.option(
    "--force-conflicts", is_flag=True, help="Take over fields and objects that another manager or owner has."
)
@click.option("--wait", is_flag=True, help="Wait until the rollouts have finished.")
@click.option(
    "--timeout", metavar="DURATION", callback=_seconds, help="How long --wait waits.  [default: 5m]"
)
@options.only
@options.text_format
@options.config_options
def apply(config: str, yes: bool, output_format: str, **given: Any) -> None:
    """Make a cluster match a config, through your kubectl.

    It prints what would change, as diff does, and asks before it changes anything.
    """
    from gen.cli.shared.console import DIFFERENCES
    from gen.cli.shared.dialogue import Dialogue
    from gen.cli.shared.run import Run, only_addons
    from gen.commands.apply import run as steps
    from gen.commands.apply.guard import compared

    chosen = steps.Options(**{name: given.pop(name) for name in steps.Options._fields})
    # An unset variable in a script must not mean the current context.
    if "" in (chosen.kubeconfig, chosen.context):
        raise click.UsageError("--kubeconfig and --context cannot be empty")
    if chosen.timeout is not None and not chosen.wait:
        raise click.UsageError("--timeout needs --wait")
    with Run(**given) as run, Dialogue(run, output_format, yes, can_ask=config != "-") as user:
        public = run.render(config)
        cluster = run.reveal(public, lambda each: only_addons(each, chosen.only), compared)
        manifests = only_addons(cluster, chosen.only)
        run.gate()
        if steps.apply(public, cluster, manifests, chosen, user) and chosen.dry_run:
            sys.exit(DIFFERENCES)

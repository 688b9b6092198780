"""The command line. Commands import what they need when they run, so that each starts quickly."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from gen import __version__
from gen.cli import (
    apply,
    completion,
    config,
    diff,
    explain,
    images,
    import_,
    init,
    node_files,
    node_status,
    placement,
    render,
    schema,
    validate,
)

_EXAMPLES = """\b
Examples:
  genmanifests init > config.yaml
  genmanifests render config.yaml | kubectl apply -f -
  genmanifests render config.yaml --out rendered
  genmanifests explain addons.kube-proxy.mode

Exit codes: 0 fine; 1 differences found; 2 an error in the input or the call.
"""


@contextmanager
def _inert_usage_errors() -> Iterator[None]:
    """Click repeats an argument that it cannot place, and a glob makes any file's name an argument."""
    try:
        yield
    except click.UsageError as error:
        from gen.output.inert import inert_lines

        error.message = inert_lines(error.message)  # type: ignore[misc]  # a new error would lose its class
        raise


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _inert_usage_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _inert_usage_errors():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="genmanifests %(version)s")
def main() -> None:
    """Turn one typed config into a Kubernetes cluster's addons, checked offline."""


for _command in (
    apply.apply,
    completion.completion,
    config.config,
    diff.diff,
    explain.explain,
    images.images,
    import_.import_,
    init.init,
    node_files.node_files,
    node_status.node_status,
    placement.placement,
    render.render,
    schema.schema,
    validate.validate,
):
    main.add_command(_command)

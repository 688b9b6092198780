"""The command line. Commands import what they need when they run, so that each starts quickly."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from gen import __version__

# By task, as --help lists them. Each is the function of its name in the module of its name.
_TASKS = {
    "Start a config": ("init", "import"),
    "Render it and apply it": ("render", "node-files", "apply", "node-status"),
    "Check before you apply": ("validate", "diff", "placement"),
    "Look things up": ("explain", "config", "images"),
    "Set up an editor or a shell": ("schema", "completion"),
}
_NAMES = sorted(name for names in _TASKS.values() for name in names)

_EXAMPLES = """\b
Examples:
  genmanifests init > config.yaml
  genmanifests render config.yaml | kubectl apply -f -
  genmanifests render config.yaml --out rendered
  genmanifests explain addons.kube-proxy.mode

Exit codes: 0 success; 1 differences found; 2 an error in the input or the command line.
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
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # Click suggests a near name from those that it has.
        for name in [cmd_name] if cmd_name in _NAMES else _NAMES:
            module = "import_" if name == "import" else name.replace("-", "_")
            self.add_command(getattr(import_module(f"{__name__}.{module}"), module))
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, _NAMES))
        for task, names in _TASKS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(task):
                formatter.write_dl(
                    [(name.ljust(widest), each.get_short_help_str(200)) for name, each in commands.items()]
                )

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

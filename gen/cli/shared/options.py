"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])

# We open files ourselves, to report on them like on any other mistake. This type only completes names.
FILE = click.Path(readable=False, allow_dash=True)

output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["yaml", "json"]),
    default="yaml",
    help="With json, the objects are printed as one List.  [default: yaml]",
)
text_format = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", show_default=True
)
only = click.option(
    "--only",
    multiple=True,
    metavar="ADDON",
    help="Limit the command to this addon's objects. Can be repeated.",
)
diagnostics = click.option(
    "--diagnostics",
    type=click.Choice(["text", "json", "github", "sarif"]),
    default="text",
    help="The format of errors and warnings on standard error.  [default: text]",
)
strict = click.option("--strict", is_flag=True, help="Fail on warnings too.")


def config_options(command: _Command) -> _Command:
    """For each command that reads a config."""
    overrides = click.option(
        "--set",
        "overrides",
        multiple=True,
        metavar="PATH=VALUE",
        help="Set a value in the config, overriding its files. Can be repeated.",
    )
    version = click.option(
        "--kubernetes-version", metavar="VERSION", help="Target this release, such as v1.34.3."
    )
    return overrides(version(strict(diagnostics(command))))

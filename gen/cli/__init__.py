"""The command line. Commands import what they need when they run, so that each starts quickly."""

import click

from gen import __version__
from gen.cli import adopt, compare, learn, render, review

_EXAMPLES = """\b
Examples:
  genmanifests init > config.yaml
  genmanifests render config.yaml | kubectl apply -f -
  genmanifests render config.yaml --out rendered
  genmanifests explain addons.kube-proxy.mode

Exit codes: 0 fine; 1 differences found; 2 an error in the input or the call.
"""


@click.group(
    epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, message="genmanifests %(version)s")
def main() -> None:
    """Turn one typed config into a Kubernetes cluster's addons, checked offline."""


for _module in (render, review, adopt, compare, learn):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            main.add_command(_command)

"""The command line. Commands import what they need when they run, so that each starts quickly."""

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


@click.group(
    epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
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

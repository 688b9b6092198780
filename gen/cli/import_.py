"""`genmanifests import`."""

import click

from gen.cli.shared import options


def _version(_context: click.Context, _parameter: click.Parameter, text: str | None) -> str | None:
    from gen.kube.versions import parse_version

    try:
        return text and str(parse_version(text))
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command(
    "import",
    epilog="""\b
Examples:
  genmanifests import kubeadm.yaml > config.yaml
  genmanifests import --kubernetes-version v1.34.3 policy.yaml
  genmanifests import --kubeadm init.yaml join.yaml
  kubectl get nodes -o yaml | genmanifests import - > twin.yaml
  kubectl -n kube-system get -o yaml deploy/coredns ds/kube-proxy \\
    cm/kubeadm-config cm/kube-proxy cm/kubelet-config cm/coredns \\
    | genmanifests import - > config.yaml
""",
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "--kubernetes-version",
    metavar="VERSION",
    callback=_version,
    help="The cluster's release. It overrides any version in the files.",
)
@click.option(
    "--kubeadm",
    is_flag=True,
    help="Import the rest of kubeadm's settings too, so that the config renders kubeadm's files.",
)
@options.strict
@options.diagnostics
def import_(
    files: tuple[str, ...], kubernetes_version: str | None, kubeadm: bool, strict: bool, diagnostics: str
) -> None:
    """Make a config from an existing cluster's files or objects.

    A FILE can hold kubeadm configs or their ConfigMaps, the running CoreDNS and kube-proxy objects, a
    descheduler policy, or a list of Nodes. Give - for standard input. Nodes become fake pools that simulate
    them.

    The config leaves out defaults and secrets. Standard error lists what was not imported, and what you
    have to fill in.
    """
    from gen.cli.shared.console import Console
    from gen.diagnostics import InputError, Source
    from gen.importing import import_config
    from gen.pipeline.render import Pipeline

    with Console(diagnostics, strict) as console:
        imported = import_config(files, kubernetes_version, kubeadm)
        console.collect(imported.diagnostics)
        try:
            Pipeline(imported.stand_ins).render(Source("<stdout>", imported.text))
        except InputError as error:
            # The fault came with the files, and is easiest to mend in the config: so that is still printed.
            console.collect(
                found._replace(rule=found.rule._replace(severity="warning"))
                for found in error.diagnostics
                if found.is_error
            )
            console.remark("render will refuse the config until you mend the lines marked <stdout> above")
        console.result(imported.text)

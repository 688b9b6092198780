"""KubeProxyConfiguration, as the kube-proxy that mounts it would read it."""

from collections.abc import Iterator

from gen.checks.documents.discovery import Found
from gen.checks.documents.kube_proxy.flags import check_with_flags
from gen.checks.documents.kube_proxy.mounts import check_kubeconfig
from gen.checks.documents.kube_proxy.releases import check_skew, release_of
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING
from gen.kube.proxy import proxy_arguments
from gen.kube.versions import Version
from gen.schema import Schema
from gen.schema.catalog import catalog_for
from gen.values.field import Field


def check(found: Found) -> Iterator[Diagnostic]:
    config, container = found.field, _container(found)
    release = release_of(container["image"].text, found.kubernetes)
    if problems := found.header_and_schema("kubeproxy.config.k8s.io/v1alpha1", _schema(release)):
        if found.header_and_schema("kubeproxy.config.k8s.io/v1alpha1", _schema(found.kubernetes)):
            yield from problems
            return
        for each in problems:
            message = f"the image is kube-proxy {release.series}, which passes over this field"
            yield each._replace(rule=IGNORED_SETTING.as_warning(), message=message, hint="")
    if not found.is_assumed:
        yield from check_skew(container["image"], release, found.kubernetes)
    yield from check_with_flags(config, proxy_arguments(container), release)
    if proxy_arguments(container):
        path = config["clientConnection"]["kubeconfig"]
        yield from check_kubeconfig(path, path.text, container, config.root)


def _schema(version: Version) -> Schema:
    return catalog_for(version).schema("KubeProxyConfiguration")


def _container(found: Found) -> Field:
    """The first that runs kube-proxy among the pods that mount the file, or an absent field."""
    pods = filter(None, (reader.pod for reader in found.readers))
    containers = (each for pod in pods for each in pod["spec"]["containers"])
    return next(
        (each for each in containers if "kube-proxy" in f"{each['name'].text} {each['image'].text}"),
        Field(None),
    )


CHECKS = {("kubeproxy.config.k8s.io", "KubeProxyConfiguration"): check}

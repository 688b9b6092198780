"""KubeProxyConfiguration."""

from collections.abc import Iterator

from gen.catalog import catalog_for
from gen.checks.documents.finding import Found
from gen.diagnostics import Diagnostic


def check(found: Found) -> Iterator[Diagnostic]:
    schema = catalog_for(found.kubernetes).schema("KubeProxyConfiguration")
    yield from found.header_and_schema("kubeproxy.config.k8s.io/v1alpha1", schema)


CHECKS = {("kubeproxy.config.k8s.io", "KubeProxyConfiguration"): check}

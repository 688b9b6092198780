"""KubeletConfiguration."""

from collections.abc import Iterator

from gen.catalog import catalog_for
from gen.checks.documents.finding import Found
from gen.diagnostics import Diagnostic


def check(found: Found) -> Iterator[Diagnostic]:
    schema = catalog_for(found.kubernetes).schema("KubeletConfiguration")
    yield from found.header_and_schema("kubelet.config.k8s.io/v1beta1", schema)


CHECKS = {("kubelet.config.k8s.io", "KubeletConfiguration"): check}

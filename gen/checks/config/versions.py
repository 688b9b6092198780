"""The Kubernetes version that a config targets."""

from collections.abc import Iterator

from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import warning
from gen.kube.versions import parse_version
from gen.schema.catalog import newest_version
from gen.values.field import Field

NO_PATCH_VERSION = warning(
    "no-patch-version",
    "kubernetesVersion has no patch number, so images are those of the minor's first release.",
)
UNKNOWN_VERSION = warning(
    "unknown-version",
    "The target is newer than any minor that this release knows, so the newest schemas are used.",
)


def check_version(field: Field, *, chooses_images: bool) -> Iterator[Diagnostic]:
    version, newest = parse_version(field.text), newest_version().series
    if chooses_images and field.text.count(".") == 1:
        yield field.report(
            NO_PATCH_VERSION, f"{field.quoted} is taken as {version}", "write the cluster's exact release"
        )
    if not version.until(newest):
        yield field.report(
            UNKNOWN_VERSION, f"{version.series} is checked as if it were {newest}, the newest that is known"
        )

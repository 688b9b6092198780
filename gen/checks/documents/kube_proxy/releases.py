"""kube-proxy's own release, and how far it may be from the cluster's."""

from collections.abc import Iterator

from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import error, warning
from gen.kube.images import parse_image
from gen.kube.versions import Version
from gen.values.field import Field

UNSERVED_API = error(
    "proxy-api-not-served",
    "kube-proxy's image watches EndpointSlices in a version that the cluster does not serve, so it would "
    "route no Service.",
)
PROXY_SKEW = warning(
    "proxy-skew", "kube-proxy's image is newer than the cluster, or older than upstream supports."
)


def release_of(image: str, cluster: Version) -> Version:
    """What the tag names, if it can be a release of Kubernetes: a fork may count in its own way."""
    try:
        tagged = parse_image(image).version
    except ValueError:
        return cluster
    return tagged if tagged and tagged.major == 1 and tagged.minor >= 16 else cluster


def check_skew(image: Field, release: Version, cluster: Version) -> Iterator[Diagnostic]:
    hint = f"use an image of {cluster.series}"
    if release.since("1.21"):
        watched, is_served = "v1", cluster.since("1.21")
    else:  # before 1.19 it watches Endpoints
        watched, is_served = "v1beta1", release.until("1.18") or 17 <= cluster.minor <= 24
    most = 3 if release.since("1.25") else 2
    if not is_served:
        message = (
            f"kube-proxy {release.series} watches discovery.k8s.io/{watched}, "
            f"which Kubernetes {cluster.series} does not serve"
        )
        yield image.report(UNSERVED_API, message, hint)
    elif not 0 <= cluster.minor - release.minor <= most:
        gap = "newer" if release.minor > cluster.minor else f"more than {most} minors older"
        yield image.report(PROXY_SKEW, f"kube-proxy {release.series} is {gap} than the cluster", hint)

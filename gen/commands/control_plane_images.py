"""The images that kubeadm pulls for the files that we give it."""

from collections.abc import Iterator

from gen.addons.declarations import built_in_declarations
from gen.checks.cluster.bootstrap import CLUSTER_CONFIGURATION
from gen.checks.documents.discovery import find_documents
from gen.kube.images import mirrored
from gen.kube.versions import Version
from gen.pipeline.render import Cluster
from gen.schema.catalog import own_schema
from gen.values.field import Field

_COMPONENTS = ("apiserver", "controller-manager", "scheduler", "proxy")
_UPSTREAM = ("registry.k8s.io", "k8s.gcr.io")  # where CoreDNS has a folder of its own


def control_plane_images(cluster: Cluster) -> Iterator[tuple[str, str]]:
    """Each image as it was before the mirrors, and as it is."""
    config = cluster.config
    typed, version = config.bootstrap["clusterConfiguration"], config.version
    for found in find_documents([], cluster.node_files, version, [CLUSTER_CONFIGURATION], []):
        for name, settings in _pulled(found.field):
            own = typed.at(*settings) if settings else Field(None)
            repository = config.cluster["imageRepository"].rstrip("/")
            if settings == ("dns",) and version.since("1.21") and repository in _UPSTREAM:
                repository += "/coredns"
            repository = own["imageRepository"].text.rstrip("/") or repository
            source = f"{repository}/{name}"
            tag = own["imageTag"].text or _tag(name, version)
            yield f"{source}:{tag}", f"{mirrored(source, config.cluster['imageMirrors'])}:{tag}"


def _pulled(document: Field) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Names, each with the place of its own settings. A phase that is only skipped still pulls its image."""
    for component in _COMPONENTS:
        if not document[component]["disabled"]:
            yield f"kube-{component}", ()
    yield "pause", ()
    if not document["etcd"]["external"].is_set:
        yield "etcd", ("etcd", "local")
    if not document["dns"]["disabled"]:
        yield "coredns", ("dns",)


def _tag(name: str, version: Version) -> str:
    releases = (addon.tables["releases"] for addon in built_in_declarations().addons)
    tags = {each["program"].text.lower(): each["byKubernetes"].mapping for each in releases}
    tags |= own_schema("kubeadm-images")
    if name.startswith("kube-"):
        return str(version).replace("+", "_")
    return str([tag for minor, tag in tags[name].items() if version.since(minor)][-1])

"""The parts of a stream, which are also the files of a tree: up to three for each addon."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from gen.kube.crds import CRD
from gen.kube.manifest import NAMESPACES, Manifest

WEBHOOKS = frozenset(
    ("admissionregistration.k8s.io", f"{kind}WebhookConfiguration") for kind in ("Mutating", "Validating")
)
# With one of these the API server calls a pod, and until that pod runs, requests fail.
_CALLING_OUT = WEBHOOKS | {("apiregistration.k8s.io", "APIService")}

# kubectl reads a folder in the order of its names, so these sort around the addons' own.
_FIRST, _LAST = "00-crds.", "zzz-hooks."


def section(manifest: Manifest) -> tuple[int, str]:
    """The turn and the name of the part that holds an object."""
    if manifest.group_kind == CRD:
        return 0, _FIRST + manifest.addon
    if manifest.group_kind in _CALLING_OUT:
        return 3, _LAST + manifest.addon
    return 1 if manifest.addon == NAMESPACES else 2, manifest.addon


def runs(manifests: Iterable[Manifest]) -> Iterator[list[Manifest]]:
    """Neighbours of one addon and kind, which are in one part and have one rank."""
    return (list(run) for _, run in groupby(manifests, attrgetter("addon", "group_kind")))


def addon_of(section_name: str) -> str:
    return section_name.removeprefix(_FIRST).removeprefix(_LAST)

"""Which objects are ours to delete, and which of those hold more than a manifest can bring back."""

from collections.abc import Iterable

from gen.diff.live import has_kubelet, is_live, is_the_clusters_own, label_writers, last_applied, was_applied
from gen.diff.model import NODE
from gen.kube.manifest import FAKE_LABEL, OWNER_LABEL, Manifest
from gen.values.field import Field

_HOLDINGS = {
    ("", "Namespace"): "every object in it, whoever made it",
    ("", "PersistentVolume"): "the data on its volume",
    ("", "PersistentVolumeClaim"): "the data on its volume",
    ("apiextensions.k8s.io", "CustomResourceDefinition"): "every object of its kind, whoever made it",
    ("snapshot.storage.k8s.io", "VolumeSnapshot"): "the data of its snapshot",
    ("snapshot.storage.k8s.io", "VolumeSnapshotContent"): "the data of its snapshot",
}


def label(manifest: Manifest, key: str) -> str:
    return Field(manifest.body)["metadata"]["labels"][key].text


def sole_owner(manifests: Iterable[Manifest]) -> str | None:
    """The owner that rendered these. Where they name several, none of them is known to be whole."""
    owners = {label(each, OWNER_LABEL) for each in manifests} - {""}
    return owners.pop() if len(owners) == 1 else None


def other_owner(manifest: Manifest, owner: str | None) -> str:
    """The owner that an object names, if that is not `owner`."""
    found = label(manifest, OWNER_LABEL)
    return "" if found == owner else found


def is_ours(manifest: Manifest, owner: str | None) -> bool:
    """A manifest is ours because the user wrote it down. A live object has to prove it."""
    if other_owner(manifest, owner) or is_machine(manifest):
        return False
    if not is_live(manifest):
        return True
    return label(manifest, OWNER_LABEL) == owner and not (is_the_clusters_own(manifest) or _is_copy(manifest))


def is_machine(manifest: Manifest) -> bool:
    return manifest.group_kind == NODE and (label(manifest, FAKE_LABEL) != "true" or has_kubelet(manifest))


def _is_copy(live: Manifest) -> bool:
    """Controllers pass an object's labels on to what they make for it, and some its annotations too."""
    if any(each["controller"] for each in Field(live.body)["metadata"]["ownerReferences"]):
        return True
    if (applied := last_applied(live)) is None:
        return bool(label_writers(live)) and not was_applied(live)
    was, now = applied.identity, live.identity
    elsewhere = was.namespace and now.namespace and was.namespace != now.namespace
    return bool(elsewhere) or (was.kind, was.name) != (now.kind, now.name)


def data_held(manifest: Manifest) -> str:
    """What deleting this object would destroy with it, in words. Empty for nothing."""
    policy = Field(manifest.body)["spec"]["persistentVolumeClaimRetentionPolicy"]
    if has_claims(manifest) and policy["whenDeleted"].text == "Delete":
        return "its claims and the data on their volumes"
    return _HOLDINGS.get(manifest.group_kind, "")


def has_claims(manifest: Manifest) -> bool:
    is_set = manifest.group_kind == ("apps", "StatefulSet")
    return is_set and bool(Field(manifest.body)["spec"]["volumeClaimTemplates"])

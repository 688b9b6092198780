"""The Namespaces that the objects need."""

from collections.abc import Sequence

from gen.kube.manifest import BUILT_IN_NAMESPACES, NAMESPACES, Manifest

# A namespace may hold much that is not ours, so it must outlive the addon that needed it.
_NEVER_PRUNE = {
    "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
    "kustomize.toolkit.fluxcd.io/prune": "disabled",
}


def is_supplied(namespace: Manifest) -> bool:
    """Whether we added it, as no addon defines it."""
    return _NEVER_PRUNE.items() <= namespace.field["metadata"]["annotations"].mapping.items()


def with_namespaces(manifests: list[Manifest], removed_from: Sequence[Manifest] = ()) -> list[Manifest]:
    """Adds each Namespace that is used and missing, and sets all apart, since addons can share one."""
    namespaces = [
        Manifest(each.body, NAMESPACES, each.cause, each.holds_secret)
        for each in manifests
        if each.kind == "Namespace"
    ]
    present = {
        *BUILT_IN_NAMESPACES,
        "",
        *(each.identity.name for each in (*namespaces, *removed_from) if each.kind == "Namespace"),
    }
    for manifest in manifests:
        if (name := manifest.identity.namespace) not in present:
            present.add(name)
            body = {
                "apiVersion": "v1",
                "kind": "Namespace",
                "metadata": {"name": name, "annotations": _NEVER_PRUNE},
            }
            namespaces.append(Manifest(body, NAMESPACES, manifest.cause))
    namespaces.sort(key=lambda namespace: namespace.identity.name)
    return namespaces + [manifest for manifest in manifests if manifest.kind != "Namespace"]

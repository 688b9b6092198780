"""An order that applies to an empty cluster in one pass and keeps each addon together."""

from gen.kube.manifest import NAMESPACES, Manifest

# What others refer to comes first. Kinds that are not named come last, in their template's order.
_KINDS = (
    "CustomResourceDefinition",
    "PriorityClass",
    "ServiceAccount",
    "ClusterRole",
    "Role",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ClusterRoleBinding",
    "RoleBinding",
    "Secret",
    "ConfigMap",
    "Service",
)
_RANKS = {kind: rank for rank, kind in enumerate(_KINDS)}


def ordered(manifests: list[Manifest]) -> list[Manifest]:
    return sorted(
        manifests,
        key=lambda manifest: (
            manifest.addon != NAMESPACES,
            manifest.addon,
            _RANKS.get(manifest.kind, len(_KINDS)),
        ),
    )

"""An order that applies to an empty cluster as far as one pass can: CRDs first, and webhooks last."""

from gen.kube.manifest import Manifest
from gen.kube.sections import section

# What others refer to comes first. Kinds that are not named come last, in their template's order.
_KINDS = (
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
    return sorted(manifests, key=lambda manifest: (section(manifest), _RANKS.get(manifest.kind, len(_KINDS))))

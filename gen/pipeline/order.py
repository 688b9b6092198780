"""An order that applies to an empty cluster as far as one pass can: CRDs first, and webhooks last."""

from itertools import chain

from gen.kube.manifest import Manifest
from gen.kube.sections import runs, section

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
    in_turn = sorted(runs(manifests), key=lambda run: (section(run[0]), _RANKS.get(run[0].kind, len(_KINDS))))
    return list(chain(*in_turn))

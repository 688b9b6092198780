"""The syntax that each built-in kind sets for its name."""

from gen.checks.api.scope import Scope
from gen.checks.api.values import Problem
from gen.kube import names

# Some have a stricter syntax of their own, which is left to the server.
_ANY_PATH_SEGMENT = frozenset(
    {
        *("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "PodDisruptionBudget", "Event"),
        *("APIService", "CertificateSigningRequest", "ClusterTrustBundle", "CSIDriver", "IPAddress"),
        *("LeaseCandidate", "StorageVersion", "Binding"),
    }
)


def name_problem_of(kind: str, scope: Scope) -> Problem:
    if kind in _ANY_PATH_SEGMENT:
        return names.path_segment_problem
    if kind == "Service":
        return names.dns_label_problem if scope.since(36) else names.service_name_problem
    if kind == "Namespace" or (kind == "StatefulSet" and scope.since(27)):
        return names.dns_label_problem
    return names.dns_subdomain_problem

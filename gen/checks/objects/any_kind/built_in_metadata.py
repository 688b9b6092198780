"""How the rules for metadata differ among the built-in kinds."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_metadata
from gen.checks.objects.any_kind.unvalidated_parts import as_accepted
from gen.checks.vocabulary import Problem, Scope, not_negative
from gen.diagnostics import Diagnostic
from gen.kube import names
from gen.schema.catalog import Kind
from gen.values.field import Field

# Some have a stricter syntax of their own, which is left to the server.
_ANY_PATH_SEGMENT = frozenset(
    {
        *("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "PodDisruptionBudget", "Event"),
        *("APIService", "CertificateSigningRequest", "ClusterTrustBundle", "IPAddress"),
        *("LeaseCandidate", "StorageVersion", "Binding"),
    }
)
_GROUPS_WITHOUT_BARE_FINALIZERS = (
    "",
    "apps",
    "batch",
    "rbac.authorization.k8s.io",
    "scheduling.k8s.io",
    "flowcontrol.apiserver.k8s.io",
    "autoscaling",
    "certificates.k8s.io",
    "discovery.k8s.io",
    "networking.k8s.io",
    "storage.k8s.io",
    "resource.k8s.io",
)
# In most other kinds the server resets it.
_KEEP_GENERATION = frozenset(
    {
        *("ConfigMap", "Secret", "Service", "ServiceAccount", "Namespace", "Node"),
        *("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "APIService"),
        *("CertificateSigningRequest", "Endpoints", "HorizontalPodAutoscaler", "IPAddress", "Lease"),
        *("RuntimeClass", "ServiceCIDR"),
        *("LimitRange", "ResourceQuota", "PersistentVolume", "PersistentVolumeClaim", "ResourceClaim"),
        *("ResourceClaimTemplate", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"),
        *("CSIDriver", "CSINode", "CSIStorageCapacity", "PodSecurityPolicy"),
    }
)


def check_built_in_metadata(metadata: Field, kind: Kind, scope: Scope) -> Iterator[Diagnostic]:
    if kind.name.endswith("Review"):  # a question to the server, which stores nothing
        return
    bare = kind.api_version.rpartition("/")[0] not in _GROUPS_WITHOUT_BARE_FINALIZERS
    syntax = _name_problem_of(kind.name, scope)
    for found in check_metadata(metadata, scope, syntax, namespaced=kind.namespaced, bare_finalizers=bare):
        # The server makes up a LimitRange's name, though kubectl apply wants one.
        is_named_later = kind.name == "LimitRange" and found.path == "metadata.name" and not metadata["name"]
        yield as_accepted(found) if is_named_later else found
    if kind.name in _KEEP_GENERATION:
        yield from not_negative(metadata, "generation")


def _name_problem_of(kind: str, scope: Scope) -> Problem:
    if kind in _ANY_PATH_SEGMENT:
        return names.path_segment_problem
    if kind == "Service":
        return names.dns_label_problem if scope.since(36) else names.service_name_problem
    if kind == "Namespace" or (kind == "StatefulSet" and scope.since(27)):
        return names.dns_label_problem
    return names.dns_subdomain_problem

"""What an API server checks beyond the schema.

A kind's rules go in the module or package named after its API group, in a table CHECKS, and KIND_MODULES
lists its kinds. `any_kind` has the rules that all kinds share, and `dispatch` takes each object to its schema
and its rules.

A check gets an object that fits its schema, so it may trust the types; any value may still be null.
"""

from functools import cache
from importlib import import_module

from gen.checks.vocabulary import Check

KIND_MODULES: dict[str, tuple[str, ...]] = {
    "admissionregistration.policies": (
        *("MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"),
        *("ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"),
    ),
    "admissionregistration.webhooks": ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"),
    "apiregistration": ("APIService",),
    "apps.stateful_sets": ("StatefulSet",),
    "apps.workloads": ("DaemonSet", "Deployment", "ReplicaSet", "ReplicationController"),
    "autoscaling": ("HorizontalPodAutoscaler",),
    "batch.jobs": ("CronJob", "Job"),
    "certificates": ("CertificateSigningRequest",),
    "coordination": ("Lease",),
    "core.claims": ("PersistentVolumeClaim",),
    "core.config_maps_and_secrets": ("ConfigMap", "Secret"),
    "core.endpoints": ("Endpoints", "EndpointSlice"),
    "core.limit_ranges": ("LimitRange",),
    "core.namespaces": ("Namespace",),
    "core.nodes": ("Node",),
    "core.persistent_volumes": ("PersistentVolume",),
    "core.pod": ("Pod", "PodTemplate"),
    "core.quotas": ("ResourceQuota",),
    "core.services": ("Service",),
    "flowcontrol": ("FlowSchema", "PriorityLevelConfiguration"),
    "networking.ingresses": ("Ingress", "IngressClass"),
    "networking.policies": ("NetworkPolicy",),
    "networking.service_ranges": ("IPAddress", "ServiceCIDR"),
    "node": ("RuntimeClass",),
    "pod_security_policies": ("PodSecurityPolicy",),
    "policy": ("PodDisruptionBudget",),
    "rbac": ("ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"),
    "resource.claims": ("DeviceClass", "ResourceClaim", "ResourceClaimTemplate"),
    "resource.slices": ("ResourceSlice",),
    "scheduling": ("PriorityClass",),
    "storage": (
        *("CSIDriver", "CSINode", "CSIStorageCapacity"),
        *("StorageClass", "VolumeAttachment", "VolumeAttributesClass"),
    ),
}


@cache
def kind_check(group_kind: tuple[str, str]) -> Check | None:
    """The rules of a built-in kind. Their module is imported only now, which keeps a start quick."""
    for name, kinds in KIND_MODULES.items():
        if group_kind[1] in kinds:
            checks: dict[tuple[str, str], Check] = import_module(f"{__name__}.{name}").CHECKS
            return checks.get(group_kind)
    return None

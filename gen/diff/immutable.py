"""The changes that an API server refuses to make to an object that exists."""

from gen.diff.model import Change
from gen.diff.objects import Pair

_SELECTOR = ("spec.selector",)
_FIELDS = {
    ("", "PersistentVolumeClaim"): ("spec.accessModes", "spec.selector", "spec.volumeMode"),
    ("", "Secret"): ("type",),
    ("apiextensions.k8s.io", "CustomResourceDefinition"): ("spec.scope", "spec.names.kind"),
    ("apps", "DaemonSet"): _SELECTOR,
    ("apps", "Deployment"): _SELECTOR,
    ("apps", "ReplicaSet"): _SELECTOR,
    ("apps", "StatefulSet"): (
        *_SELECTOR,
        *("spec.podManagementPolicy", "spec.serviceName", "spec.volumeClaimTemplates"),
    ),
    ("batch", "Job"): (
        *_SELECTOR,
        *("spec.backoffLimitPerIndex", "spec.completionMode", "spec.podFailurePolicy", "spec.successPolicy"),
    ),
    ("networking.k8s.io", "IngressClass"): ("spec.controller",),
    ("node.k8s.io", "RuntimeClass"): ("handler",),
    ("rbac.authorization.k8s.io", "ClusterRoleBinding"): ("roleRef",),
    ("rbac.authorization.k8s.io", "RoleBinding"): ("roleRef",),
    ("scheduling.k8s.io", "PriorityClass"): ("value", "preemptionPolicy"),
    ("storage.k8s.io", "CSIDriver"): ("spec.attachRequired", "spec.volumeLifecycleModes"),
    ("storage.k8s.io", "StorageClass"): ("parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"),
}
# The cluster may have filled these in, so only one value in place of another is sure to be refused.
_ONCE_SET = {
    ("", "Node"): ("spec.podCIDR", "spec.podCIDRs", "spec.providerID"),
    ("", "PersistentVolumeClaim"): ("spec.storageClassName", "spec.volumeName"),
    ("", "Service"): ("spec.clusterIP", "spec.loadBalancerClass"),
}
_OPEN_IN_A_POD = {"image", "activeDeadlineSeconds", "tolerations", "schedulingGates"}


def refused_fields(pair: Pair) -> list[str]:
    kind, before, after = pair.identity[:2], pair.before, pair.after
    fields = list(_FIELDS.get(kind, ()))
    for field in _ONCE_SET.get(kind, ()):
        if all(side.at(*field.split(".")) for side in (before, after)):
            fields.append(field)
    if kind in (("", "ConfigMap"), ("", "Secret")) and before["immutable"]:
        fields += ["data", "binaryData", "immutable"]
    elif kind == ("", "Service") and after["spec"]["clusterIP"].text == "None":
        fields += [] if before["spec"]["type"].text == "ExternalName" else ["spec.clusterIP"]
    elif kind == ("batch", "Job"):
        # A suspended Job takes some changes to its pods, and an indexed one can be resized.
        fields += [] if before["spec"]["suspend"] else ["spec.template"]
        fields += [] if before["spec"]["completionMode"] else ["spec.completions"]
    elif kind == ("", "Pod") and any(map(_is_fixed_in_a_pod, pair.changes)):
        fields.append("spec")
    return [field for field in dict.fromkeys(fields) if pair.differs(*field.split("."))]


def _is_fixed_in_a_pod(change: Change) -> bool:
    return change.is_under("spec") and not _OPEN_IN_A_POD.intersection(change.path)

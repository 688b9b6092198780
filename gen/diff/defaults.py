"""The values that an API server fills in or leaves out, by type. The published schemas do not have them."""

from collections.abc import Callable
from typing import Any

from gen.values.field import Field

_RBAC = "rbac.authorization.k8s.io"
_MODE = {"defaultMode": 0o644}
_TCP = {"protocol": "TCP"}
_HISTORY = {"revisionHistoryLimit": 10, "minReadySeconds": 0}
_MATCH = {"matchPolicy": "Equivalent", "namespaceSelector": {}, "objectSelector": {}}
_WEBHOOK = {**_MATCH, "failurePolicy": "Fail", "timeoutSeconds": 10, "reinvocationPolicy": "Never"}

_FIXED: dict[str, dict[str, Any]] = {
    "CSIDriverSpec": {
        **dict.fromkeys(("podInfoOnMount", "requiresRepublish", "seLinuxMount", "storageCapacity"), False),
        "attachRequired": True,
        "fsGroupPolicy": "ReadWriteOnceWithFSType",
        "volumeLifecycleModes": ["Persistent"],
    },
    "ConfigMapVolumeSource": _MODE,
    "Container": {
        **dict.fromkeys(("stdin", "stdinOnce", "tty"), False),
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    },
    "ContainerPort": {**_TCP, "hostPort": 0},
    "CronJobSpec": {
        "concurrencyPolicy": "Allow",
        "failedJobsHistoryLimit": 1,
        "successfulJobsHistoryLimit": 3,
        "suspend": False,
    },
    "CustomResourceConversion": {"strategy": "None"},
    "CustomResourceDefinitionSpec": {"preserveUnknownFields": False},
    "DaemonSetSpec": _HISTORY,
    "DaemonSetUpdateStrategy": {"type": "RollingUpdate"},
    "DeploymentSpec": {**_HISTORY, "replicas": 1, "progressDeadlineSeconds": 600, "paused": False},
    "DeploymentStrategy": {"type": "RollingUpdate"},
    "DownwardAPIVolumeSource": _MODE,
    "HTTPGetAction": {"scheme": "HTTP", "path": "/"},
    "HorizontalPodAutoscalerSpec": {"minReplicas": 1},
    "JobSpec": {
        "backoffLimit": 6,
        "completionMode": "NonIndexed",
        "manualSelector": False,
        "parallelism": 1,
        "suspend": False,
    },
    "MatchResources": _MATCH,
    "MutatingWebhook": _WEBHOOK,
    "NamedRuleWithOperations": {"scope": "*"},
    "NamespaceSpec": {"finalizers": ["kubernetes"]},
    "NetworkPolicyPort": _TCP,
    "NodeSpec": {"unschedulable": False},
    "ObjectFieldSelector": {"apiVersion": "v1"},
    "PersistentVolumeClaimSpec": {"volumeMode": "Filesystem"},
    "PersistentVolumeClaimVolumeSource": {"readOnly": False},
    "PersistentVolumeSpec": {"volumeMode": "Filesystem", "persistentVolumeReclaimPolicy": "Retain"},
    "PodSpec": {
        **dict.fromkeys(("hostIPC", "hostNetwork", "hostPID"), False),
        "dnsPolicy": "ClusterFirst",
        "enableServiceLinks": True,
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "terminationGracePeriodSeconds": 30,
    },
    "PriorityClass": {"globalDefault": False, "preemptionPolicy": "PreemptLowerPriority"},
    "Probe": {
        "failureThreshold": 3,
        "initialDelaySeconds": 0,
        "periodSeconds": 10,
        "successThreshold": 1,
        "timeoutSeconds": 1,
    },
    "ProjectedVolumeSource": _MODE,
    "ReplicaSetSpec": {"replicas": 1, "minReadySeconds": 0},
    "ResourceFieldSelector": {"divisor": "0"},
    "RoleRef": {"apiGroup": _RBAC},
    "RollingUpdateDaemonSet": {"maxSurge": 0, "maxUnavailable": 1},
    "RollingUpdateDeployment": {"maxSurge": "25%", "maxUnavailable": "25%"},
    "RollingUpdateStatefulSetStrategy": {"partition": 0, "maxUnavailable": 1},
    "RuleWithOperations": {"scope": "*"},
    "Secret": {"type": "Opaque"},
    "SecretVolumeSource": _MODE,
    "ServiceAccountTokenProjection": {"expirationSeconds": 3600},
    "ServiceReference": {"port": 443},
    "ServiceSpec": {
        "allocateLoadBalancerNodePorts": True,
        "externalTrafficPolicy": "Cluster",
        "internalTrafficPolicy": "Cluster",
        "ipFamilyPolicy": "SingleStack",
        "publishNotReadyAddresses": False,
        "sessionAffinity": "None",
        "type": "ClusterIP",
    },
    "ClientIPConfig": {"timeoutSeconds": 10800},
    "StatefulSetPersistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain", "whenScaled": "Retain"},
    "StatefulSetSpec": {**_HISTORY, "replicas": 1, "podManagementPolicy": "OrderedReady"},
    "StatefulSetUpdateStrategy": {"type": "RollingUpdate"},
    "StorageClass": {"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"},
    "Subject": {"apiGroup": _RBAC},
    "Toleration": {"operator": "Equal"},
    "ValidatingAdmissionPolicySpec": {"failurePolicy": "Fail"},
    "ValidatingWebhook": _WEBHOOK,
    "VolumeMount": {"readOnly": False},
}


def _pull_policy(container: Field) -> dict[str, Any]:
    name, _, digest = container["image"].text.partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    return {"imagePullPolicy": "Always" if tag == "latest" or not (tag or digest) else "IfNotPresent"}


def _job(spec: Field) -> dict[str, Any]:
    return {
        "podReplacementPolicy": "Failed" if spec["podFailurePolicy"] else "TerminatingOrFailed",
        "completions": 1 if spec["parallelism"].value in (None, 1) else None,
    }


_DERIVED: dict[str, Callable[[Field], dict[str, Any]]] = {
    "Container": _pull_policy,
    "CustomResourceDefinitionNames": lambda names: {
        "listKind": f"{names['kind'].text}List",
        "singular": names["kind"].text.lower(),
    },
    "JobSpec": _job,
    "NetworkPolicySpec": lambda spec: {
        "podSelector": {},
        "policyTypes": ["Ingress", "Egress"] if spec["egress"] else ["Ingress"],
    },
    "PodSpec": lambda spec: {"serviceAccount": spec["serviceAccountName"].value},
    "ServicePort": lambda port: {**_TCP, "targetPort": port["port"].value, "nodePort": 0},
    "ServiceSpec": lambda spec: {"clusterIPs": [spec["clusterIP"].value]},
}


def defaults_of(type_name: str, value: dict[str, Any]) -> dict[str, Any]:
    fixed = _FIXED.get(type_name, {})
    return fixed | _DERIVED[type_name](Field(value)) if type_name in _DERIVED else fixed

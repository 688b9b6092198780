"""What a cluster adds to the objects that it is given, and which objects it makes by itself."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gen.diff.model import NODE
from gen.kube.manifest import BUILT_IN_NAMESPACES, FAKE_LABEL, LAST_APPLIED, OWNER_LABEL, Manifest
from gen.kube.names import is_native_resource
from gen.kube.priorities import SYSTEM_PRIORITIES
from gen.kube.taints import UNINITIALIZED
from gen.values.field import Field

_Path = tuple[str, ...]

# Field managers, by how their names begin. The last stands for whoever wrote before the server kept track.
_APPLIERS = ("genmanifests", "kubectl", "kustomize-controller", "argocd", "before-first-apply")
_COPIERS = ("kubectl-expose", "kubectl-debug")  # they give what they make the labels of another object


def _under(parent: str, *keys: str) -> list[_Path]:
    return [(*parent.split("."), key) for key in keys]


_JOB_LABELS = [
    prefix + name for prefix in ("", "batch.kubernetes.io/") for name in ("controller-uid", "job-name")
]
_ASSIGNED_TO_ALL = [
    *_under("metadata", "finalizers", "ownerReferences"),
    *_under("metadata.annotations", "argocd.argoproj.io/tracking-id"),
    *_under("metadata.labels", "kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace"),
    *_under("spec.template.metadata.annotations", "kubectl.kubernetes.io/restartedAt"),
]
_ASSIGNED: dict[str, list[_Path]] = {
    "Job": [
        ("spec", "selector"),
        *_under("metadata.labels", *_JOB_LABELS),
        *_under("spec.template.metadata.labels", *_JOB_LABELS),
    ],
    "Namespace": _under("metadata.labels", "kubernetes.io/metadata.name"),
    "Node": [
        *_under("spec", "podCIDR", "podCIDRs", "providerID"),
        *_under("status", "addresses", "daemonEndpoints"),
        *_under("metadata.labels", "beta.kubernetes.io/arch", "beta.kubernetes.io/os"),
        *_under(
            "metadata.annotations",
            "csi.volume.kubernetes.io/nodeid",
            "node.alpha.kubernetes.io/ttl",
            "volumes.kubernetes.io/controller-managed-attach-detach",
        ),
    ],
    "PersistentVolume": _under("spec", "claimRef"),
    "PersistentVolumeClaim": [
        *_under("spec", "volumeName", "storageClassName"),
        *_under(
            "metadata.annotations",
            "pv.kubernetes.io/bind-completed",
            "pv.kubernetes.io/bound-by-controller",
            "volume.beta.kubernetes.io/storage-provisioner",
            "volume.kubernetes.io/selected-node",
            "volume.kubernetes.io/storage-provisioner",
        ),
    ],
    "Pod": _under("spec", "nodeName", "preemptionPolicy", "priority", "serviceAccountName"),
    "Service": [
        *_under("spec", "clusterIP", "clusterIPs", "healthCheckNodePort", "ipFamilies", "ipFamily"),
        ("spec", "ports", "*", "nodePort"),
    ],
    "ServiceAccount": [("secrets",)],
}

_EVERY_CLUSTER_HAS = {
    "ConfigMap": (
        "kube-root-ca.crt",
        "kube-public/cluster-info",
        "kube-system/extension-apiserver-authentication",
        "kube-system/kube-apiserver-legacy-service-account-token-tracking",
        "kube-system/kubeadm-config",
        "kube-system/kubelet-config",
    ),
    "Namespace": tuple(BUILT_IN_NAMESPACES),
    "PriorityClass": tuple(SYSTEM_PRIORITIES),
    "Service": ("default/kubernetes",),
    "ServiceAccount": ("default",),
    "ServiceCIDR": ("kubernetes",),
}
_CONTROLLER_ACCOUNTS = (
    *("-controller", "-cleaner", "-publisher", "-collector"),
    *("bootstrap-signer", "horizontal-pod-autoscaler", "persistent-volume-binder"),
)
_RECORDS = ("ComponentStatus", "Endpoints", "EndpointSlice", "Event", "IPAddress", "Lease")
_MARKS: tuple[_Path, ...] = (
    ("labels", "kubernetes.io/bootstrapping"),
    ("labels", "kube-aggregator.kubernetes.io/automanaged"),
    ("annotations", "apf.kubernetes.io/autoupdate-spec"),
    ("annotations", "kubernetes.io/service-account.uid"),
)


def is_live(manifest: Manifest) -> bool:
    metadata = manifest.body["metadata"]
    return any(metadata.get(key) for key in ("uid", "resourceVersion", "creationTimestamp"))


def is_real_node(manifest: Manifest) -> bool:
    """Whether a kubelet, and no manifest, made this Node."""
    return (
        manifest.group_kind == NODE
        and is_live(manifest)
        and not Field(manifest.body)["metadata"]["labels"][FAKE_LABEL]
        and last_applied(manifest) is None
    )


def has_kubelet(node: Manifest) -> bool:
    """A kubelet that finds a Node of its name adopts it, with whatever labels it has."""
    return any(each["manager"].text == "kubelet" for each in Field(node.body)["metadata"]["managedFields"])


def is_controller_taint(key: str) -> bool:
    return key.startswith("node.kubernetes.io/") or key == UNINITIALIZED.key


def is_the_clusters_own(manifest: Manifest) -> bool:
    """Whether every cluster has this live object, or a controller made it for another."""
    _, kind, namespace, name = manifest.identity
    metadata = Field(manifest.body)["metadata"]
    if not is_live(manifest):
        return False
    if {name, f"{namespace}/{name}"}.intersection(_EVERY_CLUSTER_HAS.get(kind, ())):
        return True
    return not was_applied(manifest) and (
        kind in _RECORDS
        or bool(metadata["ownerReferences"])
        or any(metadata.at(*mark) for mark in _MARKS)
        or ((kind, namespace) == ("ServiceAccount", "kube-system") and name.endswith(_CONTROLLER_ACCOUNTS))
        or (kind.endswith(("Role", "RoleBinding")) and name.startswith("kubeadm:"))
    )


def label_writers(live: Manifest) -> list[Field]:
    """The entries of managedFields that hold the owner label."""
    path = ("fieldsV1", "f:metadata", "f:labels")
    entries = Field(live.body)["metadata"]["managedFields"]
    return [each for each in entries if f"f:{OWNER_LABEL}" in each.at(*path).mapping]


def was_applied(live: Manifest) -> bool:
    """Whether it came from a manifest. A server-side apply leaves no annotation that says so."""
    return last_applied(live) is not None or any(
        each["manager"].text.startswith(_APPLIERS) and each["manager"].text not in _COPIERS
        for each in label_writers(live)
    )


def last_applied(live: Manifest) -> Manifest | None:
    """What `kubectl apply` was last given for this object."""
    if text := Field(live.body)["metadata"]["annotations"][LAST_APPLIED].text:
        with suppress(ValueError, RecursionError):
            if isinstance(body := json.loads(text), dict):
                return Manifest(body)
    return None


def drop_assigned(live: Manifest, body: dict[str, Any], declared: dict[str, Any]) -> None:
    """Takes out of a live object's canonical `body` what the cluster chose, where `declared` leaves it open.

    What was last applied was not the cluster's choice, so a field that the config dropped stays.
    """
    applied = last_applied(live)
    wanted = [Field(declared), Field(applied.body if applied else None)]
    for path in (*_ASSIGNED_TO_ALL, *_ASSIGNED.get(live.kind, []), *_assigned_here(live, Field(body))):
        _drop(body, path, wanted)
    spec = Field(body)["spec"]
    if live.group_kind == NODE and spec["taints"]:
        ours = {taint["key"].text for each in wanted for taint in each["spec"]["taints"]}
        spec.value["taints"] = [
            taint.value
            for taint in spec["taints"]
            if taint["key"].text in ours or not is_controller_taint(taint["key"].text)
        ]
        _drop_if_empty(spec.value, "taints")
        _drop_if_empty(body, "spec")


def _assigned_here(live: Manifest, body: Field) -> Iterator[_Path]:
    if live.group_kind == NODE:
        for part in ("capacity", "allocatable"):
            yield from _under(f"status.{part}", *filter(is_native_resource, body["status"][part].mapping))
    elif body["aggregationRule"]:
        yield ("rules",)
    elif live.kind == "Job":  # one without labels gets those of its pods
        yield from _under("metadata.labels", *body.at("spec", "template", "metadata", "labels").mapping)
    if (pod := live.pod_path) is not None and body.at(*pod)["spec"]["hostNetwork"]:
        yield (*pod, "spec", "containers", "*", "ports", "*", "hostPort")


def _drop(value: Any, path: _Path, wanted: list[Field]) -> None:
    key, rest = path[0], path[1:]
    if key == "*" and isinstance(value, list):
        for position, item in enumerate(value):
            _drop(item, rest, [each[position] for each in wanted])
    elif isinstance(value, dict) and key in value:
        if rest:
            _drop(value[key], rest, [each[key] for each in wanted])
            _drop_if_empty(value, key)
        elif not any(each[key].is_set for each in wanted):
            del value[key]


def _drop_if_empty(mapping: dict[str, Any], key: str) -> None:
    if not mapping[key]:
        del mapping[key]

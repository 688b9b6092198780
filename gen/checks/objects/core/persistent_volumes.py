"""PersistentVolumes. Their sources are a pod's, but for Secrets, which need a namespace here."""

import posixpath
from collections.abc import Iterator

from gen.checks.objects.any_kind.unvalidated_parts import as_accepted
from gen.checks.objects.core.claims import check_access_modes, check_size
from gen.checks.objects.core.pod.affinity import check_node_selector
from gen.checks.objects.core.pod.paths import no_backsteps
from gen.checks.objects.core.pod.storage import STORAGE_SOURCES, csi_driver_name
from gen.checks.vocabulary import (
    Check,
    Scope,
    all_of,
    choice,
    exactly_one,
    fields,
    forbidden,
    needing,
    optional_name,
    pointer_choice,
    required,
    since,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS
from gen.kube.names import dns_label_problem, dns_subdomain_problem
from gen.values.field import Field


def _secret_name(name: Field, scope: Scope) -> Iterator[Diagnostic]:
    return valid_name(name, dns_subdomain_problem if scope.since(27) else dns_label_problem, "Secret name")


_namespace = valid_name(dns_label_problem, "namespace")
_csi_secret = fields({"name": _secret_name, "namespace": _namespace}, needs=("name", "namespace"))
_on_host = fields({"path": no_backsteps}, needs=("path",))
_BEYOND_A_POD: dict[str, dict[str, Check]] = {
    "azureFile": {"secretNamespace": required()},
    "cinder": {"secretRef": needing("namespace")},
    "glusterfs": {"endpointsNamespace": _namespace},
    "iscsi": {"secretRef": needing("name")},
    "storageos": {"secretRef": needing("namespace")},
}
_SOURCES: dict[str, Check] = {
    "hostPath": _on_host,
    "local": _on_host,
    **STORAGE_SOURCES,
    **{key: all_of(STORAGE_SOURCES[key], fields(more)) for key, more in _BEYOND_A_POD.items()},
    "csi": fields(
        {
            "driver": csi_driver_name,
            "controllerPublishSecretRef": _csi_secret,
            "controllerExpandSecretRef": _csi_secret,
            "nodePublishSecretRef": _csi_secret,
            "nodeExpandSecretRef": since(27, _csi_secret),
        },
        needs=("driver", "volumeHandle"),
    ),
}


# A server counts the sources in this order, and does not object when it comes to a flexVolume.
_BEFORE_FLEX = (
    *("hostPath", "gcePersistentDisk", "awsElasticBlockStore", "glusterfs", "flocker", "nfs"),
    *("rbd", "quobyte", "cephfs", "iscsi", "cinder", "fc"),
)


@word
def _one_source(spec: Field) -> Iterator[Diagnostic]:
    found = exactly_one(spec, tuple(_SOURCES))
    others = [key for key in _SOURCES if key != "flexVolume" and spec[key].is_set]
    is_overlooked = len(others) == 1 and others[0] in _BEFORE_FLEX
    return map(as_accepted, found) if is_overlooked else found


@word
def _capacity(capacity: Field) -> Iterator[Diagnostic]:
    for name, size in capacity.items():
        yield from choice(size.as_key, ("storage",), "a volume's resource", even_empty=True)
        if name == "storage":
            yield from check_size(size)


def _source_fits(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    if spec["local"].is_set and not spec["nodeAffinity"].is_set:
        yield from required(spec["nodeAffinity"], "it says which node has the local volume")
    policy, path = spec["persistentVolumeReclaimPolicy"], spec["hostPath"]["path"].text
    if policy.text == "Recycle" and not posixpath.normpath(path).strip("/"):
        yield policy.report(CONFLICTING_FIELDS, 'Recycle would erase "/" on the node', "use Retain")
    if scope.since(34) and not spec["csi"].is_set:
        yield from forbidden(spec["volumeAttributesClassName"], "without csi")


@word
def _only_inline(spec: Field) -> Iterator[Diagnostic]:
    for key in ("claimRef", "nodeAffinity", "capacity", "storageClassName"):
        if spec[key] or key in ("claimRef", "nodeAffinity"):
            yield from forbidden(spec[key], "in an inline volume")
    yield from choice(spec["persistentVolumeReclaimPolicy"], ("Retain",), "an inline volume's policy")
    yield from choice(spec["volumeMode"], ("Filesystem",), "an inline volume's mode")


_any_spec = fields(
    {
        **_SOURCES,
        "volumeMode": pointer_choice(("Block", "Filesystem"), "a volume mode"),
        "volumeAttributesClassName": since(34, valid_name(dns_subdomain_problem, "class name")),
    },
    lambda spec, _scope: check_access_modes(spec["accessModes"]),
    _one_source(),
)
_spec = fields(
    {
        "capacity": _capacity(),
        "storageClassName": optional_name(dns_subdomain_problem, "class name"),
        "nodeAffinity": fields({"required": check_node_selector}, needs=("required",)),
    },
    _any_spec,
    _source_fits,
    needs=("capacity",),
)
check_inline_spec = fields({}, _any_spec, _only_inline(), needs=("csi",))

CHECKS = {("", "PersistentVolume"): fields({"spec": _spec}, needs=("spec",))}

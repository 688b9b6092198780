"""The kinds of storage.k8s.io."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import byte_length, check_label_selector
from gen.checks.objects.core.persistent_volumes import check_inline_spec
from gen.checks.objects.core.pod.affinity import label_key
from gen.checks.objects.core.pod.resources import amount_of
from gen.checks.objects.core.pod.storage import csi_driver_name
from gen.checks.vocabulary import (
    Check,
    Scope,
    all_of,
    at_most_items,
    choice,
    each,
    exactly_one,
    fields,
    in_range,
    pointer_choice,
    required,
    since,
    unique,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import OUT_OF_RANGE, REQUIRED_FIELD
from gen.kube.names import dns_subdomain_problem, label_key_problem
from gen.values.field import Field

_MOST_PARAMETER_BYTES = 256 * 1024

_any_case_name = valid_name(lambda name: label_key_problem(name.lower()))


@word
def _parameters(parameters: Field) -> Iterator[Diagnostic]:
    yield from at_most_items(parameters, 512)
    if "" in parameters.mapping:
        yield parameters[""].as_key.report(REQUIRED_FIELD, "a parameter's name must not be empty")
    size = sum(byte_length(key + value.text) for key, value in parameters.items())
    if size > _MOST_PARAMETER_BYTES:
        message = f"they have {size:,} bytes, and {_MOST_PARAMETER_BYTES:,} is the most"
        yield parameters.report(OUT_OF_RANGE, message)


@word
def _distinct(items: Field, noun: str) -> Iterator[Diagnostic]:
    return unique(items, noun)


@word
def _distinct_topologies(terms: Field) -> Iterator[Diagnostic]:
    def selected(term: Field) -> str:
        labels = (
            f"{label['key'].text} in ({', '.join(sorted(value.text for value in label['values']))})"
            for label in term["matchLabelExpressions"]
        )
        return ", ".join(sorted(labels))

    return unique(terms, "topology", selected)


_topology_label = fields({"key": label_key, "values": _distinct("value")}, needs=("key", "values"))
_topology = fields(
    {"matchLabelExpressions": each(_topology_label, key="label key")}, needs=("matchLabelExpressions",)
)
_storage_class = fields(
    {
        "provisioner": _any_case_name,
        "parameters": _parameters(),
        "reclaimPolicy": choice(("Delete", "Retain"), "a class's reclaim policy"),
        "volumeBindingMode": pointer_choice(("Immediate", "WaitForFirstConsumer"), "a binding mode"),
        "allowedTopologies": all_of(each(_topology), _distinct_topologies()),
    },
    needs=("provisioner",),
)
_attributes_class = fields(
    {"driverName": _any_case_name, "parameters": _parameters()},
    needs=("driverName", "parameters"),
)


@word
def _token_requests(requests: Field) -> Iterator[Diagnostic]:
    for request in requests:
        yield from in_range(request["expirationSeconds"], 600, 2**32)
    yield from unique((each["audience"] for each in requests), "audience", lambda name: name.text or "(none)")


@word
def _tokens_in_secrets(spec: Field) -> Iterator[Diagnostic]:
    if spec["serviceAccountTokenInSecrets"]:
        yield from required(spec["tokenRequests"], "serviceAccountTokenInSecrets needs tokens to pass on")


_FS_GROUP_POLICIES = ("ReadWriteOnceWithFSType", "File", "None")
_driver_spec = fields(
    {
        "fsGroupPolicy": since(20, pointer_choice(_FS_GROUP_POLICIES, "an fsGroup policy")),
        "volumeLifecycleModes": each(choice(("Persistent", "Ephemeral"), "a lifecycle mode", needed=True)),
        "tokenRequests": since(21, _token_requests()),
        "nodeAllocatableUpdatePeriodSeconds": since(35, in_range(10)),
    },
    since(35, _tokens_in_secrets()),
)


def _node_id(name: Field, scope: Scope) -> Iterator[Diagnostic]:
    most = 256 if scope.since(22) else 192
    if (size := byte_length(name.text)) > most:
        yield name.report(OUT_OF_RANGE, f"it has {size} bytes, and {most} is the most")


_node_driver = fields(
    {
        "name": csi_driver_name,
        "nodeID": _node_id,
        "allocatable": fields({"count": in_range(0)}),
        "topologyKeys": all_of(each(label_key), _distinct("topology key")),
    },
    needs=("name", "nodeID"),
)


@word
def _free_space(size: Field) -> Iterator[Diagnostic]:
    if amount_of(size.value) < 0:
        yield size.report(OUT_OF_RANGE, f"it must be at least 0, not {size.quoted}")


_name = valid_name(dns_subdomain_problem)
_capacity = fields(
    {"nodeTopology": check_label_selector, "storageClassName": _name, "capacity": _free_space()},
    needs=("storageClassName",),
)


def _in_v1(check: Check) -> Check:
    return lambda field, scope: check(field, scope) if field.root["apiVersion"].text.endswith("/v1") else ()


_ATTACHED = {"persistentVolumeName": _in_v1(_name), "inlineVolumeSpec": check_inline_spec}
_attachment_spec = fields(
    {
        "attacher": _in_v1(csi_driver_name),
        "nodeName": _name,
        "source": fields(_ATTACHED, exactly_one(tuple(_ATTACHED))),
    },
    needs=("attacher", "nodeName", "source"),
)

_GROUP = "storage.k8s.io"
CHECKS = {
    (_GROUP, "StorageClass"): _storage_class,
    (_GROUP, "VolumeAttributesClass"): _attributes_class,
    (_GROUP, "CSIDriver"): fields({"spec": _driver_spec}),
    (_GROUP, "CSINode"): fields({"spec": fields({"drivers": each(_node_driver, name="driver")})}),
    (_GROUP, "CSIStorageCapacity"): _capacity,
    (_GROUP, "VolumeAttachment"): fields({"spec": _attachment_spec}, needs=("spec",)),
}

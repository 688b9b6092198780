"""ResourceSlices: the devices that a driver offers."""

import re
from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import byte_length
from gen.checks.objects.core.pod.affinity import check_node_selector
from gen.checks.objects.core.pod.storage import csi_driver_name
from gen.checks.objects.resource.shared import FIRST_MINOR, GROUP, attribute_name_problem, needs_gate, up_to
from gen.checks.vocabulary import (
    Scope,
    all_of,
    at_most_items,
    entries,
    exactly_one,
    fields,
    forbidden,
    in_range,
    optional_name,
    since,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, OUT_OF_RANGE, REQUIRED_FIELD
from gen.kube.names import dns_label_problem, dns_subdomain_problem
from gen.values.field import Field

_NUMBER = r"(?:0|[1-9][0-9]*)"
_PRERELEASE = rf"(?:{_NUMBER}|[0-9]*[a-zA-Z-][0-9a-zA-Z-]*)"
_BUILD = r"[0-9a-zA-Z-]+"
_SEMVER = (
    rf"{_NUMBER}(?:\.{_NUMBER}){{2}}(?:-{_PRERELEASE}(?:\.{_PRERELEASE})*)?(?:\+{_BUILD}(?:\.{_BUILD})*)?"
)
_VALUES = ("bool", "int", "string", "version")


@word
def _attribute(attribute: Field) -> Iterator[Diagnostic]:
    # Newer minors have more types of value, which the schema has let through.
    yield from exactly_one(attribute, tuple(dict.fromkeys((*_VALUES, *attribute.mapping))))
    for value in (attribute["string"], attribute["version"]):
        if (size := byte_length(value.text)) > 64:
            yield value.report(OUT_OF_RANGE, f"it has {size} bytes, and 64 is the most")
        elif value.key == "version" and value.is_set and not re.fullmatch(_SEMVER, value.text):
            yield value.report(INVALID_VALUE, f"{value.quoted} is not a version", "write it like 1.2.0")


@word
def _few_traits(device: Field) -> Iterator[Diagnostic]:
    if (count := len(device["attributes"]) + len(device["capacity"])) > 32:
        yield device.report(OUT_OF_RANGE, f"it has {count} attributes and capacities, and 32 is the most")


_trait_name = valid_name(attribute_name_problem)
_traits = fields(
    {"attributes": entries(_trait_name, _attribute()), "capacity": entries(_trait_name, all_of())},
    _few_traits(),
)
_device = fields(
    {"name": valid_name(dns_label_problem, "device name"), "basic": _traits}, _traits, needs=("name",)
)


def _pool_problem(name: str) -> str | None:
    if len(name) > 253:
        return f"it has {len(name)} characters, and 253 is the most"
    return next(filter(None, map(dns_subdomain_problem, name.split("/"))), None)


def _nodes(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    given = [spec[key] for key in ("nodeName", "nodeSelector", "allNodes") if spec[key]]
    for extra in given[1:]:
        yield from forbidden(extra, f"beside {given[0].key}", "keep one of them")
    if not given and not spec["perDeviceNodeSelection"]:
        yield spec.report(REQUIRED_FIELD, "one of nodeName, nodeSelector or allNodes is required")
    elif not given:
        yield from needs_gate(spec["perDeviceNodeSelection"], scope, "DRAPartitionableDevices", 36)
    # These versions tell an empty value from none.
    if spec.root["apiVersion"].text.endswith(("/v1beta2", "/v1")):
        for key in ("nodeName", "allNodes"):
            if spec[key].is_set and not spec[key]:
                yield spec[key].report(INVALID_VALUE, f"{key} cannot be {spec[key].quoted}", "remove it")


_pool = fields(
    {
        "name": valid_name(_pool_problem, "pool name"),
        "generation": in_range(0),
        "resourceSliceCount": in_range(1),
    },
    needs=("name", "resourceSliceCount"),
)
_spec = fields(
    {
        "driver": csi_driver_name,
        "pool": _pool,
        "nodeName": optional_name(dns_subdomain_problem, "node name"),
        "nodeSelector": fields({"nodeSelectorTerms": at_most_items(1)}, check_node_selector),
        "devices": up_to(128, _device, name="device name"),
    },
    _nodes,
    needs=("driver", "pool"),
)

CHECKS = {(GROUP, "ResourceSlice"): since(FIRST_MINOR, fields({"spec": _spec}, needs=("spec",)))}

"""Volumes on network storage and cloud disks, by the key that selects each."""

import re
from collections.abc import Iterator

from gen.checks.vocabulary import (
    Check,
    fields,
    forbidden,
    in_range,
    needing,
    optional_name,
    pointer_choice,
    required,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_NAME, INVALID_VALUE, OUT_OF_RANGE
from gen.kube.names import dns_label_problem, dns_subdomain_problem
from gen.values.field import Field

_ISCSI_NAME = r"iqn\.\d{4}-\d{2}\.[A-Za-z0-9.-]+:[^,;*&$|\s]+|eui.[A-Za-z0-9]{16}|naa.[A-Za-z0-9]{32}"
_LONGEST_ISCSI_INTERFACE = 64


@word
def _matching(field: Field, pattern: str, noun: str, hint: str) -> Iterator[Diagnostic]:
    if field and not re.fullmatch(pattern, field.text, re.DOTALL):
        yield field.report(INVALID_VALUE, f"{field.quoted} is not {noun}", hint)


@word
def _either(source: Field, first: str, second: str) -> Iterator[Diagnostic]:
    if not source[first]:
        yield from required(source[second], f"give {first} or {second}")
    elif source[second]:
        yield from forbidden(source[second], f"beside {first}", "keep one of them")


@word
def _iscsi(source: Field) -> Iterator[Diagnostic]:
    if (source["chapAuthDiscovery"] or source["chapAuthSession"]) and not source["secretRef"].is_set:
        yield from required(source["secretRef"], "CHAP reads its password from this Secret")
    if source["initiatorName"].is_set and source.parent is not None:
        yield from required(source["initiatorName"])
        is_persistent = source.root["kind"].text == "PersistentVolume"
        name = (source.root["metadata"] if is_persistent else source.parent)["name"]
        if len(f"{name.text}:{source['targetPortal'].text}") > _LONGEST_ISCSI_INTERFACE:
            message = "with initiatorName, the name and targetPortal together may have at most 63 characters"
            yield name.report(OUT_OF_RANGE, message)


@word
def _fibre_channel(source: Field) -> Iterator[Diagnostic]:
    yield from _either(source, "targetWWNs", "wwids")
    if source["targetWWNs"]:
        yield from in_range(source["lun"], 0, 255) if source["lun"].is_set else required(source["lun"])


@word
def _flex_options(options: Field) -> Iterator[Diagnostic]:
    for key, option in options.items():
        if f".{key.partition('/')[0].lower()}".endswith((".kubernetes.io", ".k8s.io")):
            yield option.as_key.report(INVALID_NAME, "options under kubernetes.io and k8s.io are reserved")


@word
def _azure_disk(source: Field) -> Iterator[Diagnostic]:
    start = "/subscriptions/" if source["kind"].text == "Managed" else "https://"
    yield from _matching(
        source["diskURI"], f"{start}.*", "a URI for this kind of disk", f"start it with {start}"
    )


def driver_name_problem(name: str) -> str | None:
    return "it may have at most 63 characters" if len(name) > 63 else dns_subdomain_problem(name.lower())


csi_driver_name = valid_name(driver_name_problem, "driver name")
_byte = in_range(0, 255)
_iscsi_name = _matching(_ISCSI_NAME, "an iSCSI name", "write it like iqn.2001-04.com.example:disk1")
_QUOBYTE_HOST = r"(?:\[[^\[\],]*\]|[^:\[\],]*):[^:\[\],]*"

STORAGE_SOURCES: dict[str, Check] = {
    "gcePersistentDisk": fields({"partition": _byte}, needs=("pdName",)),
    "awsElasticBlockStore": fields({"partition": _byte}, needs=("volumeID",)),
    "nfs": fields(
        {"path": _matching("/.*", "an absolute path", 'start it with "/"')}, needs=("server", "path")
    ),
    "iscsi": fields(
        {"iqn": _iscsi_name, "initiatorName": _iscsi_name, "lun": _byte},
        _iscsi(),
        needs=("targetPortal", "iqn"),
    ),
    "glusterfs": needing("endpoints", "path"),
    "flocker": fields(
        {"datasetName": _matching("[^/]*", "a dataset's name", 'remove the "/"')},
        _either("datasetName", "datasetUUID"),
    ),
    "rbd": needing("monitors", "image"),
    "cinder": fields({"secretRef": needing("name")}, needs=("volumeID",)),
    "cephfs": needing("monitors"),
    "quobyte": fields(
        {
            "registry": _matching(
                rf"{_QUOBYTE_HOST}(?:,{_QUOBYTE_HOST})*", "a registry", "write host:port,host:port"
            ),
            "tenant": _matching(".{0,64}", "a tenant", "it may have at most 64 characters"),
        },
        needs=("registry", "volume"),
    ),
    "fc": _fibre_channel(),
    "flexVolume": fields({"options": _flex_options()}, needs=("driver",)),
    "azureFile": needing("secretName", "shareName"),
    "vsphereVolume": needing("volumePath"),
    "photonPersistentDisk": needing("pdID"),
    "portworxVolume": needing("volumeID"),
    "azureDisk": fields(
        {
            "cachingMode": pointer_choice(("None", "ReadOnly", "ReadWrite"), "a caching mode"),
            "kind": pointer_choice(("Shared", "Dedicated", "Managed"), "a kind of disk"),
        },
        _azure_disk(),
        needs=("diskName", "diskURI"),
    ),
    "storageos": fields(
        {
            "volumeName": valid_name(dns_label_problem),
            "volumeNamespace": optional_name(dns_label_problem),
            "secretRef": needing("name"),
        },
        needs=("volumeName",),
    ),
    "scaleIO": needing("gateway", "system", "volumeName"),
    "csi": fields(
        {
            "driver": csi_driver_name,
            "nodePublishSecretRef": fields({"name": valid_name(dns_subdomain_problem)}, needs=("name",)),
        },
        needs=("driver",),
    ),
}

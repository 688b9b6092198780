"""A KubeletConfiguration for all pools: as it is, or before 1.30 as flags."""

import re
from collections.abc import Iterator
from typing import Any

from gen.checks.config.kubelet_flag_names import THRESHOLD_FLAGS, field_key, flag_key
from gen.importing import defaults
from gen.importing.cluster import Release
from gen.importing.ledger import Ledger
from gen.importing.pruning import Pruner
from gen.importing.reading import Documents, as_typed
from gen.kube.networks import parse_cidrs
from gen.schema import exists_in
from gen.schema.catalog import catalog_for, version_data
from gen.values.field import Field

ONE_NODE = "true of one node, not of a pool"
_IDENTITIES = ("hostname-override", "pod-cidr", "provider-id")
_ADDRESSES = ("address", "healthz-bind-address", "node-ip")


def is_of_one_node(key: str, value: object) -> bool:
    """Whether a setting, by the key that its flag and its field share, would be wrong on the next node."""
    if key in map(flag_key, _ADDRESSES):
        return not re.fullmatch(r"0\.0\.0\.0|::1?|127\.[0-9.]+", str(value))
    return key in map(flag_key, _IDENTITIES)


def kubelet_defaults(release: Release, networking: dict[str, Any]) -> dict[str, Any]:
    try:
        dns = [str(parse_cidrs(networking.get("serviceSubnet", defaults.SERVICE_SUBNET))[0][10])]
    except (ValueError, IndexError):  # render tells what is wrong with the subnet
        dns = []
    domain = networking.get("dnsDomain", defaults.DNS_DOMAIN)
    return defaults.kubelet_defaults(release.assumed) | {"clusterDNS": dns, "clusterDomain": domain}


def kubelet_options(
    documents: Documents, release: Release, filled_in: dict[str, Any], ledger: Ledger
) -> dict[str, Any]:
    document = documents["KubeletConfiguration"]
    update = document["nodeStatusUpdateFrequency"].value
    if not defaults.is_zero(update) and not defaults.is_default(
        update, filled_in["nodeStatusUpdateFrequency"]
    ):
        filled_in = filled_in | {"nodeStatusReportFrequency": update}  # the kubelet's rule
    config = Pruner(catalog_for(release.stated).schema("KubeletConfiguration"), ledger).settings(
        document, filled_in
    )
    for key in [key for key, value in config.items() if is_of_one_node(field_key(key), value)]:
        ledger.leave(document[key], ONE_NODE)
        del config[key]
    if release.reads_drop_ins:
        return {"kubelet-config": config}
    flags = {}
    for field, name, value in as_flags(Field(config), release):
        if name:
            flags[name] = value
        else:
            ledger.leave(
                document.at(*field.path.split(".")), "no flag for it, and no drop-in before Kubernetes 1.30"
            )
    return {"kubelet-flags": flags}


def as_flags(config: Field, release: Release) -> Iterator[tuple[Field, str, str]]:
    """Each setting with its flag's name and value. The name is empty where this release has no such flag."""
    known = {
        flag_key(name): name
        for name, entry in version_data("kubelet-flags")["flags"].items()
        if exists_in(entry, release.assumed)
    }
    for _, field in config.items():
        name = known.get(field_key(field.path), "")
        if (
            not name
            and field.path.split(".")[0] in ("authentication", "authorization", "logging")
            and field.mapping
        ):
            yield from as_flags(field, release)
        elif any(item.mapping for item in field):
            yield field, "", ""
        else:
            yield field, name, _flag_value(name, field)


def _flag_value(name: str, field: Field) -> str:
    if isinstance(field.value, dict):
        sign = "<" if name in THRESHOLD_FLAGS else "="
        return ",".join(f"{key}{sign}{as_typed(entry)}" for key, entry in field.items())
    return ",".join(map(as_typed, field)) if isinstance(field.value, list) else as_typed(field)

"""Fake pools that stand for a cluster's Nodes."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gen.diagnostics import refusal
from gen.diagnostics.rules import INVALID_VALUE
from gen.importing.grouping import GROUP_LABELS, ROLE, TYPE_LABELS, Group, even_parts, groups_of
from gen.importing.ledger import Ledger
from gen.importing.machines import ZONE, machines_of, report_left_out
from gen.importing.options import as_options
from gen.kube.manifest import POOL_LABEL
from gen.kube.names import extended_resource_problem
from gen.kube.quantities import is_whole
from gen.kube.versions import parse_version
from gen.schema.catalog import newest_version
from gen.values.field import Field

NOTICE = "# For a cluster that only simulates: pods land on these fake nodes, and run nowhere.\n"
_HOSTNAME_LENGTH = 63
_ZONE_IN_A_NAME = re.compile(r"[a-z0-9](?:[a-z0-9-]{0,30}[a-z0-9])?")


def twin_settings(nodes: Sequence[Field], given_version: str | None, ledger: Ledger) -> dict[str, Any]:
    machines = machines_of(nodes, ledger)
    if not machines:
        hint = "pass what kubectl get nodes -o yaml prints, with each Node's status"
        raise refusal(INVALID_VALUE, "no Node reports its capacity", nodes[0].origin, hint)
    parts = [part for group in groups_of(machines) for part in even_parts(group, _fits_a_name)]
    parts.sort(key=lambda part: (_stem(part), -len(part), repr(_pool(part))))
    pools = dict(zip(_names(parts), map(_pool, parts), strict=True))
    differing = (
        key
        for part, pool in zip(parts, pools.values(), strict=True)
        for machine in part
        for key in machine.labels.keys() - pool.get("labels", {}).keys() - {POOL_LABEL}
    )
    hint = "a workload that selects by one of these finds fewer nodes in the twin, or none"
    report_left_out(ledger, "labels are left out of a pool whose nodes differ in them", differing, hint)
    return {
        "cluster": {"kubernetesVersion": given_version or _version(nodes, ledger)},
        "nodePools": pools,
        "addons": as_options({"fake-taint": False}),
    }


def _version(nodes: Sequence[Field], ledger: Ledger) -> str:
    """No kubelet is newer than the API server. A vendor's suffix is in no image's tag."""
    versions = []
    for text in {node["status"]["nodeInfo"]["kubeletVersion"].text for node in nodes}:
        with suppress(ValueError):
            versions.append(parse_version(text)._replace(suffix=""))
    if versions:
        return str(max(versions))
    what = "the release that kubectl version shows"
    return ledger.mark("cluster.kubernetesVersion", what, str(newest_version()))


def _fits_a_name(zone: str) -> bool:
    return _ZONE_IN_A_NAME.fullmatch(zone) is not None


def _pool(part: Group) -> dict[str, Any]:
    first = part[0]
    labels = dict(sorted(set(first.labels.items()).intersection(*(each.labels.items() for each in part))))
    labels.pop(POOL_LABEL, None)
    zones = list(dict.fromkeys(each.zone for each in part if _fits_a_name(each.zone)))
    if first.zone and not zones:
        labels[ZONE] = first.zone
    pool: dict[str, Any] = {"fake": True, "count": len(part), "zones": zones, "labels": labels}
    pool |= {"taints": list(first.taints), "capacity": {}, "allocatable": {}, "extendedResources": {}}
    least = {key: min(each.amounts[key] for each in part) for key in sorted(first.amounts)}
    for (section, resource), amount in least.items():
        if section == "capacity":
            is_extended = not extended_resource_problem(resource) and is_whole(amount.billionths)
            pool["extendedResources" if is_extended else section][resource] = amount.text
        elif amount.billionths != least["capacity", resource].billionths:
            pool[section][resource] = amount.text
    return {key: value for key, value in pool.items() if value}


def _first_label(part: Group, keys: Sequence[str]) -> str:
    return next((part[0].labels[key] for key in keys if key in part[0].labels), "")


def _slug(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", text.lower()).strip("-")


def _stem(part: Group) -> str:
    roles = sorted(key.removeprefix(ROLE) for key in part[0].labels if key.startswith(ROLE))
    role = "control-plane" if {"control-plane", "master"} & set(roles) else ""
    special = next((each for each in roles if each not in ("worker", "node", "agent")), "")
    return _slug(_first_label(part, GROUP_LABELS) or role or special) or "workers"


def _machine_type(part: Group) -> str:
    cpus = part[0].amounts.get(("capacity", "cpu"))
    return _first_label(part, TYPE_LABELS) or (f"{cpus.text}cpu" if cpus else "")


def _purpose(part: Group) -> str:
    """What its first taint keeps it for."""
    key, _, value = "".join(part[0].taints[:1]).rpartition(":")[0].partition("=")
    return key.rpartition("/")[2] if value.lower() in ("", "true", "present") else value


def _device(part: Group) -> str:
    return next(iter(_pool(part).get("extendedResources", ())), "").rpartition("/")[2]


def _zone(part: Group) -> str:
    return part[0].zone.rpartition("-")[2] if part[0].zone == part[-1].zone else ""


def _names(parts: list[Group]) -> list[str]:
    """Pools of one name add what tells them apart, and at last a number."""
    names = [_stem(part) for part in parts]
    for detail in (_machine_type, _purpose, _device, _zone):
        pairs = [(name, _slug(detail(part))) for name, part in zip(names, parts, strict=True)]
        variants = Counter(name for name, _ in set(pairs))
        names = [f"{name}-{word}" if word and variants[name] > 1 else name for name, word in pairs]
    unique: dict[str, None] = {}
    for name, part in zip(names, parts, strict=True):
        # A node's name, <pool>-<zone>-<n>, is also a label's value. Room is left for the count to grow.
        zone = max((len(each.zone) + 1 for each in part if _fits_a_name(each.zone)), default=0)
        short = candidate = name[: _HOSTNAME_LENGTH - zone - len("-999-9999")].rstrip("-")
        number = 1
        while candidate in unique:
            number += 1
            candidate = f"{short}-{number}"
        unique[candidate] = None
    return list(unique)

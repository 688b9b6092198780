"""Which machines are alike enough to be one pool."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from gen.importing.machines import Machine
from gen.kube.manifest import POOL_LABEL

# The labels in which installers and clouds name a node's group. The first that a node has names its pool.
GROUP_LABELS = (
    POOL_LABEL,
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "karpenter.sh/nodepool",
    "karpenter.sh/provisioner-name",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    "kops.k8s.io/instancegroup",
    "doks.digitalocean.com/node-pool",
    "worker.gardener.cloud/pool",
)
TYPE_LABELS = ("node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type")
ROLE = "node-role.kubernetes.io/"
_DECISIVE = (*GROUP_LABELS, *TYPE_LABELS, "kubernetes.io/arch", "kubernetes.io/os")
# Labels that follow the zone, or the progress of an upgrade or a start, and so tell no kinds of node apart.
_INCIDENTAL = re.compile(
    r"(?i)[/.]zone(?:-?id)?$|^(?:[\w.-]+\.)?(?:amazonaws\.com|azure\.com|google\.com|digitalocean\.com)/"
    r".*(?:image|version|template|properties)|^karpenter\.sh/(?:initialized|registered)$"
    r"|kernel-version|os_release|^k8s\.io/cloud-provider-aws$|/has-trunk-attached$"
)
_MEASURED = ("memory", "ephemeral-storage")  # firmware and kernels take a little more on some machines
_TOLERANCE = 1.02
_MOST_VARIANTS = 8

Group = list[Machine]


def groups_of(machines: Group) -> Iterator[Group]:
    for kind in _split(machines, _kind):
        sized = [kind]
        for key in [key for key in kind[0].amounts if key[1] in _MEASURED]:
            sized = [each for group in sized for each in _by_size(group, key)]
        for group in sized:
            yield from _by_labels(group)


def even_parts(group: Group, may_share: Callable[[str], bool]) -> list[Group]:
    """A pool spreads its count evenly, so zones share one only if they differ by one node at most."""
    parts: list[Group] = []
    most = 0
    for zone in sorted(_split(group, lambda each: each.zone), key=lambda each: (-len(each), each[0].zone)):
        if not may_share(zone[0].zone):
            parts.insert(0, zone)
        elif most and most - len(zone) <= 1:
            parts[-1] += zone
        else:
            parts.append(zone)
            most = len(zone)
    return parts


def _split(group: Group, key: Callable[[Machine], Hashable]) -> list[Group]:
    parts: dict[Hashable, Group] = {}
    for machine in group:
        parts.setdefault(key(machine), []).append(machine)
    return list(parts.values())


def _kind(machine: Machine) -> Hashable:
    return (
        machine.taints,
        frozenset(
            each for each in machine.labels.items() if each[0] in _DECISIVE or each[0].startswith(ROLE)
        ),
        frozenset((key, key[1] in _MEASURED or each.billionths) for key, each in machine.amounts.items()),
    )


def _by_size(group: Group, key: tuple[str, str]) -> list[Group]:
    parts: list[Group] = []
    for machine in sorted(group, key=lambda each: each.amounts[key]):
        if not parts or machine.amounts[key].billionths > parts[-1][0].amounts[key].billionths * _TOLERANCE:
            parts.append([])
        parts[-1].append(machine)
    return parts


def _by_labels(group: Group) -> list[Group]:
    """Workloads may select by any label, so each divides the group, while that gives few pools."""
    values = Counter(key for key, _ in {pair for machine in group for pair in machine.labels.items()})
    carriers = Counter(key for machine in group for key in machine.labels)
    parts = [group]
    for key in sorted(values, key=lambda key: (values[key], key)):
        is_shared = values[key] == 1 and carriers[key] == len(group)
        if is_shared or values[key] == carriers[key] > 2 or _INCIDENTAL.search(key):
            continue
        finer = [each for part in parts for each in _split(part, partial(_label, key))]
        if len(finer) <= _MOST_VARIANTS:
            parts = finer
    return parts


def _label(key: str, machine: Machine) -> str | None:
    return machine.labels.get(key)

"""The state files that a kubelet refuses to start with, once the settings that they record have changed.

The cases are those of `restoreState` and `validateState` in Kubernetes' pkg/kubelet/cm/cpumanager and
pkg/kubelet/cm/memorymanager.
"""

import posixpath
from contextlib import suppress

from gen.diff.canonical import Quantity
from gen.diff.kubelet import Kubelet, pairs
from gen.kube.quantities import UNIT, parse_quantity
from gen.values.field import Field

_Recorded = dict[str, object]  # by the setting's name


def stale_checkpoints(old: Kubelet, new: Kubelet) -> dict[str, list[str]]:
    """Each file that must go, with the settings that outdate it."""
    folder = new.last("root-dir") or "/var/lib/kubelet"
    stale = {}
    for name, recorded in (("cpu_manager_state", _cpu), ("memory_manager_state", _memory)):
        before, after = recorded(old), recorded(new)
        if causes := [key for key in before if key in after and before[key] != after[key]]:
            stale[posixpath.join("/", folder, name)] = causes
    return stale


def _cpu(kubelet: Kubelet) -> _Recorded:
    policy = kubelet.text("cpu-manager-policy", "cpuManagerPolicy")
    recorded: _Recorded = {"cpuManagerPolicy": policy or "none"}
    # Where no policy is stated, the node's own file may state one. This option is of use only if it does.
    if policy != "none":
        options = kubelet.mapping("cpu-manager-policy-options", "cpuManagerPolicyOptions")
        strict = options.get("strict-cpu-reservation", "").lower() in ("1", "t", "true")
        recorded["strict-cpu-reservation"] = strict
        if policy or strict:
            recorded["the reserved CPUs"] = _reserved_cpus(kubelet)
    return recorded


def _reserved_cpus(kubelet: Kubelet) -> object:
    """Which they are, or else how many."""
    if named := kubelet.text("reserved-cpus", "reservedSystemCPUs"):
        return _cpu_ranges(named)
    amounts = [
        kubelet.mapping(f"{who}-reserved", f"{who}Reserved").get("cpu", "0") for who in ("kube", "system")
    ]
    with suppress(ValueError):
        return -(-sum(map(parse_quantity, amounts)) // UNIT)
    return amounts


def _cpu_ranges(text: str) -> object:
    """One form for `0-2` and `2,0,1`."""
    with suppress(ValueError):
        spans = sorted(
            (int(ends[0]), int(ends[-1])) for ends in (each.split("-") for each in text.split(","))
        )
        joined = [spans[0]]
        for first, last in spans[1:]:
            if first <= joined[-1][1] + 1:
                joined[-1] = joined[-1][0], max(last, joined[-1][1])
            else:
                joined.append((first, last))
        return joined
    return text


def _memory(kubelet: Kubelet) -> _Recorded:
    policy = kubelet.text("memory-manager-policy", "memoryManagerPolicy")
    recorded: _Recorded = {"memoryManagerPolicy": policy or "None"}
    if policy != "None":
        recorded["reservedMemory"] = _reserved_memory(kubelet)
    return recorded


def _reserved_memory(kubelet: Kubelet) -> dict[tuple[str, str], Quantity]:
    """By NUMA node and resource."""
    if given := kubelet.flags.get("reserved-memory"):
        items = (item.partition(":") for item in ";".join(given).split(";"))
        nodes = [(node.strip(), pairs(limits)) for node, _, limits in items]
    else:
        configured = Field(kubelet.config)["reservedMemory"]
        nodes = [(str(each["numaNode"].number), each["limits"].mapping) for each in configured]
    return {(node, name): Quantity(amount) for node, limits in nodes for name, amount in limits.items()}

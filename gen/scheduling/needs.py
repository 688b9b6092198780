"""What a workload's pods take of a node, worked out as the scheduler does. In doubt it is the lesser."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from gen.kube.manifest import Manifest
from gen.kube.quantities import UNIT, parse_amount
from gen.kube.selectors import requirements_of, selects
from gen.kube.versions import Version
from gen.scheduling.placement import HOSTNAME
from gen.values.field import Field

_JOBS = ("Job", "CronJob")


class Port(NamedTuple):
    number: int
    protocol: str
    address: str  # empty for all of the node's

    def __str__(self) -> str:
        return f"host port {self.number}/{self.protocol}"

    def meets(self, other: "Port") -> bool:
        return self[:2] == other[:2] and (self == other or not (self.address and other.address))


class Needs(NamedTuple):
    amounts: dict[str, int]  # of one pod, with its slot under "pods"
    ports: list[Port]
    one_per_node: bool  # by anti-affinity
    pods: int  # at one time; for a DaemonSet, on each node
    ends: bool  # so others may have its room afterwards


def needs_of(workload: Manifest, spec: Field, version: Version) -> Needs:
    amounts = whole_amounts(_requests(spec, version)) | {"pods": 1}
    return Needs(
        {name: amount for name, amount in amounts.items() if amount},
        _ports(spec, version),
        avoids(workload, workload),
        _pods(workload),
        workload.kind in _JOBS,
    )


def quantities(given: Mapping[str, Any]) -> dict[str, int]:
    found = {}
    for name, value in given.items():
        with suppress(ValueError):  # a placeholder, which another tool fills in
            found[name] = parse_amount(str(value))
    return found


def whole_amounts(billionths: Mapping[str, int]) -> dict[str, int]:
    """The scheduler counts thousandths of a CPU and whole units of all else, and rounds up."""
    return {name: -(-each // (UNIT // 1000 if name == "cpu" else UNIT)) for name, each in billionths.items()}


def amount_text(name: str, amount: int) -> str:
    if name == "cpu":
        return f"{amount}m" if amount % 1000 else str(amount // 1000)
    if name in ("memory", "ephemeral-storage") or name.startswith("hugepages-"):
        for power, suffix in ((40, "Ti"), (30, "Gi"), (20, "Mi"), (10, "Ki")):
            if amount >= 2**power and (amount % 2**power == 0 or amount >= 2**power * 1000):
                return f"{amount // 2**power}{suffix}"
    return str(amount)


def _is_sidecar(container: Field) -> bool:
    return container["restartPolicy"].text == "Always"


def _requests(spec: Field, version: Version) -> dict[str, int]:
    def asked(holder: Field) -> Counter[str]:
        resources = holder["resources"]
        return Counter(quantities(resources["limits"].mapping | resources["requests"].mapping))

    running: Counter[str] = Counter()
    peak: Counter[str] = Counter()
    for container in spec["initContainers"]:
        if _is_sidecar(container):
            running.update(asked(container))
        else:
            peak |= running + asked(container)
    for container in spec["containers"]:
        running.update(asked(container))
    total = dict(running | peak)
    if version.minor >= 34:  # before that, the API server drops a pod's own resources
        named = {
            name for key in ("initContainers", "containers") for each in spec[key] for name in asked(each)
        }
        for name, amount in asked(spec).items():
            # A pod's limit stands for its request only where no container asks.
            if spec["resources"]["requests"][name].is_set or name not in named or "hugepages-" in name:
                total[name] = amount
    return Counter(total) + Counter(quantities(spec["overhead"].mapping))


def _ports(spec: Field, version: Version) -> list[Port]:
    sidecars = filter(_is_sidecar, spec["initContainers"]) if version.minor >= 34 else ()
    return [
        Port(number, port["protocol"].text or "TCP", "" if address == "0.0.0.0" else address)
        for container in (*sidecars, *spec["containers"])
        for port in container["ports"]
        for address in [port["hostIP"].text]
        if (number := port["containerPort" if spec["hostNetwork"] else "hostPort"].number)
    ]


def avoids(workload: Manifest, other: Manifest) -> bool:
    """Whether anti-affinity certainly keeps a pod of `workload` off a node that has one of `other`."""
    pod, theirs = (each.field.at(*each.pod_path or ()) for each in (workload, other))
    labels, namespace = theirs["metadata"]["labels"].mapping, other.identity.namespace
    shared_keys = (*labels, "pod-template-hash") if other is workload else ()

    def applies(term: Field) -> bool:
        namespaces, chosen = [each.text for each in term["namespaces"]], term["namespaceSelector"]
        is_here = not chosen if chosen.is_set else not namespaces and namespace == workload.identity.namespace
        return (
            term["topologyKey"].text == HOSTNAME
            and (is_here or namespace in namespaces)
            and term["labelSelector"].is_set
            and selects(requirements_of(term["labelSelector"].mapping), labels)
            and not term["mismatchLabelKeys"]
            # A label that a controller adds may differ from pod to pod.
            and all(key.text in shared_keys for key in term["matchLabelKeys"])
        )

    terms = pod.at("spec", "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
    return any(map(applies, terms))


def _pods(workload: Manifest) -> int:
    spec = workload.field["spec"]
    if workload.kind == "Pod":
        return int(workload.field["status"]["phase"].text not in ("Succeeded", "Failed"))
    if workload.kind not in _JOBS:
        return spec["replicas"].number if spec["replicas"].is_set else 1
    job = spec["jobTemplate"]["spec"] if workload.kind == "CronJob" else spec
    if spec["suspend"] or job["suspend"] or workload.field["status"]["completionTime"]:
        return 0
    at_once = job["parallelism"].number if job["parallelism"].is_set else 1
    return min(at_once, job["completions"].number) if job["completions"].is_set else at_once

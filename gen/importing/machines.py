"""What a Node says about its machine, without what is true of it alone or only for now."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gen.diagnostics import Diagnostic, InputError
from gen.diagnostics.rules import INVALID_VALUE
from gen.importing.ledger import NOT_IMPORTED, Ledger
from gen.importing.reading import as_typed
from gen.importing.secrets import holds_secret
from gen.kube.manifest import FAKE_LABEL
from gen.kube.quantities import parse_amount
from gen.kube.taints import Taint
from gen.values.field import Field

ZONE = "topology.kubernetes.io/zone"
_OLD_ZONE = "failure-domain.beta.kubernetes.io/zone"
_OF_ONE_NODE = re.compile(r"(?i)(?:^|[/.-])(?:host-?name|(?:instance|node|machine|server)[-_]?(?:id|name))$")
_STATE_TAINT = re.compile(
    r"node\.kubernetes\.io/(?:not-ready|unreachable|unschedulable|network-unavailable|out-of-service|\w+-pressure)"
    r"|node\.cloudprovider\.kubernetes\.io/.*|(?:ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler"
    r"|karpenter\.sh/(?:disrupted|disruption|unregistered)|.*/agent-not-ready|aws-node-termination-handler/.*"
    r"|cloud\.google\.com/impending-node-termination|(?:ignore|startup|status)-taint\.cluster-autoscaler\..*"
    r"|node\.cluster\.x-k8s\.io/(?:uninitialized|outdated-revision)|weave\.works/kured.*|UpdateInProgress"
)
_MOST_LISTED = 20


class Amount(NamedTuple):
    billionths: int
    text: str


class Machine(NamedTuple):
    labels: dict[str, str]
    zone: str
    taints: tuple[str, ...]
    amounts: dict[tuple[str, str], Amount]  # by capacity or allocatable, and resource


def report_left_out(ledger: Ledger, reason: str, names: Iterable[str], hint: str = "") -> None:
    """One warning for the whole cluster."""
    if listed := sorted(set(names)):
        if len(listed) > _MOST_LISTED:
            listed[_MOST_LISTED:] = [f"and {len(listed) - _MOST_LISTED:,} more"]
        ledger.found.append(Diagnostic(NOT_IMPORTED, f"{reason}: {', '.join(listed)}", hint=hint))


def machines_of(nodes: Sequence[Field], ledger: Ledger) -> list[Machine]:
    """A Node that stands in two files counts once."""
    named = {as_typed(node["metadata"]["name"]) or f"#{index + 1}": node for index, node in enumerate(nodes)}
    machines, empty, own, states = [], [], set(), set()
    for name, node in named.items():
        if not (amounts := _amounts(node, name)):
            empty.append(name)
            continue
        labels = {key: as_typed(value) for key, value in node["metadata"]["labels"].items()}
        single = {key for key, value in labels.items() if _is_of_one_node(key, value, name)}
        own |= single
        labels = {key: value for key, value in labels.items() if key not in single and key != FAKE_LABEL}
        for label, key in (("kubernetes.io/arch", "architecture"), ("kubernetes.io/os", "operatingSystem")):
            if value := node["status"]["nodeInfo"][key].text:
                labels.setdefault(label, value)
        taints = [
            Taint(as_typed(each["key"]), as_typed(each["value"]), each["effect"].text)
            for each in node["spec"]["taints"]
        ]
        states |= {taint.key for taint in taints if _STATE_TAINT.fullmatch(taint.key)}
        lasting = tuple(sorted({str(taint) for taint in taints if taint.key not in states}))
        machines.append(Machine(labels, labels.pop(ZONE, "") or labels.get(_OLD_ZONE, ""), lasting, amounts))
    report_left_out(ledger, "these Nodes report no capacity, and are left out", empty)
    if machines:
        message = (
            "each Node's name, annotations, addresses, conditions, images and system details are left out"
        )
        message += f", with the labels {', '.join(sorted(own))}" if own else ""
        ledger.found.append(Diagnostic(NOT_IMPORTED, message))
    hint = "nodes that are cordoned or not ready count as healthy; lower a pool's count to do without them"
    report_left_out(ledger, "taints that tell a node's state are left out", states, hint)
    return machines


def _is_of_one_node(key: str, value: str, name: str) -> bool:
    if key.endswith("hostname") or (value == name and _OF_ONE_NODE.search(key)):
        return True
    return (bool(_OF_ONE_NODE.search(key)) and "/" in key) or ("." in value and holds_secret(value))


def _amounts(node: Field, name: str) -> dict[tuple[str, str], Amount]:
    """Each resource that the node has any of, in both parts."""
    parts: dict[str, dict[str, Amount]] = {"capacity": {}, "allocatable": {}}
    for part, amounts in parts.items():
        for resource, field in node["status"][part].items():
            try:
                amounts[resource] = Amount(parse_amount(str(field.value)), str(field.value))
            except ValueError as error:
                message = f"{field.quoted} on the Node {name} is not an amount"
                raise InputError([field.report(INVALID_VALUE, message, str(error))]) from None
    capacity = parts["allocatable"] | parts["capacity"]
    return {
        (part, resource): amounts.get(resource, whole)
        for part, amounts in parts.items()
        for resource, whole in capacity.items()
        if whole.billionths
    }

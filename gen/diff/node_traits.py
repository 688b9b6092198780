"""The labels, taints and resources that a real pool gives its Nodes, and what joined Nodes lack of them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gen.addons.declarations import Declarations
from gen.diagnostics import listed
from gen.diff.canonical import Quantity
from gen.diff.commands import withdrawal
from gen.diff.effects import Outcome
from gen.diff.fields import changes
from gen.diff.kubelet import Kubelet, pairs
from gen.diff.live import is_controller_taint
from gen.diff.model import Change
from gen.kube.manifest import POOL_LABEL, Manifest
from gen.kube.names import is_native_resource
from gen.kube.taints import CONTROL_PLANE, MASTER, Taint
from gen.values.field import Field

_ROLE_TAINTS = (CONTROL_PLANE.key, MASTER.key)
_EVERY_NODE_HAS = ("kubernetes.io/arch", "kubernetes.io/hostname", "kubernetes.io/os")
_NOT_PICKED_UP = "a kubelet sets {} only when its node first joins"


class NodeTraits(NamedTuple):
    labels: dict[str, str]
    taints: dict[tuple[str, str], Taint]  # by key and effect
    resources: dict[str, Quantity]
    advertised: bool = False  # whether a DaemonSet writes the resources, and withdraws those that it wrote

    def as_node(self) -> dict[str, Any]:
        return {
            "metadata": {"labels": self.labels},
            "spec": {"taints": sorted(map(str, self.taints.values()))},
            "status": {"capacity": self.resources},
        }


def declared_traits(kubelet: Kubelet, advertised: str | None) -> NodeTraits:
    taints = _taints(Field(kubelet.config)["registerWithTaints"])
    if (given := kubelet.last("register-with-taints")) is not None:
        items = (item.partition(":") for item in given.split(",") if item)
        taints = [Taint(*pair.partition("=")[::2], effect) for pair, _, effect in items]
    resources = kubelet.mapping("extended-resources") | pairs(",".join((advertised or "").split()))
    return NodeTraits(
        kubelet.mapping("node-labels"),
        {(taint.key, taint.effect): taint for taint in taints},
        {name: Quantity(amount) for name, amount in resources.items()},
        advertised is not None,
    )


def _taints(items: Field) -> list[Taint]:
    return [Taint(*(each[key].text for key in Taint._fields)) for each in items]


def compare_node(
    node: Manifest, pool: NodeTraits | None, declarations: Declarations, live_is_old: bool
) -> tuple[list[Change], list[Outcome]]:
    """A live Node against its pool. What the pool does not name may be anyone's, so it is no difference."""
    field = Field(node.body)
    has = NodeTraits(
        {key: value.text for key, value in field["metadata"]["labels"].items()},
        {(taint.key, taint.effect): taint for taint in _taints(field["spec"]["taints"])},
        {name: Quantity(amount) for name, amount in field["status"]["capacity"].mapping.items()},
    )
    wanted = pool or NodeTraits({}, {}, {})
    records = (field["metadata"]["annotations"][each.annotation] for each in declarations.advertisers)
    written = [name for record in records for name in record.text.split()] if pool else []
    ours = NodeTraits(
        {key: value for key, value in has.labels.items() if key in wanted.labels or key == POOL_LABEL},
        {slot: taint for slot, taint in has.taints.items() if slot in wanted.taints},
        {name: amount for name, amount in has.resources.items() if name in (*wanted.resources, *written)},
    )
    old, new = (ours, wanted) if live_is_old else (wanted, ours)
    found = list(changes(old.as_node(), new.as_node()))
    if not live_is_old:
        return found, []
    if pool is None:
        message = (
            f"{has.labels[POOL_LABEL]} is no real pool of this config, so nothing is proposed; "
            "if it was renamed, compare the old config with the new one"
        )
        return found, [Outcome("pool-removed", message)]
    return found, [*trait_outcomes(ours, pool), *_not_managed(has, ours)]


def _not_managed(has: NodeTraits, ours: NodeTraits) -> Iterator[Outcome]:
    """Without those of Kubernetes itself."""
    others = [f"the label {key}" for key in has.labels if key not in ours.labels and not _is_built_in(key)]
    others += [
        f"the taint {key}:{effect}"
        for key, effect in has.taints
        if (key, effect) not in ours.taints and not is_controller_taint(key) and key not in _ROLE_TAINTS
    ]
    others += [
        f"the resource {name}"
        for name, amount in has.resources.items()
        if name not in ours.resources and not is_native_resource(name) and amount != "0"
    ]
    if others:
        yield Outcome("not-managed", f"not managed, and left in place: {listed(others)}")


def _is_built_in(label: str) -> bool:
    return f".{label.rpartition('/')[0]}".endswith((".kubernetes.io", ".k8s.io"))


def trait_outcomes(old: NodeTraits, new: NodeTraits) -> Iterator[Outcome]:
    """Labels come last, since a selector stops matching when the pool's own label changes."""
    message = _NOT_PICKED_UP.format("taints")
    if taints := [str(taint) for slot, taint in new.taints.items() if old.taints.get(slot) != taint]:
        yield Outcome("taints", message, "taint", ("--overwrite", *taints))
    # One at a time, since kubectl changes nothing on a Node that lacks one of the taints to remove.
    for key, effect in old.taints:
        # A drop-in without taints leaves kubeadm's own in force.
        if (key, effect) not in new.taints and (new.taints or key not in _ROLE_TAINTS):
            yield Outcome("taints", message, "taint", (f"{key}:{effect}-",))
    dropped = [name for name in old.resources if name not in new.resources]
    if dropped and not (old.advertised and new.advertised):
        message = f"{listed(dropped)} stays on a Node until it is removed"
        if old.advertised:
            message += (
                "; the pool's DaemonSet may write it back, so run this again if its pods were still ending"
            )
        yield Outcome("dropped-resource", message, "patch", withdrawal(dropped))
    labels = [f"{key}={value}" for key, value in new.labels.items() if old.labels.get(key) != value]
    labels += [f"{key}-" for key in old.labels if key not in new.labels and key not in _EVERY_NODE_HAS]
    if labels:
        yield Outcome("labels", _NOT_PICKED_UP.format("labels"), "label", ("--overwrite", *labels))

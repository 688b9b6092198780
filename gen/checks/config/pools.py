"""Node pools, as the config describes them."""

from collections.abc import Iterator

from gen.config import Config, Pool
from gen.diagnostics import Diagnostic, did_you_mean, quote
from gen.diagnostics.rules import (
    CONFLICTING_FIELDS,
    DUPLICATE_ENTRY,
    IGNORED_SETTING,
    INVALID_NAME,
    NEEDS_VERSION,
    OUT_OF_RANGE,
    fatal,
    warning,
)
from gen.kube.manifest import FAKE_LABEL, POOL_LABEL
from gen.kube.names import kubelet_may_set
from gen.kube.quantities import parse_quantity

RESTRICTED_LABEL = fatal(
    "restricted-label",
    "A kubelet exits when --node-labels holds a label under kubernetes.io or k8s.io. Labels under "
    "node.kubernetes.io and kubelet.kubernetes.io are allowed, and so are a few well-known ones.",
)

FAKE_NODES_IN_CLOUD = warning(
    "fake-nodes-in-cloud",
    "A cloud controller may delete Nodes that it finds no machine for, and so the fake ones.",
)

_STANDARD = ("cpu", "memory", "pods", "ephemeral-storage")
_ONLY_REAL = ("kubelet", "extendedResourcesVia", "nodeSelector")
_ONLY_FAKE = ("zones", "devices", "annotations", "nodeInfo")


def check_pools(config: Config) -> Iterator[Diagnostic]:
    for pool in config.pools:
        yield from _misplaced_settings(pool)
        yield from _labels(pool)
        yield from _repeated_taints(pool)
        yield from _resource_names(pool)
        yield from _allocatable(pool)
        if pool.fake and pool.field["devices"] and config.version.minor < 34:
            note = config.field["cluster"]["kubernetesVersion"].note("the cluster's version is here")
            message = "devices needs Kubernetes 1.34 or newer"
            hint = "before that, offer them as extendedResources"
            yield pool.field["devices"].as_key.report(NEEDS_VERSION, message, hint, note)
        if pool.fake and config.cluster["cloudProvider"] == "external":
            note = config.field["cluster"]["cloudProvider"].note("the cluster has one")
            message = "a cloud controller may delete these Nodes"
            yield pool.field["fake"].report(FAKE_NODES_IN_CLOUD, message, "", note)


def _misplaced_settings(pool: Pool) -> Iterator[Diagnostic]:
    for key in _ONLY_REAL if pool.fake else _ONLY_FAKE:
        if pool.field[key].is_set:
            message = "a fake pool has no kubelet" if pool.fake else "only a fake pool takes this"
            hint = "remove it" if pool.fake else "remove it, or set fake: true"
            yield pool.field[key].as_key.report(CONFLICTING_FIELDS, message, hint)
    if not pool.fake and pool.field["nodeSelector"] and pool.settings.get("extendedResourcesVia") != "status":
        message = "this has an effect only with extendedResourcesVia: status"
        yield pool.field["nodeSelector"].report(IGNORED_SETTING, message)


def _labels(pool: Pool) -> Iterator[Diagnostic]:
    for key, label in pool.field["labels"].items():
        if key in (POOL_LABEL, FAKE_LABEL):
            yield label.as_key.report(INVALID_NAME, f"genmanifests sets {key} itself")
        elif not pool.fake and not kubelet_may_set(key):
            command = f"kubectl label nodes -l {POOL_LABEL}={pool.name} {key}={label.text}"
            hint = f"use a label under your own domain, or set it once the nodes have joined:\n{command}"
            yield label.as_key.report(
                RESTRICTED_LABEL, f"the kubelet would not start with the label {quote(key)}", hint
            )


def _resource_names(pool: Pool) -> Iterator[Diagnostic]:
    """The Node API takes any name, but no Pod could ask for it."""
    for name, amount in (*pool.field["capacity"].items(), *pool.field["allocatable"].items()):
        if (
            "/" not in name
            and name not in _STANDARD
            and not name.startswith(("hugepages-", "attachable-volumes-"))
        ):
            hint = did_you_mean(name, _STANDARD) or f"put example.com/{name} under extendedResources"
            yield amount.as_key.report(INVALID_NAME, f"{quote(name)} is not a resource", hint)


def _allocatable(pool: Pool) -> Iterator[Diagnostic]:
    for name, amount in pool.field["allocatable"].items():
        stated = (pool.field[key][name] for key in ("extendedResources", "capacity"))
        whole = next((each for each in stated if each.is_set), amount)
        if amount.is_set and parse_quantity(str(amount.value)) > parse_quantity(str(whole.value)):
            message = f"{amount.value} of {name} is more than the node's capacity of {whole.value}"
            yield amount.report(OUT_OF_RANGE, message, "", whole.note("the capacity is here"))


def _repeated_taints(pool: Pool) -> Iterator[Diagnostic]:
    first: dict[tuple[str, str], int] = {}
    for index, taint in enumerate(pool.own_taints):
        if (earlier := first.setdefault((taint.key, taint.effect), index)) != index:
            note = pool.field["taints"][earlier].note("the first is here")
            message = f"a Node can have only one {taint.effect} taint with the key {quote(taint.key)}"
            yield pool.field["taints"][index].report(DUPLICATE_ENTRY, message, "", note)

"""What the pools ask of the addons that bring their settings to the nodes."""

from collections.abc import Iterator
from itertools import combinations

from gen.config import Config, EnabledAddon, Pool
from gen.diagnostics import Diagnostic
from gen.diagnostics.diagnostic import caused_by
from gen.diagnostics.rules import IGNORED_SETTING, NEEDS_VERSION, warning
from gen.values.field import Field
from gen.values.merge import merge

PATCHED_KUBELET = warning(
    "patched-kubelet",
    "A pool has extended resources and does not say how they reach its nodes. They are then passed with "
    "--extended-resources, which only a patched kubelet has: a stock one refuses to start.",
)
OVERLAPPING_POOLS = warning(
    "overlapping-pools",
    "One node could match the nodeSelector of two pools. Their DaemonSets would then withdraw each "
    "other's resources from it in turn.",
)


def check_node_settings(config: Config) -> Iterator[Diagnostic]:
    """The pools have passed their own checks by now."""
    real = [pool for pool in config.pools if not pool.fake]
    for enabled in config.addons:
        if enabled.addon.advertises_resources:
            yield from caused_by(enabled.addon.name, _overlaps(real))
        for pool in real if enabled.addon.configures_kubelets else ():
            yield from caused_by(enabled.addon.name, _unstated_route(pool))
            yield from caused_by(enabled.addon.name, _kubelet_config(pool, enabled, config))


def _overlaps(pools: list[Pool]) -> Iterator[Diagnostic]:
    for earlier, pool in combinations([pool for pool in pools if pool.field["nodeSelector"]], 2):
        selector, other = pool.field["nodeSelector"], earlier.field["nodeSelector"].mapping
        if all(other.get(key, value) == value for key, value in selector.mapping.items()):
            message = f"a node could match both this and the nodeSelector of the pool {earlier.name}"
            yield selector.report(
                OVERLAPPING_POOLS, message, "select both by one label, with different values"
            )


def _unstated_route(pool: Pool) -> Iterator[Diagnostic]:
    if pool.field["extendedResources"] and not pool.field["extendedResourcesVia"]:
        yield pool.field["extendedResources"].report(
            PATCHED_KUBELET,
            "these are passed with --extended-resources, and a stock kubelet refuses to start with that flag",
            "state extendedResourcesVia: flag if these nodes run the patched kubelet, "
            "or extendedResourcesVia: status if not",
        )


def _kubelet_config(pool: Pool, enabled: EnabledAddon, config: Config) -> Iterator[Diagnostic]:
    own, shared = pool.field["kubelet"]["config"], config.field["addons"][enabled.addon.name]["config"]
    merged = Field(merge(merge({}, shared.mapping), own.mapping))
    if merged and not config.version.since("1.30"):
        message = "a kubelet reads a configuration drop-in only from Kubernetes 1.30"
        hint = 'use extraArgs instead, like extraArgs: {max-pods: "64"}'
        yield (own or shared).report(NEEDS_VERSION, message, hint)
    elif merged["registerWithTaints"] and pool.field["taints"]:
        taints = own["registerWithTaints"] or shared["registerWithTaints"]
        yield taints.report(
            IGNORED_SETTING, "the pool's taints replace this list", "move these to the pool's taints"
        )

"""The `cluster` and `pools` that templates see: the config's own keys, and what follows from them."""

from typing import Any

from gen.config import Config, Pool
from gen.kube.taints import Taint
from gen.values.origins import Record, derived


def cluster_variable(config: Config) -> dict[str, Any]:
    typed_version = config.cluster["kubernetesVersion"]
    networking = extended(
        config.cluster["networking"], podSubnets=config.pod_subnets, serviceSubnets=config.service_subnets
    )
    return extended(
        config.cluster,
        kubernetesVersion=derived(str(config.version), typed_version),
        minor=config.version.minor,
        networking=networking,
    )


def pool_variable(pool: Pool) -> dict[str, Any]:
    return extended(
        pool.settings,
        name=pool.name,
        nodeLabels=pool.labels,
        roleLabels=pool.role_labels,
        nodeTaints=[_taint(taint) for taint in pool.taints],
        taintTexts=[derived(str(taint), taint.key) for taint in pool.taints],
        nodes=[{"name": name, "zone": zone} for name, zone in pool.fake_nodes()] if pool.fake else [],
    )


def _taint(taint: Taint) -> dict[str, str]:
    return derived({name: part for name, part in taint._asdict().items() if part}, taint.key)


def extended(settings: Any, **more: Any) -> Record:
    record = Record(settings, **more)
    record.origin, record.declared = settings.origin, settings.declared
    return record

"""What templates see of a config: its own keys, and what follows from them."""

from collections.abc import Callable
from typing import Any

from jinja2 import StrictUndefined

from gen.config import Config, Pool
from gen.config.devices import node_devices
from gen.diagnostics import Secrets
from gen.files.yaml.scalars import BOOLEANS, resolve_number
from gen.kube.taints import Taint
from gen.values.origins import Record, Unquoted, derived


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
        nodeDevices=node_devices(pool.field["devices"]),
        nodeTaints=[_taint(taint) for taint in pool.taints],
        taintTexts=[derived(str(taint), taint.key) for taint in pool.taints],
        nodes=[{"name": name, "zone": zone} for name, zone in pool.fake_nodes()] if pool.fake else [],
    )


def typed_vars(value: Any, boolean: Callable[[Unquoted], Any] = BOOLEANS.__getitem__) -> Any:
    """No schema types a scalar in `vars`. It is a number if it prints as typed, unlike 1.30 or 0123."""
    if isinstance(value, dict):
        return derived({key: typed_vars(item, boolean) for key, item in value.items()}, value)
    if isinstance(value, list):
        return derived([typed_vars(item, boolean) for item in value], value)
    if not isinstance(value, Unquoted):
        return value
    if value in BOOLEANS:
        return BOOLEANS[value] if value in ("true", "false") else boolean(value)
    number = resolve_number(value)
    return derived(number if number is not None and str(number) == value else str(value), value)


def addons_variable(config: Config, secrets: Secrets) -> dict[str, Any]:
    """The options of the addons that are on. Using one that is secret is an error."""

    def guarded(value: Any) -> Any:
        if not secrets.within(value):
            return value
        if isinstance(value, dict):
            entries = {key: guarded(item) for key, item in value.items()}
            return extended(value, **entries) if isinstance(value, Record) else derived(entries, value)
        if isinstance(value, list):
            return derived([guarded(item) for item in value], value)
        return StrictUndefined("a secret cannot be read through addons: pass it to an option with $from")

    return {each.addon.name: guarded(each.options) for each in config.addons}


def _taint(taint: Taint) -> dict[str, str]:
    return derived({name: part for name, part in taint._asdict().items() if part}, taint.key)


def extended(settings: Any, /, **more: Any) -> Record:
    record = Record(settings, **more)
    record.origin, record.declared = settings.origin, settings.declared
    return record

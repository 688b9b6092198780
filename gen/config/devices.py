"""A fake pool's devices, as a ResourceSlice lists them."""

from typing import Any

from gen.values.field import Field
from gen.values.origins import derived


def node_devices(drivers: Field) -> dict[str, list[dict[str, Any]]]:
    """Each node's devices by driver, less the drivers that have none."""
    return {driver: _devices(like) for driver, like in drivers.items() if like["count"].value}


def _devices(like: Field) -> list[dict[str, Any]]:
    traits = {
        "attributes": {name: _attribute(each.value) for name, each in like["attributes"].items()},
        "capacity": {name: {"value": each.value} for name, each in like["capacity"].items()},
    }
    given = {key: derived(entries, like[key].value) for key, entries in traits.items() if entries}
    return [derived({"name": f"device-{n}", **given}, like.value) for n in range(like["count"].value)]


def _attribute(value: Any) -> Any:
    if isinstance(value, dict):
        return value
    kind = "bool" if isinstance(value, bool) else "int" if isinstance(value, int) else "string"
    return derived({kind: value}, value)

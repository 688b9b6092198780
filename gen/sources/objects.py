"""`objects`: those that the config writes out."""

from typing import Any

from gen.config import Config, EnabledAddon
from gen.diagnostics import Secrets
from gen.kube.manifest import Manifest
from gen.schema import Schema
from gen.schema.catalog import Catalog
from gen.sources.interface import Rendered
from gen.sources.manifests import list_items

_TEXTS = {"type": "object", "additionalProperties": {"type": "string"}}
_METADATA = {
    "name": {"type": "string"},
    "namespace": {"type": "string"},
    "labels": _TEXTS,
    "annotations": _TEXTS,
}
_ANY_KIND = Schema({"properties": {"metadata": {"properties": _METADATA}}})


class ConfigObjects:
    def render(self, enabled: EnabledAddon, config: Config, secrets: Secrets) -> Rendered:
        bodies = [
            _typed(body, config.catalog)
            for written in enabled.options["objects"]
            for body in _objects_in(written)
        ]
        return Rendered([Manifest(body, enabled.addon.name, enabled.cause) for body in bodies], [], [])


def _objects_in(written: dict[str, Any]) -> list[dict[str, Any]]:
    """A List that holds anything but objects stays whole, for the checks to refuse."""
    items = list(list_items(written))
    return items if all(isinstance(item, dict) for item in items) else [written]


def _typed(body: dict[str, Any], catalog: Catalog) -> Any:
    """As everywhere in a config, a scalar gets the type that its field takes."""
    manifest = Manifest(body)
    kind = catalog.kind(manifest.api_version, manifest.kind)
    return (catalog.schema(kind.definition) if kind else _ANY_KIND).typed(body)

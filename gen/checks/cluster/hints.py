"""What to type in a config to change an object that came from upstream."""

from gen.config import Config
from gen.kube.manifest import Manifest
from gen.values.field import Field


def merge_patch(field: Field, change: str) -> str:
    """A patch of the object that `field` is in."""
    kind, name = field.root["kind"].text, field.root["metadata"]["name"].text
    return f"add to patches: {{target: {{kind: {kind}, name: {name}}}, merge: {change}}}"


def json_patch(field: Field, value: str) -> str:
    """A patch that sets `field`, which may be in a list."""
    keys: list[str] = []
    while field.parent is not None:
        keys.insert(0, str(field.key).replace("~", "~0").replace("/", "~1"))
        field = field.parent
    target = f"{{kind: {field['kind'].text}, name: {field['metadata']['name'].text}}}"
    operation = f"{{op: replace, path: /{'/'.join(keys)}, value: {value}}}"
    return f"add to patches: {{target: {target}, json: [{operation}]}}"


def chart_values(config: Config | None, manifest: Manifest, values: str) -> str:
    """Empty unless the object comes from a chart."""
    is_chart = config is not None and config.field["addons"][manifest.addon]["chart"]
    return f"add to addons.{manifest.addon}.values: {values}" if is_chart else ""

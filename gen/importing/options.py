"""Where the settings that import finds go: to the options for which built-in addons declare them."""

from functools import cache
from typing import Any

from gen.addons.declarations import built_in_declarations
from gen.addons.library import Library
from gen.config import load_config
from gen.config.layers import API_VERSION
from gen.diagnostics import Secrets, Source
from gen.files.text import Budget
from gen.files.yaml import write_document
from gen.kube.manifest import Manifest
from gen.sources.render import Renderer
from gen.values.origins import plain


@cache
def _destinations() -> dict[str, tuple[str, str]]:
    addons = built_in_declarations().addons
    return {setting: (addon.name, option) for addon in addons for option, setting in addon.imports.items()}


def option_path(setting: str) -> str:
    return ".".join(("addons", *_destinations()[setting]))


def addon_of(setting: str) -> str:
    return _destinations()[setting][0]


def as_options(settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """A config's `addons`. An empty setting turns its addon on, and states no option."""
    addons: dict[str, dict[str, Any]] = {}
    for setting, value in settings.items():
        name, option = _destinations()[setting]
        addons.setdefault(name, {}).update({option: value} if value or value is False else {})
    return addons


def stock_objects(cluster: dict[str, Any], addons: dict[str, Any]) -> list[Manifest]:
    """What these addons render, unchecked, and before patches and mirrors."""
    text = write_document(plain({"apiVersion": API_VERSION, "cluster": cluster, "addons": addons}))
    secrets = Secrets()
    config = load_config(Source("", text), Budget.for_config(), Library(), secrets)
    return Renderer().render(config, secrets).manifests

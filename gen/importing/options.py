"""Where the settings that import finds go: to the options for which built-in addons declare them."""

from functools import cache
from typing import Any

from gen.addons.declarations import built_in_declarations


@cache
def _destinations() -> dict[str, tuple[str, str]]:
    addons = built_in_declarations().addons
    return {setting: (addon.name, option) for addon in addons for option, setting in addon.imports.items()}


def option_path(setting: str) -> str:
    return ".".join(("addons", *_destinations()[setting]))


def as_options(settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """A config's `addons`. An empty setting turns its addon on, and states no option."""
    addons: dict[str, dict[str, Any]] = {}
    for setting, value in settings.items():
        name, option = _destinations()[setting]
        addons.setdefault(name, {}).update({option: value} if value else {})
    return addons

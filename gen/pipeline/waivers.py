"""Every rule by its id, for `explain` and for waivers."""

import importlib
from collections.abc import Collection, Iterable, Iterator

from gen.addons.addon import Addon
from gen.config import Config
from gen.diagnostics import Diagnostic, Rule, did_you_mean
from gen.diagnostics.rules import INVALID_VALUE
from gen.values.field import Field

# The packages that define rules, the most often waived first. A test finds any that is missing here.
_PACKAGES = (
    "gen.checks",
    "gen.diagnostics",
    "gen.pipeline",
    "gen.config",
    "gen.output",
    "gen.importing",
    "gen.kubectl",
)


def _rules(addons: Iterable[Addon]) -> Iterator[Rule]:
    """Imports as it goes, so that looking up a waiver costs a render next to nothing."""
    import pkgutil

    for addon in addons:
        yield from addon.rules.values()
    for package in map(importlib.import_module, _PACKAGES):
        inner = (found.name for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."))
        for module in (package, *map(importlib.import_module, inner)):
            yield from (rule for rule in vars(module).values() if isinstance(rule, Rule))


def all_rules(addons: Iterable[Addon]) -> dict[str, Rule]:
    return {rule.id: rule for rule in sorted(_rules(addons))}


def check_config_waivers(config: Config) -> Iterator[Diagnostic]:
    waivers = list(config.field["checks"]["ignore"])
    rules = (waiver["rule"] if waiver.mapping else waiver for waiver in waivers)
    yield from check_waivers(rules, config.known_addons.values())
    for waiver in (waiver for waiver in waivers if waiver.mapping):
        from gen.pipeline.causes import unknown_addon

        yield from unknown_addon(waiver["addon"], config, INVALID_VALUE)


def check_waivers(waivers: Iterable[Field], addons: Collection[Addon]) -> Iterator[Diagnostic]:
    for waiver in {waiver.text: waiver for waiver in waivers}.values():
        rule = next((rule for rule in _rules(addons) if rule.id == waiver.text), None)
        if rule is None:
            yield waiver.report(
                INVALID_VALUE, f"{waiver.quoted} is not a rule", did_you_mean(waiver.text, all_rules(addons))
            )
            return  # each further one would be another search
        if not rule.waivable:
            yield waiver.report(
                INVALID_VALUE, f"{waiver.quoted} cannot be waived: no working cluster breaks it"
            )

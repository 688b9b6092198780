"""Every rule by its id, for `explain` and for waivers."""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator

from gen.addons import Addon
from gen.diagnostics import Diagnostic, Rule, did_you_mean
from gen.diagnostics.rules import INVALID_VALUE
from gen.field import Field

# The packages that define rules. A test finds any that is missing here.
_PACKAGES = ("gen.checks", "gen.config", "gen.diagnostics", "gen.output", "gen.patches")


def all_rules(addons: Iterable[Addon]) -> dict[str, Rule]:
    modules = [importlib.import_module(name) for name in _PACKAGES]
    inner = [
        found.name for each in modules for found in pkgutil.walk_packages(each.__path__, f"{each.__name__}.")
    ]
    modules += map(importlib.import_module, inner)
    rules = [rule for module in modules for rule in vars(module).values() if isinstance(rule, Rule)]
    rules += [rule for addon in addons for rule in addon.rules.values()]
    return {rule.id: rule for rule in sorted(rules)}


def check_waivers(waivers: Field, addons: Iterable[Addon]) -> Iterator[Diagnostic]:
    rules = all_rules(addons) if waivers else {}
    for waiver in waivers:
        if waiver.text not in rules:
            yield waiver.report(
                INVALID_VALUE, f"{waiver.quoted} is not a rule", did_you_mean(waiver.text, rules)
            )
        elif not rules[waiver.text].waivable:
            yield waiver.report(
                INVALID_VALUE, f"{waiver.quoted} cannot be waived: no working cluster breaks it"
            )

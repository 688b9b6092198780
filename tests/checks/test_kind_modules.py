"""The table that says which module to import for a kind."""

import pkgutil
from importlib import import_module

from gen.checks import objects


def test_the_table_lists_every_kind_that_has_rules():
    prefix = f"{objects.__name__}."
    modules = [import_module(found.name) for found in pkgutil.walk_packages(objects.__path__, prefix)]
    assert {name: set(kinds) for name, kinds in objects.KIND_MODULES.items()} == {
        module.__name__.removeprefix(prefix): {kind for _, kind in module.CHECKS}
        for module in modules
        if hasattr(module, "CHECKS")
    }

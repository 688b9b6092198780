"""What an API server checks beyond the schema.

Each module here maps API groups and kinds to their checks, in `CHECKS`. A check gets an object that
fits its schema, so it may trust the types; any value may still be null.
"""

import importlib
import pkgutil

from gen.checks.api.scope import Check

KIND_CHECKS: dict[tuple[str, str], Check] = {
    group_kind: check
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for group_kind, check in getattr(importlib.import_module(module.name), "CHECKS", {}).items()
}

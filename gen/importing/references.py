"""Secrets in what is carried over whole. Each becomes a reference to an environment variable."""

import re
from itertools import count
from typing import Any

from gen.diagnostics import Diagnostic
from gen.importing.ledger import FILL_IN, Ledger
from gen.importing.secrets import holds_secret, names_secret
from gen.values.field import join_path

_KEY_NAME = r"(?i)(?:api|access|secret|private|certificate)[_-]?key$|authorization$"


def reference(name: str, value: object, path: str, ledger: Ledger) -> dict[str, str]:
    """`path` tells the user where in their files the value is. One secret gets one variable."""
    stem = re.sub(r"[^A-Z0-9]+", "_", re.sub("(?<=[a-z])(?=[A-Z])", "_", name).upper()).strip("_")
    if not stem[:1].isalpha() or holds_secret(name):
        stem = "SECRET"
    if str(value) not in ledger.variables:
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        variable = next(each for each in names if each not in ledger.variables.values())
        ledger.variables[str(value)] = variable
        ledger.found.append(
            Diagnostic(FILL_IN, f"set the environment variable {variable} to the secret at {path}")
        )
    return {"$env": ledger.variables[str(value)]}


def referring(value: Any, path: str, ledger: Ledger, name: str = "") -> Any:
    """A copy of `value` with no secret in it. `name` is what the value is called."""
    if isinstance(value, list):
        return [referring(each, join_path(path, index), ledger, name) for index, each in enumerate(value)]
    if isinstance(value, dict):
        called = {"value": str(value["name"])} if "name" in value else {}  # a variable, a flag or a header
        return {
            key: referring(each, join_path(path, key), ledger, called.get(key) or str(key))
            for key, each in value.items()
            if not holds_secret(key)
        }
    if isinstance(value, bool) or value in (None, "", "true", "false"):
        return value
    if flag := re.match(r"--?([\w-]+)=", str(value)):
        name = flag[1]
    is_secret = names_secret(name) or re.search(_KEY_NAME, name) or holds_secret(value)
    return reference(name, value, path, ledger) if is_secret else value

"""Which files and documents are meant as configs."""

import re
from typing import Any

from gen.config.layers import API_VERSION
from gen.diagnostics import Source
from gen.files import limits
from gen.files.yaml import Dialect, read_documents

OUR_GROUP = API_VERSION.partition("/")[0]
_CONFIG_KEYS = (
    "extends",
    "owner",
    "vars",
    "cluster",
    "nodePools",
    "addons",
    "addonPaths",
    "checks",
    "patches",
)
_ANY_KEY = "|".join(_CONFIG_KEYS)


def is_config(source: Source) -> bool:
    """Whether a file is a config or a layer of one. A broken one must count too, so its text goes first."""
    has_kind = re.search(r"""^["']?kind["']?\s*:""", source.text, re.MULTILINE)
    has_setting = re.search(
        rf"""^(?:["']?apiVersion["']? *: *["']?{OUR_GROUP}/|["']?(?:{_ANY_KEY})["']? *:)""",
        source.text,
        re.MULTILINE,
    )
    if bool(has_kind) != bool(has_setting):
        return not has_kind
    if len(source.text) > limits.CONFIG_BYTES or not re.search(f"{OUR_GROUP}/v|{_ANY_KEY}", source.text):
        return False
    # It has both, or it is JSON, or indented.
    return holds_settings(next(read_documents(source, Dialect.KUBECTL, origins=False), None))


def holds_settings(document: Any) -> bool:
    """Whether a document is meant as a config or a layer, whatever stray keys it has."""
    if not isinstance(document, dict):
        return False
    version, kind = document.get("apiVersion"), document.get("kind")
    if isinstance(version, str) and version.startswith(f"{OUR_GROUP}/"):
        is_addon = kind == "Addon"
        return not is_addon or any(key in document for key in _CONFIG_KEYS)
    is_object = kind and (version or kind in ("Kustomization", "Component"))
    return not is_object and any(key in document for key in _CONFIG_KEYS)

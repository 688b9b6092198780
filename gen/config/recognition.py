"""Which files and documents are meant as configs."""

import os
import re
from pathlib import Path
from typing import Any

from gen.config.layers import API_VERSION
from gen.diagnostics import InputError, Source, nearest
from gen.files import limits
from gen.files.text import Budget, read_source
from gen.files.yaml import Dialect, read_documents
from gen.values.field import Field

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
    lines = f"\n{source.text}"  # a search for a line break is far quicker than one for ^
    has_kind = re.search(r"""\n["']?kind["']?\s*:""", lines)
    has_setting = re.search(
        rf"""\n(?:["']?apiVersion["']? *: *["']?{OUR_GROUP}/|["']?(?:{_ANY_KEY})["']? *:)""", lines
    )
    if bool(has_kind) != bool(has_setting):
        return not has_kind
    if len(source.text) > limits.CONFIG_BYTES or not re.search(f"{OUR_GROUP}/v|{_ANY_KEY}", source.text):
        return False
    # It has both, or it is JSON, or indented.
    return holds_settings(next(read_documents(source, Dialect.KUBECTL, origins=False), None))


def is_surely_config(source: Source) -> bool:
    """For a file that nobody named. Talos, Helm and others also have keys such as cluster and patches."""
    claim = re.search(r"""(?mi)^\{?["']?api_?v\w*["']? *: *["']?([\w.-]+)""", source.text)
    if claim and "kind:" not in source.text and nearest(claim[1], [OUR_GROUP]):
        return True
    try:
        if not is_config(source):
            return False
        document = next(read_documents(source, Dialect.KUBECTL, origins=False), None)
    except InputError:
        marks = r"(?m)^(extends:.*\.ya?ml|nodePools:|addonPaths:|cluster:(.*\n[ #])*.*kubernetesVersion)"
        return f"{OUR_GROUP}/v" in source.text or (
            "{{" not in source.text and bool(re.search(marks, source.text))
        )
    if not isinstance(document, dict):
        return False
    known = ("apiVersion", *_CONFIG_KEYS)
    settings = {key if key in known else nearest(key, known): value for key, value in document.items()}
    strays = sum(key not in known and not nearest(key, known) for key in document)
    if str(document.get("apiVersion")).startswith(OUR_GROUP):
        return True
    return 2 * strays <= len(document) and _has_our_marks(Field(settings), Path(source.name).parent)


def _has_our_marks(settings: Field, folder: Path) -> bool:
    from gen.addons.library import Library

    for name in (each.text for each in (settings["extends"], *settings["extends"])):
        # A base that is missing is a typo of ours. Linters extend a preset's name, or a file of their own.
        if name.endswith((".yaml", ".yml")) and _may_be_layer(folder / name):
            return True
    return (
        any(nearest(key, ["kubernetesVersion"]) for key in settings["cluster"].mapping)
        or bool(settings["nodePools"].mapping or settings["addonPaths"])
        or any(name in Library().find() for name in settings["addons"].mapping)
    )


def _may_be_layer(path: Path) -> bool:
    try:
        return not os.path.isfile(path) or is_config(read_source(path, Budget.for_config()))  # noqa: PTH113
    except InputError:
        return True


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

"""A patch with no `kind` may reach a Secret, so all that a Secret could take from it is a secret."""

import re
from collections.abc import Sequence

from gen.config.layers import merge_layers, read_layers
from gen.config.overrides import apply_override
from gen.config.secrecy import secret_fields
from gen.diagnostics import InputError, Secrets, Source
from gen.files.text import Budget
from gen.schema.catalog import catalog_for
from gen.values.field import Field

# No Secret has these, and patches of workloads should stay readable in a diff.
_IN_NO_SECRET = r"/(spec|rules|subjects|webhooks|imagePullSecrets)(/|$)"


def add_kindless(config: Field, secrets: Secrets) -> None:
    """The config may be of any shape."""
    for patch in config["patches"] if isinstance(config["patches"].value, list) else [config["patches"]]:
        target = patch["target"]
        if target["kind"].text or not (target["addon"].is_set or target["labelSelector"].is_set):
            continue
        as_secret = {**patch.mapping, "target": {"kind": "Secret"}}
        for field in secret_fields(Field({"patches": [as_secret]}), {}, catalog_for(None)):
            if not re.match(_IN_NO_SECRET, _pointer(field)):
                secrets.add(field.value)


def _pointer(field: Field) -> str:
    """Where in the object a part of a patch goes."""
    if field.path.startswith("patches[0].json["):
        return field.parent["path"].text if field.parent is not None else ""
    return field.path.removeprefix("patches[0].merge").replace(".", "/").replace("[", "/")


def add_kindless_of_refused(source: Source, overrides: Sequence[str], secrets: Secrets) -> None:
    """For a config that did not load, and whose errors may quote such a patch."""
    try:
        tree = merge_layers(read_layers(source, Budget.for_config()).values())
        for override in overrides:
            tree = apply_override(tree, override)
    except InputError:
        texts = (source.text, *overrides)
        secrets.hides_lines |= any(re.search(r"\b(addon|labelSelector)\W?\s*[:=]", text) for text in texts)
    else:
        add_kindless(Field(tree), secrets)

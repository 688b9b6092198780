"""Volumes whose files the kubelet writes: ConfigMaps, Secrets, the downward API, and projections of them."""

from collections.abc import Iterator

from gen.checks.objects.core.pod.downward import file_field_ref, file_resource_ref
from gen.checks.objects.core.pod.paths import file_mode, file_path
from gen.checks.vocabulary import (
    Check,
    Scope,
    at_most_one,
    each,
    exactly_one,
    fields,
    in_range,
    since,
    unique,
)
from gen.diagnostics import Diagnostic
from gen.values.field import Field

_FILE: dict[str, Check] = {"path": file_path, "mode": file_mode}
_keys = each(fields(_FILE, needs=("key", "path")))
_downward_files = each(
    fields(
        {**_FILE, "fieldRef": file_field_ref, "resourceFieldRef": file_resource_ref},
        exactly_one(("fieldRef", "resourceFieldRef")),
        needs=("path",),
    )
)

check_config_map = fields({"defaultMode": file_mode, "items": _keys}, needs=("name",))
check_secret = fields({"defaultMode": file_mode, "items": _keys}, needs=("secretName",))
check_downward_api = fields({"defaultMode": file_mode, "items": _downward_files})

_PROJECTIONS = {
    "secret": check_config_map,  # here a Secret too has `name`
    "configMap": check_config_map,
    "downwardAPI": check_downward_api,
    "serviceAccountToken": fields(
        {"expirationSeconds": in_range(600, 2**32), "path": since(30, file_path)}, needs=("path",)
    ),
}


def _distinct_paths(projected: Field, _scope: Scope) -> Iterator[Diagnostic]:
    """The server leaves a token's path out of this comparison."""
    sources = (source[kind] for source in projected["sources"] for kind in _PROJECTIONS)
    return unique((item["path"] for source in sources for item in source["items"]), "path")


check_projected = fields(
    {
        "defaultMode": file_mode,
        "sources": each(fields(_PROJECTIONS, at_most_one(tuple(_PROJECTIONS)))),
    },
    _distinct_paths,
)

"""Each object on its own: is its kind served, does it fit its schema, and would the API server take it?"""

from collections.abc import Iterator, Sequence

from gen.catalog import Catalog, Kind, catalog_for
from gen.checks.api import KIND_CHECKS
from gen.checks.api.scope import Scope
from gen.diagnostics import Diagnostic, did_you_mean, listed, quote
from gen.diagnostics.rules import REQUIRED_FIELD, fatal, warning
from gen.field import Field
from gen.kube.versions import Version
from gen.manifest import Manifest

UNSERVED_KIND = fatal(
    "unserved-kind", "No API server of the target version serves this kind in this API version."
)
OPT_IN_API = warning(
    "opt-in-api", "The API version is off unless the API server's --runtime-config turns it on."
)
NO_SCHEMA = warning(
    "no-schema", "A custom resource has no CRD in the same input, so only its metadata is checked."
)


def check_objects(manifests: Sequence[Manifest], version: Version) -> Iterator[Diagnostic]:
    catalog, scope = catalog_for(version), Scope(version)
    for manifest in manifests:
        field = manifest.field
        kind = catalog.kind(manifest.api_version, manifest.kind)
        if kind is None or not kind.exists:
            yield from _unknown_kind(manifest, kind, catalog)
            continue
        if kind.opt_in:
            yield field["apiVersion"].report(OPT_IN_API, f"{kind.api_version} is not served by default")
        if problems := catalog.schema(kind.definition).check(field):
            yield from problems
        elif check := KIND_CHECKS.get(manifest.group_kind):
            yield from check(field, scope)


def _unknown_kind(manifest: Manifest, kind: Kind | None, catalog: Catalog) -> Iterator[Diagnostic]:
    field = manifest.field
    if missing := [key for key in ("apiVersion", "kind") if not field[key].text]:
        yield field[missing[0]].report(REQUIRED_FIELD, f"an object needs {listed(missing)}")
        return
    kinds, group = catalog.kinds(), manifest.identity.group
    served = [each for each in kinds if each.exists and each.name == manifest.kind]
    served = [each for each in served if not each.opt_in] or served
    if kind is None and "." in group and all(each.api_version.rpartition("/")[0] != group for each in kinds):
        yield field["kind"].report(
            NO_SCHEMA, f"there is no schema for {manifest.kind} in {manifest.api_version}"
        )
    elif kind or served:
        yield _wrong_version(field["apiVersion"], manifest.kind, kind, served)
    else:
        hint = did_you_mean(manifest.kind, {each.name for each in kinds if each.exists})
        yield field["kind"].report(
            UNSERVED_KIND, f"{manifest.api_version} has no kind {quote(manifest.kind)}", hint
        )


def _wrong_version(api_version: Field, name: str, kind: Kind | None, served: list[Kind]) -> Diagnostic:
    message = f"{api_version.text} has no {name}"
    if kind:
        span = " ".join(
            filter(None, [kind.since and f"from {kind.since}", kind.until and f"up to {kind.until}"])
        )
        message = f"{name} is served in {kind.api_version} only {span}"
    hint = f"use {listed((each.api_version for each in served), 'or')}" if served else ""
    return api_version.report(UNSERVED_KIND, message, hint)

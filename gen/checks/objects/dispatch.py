"""Each object on its own: is its kind served, does it fit its schema, and would the API server take it?"""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from gen.checks.documents import DOCUMENT_KINDS
from gen.checks.objects import kind_check
from gen.checks.objects.any_kind.built_in_metadata import check_built_in_metadata
from gen.checks.objects.any_kind.metadata import MOST_ANNOTATION_BYTES, byte_length, check_metadata
from gen.checks.objects.any_kind.unvalidated_parts import as_warning_if_unchecked
from gen.checks.objects.core.node_copies import MOST_MODEL_BYTES, is_valid_copy
from gen.checks.vocabulary import Scope
from gen.diagnostics import Diagnostic, Note, did_you_mean, listed, quote, span
from gen.diagnostics.rules import REQUIRED_FIELD, error, fatal, warning
from gen.kube.crds import CRD, defined_kind
from gen.kube.manifest import LAST_APPLIED, Manifest
from gen.kube.names import dns_subdomain_problem, path_segment_problem
from gen.kube.versions import Version
from gen.schema.catalog import Catalog, Kind, catalog_for
from gen.values.field import Field

# The rules for CRDs are many, and are imported only when one is met.
if TYPE_CHECKING:
    from gen.checks.objects.apiextensions.custom_resources import CustomKind

UNSERVED_KIND = fatal(
    "unserved-kind", "No API server of the target version serves this kind in this API version."
)
OPT_IN_API = warning(
    "opt-in-api", "The API version is off unless the API server's --runtime-config turns it on."
)
NO_SCHEMA = warning(
    "no-schema",
    "A custom resource has no CRD in the same input or from `--crds`, so only its metadata is checked.",
)
TOO_LARGE_TO_APPLY = error(
    "too-large-to-apply",
    "Client-side kubectl apply keeps a copy of an object in its annotations, which hold at most 256 KiB. "
    "Waive this if you apply on the server side or with Helm. A CRD that an addon brings needs no waiver. "
    "For manifests that `validate` reads, it is a warning.",
)

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def check_objects(
    manifests: Sequence[Manifest], version: Version, crds: Sequence[Manifest] = ()
) -> Iterator[Diagnostic]:
    """`crds` describe custom resources, and are not judged themselves."""
    checker = ObjectChecker(version, crds)
    # CRDs go first, since their resources may stand anywhere in the input.
    for manifest in manifests:
        if manifest.identity.kind == CRD[1] and manifest.group_kind == CRD:
            yield from checker.define(manifest)
    for manifest in manifests:
        if manifest.group_kind != CRD:
            yield from checker.check(manifest)


class ObjectChecker:
    def __init__(self, version: Version, crds: Sequence[Manifest]) -> None:
        self._catalog = catalog_for(version)
        self._scope = Scope(version)
        self._custom: dict[tuple[str, str], dict[str, CustomKind] | None] = {}  # None: the CRD is broken
        self._given = {defined_kind(each.field): each for each in crds}  # each is read at its first use
        self._unusable: dict[tuple[str, str], Diagnostic] = {}  # those of them that are broken, and why
        self._model: Manifest | None = None  # the last valid Node

    def define(self, crd: Manifest, problems: Sequence[Diagnostic] | None = None) -> Sequence[Diagnostic]:
        """Returns the CRD's own `problems`, and finds them unless they are given."""
        from gen.checks.objects.apiextensions.custom_resources import served_versions

        field, problems = crd.field, self.check(crd) if problems is None else problems
        broken = any(found.is_error and not found.rule.waivable for found in problems)
        self._custom[defined_kind(field)] = None if broken else served_versions(field, self._catalog)
        return problems

    def forget(self, kind: tuple[str, str]) -> None:
        """Frees a CRD that `define` was given."""
        del self._custom[kind]

    def check(self, manifest: Manifest, *, is_short: bool = False) -> list[Diagnostic]:
        """`is_short` says that `is_short_text` holds for its document, so its size need not be worked out."""
        if manifest.group_kind != ("", "Node"):
            return self._check(manifest, is_short)
        if self._model and is_valid_copy(manifest, self._model):
            return []
        problems = self._check(manifest)
        if not problems and _applied_size(manifest) < MOST_MODEL_BYTES:
            self._model = manifest
        return problems

    def _check(self, manifest: Manifest, is_short: bool = False) -> list[Diagnostic]:
        kind = self._catalog.kind(manifest.api_version, manifest.kind)
        if kind and kind.exists:
            problems = list(self._built_in(manifest, kind))
        elif all(manifest.group_kind) and self._has_crd(manifest.group_kind):
            problems = list(self._custom_resource(manifest))
        elif manifest.group_kind in DOCUMENT_KINDS:
            return []
        else:
            problems = list(_unknown_kind(manifest, kind, self._catalog))
            if problems[0].rule is NO_SCHEMA and manifest.field["metadata"].is_set:
                problems += self._custom_metadata(manifest.field, None)
        if not (is_short or any(found.is_error for found in problems)):
            problems += _size(manifest)
        return problems

    def _has_crd(self, kind: tuple[str, str]) -> bool:
        if kind not in self._custom and kind in self._given:
            problems = self.define(self._given[kind])
            if self._custom[kind] is None:
                self._unusable[kind] = next(each for each in problems if each.is_error)
        return kind in self._custom

    def _built_in(self, manifest: Manifest, kind: Kind) -> Iterator[Diagnostic]:
        field = manifest.field
        if kind.opt_in:
            yield field["apiVersion"].report(OPT_IN_API, f"{kind.api_version} is not served by default")
        misfits = [
            as_warning_if_unchecked(found, kind.name, self._scope)
            for found in self._catalog.schema(kind.definition).check(field)
        ]
        yield from misfits
        if not any(found.is_error for found in misfits):
            told = {found.path for found in misfits}
            yield from (found for found in self._beyond_schema(manifest, kind) if found.path not in told)

    def _beyond_schema(self, manifest: Manifest, kind: Kind) -> Iterator[Diagnostic]:
        field = manifest.field
        yield from check_built_in_metadata(field["metadata"], kind, self._scope)
        if manifest.group_kind == CRD:
            from gen.checks.objects.apiextensions.definitions import check_definition

            yield from check_definition(field, self._scope, self._catalog)
        elif check := kind_check(manifest.group_kind):
            yield from check(field, self._scope)

    def _custom_resource(self, manifest: Manifest) -> Iterable[Diagnostic]:
        field, versions = manifest.field, self._custom[manifest.group_kind]
        if fault := self._unusable.get(manifest.group_kind):
            from gen.checks.objects.apiextensions.structural import NOT_CHECKED

            message = f"the CRD of {manifest.kind} from --crds is not valid for this version"
            unchecked = field["kind"].report(
                NOT_CHECKED, message, "", Note(fault.origin, fault.message, fault.subject)
            )
            return [unchecked, *self._custom_metadata(field, None)]
        if versions is None:
            return self._custom_metadata(field, None)
        if kind := versions.get(manifest.api_version):
            found = kind.check(field)
            return (
                found
                if any(each.is_error for each in found)
                else [*found, *self._custom_metadata(field, kind)]
            )
        message = f"the CRD of {manifest.kind} does not serve {manifest.api_version}"
        hint = f"use {listed(versions, 'or')}" if versions else "it serves no version"
        return [field["apiVersion"].report(UNSERVED_KIND, message, hint)]

    def _custom_metadata(self, resource: Field, kind: "CustomKind | None") -> Iterable[Diagnostic]:
        # Without a CRD to say otherwise, the kind may be an aggregated API's, with a syntax of its own.
        syntax = dns_subdomain_problem if kind else path_segment_problem
        metadata, namespaced = resource["metadata"], kind is None or kind.namespaced
        return self._catalog.schema("meta.v1.ObjectMeta").check(metadata) or check_metadata(
            metadata, self._scope, syntax, namespaced=namespaced, bare_finalizers=True
        )


def _applied_size(manifest: Manifest) -> int:
    """The annotations' bytes once kubectl has added its copy of the object, as Go writes JSON."""
    metadata = Field(manifest.body.get("metadata"))
    own = {key: value.text for key, value in metadata["annotations"].items() if key != LAST_APPLIED}
    copy = _encode({**manifest.body, "metadata": {**metadata.mapping, "annotations": own}})
    escapes = 5 * sum(map(copy.count, "<>&"))
    return escapes + sum(map(byte_length, (LAST_APPLIED, copy, "\n", *own, *own.values())))


def is_short_text(document: str) -> bool:
    """Whether no object in it can be too large. Without aliases, a character gives under 16 bytes of JSON."""
    return len(document) < MOST_ANNOTATION_BYTES // 16 and not ("&" in document and "*" in document)


def is_too_large(manifest: Manifest) -> bool:
    """For client-side apply."""
    return _applied_size(manifest) > MOST_ANNOTATION_BYTES


def _size(manifest: Manifest) -> Iterator[Diagnostic]:
    if manifest.addon and manifest.group_kind == CRD:
        return  # its user cannot make it smaller, and `render` says how to apply it
    if (size := _applied_size(manifest)) > MOST_ANNOTATION_BYTES:
        message = (
            f"kubectl apply needs {size:,} bytes of annotations, and {MOST_ANNOTATION_BYTES:,} is the most"
        )
        hint = "make it smaller, or apply with --server-side and waive this rule"
        yield manifest.field["metadata"]["name"].report(TOO_LARGE_TO_APPLY, message, hint)


def _unknown_kind(manifest: Manifest, kind: Kind | None, catalog: Catalog) -> Iterator[Diagnostic]:
    field = manifest.field
    if missing := [key for key in ("apiVersion", "kind") if not field[key].text]:
        yield field[missing[0]].report(REQUIRED_FIELD, f"an object needs {listed(missing)}")
        return
    kinds, group = catalog.kinds(), manifest.identity.group
    served = [each for each in kinds if each.exists and each.name == manifest.kind]
    served = [each for each in served if not each.opt_in] or served
    if kind is None and "." in group and all(each.api_version.rpartition("/")[0] != group for each in kinds):
        from gen.checks.objects.any_kind.groups import misspelt_group

        yield misspelt_group(field["apiVersion"], served) or field["kind"].report(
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
        message = f"{name} is served in {kind.api_version} only {span(kind.since, kind.until)}"
    hint = f"use {listed((each.api_version for each in served), 'or')}" if served else ""
    return api_version.report(UNSERVED_KIND, message, hint)

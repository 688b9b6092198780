"""The rules for a CustomResourceDefinition, apart from its schemas."""

import re
from collections.abc import Iterator

from gen.checks.objects.apiextensions.conversion import check_conversion
from gen.checks.objects.apiextensions.field_paths import check_selectable_fields
from gen.checks.objects.apiextensions.schemas import check_schema
from gen.checks.vocabulary import (
    Scope,
    choice,
    each,
    fields,
    forbidden,
    optional_name,
    required,
    unique,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic, listed
from gen.diagnostics.rules import (
    CONFLICTING_FIELDS,
    INVALID_NAME,
    INVALID_VALUE,
    OUT_OF_RANGE,
    REQUIRED_FIELD,
)
from gen.kube.names import dns_subdomain_problem, service_name_problem
from gen.schema.catalog import Catalog
from gen.values.field import Field

_APPROVAL = "api-approved.kubernetes.io"
_APPROVED = re.compile(r"unapproved|[A-Za-z][A-Za-z0-9+.-]*://[^/?\s]+(?:[/?]|\Z)")
_COLUMN_TYPES = ("boolean", "date", "integer", "number", "string")
_COLUMN_FORMATS = ("byte", "date", "date-time", "double", "float", "int32", "int64", "password")
_MOST_WARNING_BYTES = 256


def check_definition(crd: Field, scope: Scope, catalog: Catalog) -> Iterator[Diagnostic]:
    """A CRD that fits its own schema."""
    spec, v1 = crd["spec"], crd["apiVersion"].text.endswith("/v1")
    versions = spec["versions"]
    yield from _group(crd, v1)
    yield from _check_names(spec["names"], scope)
    yield from choice(spec["scope"], ("Cluster", "Namespaced"), "a scope", needed=v1)
    yield from unique((version["name"] for version in versions), "version")
    if (versions or not spec["version"]) and sum(bool(version["storage"]) for version in versions) != 1:
        yield versions.report(CONFLICTING_FIELDS, "exactly one version must have storage: true")
    if v1 and spec["preserveUnknownFields"]:
        hint = "set x-kubernetes-preserve-unknown-fields: true in the schema"
        yield spec["preserveUnknownFields"].report(INVALID_VALUE, "it cannot be true", hint)
    yield from check_conversion(spec["conversion"], scope, v1=v1)
    for version in versions:
        yield from valid_name(version["name"], service_name_problem, "version name")
        yield from _deprecation(version)
    # In v1beta1 the spec may hold, for all versions, what each of them holds in v1.
    for holder in versions if v1 else (spec, *versions):
        root = holder["validation" if holder is spec else "schema"]["openAPIV3Schema"]
        yield from _check_endpoints(holder, scope)
        if root.is_set:
            yield from check_schema(root, holder, scope, catalog)
            yield from check_selectable_fields(holder["selectableFields"], root, scope)
        elif v1:
            yield from required(root)


def _group(crd: Field, v1: bool) -> Iterator[Diagnostic]:
    group, name = crd["spec"]["group"], crd["metadata"]["name"]
    if "." not in group.text:
        yield group.report(INVALID_NAME, "a group must hold a dot", "write it like example.com")
    elif dns_subdomain_problem(group.text):
        yield from valid_name(group, dns_subdomain_problem, "group")
    elif name.text != (wanted := f"{crd['spec']['names']['plural'].text}.{group.text}"):
        yield name.report(INVALID_NAME, "a CRD's name must be its plural and its group", f"write {wanted}")
    if v1 and f".{group.text}".endswith((".k8s.io", ".kubernetes.io")):
        approval = crd["metadata"]["annotations"][_APPROVAL]
        hint = "give the URL of the API's review, or a reason that starts with 'unapproved'"
        if not approval:
            message = f"a group of the Kubernetes project needs the annotation {_APPROVAL}"
            yield group.report(REQUIRED_FIELD, message, f"use a domain of your own, or {hint}")
        elif not _APPROVED.match(approval.text):
            yield approval.report(INVALID_VALUE, f"{approval.quoted} is not an approval", hint)


def _kind_problem(kind: str) -> str | None:
    return service_name_problem(kind.lower())


def _list_kind(names: Field, _scope: Scope) -> Iterator[Diagnostic]:
    kind, list_kind = names["kind"], names["listKind"]
    if list_kind and list_kind.text == kind.text:
        yield list_kind.report(CONFLICTING_FIELDS, "listKind must differ from kind", f"write {kind.text}List")
    elif not list_kind and not _kind_problem(kind.text) and _kind_problem(f"{kind.text}List"):
        yield kind.report(INVALID_NAME, "with List after it, the kind is too long", "set a shorter listKind")


_check_names = fields(
    {
        "plural": valid_name(service_name_problem, "plural"),
        "singular": optional_name(service_name_problem, "singular"),
        "kind": valid_name(_kind_problem, "kind"),
        "listKind": optional_name(_kind_problem, "kind"),
        "shortNames": each(valid_name(service_name_problem, "short name")),
        "categories": each(valid_name(service_name_problem, "category")),
    },
    _list_kind,
    needs=("plural", "kind"),
)


def _deprecation(version: Field) -> Iterator[Diagnostic]:
    warning = version["deprecationWarning"]
    if not version["deprecated"]:
        yield from forbidden(warning, "without deprecated: true")
    elif not warning.text.isprintable():
        yield warning.report(INVALID_VALUE, "a warning must be one line of printable characters")
    elif (size := len(warning.text.encode())) > _MOST_WARNING_BYTES:
        yield warning.report(OUT_OF_RANGE, f"it has {size} bytes, and {_MOST_WARNING_BYTES} is the most")
    elif warning.is_set:
        yield from required(warning)


@word
def _path(path: Field, *starts: str) -> Iterator[Diagnostic]:
    if path and not path.text.startswith(starts):
        yield path.report(INVALID_VALUE, f"{path.quoted} must start with {listed(map(repr, starts), 'or')}")


def _column_path(column: Field, _scope: Scope) -> Iterator[Diagnostic]:
    path = column["jsonPath" if column.root["apiVersion"].text.endswith("/v1") else "JSONPath"]
    return _path(path, ".") if path else required(path)


_check_scale = fields(
    {
        "specReplicasPath": _path(".spec."),
        "statusReplicasPath": _path(".status."),
        "labelSelectorPath": _path(".spec.", ".status."),
    },
    needs=("specReplicasPath", "statusReplicasPath"),
)
_check_column = fields(
    {
        "type": choice(_COLUMN_TYPES, "a column's type"),
        "format": choice(_COLUMN_FORMATS, "a column's format"),
    },
    _column_path,
    needs=("name", "type"),
)
_check_endpoints = fields(
    {"subresources": fields({"scale": _check_scale}), "additionalPrinterColumns": each(_check_column)}
)

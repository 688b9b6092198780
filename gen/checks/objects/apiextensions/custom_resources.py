"""CustomResourceDefinitions, and the custom resources that those in the same input describe."""

from collections.abc import Iterator
from functools import cached_property

from gen.checks.objects.apiextensions.structural import (
    EMBEDDED,
    defaulted,
    json_schema,
    repeated_map_keys,
    schema_faults,
)
from gen.checks.vocabulary import choice, required, unique, valid_name
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_NAME
from gen.kube.names import service_name_problem
from gen.schema import Schema
from gen.schema.catalog import Catalog
from gen.values.field import Document, Field
from gen.values.origins import derived, plain

CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")


def check_definition(crd: Field, catalog: Catalog) -> Iterator[Diagnostic]:
    """A CRD that fits its own schema."""
    spec, name = crd["spec"], crd["metadata"]["name"]
    version = crd["apiVersion"].text.rpartition("/")[2]
    if "." not in spec["group"].text:
        yield spec["group"].report(INVALID_NAME, "a group must hold a dot", "write it like example.com")
    elif name.text != (wanted := f"{spec['names']['plural'].text}.{spec['group'].text}"):
        yield name.report(INVALID_NAME, "a CRD's name must be its plural and its group", f"write {wanted}")
    yield from valid_name(spec["names"]["kind"], lambda kind: service_name_problem(kind.lower()), "kind")
    yield from choice(spec["scope"], ("Cluster", "Namespaced"), "a scope", needed=version == "v1")
    versions = spec["versions"]
    yield from unique((each["name"] for each in versions), "version")
    if (versions or not spec["version"]) and sum(bool(each["storage"]) for each in versions) != 1:
        yield versions.report(CONFLICTING_FIELDS, "exactly one version must have storage: true")
    roots = [each["schema"]["openAPIV3Schema"] for each in versions]
    meta = catalog.schema(f"apiextensions.{version}.JSONSchemaProps")
    for each in versions:
        yield from valid_name(each["name"], service_name_problem, "version name")
    for root in roots if version == "v1" else filter(None, [*roots, spec["validation"]["openAPIV3Schema"]]):
        yield from schema_faults(root, meta, typed=version == "v1") if root.is_set else required(root)


class CustomKind:
    """One served version of a valid CRD."""

    def __init__(self, crd: Field, version: Field, catalog: Catalog) -> None:
        spec = crd["spec"]
        self.namespaced = spec["scope"].text != "Cluster"
        self._catalog = catalog
        self._root = version["schema"]["openAPIV3Schema"] or spec["validation"]["openAPIV3Schema"]
        self._drops_status = (version["subresources"] or spec["subresources"])["status"].is_set
        self._closed = crd["apiVersion"].text.endswith("/v1") or spec["preserveUnknownFields"].value is False

    @cached_property
    def _schema(self) -> Schema:
        root = json_schema(plain(self._root.mapping) | {EMBEDDED: True}, closed=self._closed)
        if self._drops_status:
            root["required"] = [key for key in root["required"] if key != "status"]
        return Schema(root, self._catalog.definition)

    def check(self, field: Document) -> list[Diagnostic]:
        body = defaulted(field.value, self._root)
        if self._drops_status:
            body = derived({key: value for key, value in body.items() if key != "status"}, body)
        stored = Document(body, field.subject, field.fallback)
        return self._schema.check(stored) or list(repeated_map_keys(stored, self._root))


def served_versions(crd: Field, catalog: Catalog) -> dict[str, CustomKind]:
    """By API version."""
    spec = crd["spec"]
    versions = spec["versions"] or Field([{"name": spec["version"].text, "served": True}])
    return {
        f"{spec['group'].text}/{version['name'].text}": CustomKind(crd, version, catalog)
        for version in versions
        if version["served"]
    }

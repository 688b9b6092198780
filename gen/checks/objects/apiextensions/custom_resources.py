"""The custom resources that the CRDs in the same input describe."""

from functools import cached_property

from gen.checks.objects.apiextensions.structural import (
    EMBEDDED,
    defaulted,
    json_schema,
    repeated_map_keys,
)
from gen.diagnostics import Diagnostic
from gen.schema import Schema
from gen.schema.catalog import Catalog
from gen.values.field import Document, Field
from gen.values.origins import derived, plain

CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")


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

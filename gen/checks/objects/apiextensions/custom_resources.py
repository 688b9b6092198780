"""The custom resources that the CRDs in the same input describe."""

from collections.abc import Iterator
from functools import cached_property

from gen.checks.objects.apiextensions.structural import (
    EMBEDDED,
    defaulted,
    described,
    json_schema,
    repeated_map_keys,
    unread_patterns,
)
from gen.diagnostics import Diagnostic
from gen.schema import Schema
from gen.schema.catalog import Catalog
from gen.values.field import Document, Field
from gen.values.origins import derived, plain

_RULES_SINCE = 25  # older servers drop a CRD's rules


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
        root = json_schema(
            plain(self._root.mapping) | {EMBEDDED: True}, closed=self._closed, version=self._catalog.version
        )
        if self._drops_status:
            root["required"] = [key for key in root["required"] if key != "status"]
        return Schema(root, self._catalog.definition)

    def check(self, field: Document) -> list[Diagnostic]:
        body = defaulted(field.value, self._root)
        if self._drops_status:
            body = derived({key: value for key, value in body.items() if key != "status"}, body)
        stored = Document(body, field.subject, field.fallback)
        problems = self._schema.check(stored) or list(repeated_map_keys(stored, self._root))
        if problems:
            return problems  # rules trust the types
        found = list(self._beyond_schema(stored))
        # That an object was not checked in full is said once.
        return [each for each in found if each.is_error] + [each for each in found if not each.is_error][:1]

    def _beyond_schema(self, resource: Field) -> Iterator[Diagnostic]:
        version = self._catalog.version
        for field, node in described(resource, self._root):
            yield from unread_patterns(field, node)
            if node["x-kubernetes-validations"] and (version is None or version.minor >= _RULES_SINCE):
                from gen.checks.objects.apiextensions.resource_rules import check_rules

                yield from check_rules(field, node)


def served_versions(crd: Field, catalog: Catalog) -> dict[str, CustomKind]:
    """By API version."""
    spec = crd["spec"]
    versions = spec["versions"] or Field([{"name": spec["version"].text, "served": True}])
    return {
        f"{spec['group'].text}/{version['name'].text}": CustomKind(crd, version, catalog)
        for version in versions
        if version["served"]
    }

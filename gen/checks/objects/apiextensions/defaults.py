"""A default in a CRD's schema must fit that schema as it is written, with no other default filled in."""

from collections.abc import Iterator
from typing import Any

from gen.checks.objects.apiextensions.structural import described, json_schema
from gen.checks.objects.apiextensions.structure import INT_OR_STRING
from gen.checks.vocabulary import Scope
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import DUPLICATE_ENTRY
from gen.schema import Schema
from gen.schema.catalog import Catalog
from gen.values.field import Field
from gen.values.origins import plain


def check_default(node: Field, scope: Scope, catalog: Catalog) -> list[Diagnostic]:
    default = node["default"]
    judged = _as_judged(plain(node.mapping), [default.value])
    schema = Schema(json_schema(judged, closed=True, version=scope.version), catalog.definition)
    # The server does not look for repeats in a default's sets.
    misfits = [found for found in schema.check(default) if found.rule is not DUPLICATE_ENTRY]
    return misfits or [found for found in _broken_rules(default, node, scope) if found.is_error]


def _broken_rules(default: Field, node: Field, scope: Scope) -> Iterator[Diagnostic]:
    for field, schema in described(default, node) if scope.since(25) else ():
        if schema["x-kubernetes-validations"]:
            from gen.checks.objects.apiextensions.resource_rules import check_rules

            yield from check_rules(field, schema)


def _as_judged(node: Any, values: list[Any]) -> Any:
    """The part of a schema that the server applies to these values of a default."""
    if not isinstance(node, dict) or not values:
        return {}
    lists = [value for value in values if isinstance(value, list)]
    if lists and node.get("format") and node.get("type") == "string":
        return {}  # it takes any list for a string that has a format
    mappings = [value for value in values if isinstance(value, dict)]
    judged = {key: value for key, value in node.items() if key != INT_OR_STRING}
    judged["properties"] = {
        name: _as_judged(child, [each[name] for each in mappings if name in each])
        for name, child in (node.get("properties") or {}).items()
    }
    if node.get("items"):
        judged["items"] = _as_judged(node["items"], [item for each in lists for item in each])
    return judged

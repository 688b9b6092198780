"""The rules for a CustomResourceDefinition."""

from collections.abc import Iterator

from gen.checks.objects.apiextensions.structural import (
    schema_faults,
)
from gen.checks.vocabulary import choice, required, unique, valid_name
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_NAME
from gen.kube.names import service_name_problem
from gen.schema.catalog import Catalog
from gen.values.field import Field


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

"""What a server refuses in the schema of a CRD's version."""

from collections.abc import Iterator
from typing import NamedTuple

from gen.checks.objects.apiextensions.defaults import check_default
from gen.checks.objects.apiextensions.list_types import LIST_TYPE, MAP_KEYS, MAP_TYPE, check_merging
from gen.checks.objects.apiextensions.rule_costs import stated_size
from gen.checks.objects.apiextensions.rule_definitions import RULES, check_rules
from gen.checks.objects.apiextensions.structure import (
    EMBEDDED,
    INT_OR_STRING,
    PRESERVE,
    branches,
    check_branch,
    check_root,
    check_structure,
)
from gen.checks.vocabulary import Scope, choice, forbidden
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, UNKNOWN_FIELD, WRONG_TYPE
from gen.kube.go_patterns import pattern_problem
from gen.schema.catalog import Catalog
from gen.values.field import Field

_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_META = ("apiVersion", "kind", "metadata")
_MERGING = frozenset({LIST_TYPE, MAP_KEYS, MAP_TYPE})
# Keywords of JSON Schema that a CRD lacks. The first are refused even when empty.
_NEVER = ("$ref", "additionalItems", "dependencies")
_UNSUPPORTED = frozenset({*_NEVER, "$schema", "definitions", "id", "patternProperties", "uniqueItems"})
_HINTS = {"$ref": "write the schema out in its place", "uniqueItems": f"use {LIST_TYPE}: set"}
_NOT_BESIDE_STATUS = (
    *("allOf", "anyOf", "oneOf", "not", "default", "enum", "minProperties", "maxProperties"),
    *(EMBEDDED, INT_OR_STRING, MAP_TYPE),
)


class _Place(NamedTuple):
    """What a schema's surroundings mean for it."""

    branch: bool = False  # under allOf, anyOf, oneOf or not
    in_meta: bool = False  # in the apiVersion, kind or metadata of a resource
    in_map: bool = False  # the server does not look at the defaults under additionalProperties
    no_default: str = ""  # why it can have none
    has_old_self: bool = True  # an update can tell which stored value this one replaces
    copies: int | None = 1  # how often its value may stand in an object; None for no limit

    def within(self, collection: Field) -> "_Place":
        size = stated_size(collection.mapping)
        return self._replace(copies=None if size is None or self.copies is None else self.copies * size)


def check_schema(root: Field, holder: Field, scope: Scope, catalog: Catalog) -> Iterator[Diagnostic]:
    """`holder` is the version, or the spec of a v1beta1 CRD."""
    walk = _Walk(root, scope, catalog)
    found = list(walk.misfits(root))
    yield from found
    if any(each.is_error for each in found):
        return
    if root["nullable"]:
        yield from forbidden(root["nullable"], "at the root")
    if holder["subresources"]["status"].is_set:
        for key in _NOT_BESIDE_STATUS:
            if root[key].is_set and (root[key].value is not False or key == "default"):
                yield from forbidden(root[key], "at the root with the status subresource")
    found = [*(check_root(root) if walk.structural else ()), *walk.faults(root, _Place())]
    # Defaults and rules can be judged only against a sound schema.
    yield from found or walk.defaults_and_rules()


class _Walk:
    def __init__(self, root: Field, scope: Scope, catalog: Catalog) -> None:
        version = root.root["apiVersion"].text.rpartition("/")[2]
        self.structural = version == "v1" or root.root["spec"]["preserveUnknownFields"].value is False
        self._root, self._scope, self._catalog = root, scope, catalog
        self._meta = catalog.schema(f"apiextensions.{version}.JSONSchemaProps")
        self._defaults: list[Field] = []
        self._rules: list[tuple[Field, _Place]] = []

    def misfits(self, node: Field) -> Iterator[Diagnostic]:
        """The types under items and additionalProperties, where the CRD's own schema cannot see."""
        for key, value in node.mapping.items():
            if key == "properties":
                for _, child in node[key].items():
                    yield from self.misfits(child)
            elif key in ("items", "additionalProperties") and value is not None:
                yield from self._hidden_misfits(node[key], node["type"].text == "array")
        for branch in branches(node):
            yield from self.misfits(branch)

    def _hidden_misfits(self, child: Field, is_array: bool) -> Iterator[Diagnostic]:
        if isinstance(child.value, dict):
            for found in self._meta.check(child):
                # Here even a strict server drops an unknown key in silence.
                yield found._replace(rule=found.rule.as_warning()) if found.rule is UNKNOWN_FIELD else found
            yield from self.misfits(child)
        elif child.key == "items" or not isinstance(child.value, bool):
            dropped = child.key == "items" and not is_array and not len(child)
            rule = WRONG_TYPE.as_warning() if dropped else WRONG_TYPE
            yield child.report(rule, f"expected a schema, not {child.quoted}")

    def faults(self, node: Field, place: _Place) -> Iterator[Diagnostic]:
        keys = node.mapping
        yield from self._keywords(node, place)
        if self.structural:
            yield from check_branch(node) if place.branch else check_structure(node)
        if not _MERGING.isdisjoint(keys):
            yield from check_merging(node, self._scope)
        if keys.get("default") is not None and not place.branch:
            if place.no_default:
                yield from forbidden(node["default"], place.no_default)
            elif not place.in_map:
                self._defaults.append(node)
        if keys.get(RULES) and self._scope.since(25):  # before, a feature gate is off
            self._rules.append((node, place))
        for child, inner in self._children(node, place):
            yield from self.faults(child, inner)

    def _keywords(self, node: Field, place: _Place) -> Iterator[Diagnostic]:
        keys = node.mapping
        if keys.get("type") not in _TYPES:
            yield from choice(node["type"], _TYPES, "a type")
        for key in sorted(_UNSUPPORTED.intersection(keys)):
            if (keys[key] or key in _NEVER) and (self.structural or key != "$schema"):
                yield from forbidden(node[key], "in a CRD", _HINTS.get(key, "remove it"))
        if keys.get("properties") and keys.get("additionalProperties") is not True:
            hint = "remove it; the server drops or refuses unknown fields by itself"
            yield from forbidden(node["additionalProperties"], "beside properties", hint)
        if keys.get(PRESERVE) is False:
            yield node[PRESERVE].report(INVALID_VALUE, "it can only be true", "remove it")
        if place.in_meta and keys.get(EMBEDDED):
            yield from forbidden(node[EMBEDDED], "in a resource's metadata")
        if keys.get("pattern") and (problem := pattern_problem(keys["pattern"])):
            message = f"{node['pattern'].quoted} is not a regular expression that Go can read"
            yield node["pattern"].report(INVALID_VALUE, message, problem)

    def _children(self, node: Field, place: _Place) -> Iterator[tuple[Field, _Place]]:
        keys = node.mapping
        for name, child in node["properties"].items() if "properties" in keys else ():
            if name in _META and node is self._root:
                yield child, place._replace(in_meta=True, no_default=f"in the top-level {name}")
            else:
                yield child, place._replace(in_meta=True) if name in _META and keys.get(EMBEDDED) else place
        if isinstance(keys.get("items"), dict):
            place = place.within(node)
            yield node["items"], place if keys.get(LIST_TYPE) == "map" else place._replace(has_old_self=False)
        if isinstance(keys.get("additionalProperties"), dict):
            reason = "in a map of a resource's metadata" if place.in_meta else ""
            yield node["additionalProperties"], place.within(node)._replace(in_map=True, no_default=reason)
        for branch in branches(node):
            yield branch, place._replace(branch=True)

    def defaults_and_rules(self) -> list[Diagnostic]:
        """Of the schemas that `faults` has passed."""
        found: list[Diagnostic] = []
        for node, place in self._rules:
            resource = node is self._root or bool(node[EMBEDDED])
            found += check_rules(
                node, self._scope, resource=resource, has_old_self=place.has_old_self, copies=place.copies
            )
        return found or [
            each for node in self._defaults for each in check_default(node, self._scope, self._catalog)
        ]

"""Custom resources against the CRD in the same input."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gen.checks.objects.dispatch import check_objects
from gen.kube.manifest import Manifest
from gen.kube.versions import parse_version

STRING = {"type": "string"}
OPEN = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
EMBEDDED = OPEN | {"x-kubernetes-embedded-resource": True}
KEYED = {
    "type": "array",
    "items": {"type": "object", "required": ["a"], "properties": {"a": STRING}},
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["a"],
}
SPEC_SCHEMA = "spec.versions[0].schema.openAPIV3Schema.properties.spec"


def crd(spec):
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [
                {"name": "v1", "served": True, "storage": True, "schema": schema},
                {"name": "v0", "served": False, "storage": False, "schema": {"openAPIV3Schema": OPEN}},
            ],
        },
    }


def widget(spec, version="v1", **metadata):
    head = {"apiVersion": f"example.com/{version}", "kind": "Widget"}
    return {**head, "metadata": {"name": "a", **metadata}, "spec": spec}


def record(field, *required):
    return {"type": "object", "properties": {"a": field}, "required": list(required)}


def found(*bodies):
    problems = check_objects(list(map(Manifest, bodies)), parse_version("1.34"))
    return [f"{each.rule.id} {each.path}" for each in problems]


CASES = [
    (record(STRING), {"a": None}, []),
    (record(STRING), {"b": ""}, ["unknown-field spec.b"]),
    (record(STRING, "a"), {"a": None}, ["required-field spec.a"]),
    (record(STRING | {"nullable": True}, "a"), {"a": None}, []),
    (record(STRING | {"default": "x"}, "a"), {}, []),
    (record({"x-kubernetes-int-or-string": True}), {"a": 1}, []),
    (record({"x-kubernetes-int-or-string": True}), {"a": True}, ["wrong-type spec.a"]),
    (record(STRING) | OPEN, {"b": {"c": 1}}, []),
    (record(STRING) | OPEN, {"a": 1}, ["wrong-type spec.a"]),
    ({"type": "object", "additionalProperties": STRING}, {"a": None, "b": 1}, ["wrong-type spec.b"]),
    ({"type": "integer", "minimum": 1, "exclusiveMinimum": True}, 1, ["out-of-range spec"]),
    (STRING | {"pattern": "^a+$"}, "b", ["invalid-value spec"]),
    (STRING | {"pattern": r"^\p{L}[[:alpha:]]$"}, "ab", []),
    (STRING | {"oneOf": [{"format": "ipv4"}, {"format": "ipv6"}]}, "192.0.2.1", []),
    (EMBEDDED, {"apiVersion": "v1", "kind": "Pod", "spec": {}}, []),
    (EMBEDDED, {"apiVersion": "v1"}, ["required-field spec.kind"]),
    (OPEN | {"enum": [{"$ref": "#/$defs/a"}]}, {"$ref": "#/$defs/a"}, []),
    (KEYED, [{"a": "x"}, {"a": "x"}], ["duplicate-entry spec[1]"]),
]


@pytest.mark.parametrize(("schema", "spec", "expected"), CASES)
def test_a_resource_is_held_to_its_structural_schema(schema, spec, expected):
    assert found(widget(spec), crd(schema)) == expected


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (STRING | {"$ref": "other.json"}, f"conflicting-fields {SPEC_SCHEMA}.$ref"),
        (STRING | {"pattern": "("}, f"invalid-value {SPEC_SCHEMA}.pattern"),
        ({"type": "text"}, f"invalid-value {SPEC_SCHEMA}.type"),
        ({"type": "array", "items": 1}, f"wrong-type {SPEC_SCHEMA}.items"),
        ({"type": "array", "items": STRING | {"enum": 1}}, f"wrong-type {SPEC_SCHEMA}.items.enum"),
    ],
)
def test_a_broken_schema_is_blamed_on_the_crd_alone(schema, expected):
    assert found(crd(schema), widget([1])) == [expected]


def test_a_version_that_is_not_served_is_refused():
    assert found(crd(STRING), widget("", "v0")) == ["unserved-kind apiVersion"]


def test_metadata_is_checked_with_or_without_a_crd():
    body = widget("", labels={"a": "+"})
    assert found(body) == ["no-schema kind", "invalid-name metadata.labels.a"]
    assert found(crd(STRING), body) == ["invalid-name metadata.labels.a"]


def test_a_fault_keeps_its_line_when_defaults_are_added(gm):
    definition = crd({"type": "object", "properties": {"a": STRING | {"default": "x"}, "b": STRING}})
    text = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  b: 1\n---\n"
    [finding] = gm.diagnostics("validate", "-", stdin=text + json.dumps(definition))
    assert (finding["line"], finding["path"]) == (5, "spec.b")


KEYWORDS = st.sampled_from(
    [
        *("type", "items", "properties", "additionalProperties", "required", "enum", "default", "pattern"),
        *("not", "oneOf", "minimum", "maxLength", "multipleOf", "x-kubernetes-list-map-keys", "a"),
    ]
)
JSON = st.recursive(
    st.sampled_from([None, True, -1, 0, 1.5, "", "a", "[", "object", "array"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYWORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=100)
@given(st.sampled_from([OPEN, KEYED, STRING]), st.dictionaries(KEYWORDS, JSON, max_size=1), JSON)
def test_any_schema_gives_only_findings_within_the_specs(base, extra, spec):
    assert all(" spec" in each for each in found(crd(base | extra), widget(spec)))

"""Each short cut gives the results of the long way."""

import random
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gen
from gen.files import precompiled
from gen.kube.versions import parse_version
from gen.schema import Schema
from gen.schema.accept import accepts
from gen.schema.catalog import catalog_for
from gen.schema.explain import explain
from gen.sources.jinja.built_in import BuiltInSandbox
from gen.values.field import Field
from gen.values.origins import plain

SCALARS = (
    st.none() | st.booleans() | st.integers(-2, 3) | st.sampled_from([0.5, 1.5, "", "a", "a\n", "B", "1Gi"])
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("aB"), inner)
)
TYPES = st.sampled_from(["null", "boolean", "integer", "number", "string", "array", "object"])
BOUNDS = (
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
)


def schemas(inner):
    return st.fixed_dictionaries(
        {},
        optional={
            "items": inner,
            "additionalProperties": inner | st.booleans(),
            "propertyNames": inner,
            "properties": st.dictionaries(st.sampled_from("aB"), inner),
            "anyOf": st.lists(inner, min_size=1, max_size=2),
        },
    )


KEYWORDS = st.one_of(
    st.tuples(st.just("type"), TYPES | st.lists(TYPES, min_size=1, unique=True)),
    st.tuples(st.just("enum"), st.lists(SCALARS)),
    st.tuples(st.just("const"), SCALARS),
    st.tuples(st.sampled_from(BOUNDS), st.integers(0, 2)),
    st.sampled_from([("pattern", "^[a-z]$"), ("format", "quantity"), ("required", ["a"])]),
)
SCHEMAS = st.recursive(st.lists(KEYWORDS, max_size=2).map(dict), schemas, max_leaves=4)


def agree(schema, value):
    return accepts(value, schema.root, schema.definition) == (not explain(schema, Field(value)))


@given(SCHEMAS, st.lists(VALUES, min_size=5, max_size=5))
def test_the_fast_validator_agrees_with_jsonschema_on_each_keyword(root, values):
    assert all(agree(Schema(root), value) for value in values)


@pytest.mark.parametrize(
    ("root", "value"), [({"not": {}}, 1), ({"uniqueItems": True}, [[], []]), ({"const": [1]}, [True])]
)
def test_what_it_cannot_judge_is_left_to_jsonschema(root, value):
    assert Schema(root).check(Field(value))


def test_the_fast_validator_agrees_with_jsonschema_on_changed_objects(project):
    catalog, rng = catalog_for(parse_version("1.34")), random.Random(0)
    for original in gen.render(project / "examples/every-addon.yaml").objects * 10:
        body = holder = plain(original)
        schema = catalog.schema(catalog.kind(body["apiVersion"], body["kind"]).definition)
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.9):
                break
            holder = holder[key]
        holder[key] = rng.choice([None, "", "x", 1, 2**40, 0.5, True, [], {}, {"x": "y"}])
        assert agree(schema, body), body


def test_a_compiled_template_is_used_until_its_source_changes(tmp_path, monkeypatch):
    template = tmp_path / "a.j2"
    template.write_text("old\n")
    precompiled.store(*BuiltInSandbox(tmp_path).precompile(template, "old\n"))
    with monkeypatch.context() as patch:
        patch.delattr("jinja2.Environment._parse")
        assert BuiltInSandbox(tmp_path).run("a.j2", {}) == "old\n"
    template.write_text("new\n")
    assert BuiltInSandbox(tmp_path).run("a.j2", {}) == "new\n"


def test_a_damaged_result_of_the_build_is_passed_over(project, tmp_path):
    path = tmp_path / "addon.yaml"
    shutil.copy(project / "templates/kubelet/addon.yaml", path)
    stored, _ = precompiled.precompile_yaml(path)
    precompiled.store(stored, '{"stored": true}')
    assert precompiled.shipped_yaml(path) == {"stored": True}
    stored.write_bytes(stored.read_bytes()[:5])
    assert precompiled.shipped_yaml(path)["kind"] == "Addon"

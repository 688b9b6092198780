"""The schema for editors marks nothing that we take."""

import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor

from gen.addons.library import Library
from gen.config.reference import editor_schema
from gen.config.settings import settings_schema
from gen.diagnostics import Source
from gen.files.yaml import read_only_document
from gen.files.yaml.scalars import resolve_number
from gen.kube.versions import Version
from gen.schema.accept import accepts
from gen.schema.catalog import catalog_for, newest_version, oldest_version
from gen.schema.graph import types_of
from gen.schema.spellings import in_any_spelling
from tests.project.test_docs import ROOT, configs

EXAMPLES = sorted(path for path in ROOT.glob("examples/**/*.yaml") if "addons" not in path.parts)
WORDS = ["2", "0", "-1", "+3", "1.5", "2.0", "1e3", "1_000", "0x1F", "0o17", "017", "0b11", "1.30", ".inf"]
WORDS += ["true", "False", "yes", "off", "N", "2026-01-31", "word", "5s"]


class _NoDates(SafeConstructor):
    """Editors read YAML 1.2, which has none."""


_NoDates.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def as_an_editor_reads(text):
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _NoDates
    return json.loads(json.dumps(yaml.load(text)))


def readings(text):
    return read_only_document(Source("", f"a: {text}"))["a"], as_an_editor_reads(text)


@pytest.fixture(scope="module")
def editor():
    return jsonschema.Draft202012Validator(editor_schema(Library().find()))


@pytest.mark.parametrize(
    "text", [*configs(), *(pytest.param(path.read_text(encoding="utf-8"), id=path.name) for path in EXAMPLES)]
)
def test_editors_take_each_example_and_each_config_in_the_docs(editor, text):
    editor.validate(as_an_editor_reads(text))


def scalar_fields(schema, node, path, seen):
    """The way to each scalar of a schema. A shape that comes again is passed over."""
    node = schema.resolved(node)
    if (key := (path[-1:], json.dumps(node, sort_keys=True))) in seen:
        return
    seen.add(key)
    if {*types_of(schema.shaped(node, "scalar"))} - {"object", "array", "null"}:
        yield path, node
    mapping = schema.shaped(node, "object")
    for step in [*mapping.get("properties", ()), "name", 0]:
        if child := schema.child(node, step):
            yield from scalar_fields(schema, child, (*path, step), seen)


def test_editors_take_each_scalar_that_we_would_type_in_any_minor(editor):
    spellings = {text: readings(text) for word in WORDS for text in (word, f'"{word}"')}
    seen, judged, marked = set(), set(), []
    for minor in range(oldest_version().minor, newest_version().minor + 1):
        catalog = catalog_for(Version(1, minor))
        schemas = {("addons", name): addon.schema(catalog) for name, addon in Library().find().items()}
        for start, schema in {(): settings_schema(catalog), **schemas}.items():
            for path, node in scalar_fields(schema, schema.root, start, seen):
                shape = json.dumps(node | {"description": "", "default": ""}, sort_keys=True)
                names = (each for each in node.get("enum", ()) if each)
                typed = (each if str(each).isalnum() else json.dumps(each) for each in names)
                choices = {text: readings(text) for text in map(str, typed)}
                taken = [
                    (text, theirs)
                    for text, (ours, theirs) in (spellings | choices).items()
                    if accepts(schema.typed(ours, node), node, schema.definition)
                ]
                for text, value in taken[:1] if shape in judged else taken:
                    layer = value
                    for step in reversed(path):
                        layer = [layer] if step == 0 else {step: layer}
                    marked += [] if editor.is_valid(layer) else [(minor, path, text)]
                judged.add(shape)
    assert len(judged) > 50
    assert marked == []


@given(st.text("0123456789_.+-eExob", min_size=1, max_size=6).filter(lambda text: text[0] != "_"))
def test_editors_take_any_text_that_we_read_as_a_number(text):
    if resolve_number(text) is not None:
        jsonschema.validate(text, in_any_spelling({"type": "number"}))


@pytest.mark.parametrize(
    "text",
    [
        "nodePools: {a: {count: many}}",
        "nodePools: {a: {count: -1}}",
        "nodePools: {a: {fake: maybe}}",
        "nodePools: {a: {role: 2}}",
        "nodePools: {a: {labels: {b: [c]}}}",
        "apiVersion: v1",
    ],
)
def test_editors_still_mark_what_no_spelling_explains(editor, text):
    assert not editor.is_valid(as_an_editor_reads(text))

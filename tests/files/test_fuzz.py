"""Our own parsers take any input: they give a result or a refusal. FUZZ_EXAMPLES=20000 makes a long run."""

import contextlib
import json
import os
from pathlib import PurePosixPath
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gen.config.overrides import apply_override
from gen.diagnostics import InputError, Source
from gen.files.yaml import Dialect, read_documents, write_document
from gen.kube.cron import check_schedule
from gen.kube.manifest import Manifest
from gen.kube.quantities import parse_quantity
from gen.kube.selectors import parse_selector, selects
from gen.kube.taints import parse_taint
from gen.output import diagnostics as report
from gen.output.index import parse_index
from gen.pipeline.patches import apply_patches
from gen.schema.catalog import catalog_for
from gen.values.field import Document
from gen.values.origins import plain

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "100")))


def texts(words, *more):
    """A grammar's own words in any order reach much further than random characters alone."""
    odd = ["9" * 5000, "\u0663", "\u00b2", "\0", "\x85", "\u2028", "\ufeff", "\U0001f600", "\t", "\n", " "]
    own = st.sampled_from([*words.split(), *more])
    word = st.one_of(own, st.sampled_from(odd) | st.characters(codec="utf-8"), own.map(str), own.map(str))
    return st.lists(word, max_size=14).map("".join)


@contextlib.contextmanager
def refusing():
    """A refusal is a fine result, if it can be shown in each style."""
    try:
        yield
    except InputError as error:
        for style in (report.as_text, report.json_parts, report.as_github):
            "".join(style(error.diagnostics)).encode()


YAML = texts(
    r"""a 1 0x 0o7 .5 1e999 .inf ~ [ ] { } , " ' \ \u \ud83d \U9 \x | >- |9 # %TAG ! *a << !<""",
    *[
        "a: ",
        ": ",
        "- ",
        "? ",
        "\n",
        "\n  ",
        "\n---\n",
        "\n...\n",
        "&a ",
        "<<: ",
        "%YAML 1.1\n",
        "%YAML 1.3\n",
    ],
    *[f"!!{tag} " for tag in ("int", "float", "null", "binary", "str", "set")],
)
KEYS = st.sampled_from(
    [
        *["name", "spec", "containers", "ports", "containerPort", "metadata", "finalizers", "data"],
        *["$patch", "$retainKeys", "$deleteFromPrimitiveList/finalizers"],
        *["$setElementOrder/containers", "$setElementOrder/finalizers"],
    ]
)
SCALARS = st.sampled_from([None, True, 80, 1.5, "", "a", "b", "delete", "replace", "name"])


def trees(keys, scalars):
    return st.recursive(
        scalars,
        lambda each: st.lists(each, max_size=3) | st.dictionaries(keys, each, max_size=3),
        max_leaves=8,
    )


TREES = trees(KEYS, SCALARS)
POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "a", "finalizers": ["a", "b"]},
    "spec": {"containers": [{"name": "a", "ports": [{"containerPort": 80}]}, {"name": "b"}]},
}


@pytest.mark.parametrize("dialect", Dialect)
@fuzz
@given(text=YAML)
def test_yaml_gives_json_values_or_a_refusal(dialect, text):
    with refusing():
        documents = list(read_documents(Source("in.yaml", text), dialect))
        assert json.dumps(documents, allow_nan=False, ensure_ascii=False).encode()


@fuzz
@given(
    value=trees(YAML.map(lambda key: key[:80]), YAML | st.integers(-(2**63), 2**63) | st.booleans()),
    as_json=st.booleans(),
)
def test_what_is_written_is_read_back(value, as_json):
    text = (json.dumps if as_json else write_document)({"a": value})
    assert list(read_documents(Source("in.yaml", text), Dialect.KUBECTL)) == [{"a": value}]


@fuzz
@given(texts("0 1 9 . + - e E i m n k Ki Mi Ei e999 e-999"))
def test_a_quantity_keeps_its_sign(text):
    with contextlib.suppress(ValueError):
        amount = parse_quantity(text)
        assert amount <= 0 if text.startswith("-") else amount >= 0


@fuzz
@given(texts("a b.io / = : - :NoSchedule :NoExecute"))
def test_a_taint_is_read_back_from_its_text(text):
    try:
        taint = parse_taint(text)
    except ValueError:
        return
    assert parse_taint(str(taint)) == taint


@fuzz
@given(texts("a 1 b.io/c , ( ) = == != ! < >", " in ", " notin "))
def test_a_selector_can_be_matched(text):
    try:
        requirements = parse_selector(text)
    except ValueError:
        return
    assert selects(requirements, {"a": "1"}) == all(each.matches({"a": "1"}) for each in requirements)


@fuzz
@given(st.lists(texts("* ? / - , 0 7 60 jan SUN TZ= @daily @every 1h"), min_size=1, max_size=5).map(" ".join))
def test_a_schedule_is_refused_in_our_own_words(text):
    try:
        check_schedule(text)
    except ValueError as error:
        message = str(error)
    else:
        return
    assert "int()" not in message
    assert "integer string" not in message


@fuzz
@given(texts(r'a b c . .a .b [0] [1] [2] [x.y] [ ] " \ extends patches'), YAML)
def test_set_leaves_the_config_below_it_alone(path, value):
    config = {"a": [{"b": "1"}], "b": {"a": ["x"], "b": None}, "c": "text"}
    before = plain(config)
    with refusing():
        assert isinstance(apply_override(config, f"{path}={value}"), dict)
    assert config == before


def check_patch(kind, patch):
    text = json.dumps({"patches": [{"target": {"kind": "Pod"}, kind: patch}]})
    [settings] = read_documents(Source("config.yaml", text), Dialect.CONFIG)
    config = SimpleNamespace(field=Document(settings), catalog=catalog_for(None))
    pod = Manifest(plain(POD))
    patched, problems = apply_patches([pod], config)
    assert pod.body == POD
    assert all(isinstance(each.body, dict) for each in patched)
    assert bool(report.as_text(problems)) == bool(problems)


PARTS = st.dictionaries(KEYS, TREES, max_size=3)
CONTAINERS = st.lists(PARTS.map(lambda part: {"name": "a"} | part) | TREES, max_size=3)


@fuzz
@given(PARTS, CONTAINERS, PARTS, PARTS)
def test_a_strategic_merge_leaves_its_target_alone(metadata, containers, spec, root):
    check_patch("merge", {"metadata": metadata, "spec": {"containers": containers} | spec} | root)


POINTERS = st.tuples(
    st.sampled_from(["", "/spec", "/spec/containers", "/spec/containers/0", "/metadata/name"]),
    st.sampled_from(["", "", "/", "/0", "/1", "/2", "/-", "/-1", "/01", "/name", "/ports/0", "/~", "/~1"]),
).map("".join)
OPERATIONS = st.fixed_dictionaries(
    {"op": st.sampled_from(["add", "remove", "replace", "move", "copy", "test"]), "path": POINTERS},
    optional={"from": POINTERS, "value": TREES},
)


@fuzz
@given(st.lists(OPERATIONS, min_size=1, max_size=4))
def test_a_json_patch_leaves_its_target_alone(operations):
    check_patch("json", operations)


@fuzz
@given(
    st.sampled_from(["file nodes/", "file manifests/", "file ", "cluster ", "sha256 ", ""]),
    texts(r"a / /a . .. ../ \ .yaml # C:", "\nfile nodes/a/", "\ncluster "),
)
def test_an_index_names_nothing_outside_its_folder(start, rest):
    with refusing():
        index = parse_index(Source(".genmanifests", f"format 1\n{start}{rest}"))
        for path in map(PurePosixPath, index.files | index.clusters):
            assert path.parts
            assert not path.is_absolute()
            assert ".." not in path.parts
        assert parse_index(Source(".genmanifests", index.text())) == index

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gen.diagnostics import InputError, Source
from gen.files.yaml import Dialect, read_documents, write_document

JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.text() | st.text("a \n#:-'\"\t"),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=8), inner, max_size=4),
)


def read(text, dialect=Dialect.KUBECTL):
    return list(read_documents(Source("file", text), dialect))


@given(JSON)
def test_what_is_written_reads_back(value):
    assert read(write_document({"value": value})) == [{"value": value}]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("yes", True),
        ("n", False),
        ("0644", 420),
        ("0o17", 15),
        ("0X1F", 31),
        ("1_000", 1000),
        ("1.30", 1.3),
        ("1e3", 1000),
        ("089", 89),
        ("2024-13-45", "2024-13-45"),
        ("12:30", "12:30"),
        ("0x_", "0x_"),
        ("=", "="),
        ("<<", "<<"),
        ("!!str 1", "1"),
        ("[http://x:80]", ["http://x:80"]),
        ('[a:b, "\\uf8ff"]', ["a:b", "\uf8ff"]),
        ('[a:b, "c:d", {"e":1, f: g:h}]', ["a:b", "c:d", {"e": 1, "f": "g:h"}]),
        (r'"\ud83d\ude00"', "\U0001f600"),
        ("{y: 1, 2: 3}", {"true": 1, "2": 3}),
    ],
)
def test_scalars_are_read_as_kubectl_reads_them(typed, value):
    [document] = read(f"key: {typed}\n")
    assert document == {"key": value}
    assert isinstance(document["key"], type(value))


def test_a_merge_wins_for_kubectl_and_loses_in_a_config():
    text = "b: &b {a: x}\nc: {a: z, <<: *b}\n"
    assert read(text)[0]["c"] == {"a": "x"}
    assert read(text, Dialect.CONFIG)[0]["c"] == {"a": "z"}


def test_a_repeated_key_is_found_beside_a_merge():
    with pytest.raises(InputError, match="stands twice"):
        read("b: &b {a: 1}\nc: {<<: *b, d: 1, d: 2}\n", Dialect.CONFIG)


def test_origins_count_lines_across_documents():
    assert str(read("a: 1\n---\n# note\nb:\n  - c\n")[1]["b"][0].origin) == "file:5:5"


@pytest.mark.parametrize(
    "text", ["256Gi", "--flag=value", "a.io/b:v1", "10.0.0.0/8", "30s", "two words", "10%"]
)
def test_everyday_strings_are_written_without_quotes(text):
    assert write_document([text]) == f"- {text}\n"


def test_lines_are_written_as_a_block_where_that_is_exact():
    assert write_document({"a": "x\n\n  y\n", "b": "x\ny", "c": "x \ny"}) == (
        'a: |\n  x\n\n    y\nb: |-\n  x\n  y\nc: "x \\ny"\n'
    )

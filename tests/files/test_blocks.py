"""Reading a line at a time gives what the parser gives. FUZZ_EXAMPLES=20000 makes a long run."""

import os
import random
from pathlib import Path

import pytest

from gen.diagnostics import InputError, Source
from gen.files import limits
from gen.files.yaml import Dialect, blocks, read_documents, reader
from gen.values.origins import origin_of

WORDS = r"""
    a 1 -1 0x1 1e3 .5 1_0 .inf -.inf no ~ null "" '' 'a"b' 'a''b' "a\n" "a 'a a" a' [a, b] {} [] [a:b] &x *x
    !x !!map #c a#c a:b a: - --a --- ... << é "a"#c %a @a $(a) /a a,b "\ud83d\ude00" | | |- |- |+ |2 > >-
"""
VALUES = [
    *WORDS.split(),
    *["a b", '"a b"', "[a, b]", "{a: 1}", "{a: 1, a: 2}", "&x a", "!!str 1", "a #c", "a: b", "a :b", "- a"],
    *["? a", ": a", "a  b", " a", "a ", '"a" #c', '"a" b', '"a": b', "| #c", "", "", ""],
    *[
        """["a, b",'c]', 1, no, null, 1.5]""",
        "[a,b]",
        "[a, ]",
        "[ a]",
        "[a b]",
        "[a] #c",
        "[.inf]",
        "[a, [b]]",
    ],
    *["a\tb", "\ta", "a\x85b", "\ufeffa", "a\0"],
]
KEYS = [*(letter + end for letter in "abcdefghijklm" for end in ("", "x", "/z")), "on", '"q"', "<<", "1"]


def lines_of(chance, margin, depth=0):
    """A block that is mostly well-formed, with odd values and lines that stand a little off."""
    in_list = depth and chance.random() < 0.35
    for _ in range(chance.randint(1, 3)):
        key = "" if in_list and chance.random() < 0.5 else f"{chance.choice(KEYS)}: "
        head = " " * margin + ("- " if in_list else "") + key
        inner = margin + (2 if in_list and key else 0)
        if key and depth < 3 and chance.random() < 0.3:
            yield head.rstrip() + chance.choice(["", "", "", " ", " #c"])
            yield from lines_of(chance, inner + chance.choice([2, 2, 2, 1, 4, 0]), depth + 1)
        else:
            value = chance.choice(VALUES) if chance.random() < 0.4 else "word"
            yield head + value
            if value.startswith(("|", ">")) or chance.random() < 0.05:
                inner += chance.randint(1, 3)
                for _ in range(chance.randint(0, 4)):
                    off = chance.choice([0, 0, 0, 0, 1, 2, -1, -2, -9])
                    yield " " * (inner + off) + chance.choice(["t", "t", "", "#c", chance.choice(VALUES)])
        if chance.random() < 0.06:
            yield " " * chance.randint(0, 6) + chance.choice(["", "#c", "\t", chance.choice(VALUES)])


def in_full(value):
    if isinstance(value, dict):
        content = [(in_full(key), in_full(item)) for key, item in value.items()]
    else:
        content = list(map(in_full, value)) if isinstance(value, list) else value
    return type(value), origin_of(value), content


def outcome(source, origins):
    warnings = []
    try:
        documents = read_documents(source, Dialect.KUBECTL, warnings=warnings, origins=origins)
        return list(map(in_full, documents)), warnings
    except InputError as error:
        return error.diagnostics


@pytest.fixture
def share_read_by_lines(monkeypatch):
    """Holds both ways to the same outcome for each text, and tells how often the quick one sufficed."""
    read_blocks, results = blocks.read_blocks, []

    def recorded(*args):
        results.append(read_blocks(*args))
        return results[-1]

    def compare(texts, origins=True):
        for text in texts:
            source = Source("in.yaml", text)
            monkeypatch.setattr(blocks, "read_blocks", lambda *_: None)
            expected = outcome(source, origins)
            monkeypatch.setattr(blocks, "read_blocks", recorded)
            assert outcome(source, origins) == expected, text
        return sum(map(bool, results)) / len(results)

    return compare


@pytest.mark.parametrize("origins", [True, False])
def test_on_odd_texts(share_read_by_lines, origins):
    chance = random.Random(origins)
    texts = (
        chance.choice(["", "", "---\n", "--- #c\n", "#c\n---\n", "--- "])
        + "\n".join(lines_of(chance, chance.choice([0, 0, 0, 1])))
        + chance.choice(["\n"] * 9 + [""])
        for _ in range(20 * int(os.environ.get("FUZZ_EXAMPLES", "100")))
    )
    assert share_read_by_lines(texts, origins) > 0.25


def test_on_the_corpus(share_read_by_lines):
    files = sorted((Path(__file__).parents[1] / "corpus").rglob("*.yaml"))
    assert share_read_by_lines(file.read_text() for file in files) > 0.9


@pytest.mark.parametrize("last", ["a: b", "- a", "- a: b", "a: [[b]]", "- a: [b]", "- - - b"])
def test_around_the_limit_of_nesting(share_read_by_lines, last):
    texts = (
        "".join(f"{' ' * level}a:\n" for level in range(depth)) + f"{' ' * depth}{last}\n"
        for depth in range(limits.NESTING - 5, limits.NESTING + 2)
    )
    assert 0 < share_read_by_lines(texts) < 1


@pytest.mark.parametrize(("start", "part"), [("b", " b"), ("|\n  b", "\n  b"), ("|+\n  b", "\n")])
def test_around_the_longest_value(share_read_by_lines, start, part):
    sizes = (blocks._MOST // 2, *range(blocks._MOST - 2, blocks._MOST + 2))
    assert share_read_by_lines(f"a: {start}{part * size}\nc: d\n" for size in sizes) > 0


def test_the_parser_gets_only_what_is_not_simple(monkeypatch):
    parsed, quick_events = [], reader.quick_events
    monkeypatch.setattr(reader, "parse", None)
    monkeypatch.setattr(reader, "quick_events", lambda text: parsed.append(text) or quick_events(text))
    text = """\
--- # a comment
spec:
  containers:
  - env: [{name: a}]
    args: [a, b]
    image: "a:1"  # another

    ports:
      - 80
  script: |
    one
      two
"""
    container = {"env": [{"name": "a"}], "args": ["a", "b"], "image": "a:1", "ports": [80]}
    assert list(read_documents(Source("in.yaml", text), Dialect.KUBECTL)) == [
        {"spec": {"containers": [container], "script": "one\n  two\n"}}
    ]
    assert parsed == ["    env: [{name: a}]\n"]

import pytest

from gen.kube.corefile import CorefileError, parse_corefile, parse_zone, tokens


def outline(directives):
    return [
        (each.name.text, [word.text for word in each.arguments], outline(each.block)) for each in directives
    ]


def test_words_know_their_places():
    assert list(tokens('\ufeffa "b \\" #\nc" d# e\r\n\tf{')) == [
        ("a", 1, 1, True, 0),
        ('b " #\nc', 1, 3, False, 0),
        ("d", 2, 4, False, 10),
        ("f{", 3, 2, True, 19),
    ]


def test_snippets_are_written_out_and_files_are_listed():
    corefile = parse_corefile(
        "(s) { log\n}\na,\nb:54 {\n import s\n import *.conf\n cache 3 {\n prefetch 1\n }\n}"
    )
    (server,) = corefile.servers
    assert [parse_zone(key.text) for key in server.keys] == [("dns", "a", "53"), ("dns", "b", "54")]
    assert outline(server.directives) == [("log", [], []), ("cache", ["3"], [("prefetch", ["1"], [])])]
    assert [word.text for word in corefile.imports] == ["*.conf"]


def test_an_only_server_needs_no_braces():
    assert outline(parse_corefile(".\nlog\n").servers[0].directives) == [("log", [], [])]


@pytest.mark.parametrize("text", [". {\n cache {\n }", ". {\n}\n}"])
def test_a_brace_that_coredns_overlooks_is_noted(text):
    assert "do not balance" in str(parse_corefile(text).overlooked)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (". {\n log", "never closed"),
        ("(s) {", "never closed"),
        (". { log }", "a line of its own"),
        ("a, {\n}", "no zone follows"),
        ("import a b", "one argument"),
        ("(s) {\n}\n(s) {\n}", "defined already"),
        ("(s) {\n import s\n}\nimport s", "never ends"),
        pytest.param("a { " * 2000, "too deeply", id="deep"),
    ],
)
def test_bad_syntax_is_refused(text, words):
    with pytest.raises(CorefileError, match=words):
        parse_corefile(text)

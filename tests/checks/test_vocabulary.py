import pytest

from gen.checks import vocabulary as v
from gen.kube.names import dns_label_problem
from gen.kube.networks import parse_ip
from gen.kube.versions import Version
from gen.values.field import Field


def faults(check, value):
    scope = v.Scope(Version(1, 30))
    return [(found.path, found.rule.id) for found in check(Field(value), scope)]


@pytest.mark.parametrize(
    ("word", "args", "options", "good", "bad"),
    [
        (v.required, (), {}, "a", ""),
        (v.in_range, (0, 1), {}, 0.5, 1.5),
        (v.duration_in_range, ("1s", "5m"), {}, "0s", "6m"),
        (v.choice, (("a",), "a letter"), {}, "", "b"),
        (v.choice, (("a",), "a letter"), {"even_empty": True}, "a", ""),
        (v.parsed, (parse_ip, "an address"), {}, "::1", ""),
        (v.optional_name, (dns_label_problem,), {}, "", "A"),
        (v.int_or_percent, (), {"capped": False}, "200%", -1),
    ],
)
def test_a_word_says_the_same_directly_and_in_a_table(word, args, options, good, bad):
    check = word(*args, **options)
    [direct] = word(Field(bad), *args, **options)
    assert faults(check, bad) == [("", direct.rule.id)]
    assert faults(check, good) == []


def test_zero_is_a_value_in_fields_and_the_default_in_settings():
    table = {"a": v.in_range(1)}
    assert faults(v.fields(table), {"a": 0}) == [("a", "out-of-range")]
    assert faults(v.settings(table), {"a": 0}) == []
    assert faults(v.settings({"a.b": v.in_range(1)}), {"a": {"b": -1}}) == [("a.b", "out-of-range")]

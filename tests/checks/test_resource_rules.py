"""CEL rules, formats and patterns in custom resources, and what is said when they cannot be run."""

import json
import subprocess
import sys

import pytest

from gen.checks.objects.dispatch import check_objects
from gen.kube.manifest import Manifest
from gen.kube.versions import parse_version
from gen.schema.stand_ins import stand_in
from tests.checks.resource_cases import CASES, INTEGER, PAIR, STRING, array, formatted, record, ruled
from tests.checks.test_custom_resources import crd, found, widget


def findings(schema, spec, version="1.34"):
    return list(check_objects([Manifest(crd(schema)), Manifest(widget(spec))], parse_version(version)))


@pytest.mark.parametrize(("schema", "valid", "invalid"), CASES)
def test_a_value_gets_the_servers_verdict(schema, valid, invalid):
    for value in valid:
        assert findings(schema, value) == [], value
    for value in invalid:
        assert {(each.is_error, each.subject.split()[0]) for each in findings(schema, value)} == {
            (True, "Widget")
        }, value


def test_a_broken_rule_has_its_own_message_and_field():
    schema = ruled(PAIR, "self.a < self.b", messageExpression="'b is ' + string(self.b)", fieldPath=".a")
    [finding] = findings(schema, {"a": 2, "b": 1})
    assert (finding.rule.id, finding.path, finding.message) == ("cel-rule", "spec.a", "b is 1")


def test_a_message_that_cannot_be_worked_out_gives_way_to_the_plain_one():
    [finding] = findings(ruled(PAIR, "has(self.a)", messageExpression="string(self.a)", message="set a"), {})
    assert finding.message == "set a"


def test_a_rule_at_the_root_sees_the_name_also_when_it_is_generated():
    definition = crd(STRING)
    root = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    root |= ruled({}, "self.metadata.name.startsWith(self.spec)")
    assert found(definition, widget("a"), widget("b") | {"metadata": {"generateName": "b-"}}) == []
    assert found(definition, widget("b")) == ["cel-rule "]


@pytest.mark.parametrize(
    ("schema", "spec"),
    [
        (ruled(array(INTEGER), "self.all(i, v, v > i)"), [1]),
        (ruled(record(a=STRING, b=STRING), "self.b == 'x' || quantity(self.a).isInteger()"), {"a": "1"}),
        (ruled(record(a=STRING, b=STRING), "self.b == 'x' || isSemver(self.a, true)"), {"a": "1"}),
        (ruled(array(INTEGER) | {"x-kubernetes-list-type": "set"}, "self == [1, 2]"), [2, 1]),
        (ruled(record(a=STRING), "self.a == 'x'"), {"a": "${NAME}"}),
        (STRING | {"not": {"pattern": r"\p{Letter}"}}, "1"),
    ],
)
def test_what_cannot_be_run_is_not_checked(schema, spec):
    assert [each.rule.id for each in findings(schema, spec)] == ["not-checked"]


def test_a_variable_excuses_only_the_rules_that_read_it():
    schema = ruled(record(a=STRING, b=STRING), "self.b == 'x'")
    assert [each.rule.id for each in findings(schema, {"a": "${NAME}", "b": "y"})] == ["cel-rule"]


def test_a_rule_does_not_judge_the_stand_in_for_a_secret():
    assert findings(ruled(record(a=STRING), "self.a == 'x'"), {"a": f"{stand_in('KEY', 0)}"}) == []


def test_formats_and_rules_depend_on_the_version():
    assert findings(formatted("k8s-short-name"), "A", "1.35") != []
    assert findings(ruled(STRING, "self == 'a'"), "b", "1.24") == []


@pytest.mark.parametrize("schema", [ruled(STRING, "self == 'a'"), STRING | {"pattern": "a"}])
def test_without_the_libraries_a_resource_is_not_checked(schema, tmp_path):
    (tmp_path / "a.yaml").write_text(f"{json.dumps(crd(schema))}\n---\n{json.dumps(widget('b'))}")
    program = (
        "import sys; sys.modules.update(re2=None, cel_expr_python=None)\n"
        "import gen; print(*(each.rule for each in gen.validate(sys.argv[1])))"
    )
    command = [sys.executable, "-c", program, tmp_path / "a.yaml"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "not-checked\n"

"""CustomResourceDefinitions themselves."""

import pytest

from gen.checks.objects.dispatch import check_objects
from gen.kube.manifest import Manifest
from gen.kube.versions import parse_version
from tests.checks.crd_cases import CASES, SPEC, STRING, array, crd, field, record, ruled


def found(body, version="1.34"):
    return list(check_objects([Manifest(body)], parse_version(version)))


@pytest.mark.parametrize(("body", "expected"), CASES)
def test_a_crd_has_the_error_that_a_server_finds(body, expected):
    rule, _, end = expected.partition(" ")
    errors = [(each.rule.id, each.path[-len(end) :]) for each in found(body) if each.is_error]
    assert errors == ([(rule, end)] if expected else [])


def test_a_misspelt_field_in_a_rule_gets_a_hint():
    [error] = found(field(ruled(SPEC, "self.ports.all(p, p.numbr > 0)")))
    assert "numbr" in error.message
    assert "number" in error.hint


def test_a_keyword_that_the_server_drops_in_silence_is_a_warning():
    [warning] = found(field(array(STRING | {"maxLenght": 1})))
    assert (warning.rule.id, warning.is_error) == ("unknown-field", False)


def test_a_word_of_cel_needs_its_escape_in_older_versions():
    [error] = found(field(ruled(SPEC, "self.namespace != ''")), "1.29")
    assert error.hint == "write __namespace__"


def test_a_beta_crd_needs_no_structural_schema_unless_it_prunes():
    body = crd() | {"apiVersion": "apiextensions.k8s.io/v1beta1"}
    del body["spec"]["versions"][0]["schema"]
    body["spec"]["validation"] = {"openAPIV3Schema": record(a={"minimum": 1})}
    assert not any(each.is_error for each in found(body, "1.18"))
    body["spec"]["preserveUnknownFields"] = False
    assert [each.rule.id for each in found(body, "1.18") if each.is_error] == ["required-field"]

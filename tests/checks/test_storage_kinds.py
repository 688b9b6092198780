"""Volumes, quotas, limit ranges and devices. A case is an object and all the errors in it."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML

from gen.checks.objects.dispatch import check_objects
from gen.kube.manifest import Manifest
from gen.kube.versions import parse_version

CASES = YAML(typ="safe").load(Path(__file__).with_name("storage_cases.yaml"))


@pytest.mark.parametrize("name", CASES)
def test_an_object_has_these_errors(name):
    body = {"metadata": {"name": "a"}, **CASES[name]}
    expected, version = body.pop("errors"), parse_version(f"1.{body.pop('minor', 34)}")
    found = check_objects([Manifest(body)], version)
    assert sorted(f"{each.rule.id} {each.path}" for each in found if each.is_error) == sorted(expected)

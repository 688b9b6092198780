"""`validate --crds`."""

import json

import pytest

import gen
from tests.checks.resource_cases import INTEGER, STRING, record, ruled
from tests.checks.test_custom_resources import crd, widget

ONLY_A = crd(ruled(STRING, "self == 'a'"))


@pytest.fixture
def write(tmp_path):
    def write(name, *bodies):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text("\n---\n".join(map(json.dumps, bodies)))
        return path

    return write


def rules(paths, crds):
    return [each.rule for each in gen.validate(paths, crds=crds)]


def test_a_list_from_kubectl_on_standard_input_gives_the_schemas(gm, write):
    live = ONLY_A | {"status": {"storedVersions": ["v1"]}}
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": [live], "metadata": {}})
    [found] = gm.diagnostics("validate", "--crds", "-", str(write("a.yaml", widget("b"))), stdin=listed)
    assert found["rule"] == "cel-rule"


def test_only_the_crds_of_a_folder_are_read(write):
    folder = write("crds/a.yaml", ONLY_A, widget("b")).parent
    (folder / "template.yaml").write_text("{{ if }}: [")
    assert rules(write("a.yaml", widget("a")), folder) == []
    assert rules(write("a.yaml", widget("b")), [folder]) == ["cel-rule"]


def test_a_crd_among_the_manifests_wins(write):
    assert rules(write("a.yaml", widget("b"), crd(STRING)), write("crd.yaml", ONLY_A)) == []


def test_a_broken_crd_leaves_its_resources_not_checked(write):
    assert rules(write("a.yaml", widget("b")), write("crd.yaml", crd({"type": "text"}))) == ["not-checked"]


def test_a_path_without_crds_is_an_error(write, tmp_path):
    file = write("a.yaml", {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}})
    assert rules(file, file) == ["empty-input"]
    assert rules(file, tmp_path / "missing") == ["unreadable-file"]


def test_a_variable_in_place_of_a_number_breaks_no_rule(write):
    definition = crd(ruled(record(a=record(b=INTEGER)), "self.a.b > 0"))
    assert rules(write("a.yaml", widget({"a": {"b": "${PORT}"}})), write("crd.yaml", definition)) == []

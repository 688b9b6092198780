"""Charts, with a script in Helm's place. tests/real/test_charts.py has the real one."""

import io
import os
import tarfile
from pathlib import Path

import pytest

from gen.sources.helm_survey import Survey, survey_chart, survey_texts

CONFIG = "addons: {app: {chart: chart}}"
PRINT = r"""printf -- '---\n# Source: c/templates/a.yaml\n'
echo "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {id: n$$}}"
"""


@pytest.fixture
def helm(gm, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}")
    gm.write("chart/templates/a.yaml", "{{ uuidv4 }}")
    return lambda script: gm.write("bin/helm", f"#!/bin/sh\n{script}").chmod(0o755)


def test_output_that_varies_is_reported_for_a_tree(gm, helm):
    helm(PRINT)
    found = gm.finding(CONFIG, "--out", "tree")
    assert (found["rule"], found["typed"]) == ("unstable-chart", "chart}}")
    assert found["message"].endswith("in ConfigMap a at data.id")


def test_a_waiver_can_name_the_charts_addon(gm, helm):
    helm(PRINT)
    config = "addons: {a: {chart: chart}, b: {chart: chart, namespace: b}}\n"
    found = gm.finding(config + "checks: {ignore: [{rule: unstable-chart, addon: a}]}", "--out", "tree")
    assert found["path"] == "addons.b.chart"


def test_helms_warnings_are_passed_on(gm, helm):
    gm.write("chart/templates/a.yaml", "")
    helm(f"{PRINT}echo 'WARNING: This chart is deprecated' >&2")
    found = gm.finding(CONFIG)
    assert found["rule"] == "helm-warning"
    assert found["message"] == "helm says: WARNING: This chart is deprecated"


def test_a_missing_helm_is_named_at_the_chart(gm, helm, monkeypatch):
    monkeypatch.setenv("PATH", "bin")
    found = gm.finding(CONFIG)
    assert (found["rule"], found["typed"]) == ("missing-program", "chart}}")


@pytest.mark.parametrize("name", ["stable/app", "oci://registry.example/app", "https://charts.example/a.tgz"])
def test_a_chart_that_is_not_on_disk_never_reaches_helm(gm, helm, name):
    helm("touch ran")
    found = gm.finding(f"addons: {{app: {{chart: '{name}'}}}}")
    assert found["rule"] == "unreadable-file"
    assert "helm pull" in found["hint"]
    assert not Path("ran").exists()


def test_a_file_of_values_must_be_a_mapping(gm, helm):
    gm.write("values.yaml", "- a")
    found = gm.finding("addons: {app: {chart: chart, valuesFiles: [values.yaml]}}")
    assert (found["rule"], found["file"]) == ("wrong-type", "values.yaml")


@pytest.mark.parametrize(
    ("text", "varies"),
    [
        (b"{{ .Values.now }} now {{ $values }}", False),
        (b"{{ .Values.generate }}", False),
        (b"{{- $ca := genCA\n 'a' 1 }}", True),
        (b'{{/* keys and values */}}{{ fail "set the values now" }}', False),
        (b'{{ printf "{%s" (now) "x" }}', True),
        (b'{{ tpl "{{ now }}" . }}', True),
        (b"{{ .Values.a | keys }}", True),
        (b"{{(randAlphaNum 5)}}", True),
    ],
)
def test_only_a_call_can_make_output_vary(text, varies):
    assert survey_texts([text]).may_vary == varies


def test_a_survey_looks_into_archives_within_archives(tmp_path):
    data = b"{{ .Capabilities.APIVersions }}"
    for name in ("inner/templates/a.yaml", "outer/charts/inner.tgz"):
        packed, member = io.BytesIO(), tarfile.TarInfo(name)
        member.size = len(data)
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            archive.addfile(member, io.BytesIO(data))
        data = packed.getvalue()
    (tmp_path / "outer.tgz").write_bytes(data)
    assert survey_chart(tmp_path / "outer.tgz") == Survey(asks_for_apis=True, may_vary=False)

"""`validate` builds a repository's kustomizations and charts with the real programs."""

import os
from pathlib import Path

import pytest

from gen.commands.validate import validate
from tools.testbed.programs import program

SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: shop}\nspec: {ports: [{port: %s}]}\n"
PATCH = "apiVersion: v1\nkind: Service\nmetadata: {name: shop}\nspec: {type: %s}\n"
CHART = "apiVersion: v2\nname: shop\nversion: 0.1.0\n"


@pytest.fixture(autouse=True)
def _programs(monkeypatch):
    for name in ("helm", "kustomize"):
        monkeypatch.setenv("PATH", str(program(name).parent), prepend=os.pathsep)


def found():
    return [(each.rule.id, each.origin.source.name) for each in validate(["."]).diagnostics]


def test_overlays_are_built_apart_and_a_mistake_is_told_in_its_patch(gm):
    gm.write("base/kustomization.yaml", "resources: [a.yaml]\n")
    gm.write("base/a.yaml", SERVICE % 80)
    for name in ("dev", "prod"):
        gm.write(f"{name}/kustomization.yaml", "resources: [../base]\npatches: [{path: p.yaml}]\n")
        gm.write(f"{name}/p.yaml", PATCH % "NodePort")
    assert (found(), validate(["."]).objects) == ([], 2)
    gm.write("prod/p.yaml", PATCH % "Nodeport")
    assert [file for _, file in found()] == ["prod/p.yaml"]
    Path("dev/p.yaml").unlink()
    assert ("program-failed", "dev/kustomization.yaml") in found()


def test_a_chart_is_built_with_its_defaults(gm):
    gm.write("shop/Chart.yaml", CHART)
    gm.write("shop/values.yaml", "port: 70000\n")
    gm.write("shop/templates/a.yaml", SERVICE % "{{ .Values.port }}")
    assert {file for _, file in found()} == {"shop/templates/a.yaml (rendered)"}
    gm.write("shop/templates/a.yaml", "{{ if }}")
    assert found() == [("program-failed", "shop/Chart.yaml")]


def test_what_needs_a_download_a_plugin_or_a_secret_is_not_built(gm):
    gm.write("a.yaml", SERVICE % 80)
    gm.write(".gitignore", "*.env\n")
    gm.write("needs/Chart.yaml", CHART + "dependencies: [{name: a, version: 1.0.0}]\n")
    gm.write("asks/Chart.yaml", CHART)
    gm.write("asks/templates/a.yaml", '{{ required "a host" .Values.host }}')
    gm.write("helm/kustomization.yaml", "helmCharts: [{name: a}]\n")
    gm.write("secret/kustomization.yaml", "secretGenerator: [{name: a, envs: [a.env]}]\n")
    gm.write("plugin/kustomization.yaml", "generators: [g.yaml]\n")
    gm.write("plugin/g.yaml", "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: a}\n")
    result = validate(["."])
    assert (result.diagnostics, sorted(result.unbuilt)) == ([], ["asks", "helm", "needs", "plugin", "secret"])

"""`kustomization`, with the real kustomize and with kubectl."""

import subprocess
from pathlib import Path

import pytest

from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents
from tools.testbed import programs

CONFIG = "addons: {web: {kustomization: overlay}}"
SERVICE = """\
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports:
    - {name: http, port: 80}
"""


@pytest.fixture(params=["kustomize", "kubectl"], autouse=True)
def only_program(request, gm, monkeypatch, kubectl):
    Path("bin").mkdir()
    Path("bin", request.param).symlink_to(
        kubectl if request.param == "kubectl" else programs.program("kustomize")
    )
    monkeypatch.setenv("PATH", str(Path("bin").absolute()))
    gm.write("base/service.yaml", SERVICE)
    gm.write("base/kustomization.yaml", "resources: [service.yaml]")
    gm.write(
        "overlay/kustomization.yaml",
        """
        namespace: default
        namePrefix: prod-
        resources: [../base]
        patches: [{path: patch.yaml}]
        configMapGenerator: [{name: web, literals: [port=80, debug=no]}]
        """,
    )
    gm.write("overlay/patch.yaml", SERVICE.replace("http, port: 80", "https, port: 443"))


def test_the_objects_are_those_that_kustomize_builds(gm, kubectl):
    built = subprocess.run(
        [kubectl, "kustomize", "overlay"], capture_output=True, text=True, check=True
    ).stdout
    assert list(gm.objects(CONFIG).values()) == list(read_documents(Source("", built), Dialect.KUBECTL))


@pytest.mark.parametrize("file", ["base/service.yaml", "overlay/patch.yaml"])
def test_an_error_names_the_resource_or_the_patch_that_holds_it(gm, file):
    gm.write(file, Path(file).read_text().replace("name: http", "name: HTTP"))
    found = gm.finding(CONFIG)
    assert (found["file"], found["line"]) == (file, 6)


def test_a_failure_is_told_in_kustomizes_words(gm):
    gm.write("overlay/patch.yaml", SERVICE.replace("web", "other"))
    found = gm.finding(CONFIG)
    assert (found["rule"], found["typed"]) == ("program-failed", "overlay}}")
    assert "no matches for Id" in found["message"]


def test_an_address_in_a_plugin_that_a_folder_builds_is_refused(gm):
    gm.write("overlay/kustomization.yaml", "resources: [../base]\ntransformers: [../plugin]")
    gm.write("plugin/kustomization.yaml", "resources: [patch.yaml]")
    gm.write(
        "plugin/patch.yaml",
        "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: 'file:///a'}",
    )
    assert gm.finding(CONFIG)["message"] == '"file:///a" is remote, and rendering never downloads'

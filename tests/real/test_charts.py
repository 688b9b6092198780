"""Charts through the real Helm, in both its major versions."""

import base64
import hashlib
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents
from gen.kube.versions import Version
from gen.sources.helm import Release, build_chart
from tools.testbed.programs import program

APP = "addons: {app: {chart: app}}"
WITH_SECRET = "addons: {app: {chart: app, values: {token: {$env: TOKEN}}}}"
SECRET = "hunter2-marker"
CRD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
"""
WIDGET = """\
{{ if not (.Capabilities.APIVersions.Has "example.com/v1/Widget") }}{{ fail "no widgets" }}{{ end }}
apiVersion: example.com/v1
kind: Widget
metadata: {name: w}
"""


def config_map(name, value="x", hook=""):
    annotations = f", annotations: {{helm.sh/hook: '{hook}'}}" if hook else ""
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}{annotations}}}\ndata:\n  a: {value}\n"


@pytest.fixture(params=["helm", "helm3"], autouse=True)
def helm(request, gm, monkeypatch):
    """The real program, behind a script that logs each run's arguments."""
    real, log = program(request.param), Path("runs").absolute()
    gm.write("bin/helm", f'#!/bin/sh\necho "$@" >>"{log}"\nexec "{real}" "$@"').chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}")
    return real


@pytest.fixture
def chart(gm):
    def write(*documents, name="app", more=""):
        gm.write(f"{name}/Chart.yaml", f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n{more}")
        gm.write(f"{name}/templates/all.yaml", "---\n".join(documents))

    return write


def runs():
    return Path("runs").read_text().splitlines()


@pytest.mark.parametrize("path", ["app", "app-1.0.0.tgz"])
def test_the_objects_are_helms_but_for_the_documented_differences(gm, helm, chart, path):
    chart(
        config_map("plain", "'{{ .Release.Name }} {{ .Release.Namespace }} {{ .Capabilities.KubeVersion }}'"),
        config_map("text", "|\n    ---\n    # Source: app/x\n    no"),
        config_map("plain", hook="pre-install"),
        config_map("migrate", hook="pre-upgrade, pre-delete"),
        config_map("test", hook="test"),
        config_map("clean", hook="post-delete"),
        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: away, namespace: kube-system}}\n",
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r, namespace: x}}\n",
    )
    gm.write("app/crds/widgets.yaml", CRD)
    subprocess.run([helm, "package", "app"], check=True)
    flags = ["--include-crds", "--namespace=web", "--kube-version=v1.31.4"]
    text = subprocess.check_output([helm, "template", "r", path, *flags], text=True)
    expected = {}
    for each in read_documents(Source("helm", text), Dialect.KUBECTL):
        expected.setdefault(f"{each['kind']}/{each['metadata']['name']}", each)
    del expected["ConfigMap/test"], expected["ConfigMap/clean"]
    del expected["ClusterRole/r"]["metadata"]["namespace"]
    for name in ("plain", "text", "migrate"):
        expected[f"ConfigMap/{name}"]["metadata"]["namespace"] = "web"

    ours = gm.objects(f"addons: {{app: {{chart: {path}, release: r, namespace: web}}}}", version="v1.31.4")
    assert ours.pop("Namespace/web")
    assert ours == expected
    assert ours["ConfigMap/plain"]["data"] == {"a": "r web v1.31.4"}


def test_values_keep_their_types_and_merge_as_helm_merges_them(gm, helm, chart):
    chart(config_map("a", "{{ toJson .Values | quote }}"))
    gm.write("app/values.yaml", "{kept: 1, gone: 1, dropped: 1}")
    gm.write("one.yaml", "{map: {a: 1, b: 1, c: 1}, list: [1], gone: null}")
    gm.write("two.yaml", "{map: {b: 2}, list: [2]}")
    values = "{map: {c: 3}, dropped: null, s: ['1.10', 'no', '', é😀, '{{ a }}'], t: [no, 8, 0.5, {}]}"
    gm.write("three.yaml", values)
    ours = gm.objects(f"addons: {{app: {{chart: app, valuesFiles: [one.yaml, two.yaml], values: {values}}}}}")
    theirs = subprocess.check_output([helm, "template", "app", "-fone.yaml,two.yaml,three.yaml"], text=True)
    [expected] = read_documents(Source("helm", theirs), Dialect.KUBECTL)
    assert ours["ConfigMap/a"]["data"] == expected["data"]
    assert json.loads(expected["data"]["a"])["map"] == {"a": 1, "b": 2, "c": 3}
    assert "1.10" not in runs()[0]


@pytest.mark.parametrize(("version", "has"), [("v1.24.3", "true"), ("v1.25.3", "false")])
def test_a_chart_is_told_the_kinds_of_the_version(gm, chart, version, has):
    chart(config_map("a", '{{ .Capabilities.APIVersions.Has "batch/v1beta1/CronJob" | quote }}'))
    assert gm.objects(APP, version=version)["ConfigMap/a"]["data"] == {"a": has}


@pytest.mark.parametrize("other", [", z: {manifests: crd.yaml}", ", z: {chart: z}"])
def test_a_chart_is_told_the_crds_of_other_addons(gm, chart, other):
    chart(WIDGET)
    chart(CRD, name="z")
    gm.write("crd.yaml", CRD)
    assert "no widgets" in gm.finding(APP)["message"]
    assert gm.objects(f"addons: {{app: {{chart: app}}{other}}}")["Widget/w"]["metadata"] == {"name": "w"}


def test_a_chart_sees_its_crds_folder(gm, chart):
    chart('{{ if .Capabilities.APIVersions.Has "example.com/v1" }}\n' + config_map("a") + "{{ end }}")
    gm.write("app/crds/widgets.yaml", CRD)
    assert "ConfigMap/a" in gm.objects(APP)


def test_charts_that_bring_a_missing_crd_bring_it_once(gm, chart):
    chart('{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}\n' + CRD + "{{ end }}")
    objects = gm.objects("addons: {a: {chart: app}, b: {chart: app}}")
    assert list(objects) == ["CustomResourceDefinition/widgets.example.com"]


def test_a_failing_template_is_told_in_helms_words_at_the_configs_line(gm, chart):
    chart(config_map("a", '{{ required "give a host" .Values.host }}'))
    found = gm.finding(APP)
    assert (found["rule"], found["typed"]) == ("program-failed", "app}}")
    assert "app/templates/all.yaml:5" in found["message"]
    assert found["message"].endswith("give a host")


def test_a_missing_dependency_is_not_downloaded(gm, chart):
    chart(more="dependencies: [{name: db, version: 1.0.0, repository: 'file://../db'}]")
    found = gm.finding(APP)
    assert "missing in charts/ directory: db" in found["message"]
    assert "helm dependency build app" in found["hint"]


def test_an_objects_error_names_the_template(gm, chart):
    chart(config_map("a", "1"))
    found = gm.finding(APP)
    assert (found["rule"], found["line"]) == ("wrong-type", 5)
    assert found["file"] == "app/templates/all.yaml (rendered)"


def test_a_schemas_url_is_not_fetched(gm, helm, chart):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"{}")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        chart(config_map("a"))
        # In capitals, Go takes it for any other host.
        gm.write("app/values.schema.json", json.dumps({"$ref": f"http://LOCALHOST:{server.server_port}/s"}))
        found, by_us = gm.finding(APP), list(asked)
        direct = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        subprocess.run([helm, "template", "app"], check=True, env=direct)
        server.shutdown()
    assert (by_us, set(asked)) == ([], {"/s"})
    assert found["rule"] == "helm-warning"
    assert "not checked" in found["message"]


@pytest.mark.parametrize("call", ["randAlphaNum 9", 'now | date "15:04"'])
def test_output_that_varies_is_reported_for_a_tree(gm, chart, call):
    chart(config_map("a", f"{{{{ {call} | quote }}}}"), config_map("b"))
    assert gm.finding(APP, "--out", "tree")["message"].endswith("in ConfigMap a at data.a")


def test_a_fleet_runs_helm_once_for_equal_inputs(gm, chart):
    chart(config_map("a", "{{ .Values.a }}"))
    configs = [
        gm.config(f"addons: {{app: {{chart: ../app, values: {{a: {value}}}}}}}", name=f"{name}/{name}.yaml")
        for name, value in (("one", "same"), ("two", "same"), ("three", "other"))
    ]
    assert gm.diagnostics("render", *configs, "--out", "tree") == []
    assert len(runs()) == 2


def test_a_waiver_by_addon_covers_what_reading_the_output_finds(gm, chart):
    chart(config_map("a") + "  a: again\n")
    assert gm.finding(APP)["rule"] == "overridden-key"
    assert gm.findings(APP + "\nchecks: {ignore: [{rule: overridden-key, addon: app}]}") == []


def test_a_tree_leaves_out_what_a_chart_makes_of_a_secret(gm, chart, monkeypatch):
    chart(config_map("hashed", "{{ sha256sum .Values.token | quote }}"), config_map("open"))
    assert gm("render", gm.config(WITH_SECRET), "--out", "tree").code == 0
    tree = "".join(path.read_text() for path in Path("tree").rglob("*.yaml"))
    assert "name: open" in tree
    assert "name: hashed" not in tree
    monkeypatch.setenv("TOKEN", SECRET)
    [held] = gm.objects(WITH_SECRET, "--secrets").values()
    assert held["data"] == {"a": hashlib.sha256(SECRET.encode()).hexdigest()}
    assert SECRET not in "".join(runs())


@pytest.mark.parametrize("condition", ["true", f'eq .Values.token "{SECRET}"'])
def test_helms_error_holds_no_secret_in_any_encoding(gm, chart, monkeypatch, condition):
    failure = "{{ if " + condition + " }}{{ fail (b64enc .Values.token) }}{{ end }}\n"
    chart(failure + config_map("a", "{{ quote .Values.token }}"))
    monkeypatch.setenv("TOKEN", SECRET)
    code, out, err = gm("render", gm.config(WITH_SECRET))
    assert (code, out) == (2, "")
    assert "program-failed" in err
    assert SECRET not in err
    assert base64.b64encode(SECRET.encode()).decode() not in err


def test_a_chart_can_be_built_without_a_config(chart):
    chart(config_map("a"))
    manifests, problems = build_chart(Release(Path("app"), "r", "web", Version(1, 34)), None)
    assert ([str(each.identity) for each in manifests], problems) == (["ConfigMap web/a"], [])

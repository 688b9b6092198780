"""Addons without a folder: `manifests`, `objects`, and all of `kustomization` that needs no kustomize."""

import json
from pathlib import Path

import jsonschema
import pytest

AGENT = """\
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: agents}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata:
      labels: {app: agent}
      annotations: {note: "{{ not a template }}"}
    spec:
      containers:
        - {name: agent, image: example.com/agent:1.0}
"""
EXTRA = "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra, namespace: default}, data: {port: 80}}"


def config_map(name):
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: default}}\n"


def test_manifests_get_what_other_addons_get(gm):
    gm.write("vendor/agent.yaml", AGENT)
    objects = gm.objects("""
        cluster:
          imageMirrors: {example.com: mirror.example.net}
        owner: platform
        nodePools: {real: {}, sim: {fake: true}}
        addons:
          agent: {manifests: [vendor/agent.yaml]}
        patches:
          - {target: {kind: DaemonSet, name: agent}, merge: {spec: {minReadySeconds: 5}}}
    """)
    agent = objects["DaemonSet/agent"]
    pod = agent["spec"]["template"]
    assert agent["metadata"]["labels"] == {"genmanifests/owner": "platform", "genmanifests/addon": "agent"}
    assert agent["spec"]["minReadySeconds"] == 5
    assert pod["metadata"]["annotations"] == {"note": "{{ not a template }}"}
    assert pod["spec"]["containers"][0]["image"] == "mirror.example.net/agent:1.0"
    assert "genmanifests/fake" in json.dumps(pod["spec"]["affinity"])
    assert "Namespace/agents" in objects
    assert "mirror.example.net/agent:1.0" in gm("images", "config.yaml").out
    assert "agent" in gm("placement", "config.yaml").out
    assert "vendor/agent.yaml" in gm("config", "config.yaml").out
    only = json.loads(gm("render", "config.yaml", "--only", "agent", "--format", "json").out)
    assert [each["kind"] for each in only["items"]] == ["Namespace", "DaemonSet"]


def test_diff_shows_a_new_release_of_upstream(gm):
    gm.write("agent.yaml", AGENT)
    assert gm("render", gm.config("addons: {agent: {manifests: agent.yaml}}"), "--out", "tree").code == 0
    assert gm("diff", "tree", "config.yaml").code == 0
    gm.write("agent.yaml", AGENT.replace("1.0", "2.0"))
    code, out, _ = gm("diff", "tree", "config.yaml")
    assert (code, "example.com/agent:2.0" in out) == (1, True)


def test_a_folder_is_read_at_any_depth_from_the_layer_that_names_it(gm):
    gm.write("base/layer.yaml", "addons: {maps: {manifests: vendor}}")
    gm.write("base/vendor/a.yaml", config_map("a"))
    gm.write("base/vendor/more/b.YML", config_map("b"))
    gm.write("base/vendor/.old/c.yaml", config_map("c"))
    gm.write("base/vendor/README.md", "# Not: [yaml")
    Path("base/vendor/more/circle").symlink_to("..")
    assert list(gm.objects("extends: base/layer.yaml")) == ["ConfigMap/a", "ConfigMap/b"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_objects(gm, encoding):
    gm.write("clean.yaml", AGENT)
    Path("saved.yaml").write_bytes(AGENT.rstrip().replace("\n", "\r\n").encode(encoding))
    assert gm.objects("addons: {a: {manifests: saved.yaml}}") == gm.objects(
        "addons: {a: {manifests: clean.yaml}}"
    )


def test_a_namespace_that_two_addons_define_alike_is_rendered_once(gm):
    config = "addons: {a: {manifests: a.yaml}, b: {manifests: b.yaml}}"
    for name in ("a.yaml", "b.yaml"):
        gm.write(name, "{apiVersion: v1, kind: Namespace, metadata: {name: shared}}")
    assert list(gm.objects(config)) == ["Namespace/shared"]
    gm.write("b.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: shared, labels: {a: b}}}")
    assert gm.finding(config)["rule"] == "duplicate-object"


def test_an_error_in_an_object_names_upstreams_file(gm):
    gm.write("agent.yaml", AGENT.replace("image:", "imag:"))
    found = gm.findings("addons: {agent: {manifests: agent.yaml}}")[0]
    assert (found["rule"], found["file"], found["line"]) == ("unknown-field", "agent.yaml", 12)


@pytest.mark.parametrize(
    ("addon", "rule", "typed"),
    [
        ("a: {manifests: [gone.yaml]}", "unreadable-file", "gone.yaml]}"),
        ("a: {manifests: empty.yaml}", "empty-input", "empty.yaml}"),
        ("a: {manifests: 'https://example.invalid/a'}", "invalid-value", "'https://example.invalid/a'}"),
        ("a: {manifests: base}", "invalid-value", "base}"),
        ("a: {manifests: }", "required-field", "a: {manifests: }"),
        ("a: {manifests: m, kustomization: k}", "conflicting-fields", "kustomization: k}"),
        ("a: {manifests: m, namespace: x}", "conflicting-fields", "namespace: x}"),
        ("../a: {manifests: m}", "invalid-name", "../a: {manifests: m}"),
        ("00-namespaces: {objects: []}", "invalid-name", "00-namespaces: {objects: []}"),
        ("a: {objects: [text]}", "wrong-type", "text]}"),
        ("a: {kustomization: .}", "unreadable-file", ".}"),
        ("a: {kustomization: base}", "missing-program", "base}"),
        ("corends: {objects: []}", "misspelt-addon", "corends: {objects: []}"),
    ],
)
def test_a_mistake_is_told_where_it_was_typed(gm, monkeypatch, addon, rule, typed):
    monkeypatch.setenv("PATH", "nowhere")
    gm.write("empty.yaml", "# 404\n")
    gm.write("base/kustomization.yaml", "resources: []\n")
    found = gm.finding(f"addons:\n  {addon}\n")
    assert (found["rule"], found["typed"]) == (rule, typed)


def test_upstream_takes_the_place_of_a_built_in_addon_of_its_name(gm):
    gm.write("dns.yaml", config_map("dns"))
    assert list(gm.objects("addons: {coredns: {manifests: dns.yaml}}")) == ["ConfigMap/dns"]


def test_objects_are_typed_by_their_kind_and_stand_alone_or_on_any_addon(gm):
    assert gm.objects(f"addons: {{coredns-extra: {{objects: [{EXTRA}]}}}}")["ConfigMap/extra"]["data"] == {
        "port": "80"
    }
    assert {"ConfigMap/extra", "Deployment/coredns"} < set(
        gm.objects(f"addons: {{coredns: {{objects: [{EXTRA}]}}}}")
    )


def test_an_own_addon_keeps_options_that_have_these_names(gm):
    gm.write(
        "own/mine/addon.yaml",
        """
        apiVersion: genmanifests/v1
        kind: Addon
        description: Mine.
        options: {properties: {objects: {type: string}, manifests: {type: string}}}
        outputs: [{template: t.yaml.j2}]
        """,
    )
    gm.write(
        "own/mine/t.yaml.j2",
        config_map("mine") + "data:\n  a: {{ options.objects }}\n  b: {{ options.manifests }}\n",
    )
    objects = gm.objects("addonPaths: [own]\naddons: {mine: {objects: one, manifests: two}}")
    assert objects["ConfigMap/mine"]["data"] == {"a": "one", "b": "two"}


@pytest.mark.parametrize(
    "text",
    [
        "resources: [URL]",
        "Resources: [URL]",
        "bases: [github.com/org/repo/base?ref=v1]",
        "components: ['git@example.invalid:org/repo']",
        "crds: [URL]",
        "configurations: [URL]",
        "openapi: {path: URL}",
        "patches: [{path: URL}]",
        "patchesJson6902: [{path: URL}]",
        "patchesStrategicMerge: [URL]",
        "replacements: [{path: URL}]",
        "configMapGenerator: [{name: a, files: [key=URL]}]",
        "secretGenerator: [{name: a, envs: [URL]}]",
        "generators: [URL]",
        "transformers: ['{apiVersion: builtin, kind: PatchTransformer, path: URL}']",
        "transformers: [plugin.yaml]",
    ],
)
def test_whatever_is_remote_is_refused_at_any_depth_before_kustomize_runs(gm, monkeypatch, text):
    monkeypatch.setenv("PATH", "nowhere")
    url = "https://me:hunter2@example.invalid/a.yaml"
    gm.write("overlay/kustomization.yaml", "resources: [../base]")
    gm.write("base/kustomization.yaml", text.replace("URL", url))
    gm.write("base/plugin.yaml", f"apiVersion: builtin\nkind: PatchStrategicMergeTransformer\npaths: [{url}]")
    found = gm.finding("addons: {a: {kustomization: overlay}}")
    assert found["message"].endswith("is remote, and rendering never downloads")
    assert "hunter2" not in found["message"]
    assert Path(found["file"]).parent.name == "base"


def test_a_failing_program_is_quoted_at_the_configs_line(gm, monkeypatch):
    gm.write("bin/kustomize", "#!/bin/sh\necho 'Error: cycle detected' >&2\nexit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", "bin")
    gm.write("base/kustomization.yaml", "resources: [.]\n")
    found = gm.finding("addons: {a: {kustomization: base}}")
    assert (found["rule"], found["typed"]) == ("program-failed", "base}}")
    assert found["message"] == "kustomize failed: Error: cycle detected"


def test_validate_checks_vendored_files_only_through_their_config(gm):
    gm.write("vendor/agent.yaml", AGENT.replace("agent:1.0", "agent:1.0, imag: x"))
    gm.write("vendor/chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
    gm.write("vendor/chart/templates/a.yaml", "{{- if .Values.a }}")
    gm.write("vendor/values.yaml", "cluster: {name: a}")
    gm.write("vendor/overlay/kustomization.yaml", "resources: [../base]")
    gm.write("vendor/base/kustomization.yaml", "patches: [{path: patch.yaml}]")
    gm.write("vendor/base/patch.yaml", "[{op: remove, path: /spec}]")
    gm.write("vendor/unused/kustomization.yaml", "patches: [{path: patch.yaml}]")
    gm.write("vendor/unused/patch.yaml", "[{op: remove, path: /spec}]")
    gm.config("""
        vars: {agent: vendor/agent.yaml}
        addons:
          agent: {manifests: {$from: vars.agent}}
          chart: {enabled: false, chart: vendor/chart, valuesFiles: [vendor/values.yaml]}
          overlay: {enabled: false, kustomization: vendor/overlay}
        patches:
          - {target: {kind: DaemonSet}, json: [{op: remove, path: /spec/template/spec/containers/0/imag}]}
    """)
    assert gm.diagnostics("validate", ".") == []
    gm.write("vendor/stray.yaml", config_map("Stray"))
    assert [each["file"] for each in gm.diagnostics("validate", ".")] == ["vendor/stray.yaml"]


def test_explain_and_the_editor_schema_know_upstream_addons(gm):
    assert "not templates" in gm("explain", "addons.metallb.manifests").out
    assert 'did you mean "coredns"' in gm("explain", "addons.corends").err
    validator = jsonschema.Draft202012Validator(json.loads(gm("schema").out))
    assert validator.is_valid({"addons": {"coredns": {"manifests": ["a.yaml"]}, "mine": {"size": 1}}})
    assert not validator.is_valid({"addons": {"coredns": {"manifest": ["a.yaml"]}}})

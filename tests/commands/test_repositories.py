"""A folder is read as its owner means it."""

import shutil
from pathlib import Path

import pytest

from gen.commands.validate import validate

GOOD = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a}\n"
BAD = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: B}\n"
PATCH = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop}\nspec: {replicas: 2}\n"
POD = GOOD.replace("ServiceAccount", "Pod")
POD += "spec: {serviceAccountName: %s, containers: [{name: a, image: a}]}\n"


def found(*paths, **options):
    return [(each.rule.id, each.origin.source.name) for each in validate(paths, **options).diagnostics]


@pytest.mark.parametrize(
    "text",
    [
        "replicas: 2\n",
        "kind: DaemonSet\nimage: a\n",
        '{"name": "shop", "extends": "./base.json"}',
        "extends: default\nrules: {}\n",
        "- hosts: all\n  tasks:\n  - k8s: {definition: {apiVersion: v1, kind: Pod}}\n",
        "cluster:\n  allowSchedulingOnControlPlanes: true\n",
        "clusterName: a\nkubernetesVersion: v1.34.3\nnodes: []\npatches: []\n",
        "apiVersion: v1alpha1\nkind: HostnameConfig\nhostname: a\n",
        "apiVersion: k3d.io/v1alpha4\nkind: Simple\nmetadata: {name: a}\n",
        "apiVersion: v1\nkind: Config\nclusters: []\n",
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\n",
        "{% if a %}\napiVersion: v1\nkind: Service\n{% endif %}\n",
        "a: b: c\n",
    ],
)
def test_another_tool_s_file_is_skipped_and_counted_unless_it_is_named(gm, text):
    gm.write("r/a.yaml", GOOD)
    gm.write("r/other.yaml", text)
    result = validate(["r"])
    assert (result.diagnostics, list(result.skipped)) == ([], ["r/other.yaml"])
    assert {file for _, file in found("r", "r/other.yaml")} == {"r/other.yaml"}


@pytest.mark.parametrize(
    "text",
    [
        "apiVersion: genmanifests/v1\nclustr: {}\n",
        "apiVersion: genmanifest/v1\ncluster: {}\n",
        "apiVersion: genmanifests/v1\ncluster: a: b\n",
        "cluster: {kubernetesVersoin: v1.34.3}\n",
        "cluster:\n  kubernetesVersion: v1.34.3\n name: a\n",
        "extends: gone.yaml\n",
        "apiversion: v1\nkind: ServiceAccount\nmetadata: {name: a}\n",
        "apiVersion: v1\nmetadata: {name: a}\n",
        "apiVersion: v1\nkind: ServiceAccount\n",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: '{{ x }}'\n b: c\n",
    ],
)
def test_a_config_or_a_manifest_with_a_typo_is_still_judged(gm, text):
    gm.write("r/a.yaml", GOOD)
    gm.write("r/typo.yaml", text)
    assert {file for _, file in found("r")} == {"r/typo.yaml"}


def test_gitignore_and_exclude_leave_files_out_and_count_them(gm):
    Path(".git").mkdir()
    Path(".gitignore").write_bytes(b"\xef\xbb\xbfbuild/\r\n*.tmp.yaml\r\n!\r\n")
    gm.write("r/.gitignore", "!kept.tmp.yaml\n")
    for name in ("build/deep/a.yaml", "a.tmp.yaml", "kept.tmp.yaml", "vendor/a.yaml"):
        gm.write(f"r/{name}", BAD)
    for pattern in ("vendor", "/vendor/", "./r/vendor/*.yaml"):
        result = validate(["r"], exclude=[pattern])
        assert sorted(result.skipped) == ["r/a.tmp.yaml", "r/build/deep/a.yaml", "r/vendor/a.yaml"]
        assert found("r", exclude=[pattern]) == [("invalid-name", "r/kept.tmp.yaml")]
    assert found("r/build") == [("invalid-name", "r/build/deep/a.yaml")]
    listed = gm("validate", "r", "--exclude", "vendor", "--list-skipped").err
    assert "r/vendor/a.yaml is not checked: --exclude names it" in listed
    assert listed.endswith("; 3 files skipped\n")
    assert gm("validate", "r", "--exclude", "!").code == 2


def test_values_that_are_filled_in_later_are_unknown_and_hide_nothing_else(gm):
    text = """
        apiVersion: v1
        kind: Secret
        metadata: {name: "${APP}"}
        data: {k: "ENC[AES256_GCM,data:abc,type:str]"}
        sops: {version: 3.9.0}
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: a}
        spec: {ports: [{name: a, port: "${PORT:=80}"}, {name: b, port: %d}]}
    """
    result = validate([gm.write("a.yaml", text % 81)])
    assert (result.diagnostics, result.tally.not_checked) == ([], 2)
    assert [each.path for each in validate([gm.write("a.yaml", text % 70000)]).diagnostics] == [
        "spec.ports[1].port"
    ]
    assert found(gm.write("a.yaml", GOOD + "secret: ${A}\n")) == [("unknown-field", "a.yaml")]


def test_a_broken_object_stops_no_check_between_the_others_and_can_be_named(gm):
    gm.write("r/a.yaml", GOOD + "secrets: 1\n")
    gm.write("r/b.yaml", POD % "a")
    assert found("r") == [("wrong-type", "r/a.yaml")]
    gm.write("r/b.yaml", POD % "gone")
    assert found("r") == [("wrong-type", "r/a.yaml"), ("undefined-reference", "r/b.yaml")]


def test_folders_side_by_side_may_define_the_same_object(gm):
    gm.write("r/dev/a.yaml", GOOD)
    gm.write("r/prod/a.yaml", GOOD)
    assert found("r") == []
    assert found("r/dev", "r/prod") == [("duplicate-object", "r/prod/a.yaml")]


def test_manifests_take_the_version_of_the_config_beside_them(gm):
    for folder, version in (("old", "v1.30.1"), ("new", "v1.34.3")):
        gm.write(
            f"{folder}/c.yaml", f"apiVersion: genmanifests/v1\ncluster: {{kubernetesVersion: {version}}}\n"
        )
        gm.write(f"{folder}/apps/a.yaml", GOOD)
    assert validate(["old"]).version.series == "1.30"
    assert [each.series for each in validate(["."]).versions] == ["1.30", "1.34"]
    assert validate(["old"], "v1.33.0").version.series == "1.33"


def test_without_the_programs_nothing_is_built_and_no_part_is_judged_alone(gm, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    gm.write("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 0.1.0\n")
    gm.write("chart/templates/a.yaml", PATCH)
    gm.write("patched/kustomization.yaml", "resources: [a.yaml]\npatches: [{path: p.yaml}]\n")
    gm.write("patched/a.yaml", PATCH)
    gm.write("patched/p.yaml", PATCH)
    gm.write("plain/kustomization.yaml", "resources: [a.yaml, 'https://example.invalid/a.yaml']\n")
    gm.write("plain/a.yaml", BAD)
    assert sorted(validate(["."]).unbuilt) == ["chart", "patched", "plain"]
    assert found(".") == [("invalid-name", "plain/a.yaml")]
    assert found("chart") == [("empty-input", "chart")]


def test_beside_a_kustomization_only_a_spare_patch_is_skipped(gm):
    gm.write("kustomization.yaml", "resources: []\n")
    gm.write("replicas-patch.yaml", PATCH)
    gm.write("dispatcher.yaml", BAD)
    assert list(validate(["."]).skipped) == ["replicas-patch.yaml"]
    assert found(".") == [("invalid-name", "dispatcher.yaml")]

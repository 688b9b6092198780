"""CRDs first and webhooks last, across addons, and the line that says how to apply them."""

from pathlib import Path

import pytest

CRD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: TEXT}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: z, namespace: shop}}
"""
WIDGET = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: shop}}\n"
WEBHOOK = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: accounts}
webhooks:
  - name: accounts.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: absent, namespace: shop}}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [serviceaccounts]}]
"""
ADDONS = "addons: {a: {manifests: [a.yaml]}, z: {manifests: [z.yaml]}}"


def shop(gm, first=WIDGET, size=1):
    gm.write("a.yaml", first)
    gm.write("z.yaml", CRD.replace("TEXT", "x" * size))
    return gm.config(ADDONS)


def test_crds_come_first_and_webhooks_last_and_keep_their_addon(gm):
    shop(gm, f"{WEBHOOK}---\n{WIDGET}")
    objects = gm.objects(f"owner: me\n{ADDONS}").values()
    assert [(each["kind"], each["metadata"]["labels"]["genmanifests/addon"]) for each in objects] == [
        ("CustomResourceDefinition", "z"),
        ("Namespace", "00-namespaces"),
        ("Widget", "a"),
        ("ServiceAccount", "z"),
        ("ValidatingWebhookConfiguration", "a"),
    ]
    assert "CustomResourceDefinition/widgets.example.com" in gm.objects(ADDONS, "--only", "z")


def test_a_tree_s_files_in_the_order_of_their_names_are_the_stream(gm):
    config = shop(gm, f"{WEBHOOK}---\n{WIDGET}")
    gm("render", config, "--out", "tree")
    files = sorted(Path("tree/manifests").iterdir())
    assert [file.stem for file in files] == ["00-crds.z", "00-namespaces", "a", "z", "zzz-hooks.a"]
    assert "".join(file.read_text() for file in files) == gm("render", config).out


def test_diff_knows_the_addon_of_a_tree_s_crds_and_how_to_apply_them(gm):
    gm("render", shop(gm), "--out", "old")
    gm("render", shop(gm, size=300_000), "--out", "new")
    assert gm("diff", "old", "new", "--only", "a").code == 0
    assert "widgets.example.com" in gm("diff", "old", "new", "--only", "z").out


def test_a_tree_with_crds_in_the_addon_s_own_file_migrates(gm):
    config = shop(gm)
    gm("render", config, "--out", "tree")
    crds, own, index = map(
        Path, ("tree/manifests/00-crds.z.yaml", "tree/manifests/z.yaml", "tree/.genmanifests")
    )
    wanted = crds.read_text(), own.read_text()
    own.write_text(wanted[0].replace("00-crds.z", "z") + wanted[1])
    crds.unlink()
    index.write_text("".join(line for line in index.read_text().splitlines(True) if "00-crds" not in line))
    assert gm("diff", "tree", config).code == 0
    assert gm("render", config, "--out", "tree").code == 0
    assert (crds.read_text(), own.read_text()) == wanted


@pytest.mark.parametrize(
    ("first", "size", "says"),
    [
        (WIDGET, 1, "`kubectl apply -f -` twice"),
        (WIDGET, 300_000, "`kubectl apply --server-side --force-conflicts -f -` twice"),
        (WEBHOOK, 300_000, "--server-side --force-conflicts -f -`: CustomResourceDefinition widgets"),
        (f"{WEBHOOK}---\n{WIDGET}", 1, "again once the webhooks' pods are ready"),
    ],
)
def test_one_line_says_how_to_apply(gm, first, size, says):
    code, _, err = gm("render", shop(gm, first, size), "--strict")
    assert (code, err.count("\n")) == (0, 1)
    assert says in err


def test_a_stream_that_applies_at_once_gets_no_advice(gm):
    assert not gm("render", shop(gm, WEBHOOK)).err


def test_a_tree_with_a_large_crd_gets_the_advice_and_needs_no_waiver(gm):
    err = gm("render", shop(gm, size=300_000), "--out", "tree").err
    assert "`kubectl apply --server-side --force-conflicts -f tree/manifests` twice" in err
    assert gm.diagnostics("validate", "tree") == []
    assert [each["rule"] for each in gm.diagnostics("validate", "z.yaml")] == ["too-large-to-apply"]


def test_only_keeps_the_order_of_the_stream(gm):
    config = shop(gm)
    assert gm("render", config, "--only", "z", "--only", "a").out == gm("render", config).out

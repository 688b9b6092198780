"""Patches by addon and by label, and waivers by addon."""

import pytest

OBJECTS = """\
apiVersion: v1
kind: Namespace
metadata: {name: NAME}
---
apiVersion: v1
kind: Secret
metadata: {name: NAME, namespace: NAME, labels: {tier: NAME}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: NAME, namespace: NAME, labels: {tier: NAME, runs: "true"}}
spec:
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec:
      serviceAccountName: absent
      containers: [{name: main, image: "example.com/main:1", env: [{name: A}, {name: A}]}]
"""
ADDONS = "addons: {one: {manifests: [one.yaml]}, two: {manifests: [two.yaml]}, coredns: {enabled: false}}\n"
QUIET = ADDONS + "checks: {ignore: [undefined-reference, repeated-env]}\n"
MARKER = "s3cr3tMarker"


@pytest.fixture(autouse=True)
def manifests(gm):
    for name in ("one", "two"):
        gm.write(f"{name}.yaml", OBJECTS.replace("NAME", name))


@pytest.mark.parametrize(
    ("target", "reached"),
    [
        ("addon: one", {"Namespace/one", "Secret/one", "DaemonSet/one"}),
        ("addon: two, kind: Namespace", {"Namespace/two"}),
        ("labelSelector: runs", {"DaemonSet/one", "DaemonSet/two"}),
        ("labelSelector: 'tier in (two),!runs'", {"Secret/two"}),
        ("labelSelector: genmanifests/addon=two, kind: Secret", {"Secret/two"}),
        ("labelSelector: runs, addon: two, name: t*", {"DaemonSet/two"}),
    ],
)
def test_a_target_selects_by_all_that_it_gives(gm, target, reached):
    patch = f"patches: [{{target: {{{target}}}, merge: {{metadata: {{labels: {{hit: x}}}}}}}}]"
    objects = gm.objects(f"owner: me\n{QUIET}{patch}")
    assert {name for name, each in objects.items() if "hit" in each["metadata"]["labels"]} == reached


@pytest.mark.parametrize(
    ("patch", "rule", "says"),
    [
        ("target: {addon: onee}", "unmatched-patch", 'did you mean "one"'),
        ("target: {addon: onee}, optional: true", "unmatched-patch", 'did you mean "one"'),
        ("target: {addon: coredns}", "unmatched-patch", "optional: true"),
        ("target: {addon: one, labelSelector: a=b, kind: Secret}", "unmatched-patch", "labels tier=one"),
        ("target: {labelSelector: 'a in b'}", "invalid-value", "key=value"),
        ("target: {name: one}", "required-field", "kind, addon or labelSelector"),
        ("target: {labelSelector: ''}", "required-field", "kind, addon or labelSelector"),
    ],
)
def test_a_target_that_selects_nothing_is_told(gm, patch, rule, says):
    found = gm.finding(f"{QUIET}patches: [{{{patch}, merge: {{}}}}]")
    assert found["rule"] == rule
    assert says in f"{found['message']} {found['hint']}"


@pytest.mark.parametrize("target", ["addon: one", "labelSelector: tier=one"])
@pytest.mark.parametrize(
    "change",
    [
        "merge: {data: {key: %s!}}",
        "merge: {dta: {key: %s}}",
        "merge: {data: {key: %s}}, optional: maybe",
        "merge: {data: {key: %s}",
        "merge: {metadata: {annotations: {key: %s}}}",
        "json: [{op: add, path: /data, value: {key: %s}}]",
    ],
)
def test_a_patch_with_no_kind_shows_nothing_that_a_secret_could_take(gm, target, change):
    old = gm.config(QUIET, name="old.yaml")
    new = gm.config(f"{QUIET}patches: [{{target: {{{target}}}, {change % MARKER}}}]")
    for command in (("validate", new), ("config", new), ("diff", old, new)):
        _, out, err = gm(*command)
        assert out + err
        assert MARKER not in out + err


def test_a_patch_of_workloads_stays_readable(gm):
    config = gm.config(
        QUIET + "patches: [{target: {labelSelector: runs}, merge: {spec: {minReadySeconds: 4321}}}]"
    )
    assert "4321" in gm("config", config).out


@pytest.mark.parametrize(
    ("rule", "other"), [("repeated-env", "undefined-reference"), ("undefined-reference", "repeated-env")]
)
def test_a_waiver_holds_for_its_addon_alone(gm, rule, other):
    found = gm.finding(f"{ADDONS}checks: {{ignore: [{other}, {{rule: {rule}, addon: one}}]}}")
    assert (found["rule"], found["file"]) == (rule, "two.yaml")


@pytest.mark.parametrize(
    ("text", "rule", "addon"),
    [
        (
            "cluster:\n  networking: {podSubnet: 10.8.0.0/16}\n"
            "addons: {kube-proxy: {config: {clusterCIDR: 10.9.0.0/16}}}",
            "cluster-cidr",
            "kube-proxy",
        ),
        (
            "nodePools: {a: {extendedResources: {example.com/a: 1}}}\naddons: {kube-proxy: }",
            "patched-kubelet",
            "kubelet",
        ),
        ("nodePools: {a: {kubelet: {extraArgs: {no-such: x}}}}\naddons: {kube-proxy: }", None, "kubelet"),
        (
            "nodePools: {a: {}}\naddons: {kube-proxy: {nodeSelector: {a: b}}}",
            "pool-without-kube-proxy",
            "kube-proxy",
        ),
    ],
)
def test_a_waiver_reaches_what_an_addon_causes_outside_its_objects(gm, text, rule, addon):
    text = text.replace("addons: {", "addons: {coredns: {enabled: false}, ")
    rule = rule or gm.finding(text)["rule"]
    waived = text + "\nchecks: {ignore: [{rule: %s, addon: %s}]}"
    assert gm.finding(waived % (rule, "coredns"))["rule"] == rule
    assert not gm.findings(waived % (rule, addon))


def test_a_waiver_reaches_an_addon_s_own_report(gm):
    for name in ("a", "b"):
        gm.write(
            f"own/{name}/addon.yaml",
            "apiVersion: genmanifests/v1\nkind: Addon\ndescription: Mine.\n"
            "outputs: [{template: manifests.yaml.j2}]\n"
            "rules:\n  odd: {severity: warning, description: Odd.}\n",
        )
        gm.write(
            f"own/{name}/manifests.yaml.j2",
            f"{{{{ report('odd', 'from {name}', at=cluster.controlPlaneEndpoint) }}}}",
        )
    found = gm.finding("addonPaths: [own]\naddons: {a: , b: }\nchecks: {ignore: [{rule: odd, addon: a}]}")
    assert found["message"] == "from b"


@pytest.mark.parametrize(
    ("waiver", "says"),
    [("rule: repeated-env, addon: tow", '"two"'), ("rule: repeated-en, addon: two", '"repeated-env"')],
)
def test_a_misspelt_waiver_is_told(gm, waiver, says):
    assert f"did you mean {says}" in gm.finding(f"{ADDONS}checks: {{ignore: [{{{waiver}}}]}}")["hint"]

"""What a run tells people, logs and code scanning."""

import json
import re
from pathlib import Path

import pytest

VALIDATE = ("validate", "--kubernetes-version", "v1.34.3")
GOOD = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n"
BAD = "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, dta: {}}\n"


def customs(kind, count):
    return "".join(
        f"---\n{{apiVersion: example.com/v1, kind: {kind}, metadata: {{name: n{n}}}}}\n" for n in range(count)
    )


def pods(accounts):
    return "".join(
        f"---\n{{apiVersion: v1, kind: Pod, metadata: {{name: p{n}}}, "
        f"spec: {{serviceAccountName: {name}, containers: [{{name: a, image: a}}]}}}}\n"
        for n, name in enumerate(accounts)
    )


def test_a_kind_without_a_schema_gets_one_line_and_json_keeps_each_object(gm):
    gm.write("m.yaml", customs("Widget", 30) + customs("Gadget", 1))
    assert gm(*VALIDATE, "m.yaml").err.splitlines() == [
        "m.yaml:2:36: warning[no-schema]: there is no schema for Widget in example.com/v1 (30 objects)",
        "m.yaml:62:36: warning[no-schema]: there is no schema for Gadget in example.com/v1 (1 object)",
        "genmanifests: no errors in 31 objects for Kubernetes 1.34: 0 valid, 0 invalid, 31 not checked",
    ]
    assert len(gm.diagnostics(*VALIDATE, "m.yaml")) == 31


def test_a_render_gets_one_line_for_a_kind_too(gm):
    gm.write(
        "own/shop/addon.yaml",
        "{apiVersion: genmanifests/v1, kind: Addon, description: A shop., "
        "outputs: [{template: manifests.yaml.j2}]}",
    )
    gm.write("own/shop/manifests.yaml.j2", customs("Widget", 5))
    err = gm("render", gm.config("addonPaths: [own]\naddons: {shop: }")).err
    [line] = [line for line in err.splitlines() if "Widget" in line]
    assert line.endswith("there is no schema for Widget in example.com/v1 (5 objects)")


def test_like_warnings_are_folded_and_all_are_counted(gm):
    gm.write("m.yaml", pods(["same"] * 20 + [f"other{n}" for n in range(15)]))
    err = gm(*VALIDATE, "m.yaml").err
    assert err.count(": warning[undefined-reference]") == 10
    assert "and 19 more like it: m.yaml:4:" in err
    assert "... and 6 more of warning[undefined-reference]" in err
    assert len(gm.diagnostics(*VALIDATE, "m.yaml")) == 35


def test_errors_are_never_folded(gm):
    assert gm(*VALIDATE, "-", stdin="---\n".join([BAD] * 12)).err.count("error[unknown-field]") == 12


@pytest.mark.parametrize(
    ("text", "options", "errors", "counts"),
    [
        (f"{GOOD}---\n{BAD}{customs('Widget', 2)}", [], "1 error", (1, 1, 2)),
        (customs("Widget", 2), ["--ignore", "no-schema"], "no errors", (0, 0, 2)),
        (customs("Widget", 2), ["--strict"], "no errors", (0, 0, 2)),
        (f"{BAD.replace('dta', 'data')}---\n{BAD}", [], "1 error", (1, 1, 0)),
        (f"{GOOD}---\na: [\n", [], "1 error", None),
        (
            GOOD.replace(
                "}}",
                '}, data: {k: "apiVersion: kubelet.config.k8s.io/v1beta1'
                '\\nkind: KubeletConfiguration\\nx: 1"}}',
            ),
            [],
            "1 error",
            (0, 1, 0),
        ),
    ],
)
def test_the_last_line_counts_also_when_the_run_fails(gm, text, options, errors, counts):
    last = gm(*VALIDATE, *options, "-", stdin=text).err.splitlines()[-1]
    assert last.startswith(f"genmanifests: {errors} in ")
    assert "{} valid, {} invalid, {} not checked".format(*counts or ("", 0, 0)) in last


def test_an_object_too_large_for_client_side_apply_is_a_warning(gm):
    text = GOOD.replace("}}", f"}}, data: {{a: {'x' * 300_000}}}}}")
    [found] = gm.diagnostics(*VALIDATE, "-", stdin=text)
    assert (found["rule"], found["severity"]) == ("too-large-to-apply", "warning")


def test_sarif_is_all_that_standard_error_holds(gm):
    path = gm.write("a b/größe.yaml", BAD + customs("Widget", 2))
    code, out, err = gm(*VALIDATE, path.absolute(), "--diagnostics", "sarif")
    [run] = json.loads(err)["runs"]
    assert (code, out) == (2, "")
    assert [each["id"] for each in run["tool"]["driver"]["rules"]] == ["unknown-field", "no-schema"]
    assert [each["level"] for each in run["results"]] == ["error", "warning"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b/gr%C3%B6%C3%9Fe.yaml"},
        "region": {"startLine": 1, "startColumn": 56, "endColumn": 59},
    }
    assert (
        json.loads(gm(*VALIDATE, "-", "--diagnostics", "sarif", stdin=GOOD).err)["runs"][0]["results"] == []
    )


@pytest.mark.parametrize("style", ["text", "github", "json", "sarif"])
@pytest.mark.parametrize(
    "name",
    ["a\n::notice::x", "a\r::notice::x", "::notice::x", " ::notice::x", "a##[notice]x", "##vso[task.x]"],
)
def test_no_input_becomes_a_workflow_command(gm, name, style):
    gm.write(f"{name}.yaml", BAD.replace("dta", json.dumps(name)) + customs(json.dumps(name), 1))
    config = gm.config("addons: {kube-proxy: }")
    for command in (
        [*VALIDATE, f"{name}.yaml"],
        [*VALIDATE, f"--{name}"],
        ["schema", config, name],
        ["render", config, "--out", name, "--check"],
        ["render", config, "--out", name],
    ):
        _, out, err = gm(*command, "--diagnostics", style)
        assert out + err
        assert not re.search(r"(?:^|[\r\n])\s*::notice|##(vso)?\[", f"{out}\n{err}"), command
    with Path(name, "manifests/kube-proxy.yaml").open("a") as file:
        file.write(f"{name}\n")
    assert "##[" not in gm("render", config, "--out", name, "--check").out


def test_json_keeps_a_name_that_looks_like_a_command(gm):
    assert gm.diagnostics(*VALIDATE, gm.write("##[a].yaml", BAD))[0]["file"] == "##[a].yaml"

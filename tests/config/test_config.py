import json
import typing

import jsonschema
import pytest

from gen.addons.library import Library
from gen.config import settings
from gen.config.reference import Entry, whole_schema
from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents
from gen.schema.catalog import own_schema


def test_a_diagnostic_shows_the_place_the_line_and_the_fix(gm):
    assert gm("render", gm.config("addons:\n  kube-proxy:\n    mode: nftable")) == (
        2,
        "",
        'config.yaml:7:11: error[invalid-value]: addons.kube-proxy.mode: "nftable" is not a proxy mode\n'
        "    7 |     mode: nftable\n"
        "      |           ^^^^^^^\n"
        '   did you mean "nftables"?\n'
        "   the choices are iptables, ipvs, nftables and userspace\n",
    )


@pytest.mark.parametrize(
    ("text", "rule", "typed", "says"),
    [
        ("cluster:\n  networking: {podSubnets: 10.0.0.0/16}", "unknown-field", "podSubnets", '"podSubnet"'),
        ("cluster:\n  podSubnet: 10.0.0.0/16", "unknown-field", "podSubnet", "belongs under networking"),
        ("cluster:\n  addons: {}", "unknown-field", "addons", "the top level"),
        ("NodePools: {}", "unknown-field", "NodePools", "case matter"),
        ("addons: {kubeproxy: }", "unknown-field", "kubeproxy", '"kube-proxy"'),
        (
            "addons: {kube-proxy: {config: {ipvs: {strictArp: true}}}}",
            "unknown-field",
            "strictArp",
            '"strictARP"',
        ),
        ("addons: {kube-proxy: {enabled: false, mod: ipvs}}", "unknown-field", "mod:", '"mode"'),
        ("addons: {kube-proxy: {namespace: x}}", "unknown-field", "namespace", "unknown key"),
        ("addons: {kube-proxy: true}", "wrong-type", "true", "a mapping"),
        ("addons: [kube-proxy]", "wrong-type", "addons", "a mapping"),
        ("nodePools: {a: {count: many}}", "wrong-type", "many", "whole number"),
        ("nodePools: {a: {count: -1}}", "out-of-range", "-1", "at least 0"),
        ("nodePools: {a: {taints: x=y:NoSchedule}}", "wrong-type", "x=y", "a list"),
        ("nodePools: {a: {}, a: {}}", "duplicate-key", "a: {}}", "twice"),
        ("nodePools:\n  a:\n   count: 1\n    role: worker", "yaml-syntax", ": worker", "indentation"),
        ("nodePools:\n\ta: {}", "yaml-syntax", "\ta", "tab"),
        ("nodePools: {A_b: {}}", "invalid-name", "A_b", "lower-case"),
        ("cluster:\n  networking: {podSubnet: 10.244.0.0}", "invalid-value", "10.244", "prefix length"),
        ("cluster:\n  networking: {podSubnet: [10.244.0.0/33]}", "invalid-value", "10.244", "at most 32"),
        ("nodePools: {a: {taints: [x=y]}}", "invalid-value", "x=y", "x=y:NoSchedule"),
        ("nodePools: {a: {taints: ['x:NoSchedul']}}", "invalid-value", "'x:", '"NoSchedule"?'),
        ("nodePools: {a: {taints: [{key: x}]}}", "required-field", "{key", "effect"),
        (
            "nodePools: {a: {taints: ['x=1:NoSchedule', 'x=2:NoSchedule']}}",
            "duplicate-entry",
            "'x=2",
            "only one",
        ),
        ("nodePools: {a: {extendedResources: {gpu: 1}}}", "invalid-name", "gpu", "example.com/gpu"),
        (
            "nodePools: {a: {extendedResources: {requests.a.io/b: 1}}}",
            "invalid-name",
            "requests",
            "may not start",
        ),
        ("nodePools: {a: {extendedResources: {a.io/b: 0.5}}}", "invalid-value", "0.5", "whole units"),
        ("nodePools: {a: {extendedResources: {a.io/b: -1}}}", "invalid-value", "-1", "negative"),
        ("nodePools: {a: {extendedResources: {a.io/b: }}}", "invalid-value", "a.io/b", "write a number"),
        ("nodePools: {a: {fake: true, capacity: {memory: 4GB}}}", "invalid-value", "4GB", "4Gi"),
        ("nodePools: {a: {zones: [x]}}", "conflicting-fields", "zones", "fake: true"),
        ("nodePools: {a: {fake: true, count: 200001}}", "limit-exceeded", "200001", "200,000"),
        ("checks: {ignore: [patched-kublet]}", "invalid-value", "patched", '"patched-kubelet"'),
        ("checks: {ignore: [wrong-type]}", "invalid-value", "wrong", "cannot be waived"),
    ],
)
def test_bad_input_is_refused_where_it_was_typed(gm, text, rule, typed, says):
    found = gm.finding(text)
    assert (found["rule"], found["severity"]) == (rule, "error")
    assert found["typed"].startswith(typed)
    assert says in f"{found['message']} {found['hint']}"


def test_all_mistakes_of_a_stage_come_at_once(gm):
    found = gm.findings("nodePools: {a: {cuont: 1, role: master}}\naddons: {kube-proxy: {mode: x}}")
    assert [each["path"] for each in found] == [
        "nodePools.a.cuont",
        "nodePools.a.role",
        "addons.kube-proxy.mode",
    ]


def test_a_missing_file_names_its_neighbour(gm):
    gm.config()
    [found] = gm.diagnostics("render", "confg.yaml")
    assert (found["rule"], found["hint"]) == ("unreadable-file", 'did you mean "config.yaml"?')


def test_an_empty_file_lacks_its_required_keys(gm):
    assert [each["path"] for each in gm.diagnostics("render", "-", stdin="")] == ["apiVersion", "cluster"]


def test_scalars_are_typed_by_the_schema_from_their_text(gm):
    objects = gm.objects("""
        nodePools:
          a: {fake: yes, count: "1", labels: {v: 1.30, t: true, n: no, z: 0123, empty: }}
        addons:
          kube-proxy: {config: {oomScoreAdj: 0644, enableProfiling: on}}
    """)
    labels = objects["Node/a-0"]["metadata"]["labels"]
    assert [labels[key] for key in ("v", "t", "n", "z", "empty")] == ["1.30", "true", "no", "0123", ""]
    assert (
        "enableProfiling: true\noomScoreAdj: 420\n" in objects["ConfigMap/kube-proxy"]["data"]["config.conf"]
    )


@pytest.mark.parametrize(
    ("version", "rule"),
    [("1.30", "no-patch-version"), ("v1.99.0", "unknown-version"), ("1.15.9", "needs-version")],
)
def test_an_unusual_version_is_reported(gm, version, rule):
    assert gm.finding("addons: {kube-proxy: }", version=version)["rule"] == rule


def test_a_field_of_another_minor_names_its_minors(gm):
    found = gm.finding("addons: {kube-proxy: {config: {nftables: {}}}}", version="v1.28.0")
    assert found["message"] == '"nftables" exists only in Kubernetes from 1.29'


def test_strict_fails_on_a_warning_and_a_waiver_lifts_it(gm):
    assert gm("render", gm.config(version="1.30"), "--strict")[:2] == (2, "")
    assert gm("render", gm.config("checks: {ignore: [no-patch-version]}", "1.30"), "--strict").code == 0


def own_entries(entry):
    for child in entry.children():
        # Deeper down, what takes null is one of upstream's formats.
        if "null" not in child.node.get("type", ()) or entry.path.count(".") < 2:
            yield child
            yield from own_entries(child)


def test_every_field_has_a_description_and_a_default():
    schema = whole_schema(Library().find())
    entries = list(own_entries(Entry("", schema.root, schema)))
    assert len(entries) > 60
    assert [entry.path for entry in entries if not entry.description] == []
    named = [
        entry for entry in entries if entry.path.count(".") != 1 or entry.path[:5] not in ("addon", "nodeP")
    ]
    assert [entry.path for entry in named if not entry.default] == []


def test_the_python_types_match_the_schema():
    root = own_schema("config")
    pool = root["$defs"]["pool"]
    cluster = root["properties"]["cluster"]
    for typed, node in [
        (settings.Settings, root),
        (settings.ClusterSettings, cluster),
        (settings.NetworkingSettings, cluster["properties"]["networking"]),
        (settings.CheckSettings, root["properties"]["checks"]),
        (settings.PoolSettings, pool),
        (settings.DeviceSettings, pool["properties"]["devices"]["additionalProperties"]),
        (settings.KubeletSettings, pool["properties"]["kubelet"]),
    ]:
        fields, hints = node["properties"], typing.get_type_hints(typed)
        assert list(hints) == list(fields)
        always = {name for name in fields if "default" in fields[name]} | set(node.get("required", ()))
        assert typed.__required_keys__ == always
        for name, field in fields.items():
            kinds = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}
            if "enum" in field:
                assert list(typing.get_args(hints[name])) == field["enum"]
            elif isinstance(field.get("type"), str):
                assert issubclass(typing.get_origin(hints[name]) or hints[name], kinds[field["type"]])


def test_the_editor_schema_takes_the_examples_and_refuses_a_typo(gm, project):
    schema = json.loads(gm("schema").out)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for path in (project / "examples").rglob("*.yaml"):
        if path.name != "addon.yaml":
            validator.validate(next(read_documents(Source("", path.read_text()), Dialect.DATA)))
    assert not validator.is_valid({"addons": {"kube-proxy": {"config": {"ipvs": {"strictArp": True}}}}})

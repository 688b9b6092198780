"""`vars`, `$from` and `$template`."""

import json

import jsonschema
import pytest

from gen.addons.library import Library
from gen.config import load_config
from gen.diagnostics import Secrets
from gen.files.text import Budget, read_source
from gen.sources.helm_values import chart_values

CONFIG_MAP = """
patches:
  - target: {kind: ConfigMap, name: coredns}
    merge: {data: {x: %s}}
addons: {coredns: {}}
"""


@pytest.fixture
def settings(gm):
    def merged(text, *args):
        code, out, err = gm("config", gm.config(text), "--format", "json", *args)
        assert code == 0, err
        return json.loads(out)

    return merged


def test_a_scalar_in_vars_gets_its_type_from_each_field_that_takes_it(settings):
    pool = settings("""
        vars: {n: 3, release: 1.30, id: 0123, word: no}
        nodePools:
          a:
            count: {$from: vars.n}
            fake: {$from: vars.word}
            labels: {n: {$from: vars.n}, r: {$from: vars.release}, i: {$from: vars.id}, w: {$from: vars.word}}
        """)["nodePools"]["a"]
    assert (pool["count"], pool["fake"]) == (3, False)
    assert pool["labels"] == {"n": "3", "r": "1.30", "i": "0123", "w": "no"}


@pytest.mark.parametrize("typed", ["1.30", "0123", "no", "true", "3", "1e3"])
@pytest.mark.parametrize("reference", ["{$from: vars.x}", "{$template: '{{ vars.x }}'}"])
def test_a_scalar_reaches_a_text_in_a_patch_as_it_was_typed(gm, typed, reference):
    objects = gm.objects(f"vars: {{x: {typed}}}" + CONFIG_MAP % reference)
    assert objects["ConfigMap/coredns"]["data"]["x"] == typed


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("cluster.networking.dnsDomain", "cluster.local"),
        ("cluster.name", "config"),
        ("nodePools.a.count", 1),
        ("nodePools.b.labels[example.com/k]", "v"),
        ("nodePools.b.taints[0]", "t:NoSchedule"),
        ("addons.coredns.enabled", True),
        ("addons.kube-proxy.mode", "ipvs"),
        ("addons.fake-nodes.enabled", True),
        ("vars.alias.k", "deep"),
    ],
)
def test_a_path_is_one_of_the_merged_and_defaulted_config(settings, path, expected):
    merged = settings(f"""
        vars: {{x: {{$from: "{path}"}}, alias: {{$from: vars.map}}, map: {{k: deep}}, mode: ipvs}}
        nodePools:
          a:
          b: {{fake: true, labels: {{example.com/k: v}}, taints: ["t:NoSchedule"]}}
        addons:
          coredns:
          kube-proxy: {{mode: {{$from: vars.mode}}}}
        """)
    assert merged["vars"]["x"] == expected


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ vars.n + 1 }}", "4"),
        ("{{ vars.made }}!", "config-3!"),
        ("{% if vars.word %}on{% else %}off{% endif %} {{ vars.word }}", "off no"),
        ("{{ vars.absent | default('d') }} {{ vars.get('n') }}", "d 3"),
        ("{{ vars.map | tojson }}", '{"k": [1, "1.30"]}'),
        ("{% for k, v in vars.map.items() %}{{ k }}={{ v | join(',') }}{% endfor %}", "k=1,1.30"),
        ("{{ cluster.minor }} {{ cluster.networking.serviceSubnets[0] }}", "34 10.96.0.0/12"),
        ("{{ pools | map(attribute='name') | join(',') }} {{ pools[0].count }}", "a 1"),
        ("{{ pools[0].nodeLabels['genmanifests/pool'] }}", "a"),
    ],
)
def test_a_template_sees_cluster_pools_and_vars(settings, template, expected):
    merged = settings(f"""
        vars:
          x: {{$template: {json.dumps(template)}}}
          made: {{$template: "{{{{ cluster.name }}}}-{{{{ vars.n }}}}"}}
          n: 3
          word: no
          map: {{k: [1, 1.30]}}
        nodePools: {{a: }}
        """)
    assert merged["vars"]["x"] == expected


def test_other_text_stays_text(settings):
    assert settings("vars: {a: '{{ vars.b }}', b: $from}")["vars"] == {"a": "{{ vars.b }}", "b": "$from"}


def test_a_reference_replaces_whole_and_is_replaced_whole(gm, settings):
    gm.write(
        "base.yaml",
        """
        vars: {labels: {v: base}}
        nodePools:
          a: {labels: {own: base}}
          b: {labels: {$from: vars.labels}}
          c: {labels: {$from: vars.labels}}
          d: {labels: {$template: x}}
        """,
    )
    pools = settings(
        """
        extends: base.yaml
        vars: {labels: {w: top}}
        nodePools: {a: {labels: {$from: vars.labels}}, b: {labels: {own: top}}}
        """,
        *("--set", "vars.labels.v=set", "--set", "nodePools.d.labels={$from: nodePools.b.labels}"),
    )["nodePools"]
    shared, own = {"v": "set", "w": "top"}, {"own": "top"}
    assert [pools[name]["labels"] for name in "abcd"] == [shared, own, shared, own]


def test_lists_that_add_up_also_do_through_a_reference(gm, settings):
    gm.write("base.yaml", "checks: {ignore: [host-bits]}")
    merged = settings(
        "extends: base.yaml\nvars: {more: [ignored-setting]}\nchecks: {ignore: {$from: vars.more}}"
    )
    assert merged["checks"]["ignore"] == ["host-bits", "ignored-setting"]


@pytest.mark.parametrize(
    ("value", "rule", "told"),
    [
        ("{$from: vars.poool}", "unknown-reference", 'did you mean "pool"?'),
        ("{$from: pool}", "unknown-reference", "starts with vars"),
        ("{$from: vars.pool.x}", "unknown-reference", "vars.pool is a single value"),
        ("{$from: 'vars.list[1]'}", "unknown-reference", "vars.list has no item 1"),
        ("{$from: cluster.networking.podSubnet}", "unknown-reference", "is not set, and has no default"),
        ("{$from: addons.lbex.image}", "unknown-reference", "the addon lbex is not on"),
        ("{$from: 'vars..pool'}", "invalid-value", "is not a path"),
        ("{$from: [a]}", "wrong-type", "takes a text"),
        ("{$from: vars.pool, other: 1}", "conflicting-fields", 'cannot stand beside "other"'),
        ("{$from: vars}", "reference-cycle", "vars.x -> vars.x"),
        ("{$template: '{{ vars.x }}'}", "reference-cycle", "vars.x -> vars.x"),
        ("{$template: '{{ vars.poool }}'}", "template-error", 'did you mean "pool"?'),
        ("{$template: '{{ pool }}'}", "template-error", "sees cluster, pools and vars"),
        ("{$template: '{{ vars.pool'}", "template-error", "unexpected end"),
        ("{$template: '{{ vars.list }}'}", "template-error", "cannot be part of a text"),
        ("{$template: \"{% include 'config.yaml' %}\"}", "template-error", "config.yaml"),
        ("{$template: '{{ range(10**9) | list }}'}", "limit-exceeded", "steps"),
    ],
)
def test_a_wrong_reference_is_refused_at_its_line(gm, value, rule, told):
    found = gm.finding(f"vars:\n  pool: a\n  list: [a]\n  x: {value}")
    assert found["rule"] == rule
    assert told in f"{found['message']} {found['hint']}"
    assert found["typed"] in value


def test_a_cycle_is_shown_once_with_each_place(gm):
    found = gm.finding("""
        vars:
          a: {$from: owner}
          b: {$template: "{{ vars.a }}"}
        owner: {$from: vars.b}
        """)
    assert found["message"] == "the references form a cycle: vars.a -> owner -> vars.b -> vars.a"
    assert [note["line"] - found["line"] for note in found["notes"]] == [2, 1]


@pytest.mark.parametrize(
    ("typed", "use"),
    [
        ("not a label", "owner: {$from: vars.x}"),
        ("yes", "nodePools: {a: {count: {$from: vars.x}}}"),
        ("10.96.0.0/16", "cluster.networking.podSubnet"),
        (
            "Sometimes",
            "patches: [{target: {kind: Deployment}, merge: {spec: {strategy: {type: {$from: vars.x}}}}}]",
        ),
        ("{replicas: many}", "patches: [{target: {kind: Deployment}, merge: {spec: {$from: vars.x}}}]"),
    ],
)
def test_a_mistake_in_a_referred_value_is_told_at_both_ends(gm, typed, use):
    is_set = use.startswith("cluster")
    args = ["--set", f"{use}={{$from: vars.x}}"] if is_set else []
    found = gm.finding(f"vars:\n  x: {typed}\n{'' if is_set else use}\naddons: {{coredns: }}", *args)
    assert found["typed"] in typed
    [note] = [note for note in found["notes"] if "refers to it" in note["message"]]
    assert (note["file"], note["line"]) == (("--set", 1) if is_set else ("config.yaml", found["line"] + 1))


def test_only_the_use_that_is_wrong_is_named(gm):
    found = gm.finding("""
        vars: {x: A_b}
        owner: {$from: vars.x}
        addons: {coredns: {priorityClassName: {$from: vars.x}}}
        """)
    assert [note["message"] for note in found["notes"]] == [
        "addons.coredns.priorityClassName refers to it here"
    ]


def test_a_mistake_in_a_templates_text_names_what_it_read(gm):
    found = gm.finding("vars: {team: a b}\nowner: {$template: 'x-{{ vars.team }}'}")
    assert [(note["line"], note["message"]) for note in found["notes"]] == [
        (found["line"] - 1, "the template reads vars.team")
    ]


@pytest.mark.parametrize(
    "step",
    ["[{$from: vars.v%d}, {$from: vars.v%d}]", "{$template: '{{ vars.v%d }}{{ vars.v%d }}'}"],
    ids=["lists", "texts"],
)
def test_expansion_is_bounded(gm, step):
    lines = [f"  v{n + 1}: {step % (n, n)}" for n in range(40)]
    assert gm.finding("\n".join(["vars:", f"  v0: {'x' * 10_000}", *lines]))["rule"] == "limit-exceeded"


@pytest.mark.parametrize(
    "step", ["{$from: vars.v%d}", "[[[[{$from: vars.v%d}]]]]", "{$template: '{{ vars.v%d }}'}"]
)
def test_a_chain_is_bounded(gm, step):
    lines = [f"  v{n}: {step % (n + 1)}" for n in range(300)]
    assert gm.finding("\n".join(["vars:", *lines, "  v300: x"]))["rule"] == "limit-exceeded"


def test_the_example_in_the_docs_renders(gm, project):
    example = (project / "docs/references.md").read_text().split("```")[1].removeprefix("yaml")
    code, out, err = gm("render", gm.write("example.yaml", example))
    assert code == 0, err
    assert "api.fra1.example.com" in out
    assert "192.0.2.53 192.0.2.54" in out


def test_a_number_keeps_its_type(gm):
    found = gm.finding("nodePools: {a: {count: 2}}\nowner: {$from: nodePools.a.count}")
    assert (found["rule"], found["typed"]) == ("wrong-type", "2}}")
    assert "$template" in found["hint"]


def test_config_names_both_places(gm):
    config = gm.config("vars: {team: a}\nowner: {$from: vars.team}")
    assert "owner: a  # config.yaml:5, through config.yaml:6\n" in gm("config", config, "--origins").out


def test_explain_knows_references(gm):
    assert gm("explain", "$from").out.startswith("$from (reference)")
    assert gm("explain", "references").out.count("(reference)") == 4
    assert gm("explain", "vars.mine").out.startswith("vars (map)")


@pytest.mark.parametrize(
    ("value", "is_valid"),
    [({"$from": "a"}, True), ({"$env": "A"}, True), ({"$from": 1}, False), ({"$from": "a", "b": "c"}, False)],
)
def test_editors_take_a_reference_for_any_value(gm, value, is_valid):
    validator = jsonschema.Draft202012Validator(json.loads(gm("schema").out))
    for layer in (
        {"cluster": value},
        {"cluster": {"cloudProvider": value}},
        {"nodePools": {"a": {"count": value}}},
        {"nodePools": {"a": {"taints": [value]}}},
        {"nodePools": {"a": value}},
        {"addons": {"kube-proxy": {"config": {"ipvs": {"strictARP": value}}}}},
        {"patches": value},
    ):
        assert validator.is_valid(layer) == is_valid, layer
    assert not validator.is_valid({"extends": value})


def own_addon(gm, name, data, options="{}"):
    gm.write(
        f"addons/{name}/addon.yaml",
        f"""
        apiVersion: genmanifests/v1
        kind: Addon
        description: A ConfigMap.
        options: {{properties: {options}}}
        outputs: [{{template: objects.yaml.j2}}]
        """,
    )
    gm.write(
        f"addons/{name}/objects.yaml.j2",
        f"""
        apiVersion: v1
        kind: ConfigMap
        metadata: {{name: {name}, namespace: default}}
        data:
          x: {data}
        """,
    )


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("{{ vars.release }}", "1.30"),
        ("{{ 'on' if vars.flag else 'off' }}", "off"),
        ("{{ addons['kube-proxy'].mode }}", "ipvs"),
        ("{{ addons | join(',') }}", "kube-proxy,own"),
    ],
)
def test_an_addon_sees_vars_and_the_addons_that_are_on(gm, data, expected):
    own_addon(gm, "own", data)
    objects = gm.objects("""
        vars: {release: 1.30, flag: no}
        addonPaths: [addons]
        addons: {own: , kube-proxy: {mode: ipvs}, coredns: {enabled: false}}
        """)
    assert objects["ConfigMap/own"]["data"]["x"] == expected


@pytest.mark.parametrize(
    "data",
    [
        "{{ addons.keeper.token }}",
        "{{ addons.keeper | yaml }}",
        "{{ addons | tojson }}",
        "{{ addons | string }}",
    ],
)
def test_an_addon_cannot_read_anothers_secret(gm, data):
    own_addon(gm, "keeper", "x", "{token: {type: string, writeOnly: true}}")
    own_addon(gm, "own", data)
    found = gm.finding("addonPaths: [addons]\naddons: {own: , keeper: {token: hunter22}}")
    assert found["rule"] == "template-error"
    assert "hunter22" not in str(found)


@pytest.mark.parametrize("reference", ["{$from: vars.word}", "{$template: 'a{{ vars.word | upper }}'}"])
@pytest.mark.parametrize(
    "use",
    [
        "addons: {keeper: {token: %s}}",
        "patches: [{target: {kind: Secret}, merge: {stringData: {a: %s}}}]",
        "patches: [{target: {addon: keeper}, merge: {data: {a: %s}}}]",
    ],
)
def test_what_goes_into_a_secret_is_hidden_in_vars_too(gm, use, reference):
    own_addon(gm, "keeper", "x", "{token: {type: string, writeOnly: true}}")
    text = "vars: {word: hunter22, made: {$template: '{{ vars.word | reverse }}'}}\naddonPaths: [addons]\n"
    code, out, err = gm("config", gm.config(text + use % reference))
    assert code == 0, err
    assert "hunter22" not in out.lower()
    assert "22retnuh" not in out


def test_objects_take_references_and_keep_the_text_as_typed(gm):
    text = """
        vars: {release: 1.30, id: 0123, port: %s}
        addons:
          mine:
            objects:
              - apiVersion: v1
                kind: Service
                metadata:
                  name: web
                  namespace: default
                  labels: {release: {$from: vars.release}, id: {$from: vars.id}, port: {$from: vars.port}}
                spec: {ports: [{port: {$from: vars.port}}]}
        """
    service = gm.objects(text % 80)["Service/web"]
    assert service["metadata"]["labels"] == {"release": "1.30", "id": "0123", "port": "80"}
    assert service["spec"]["ports"] == [{"port": 80}]
    found = gm.finding(text % 70000)
    assert found["typed"] == "70000}"
    assert found["notes"][0]["message"] == "addons.mine.objects[0].spec.ports[0].port refers to it here"


def test_a_referred_path_is_relative_to_the_layer_that_it_was_typed_in(gm):
    gm.write("base/base.yaml", "vars: {file: a.yaml}")
    gm.write("base/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}}")
    assert "ConfigMap/a" in gm.objects(
        "extends: base/base.yaml\naddons: {a: {manifests: [{$from: vars.file}]}}"
    )


def test_a_chart_gets_a_referred_number_as_text_if_it_would_not_print_as_typed(gm):
    config = gm.config("""
        vars: {tag: 1.30, id: 0123, size: 3}
        addons: {a: {chart: a, values: {all: {$from: vars}, own: 1.30}}}
        """)
    options = (
        load_config(read_source(config, Budget.for_config()), Budget.for_config(), Library(), Secrets())
        .addons[0]
        .options
    )
    assert chart_values(options) == {"all": {"tag": "1.30", "id": "0123", "size": 3}, "own": 1.3}


@pytest.mark.parametrize(
    ("text", "meant"),
    [("vars: {a: [{$form: vars.b}]}", "$from"), ("addons: {a: {chart: c, values: {t: {$ENV: T}}}}", "$env")],
)
def test_a_misspelt_reference_is_not_taken_for_a_mapping(gm, text, meant):
    assert gm.finding(text)["hint"] == f'did you mean "{meant}"?'
    assert gm.findings("vars: {a: {$ref: b}}") == []


def test_each_template_names_what_it_read_itself(gm):
    text = """
        vars:
          first: {$template: "{{ vars.site }}{{ vars.other }}"}
          inner: {$template: "{{ vars.other }}"}
          site: "!"
          other: a
        nodePools: {w: {labels: {tier: {$template: "{{ vars.inner }}{{ vars.site }}"}}}}
        """
    notes = [each["message"] for each in gm.finding(text)["notes"]]
    assert notes == ["the template reads vars.inner", "the template reads vars.site"]

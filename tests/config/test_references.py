"""`vars`, `$from` and `$template`."""

import json

import pytest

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

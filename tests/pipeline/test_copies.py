"""The built-in addon writes a zone's Nodes from one model. A user's copy of it makes each on its own."""

import shutil

import pytest

from gen.files.shipped import TEMPLATES

POOLS = """
nodePools:
  real: {}
  a: {fake: true, count: 23, zones: [x, y], labels: {first: a-x-0}}
  b: {fake: true, count: 3, capacity: {cpu: 2}}
  "1": {fake: true, count: 2}
"""


def rendered(gm, text, *args, copied):
    if copied:
        shutil.copytree(TEMPLATES / "fake-nodes", "mine/fake-nodes")
    code, out, err = gm("render", gm.config(text + ("addonPaths: [mine]\n" if copied else "")), *args)
    return code, out, err


@pytest.mark.parametrize("output", ["yaml", "json"])
@pytest.mark.parametrize(
    "more",
    [
        "",
        "owner: platform\n",
        "addons: {fake-nodes: {controller: fake-kubelet}}\n",
        "addons: {fake-nodes: {objects: [{apiVersion: v1, kind: Node, status: {capacity: {cpu: 64}},\n"
        "  metadata: {name: big, labels: {genmanifests/fake: 'true', genmanifests/pool: a}}}]}}\n",
        "patches: [{target: {kind: Deployment}, merge: {metadata: {labels: {a: b}}}}]\n",
        "patches: [{target: {kind: Node, name: a-y-7}, merge: {status: {capacity: {cpu: '9'}}}}]\n",
        "patches: [{target: {labelSelector: kubernetes.io/hostname=b-2}, merge: {$patch: delete}}]\n",
    ],
)
def test_a_model_gives_the_bytes_that_each_node_on_its_own_gives(gm, more, output):
    code, out, err = rendered(gm, POOLS + more, "--format", output, copied=False)
    assert code == 0, err
    assert "a-x-11" in out
    assert rendered(gm, POOLS + more, "--format", output, copied=True)[:2] == (0, out)


def test_a_name_that_only_a_late_number_makes_too_long_is_refused(gm):
    pool = "p" * 61
    assert gm.findings(f"nodePools:\n  real: {{}}\n  {pool}: {{fake: true, count: 10}}") == []
    found = gm.finding(f"nodePools:\n  real: {{}}\n  {pool}: {{fake: true, count: 11}}")
    assert found["typed"].startswith(pool)
    assert found["message"] == f'"{pool}-10" is not a valid label value'


def test_nodes_of_two_pools_with_one_name_are_refused(gm):
    found = gm.finding(
        "nodePools: {real: {}, a: {fake: true, count: 1, zones: [b]}, a-b: {fake: true, count: 1}}"
    )
    assert (found["rule"], found["message"]) == ("duplicate-object", "Node a-b-0 is defined twice")


def test_the_limit_on_objects_counts_each_node(gm, monkeypatch):
    monkeypatch.setattr("gen.files.limits.OBJECTS", 30)
    assert gm.finding("nodePools: {real: {}, a: {fake: true, count: 29}}")["rule"] == "limit-exceeded"


def test_the_nearest_object_to_a_target_may_be_any_node(gm):
    pools = "nodePools: {real: {}, simulated: {fake: true, count: 20}}\n"
    found = gm.finding(pools + "patches: [{target: {kind: ConfigMap, name: simulated-17}, merge: {}}]")
    assert found["hint"] == "the nearest object is Node simulated-17"


@pytest.mark.parametrize("code", ["'\\ud800'", "'%c' | format(55296)", "'a\\udfff'"])
def test_no_value_can_pass_for_the_place_of_a_node_s_name(gm, code):
    text = f"vars:\n  half:\n    $template: |-\n      {{{{ {code} }}}}\n"
    found = gm.finding(text + "nodePools: {a: {fake: true, count: 2, annotations: {x: {$from: vars.half}}}}")
    assert (found["rule"], found["message"]) == ("template-error", "the text holds half a character")

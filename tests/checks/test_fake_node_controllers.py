import pytest

POOLS = "nodePools: {p: {fake: true, count: 2, zones: [a, b]}, real: }\n"
DEPLOYMENT = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: theirs}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec:
      containers:
        - {name: main, %s}
"""


@pytest.mark.parametrize(
    ("controller", "arguments", "rule"),
    [
        ("fake-kubelet", "--take-over-all", "adopts-real-nodes"),
        ("fake-kubelet", "--take_over_all=1", "adopts-real-nodes"),
        ("fake-kubelet", "--take-over-labels-selector=genmanifests/pool", "adopts-real-nodes"),
        ("fake-kubelet", "--take-over-labels-selector=a=b", "ignored-setting"),
        ("fake-kubelet", "--take-over-labels-selector=", "ignored-setting"),
        ("fake-kubelet", "--pod-custom-status-annotation-selector=", "invalid-value"),
        ("fake-kubelet", "--node-name=a_b", "invalid-value"),
        ("kwok", "--manage-nodes-with-label-selector=kubernetes.io/os", "adopts-real-nodes"),
        ("kwok", "--manage-nodes-with-annotation-selector=a", "ignored-setting"),
    ],
)
def test_a_flag_is_judged_like_its_option(gm, controller, arguments, rule):
    found = gm.finding(
        POOLS + f"addons: {{fake-nodes: {{controller: {controller}, extraArgs: [{arguments}]}}}}"
    )
    assert (found["rule"], found["path"]) == (rule, "addons.fake-nodes.extraArgs[0]")


def test_a_selector_must_take_in_every_node_of_a_pool(gm):
    config = POOLS + "addons: {fake-nodes: {takeOverLabelsSelector: 'topology.kubernetes.io/zone in (%s)'}}"
    assert gm.findings(config % "a,b") == []
    assert "topology.kubernetes.io/zone=b" in gm.finding(config % "a")["hint"]


def test_a_patch_is_judged_where_it_was_typed(gm):
    found = gm.finding("""
        nodePools: {p: {fake: true}}
        patches:
          - target: {kind: ConfigMap, name: fake-kubelet}
            merge: {data: {TAKE_OVER_ALL: "true"}}
    """)
    assert (found["rule"], found["typed"]) == ("adopts-real-nodes", '"true"}}')


def test_fake_kubelet_overwrites_a_system_uuid_unless_it_gets_a_template(gm):
    pool = "nodePools: {p: {fake: true, nodeInfo: {systemUUID: abc}}}\n"
    without = "patches: [{target: {kind: ConfigMap}, merge: {data: {NODE_INITIALIZATION_TEMPLATE: null}}}]"
    assert gm.finding(pool + without)["rule"] == "ignored-setting"
    assert gm.findings(pool) == []
    assert gm.findings(pool + "addons: {fake-nodes: {nodeInitializationTemplate: 'phase: Running'}}") == []


@pytest.mark.parametrize(
    ("container", "rules"),
    [
        ("image: fake-kubelet, env: [{name: TAKE_OVER_ALL, value: 'true'}]", ["adopts-real-nodes"]),
        ("image: fake-kubelet, env: [{name: TAKE_OVER_ALL, value: 'true'}], args: [--take-over-all=0]", []),
        ("image: fake-kubelet, args: [--kubeconfig=/a_b]", ["invalid-value"]),
        ("image: fake-kubelet, args: ['--node-ip=$(POD_IP)']", []),
        ("image: fake-kubelet, command: [start.sh, --file=a_b]", []),
        ("image: kwok, args: [--manage-all-nodes]", ["adopts-real-nodes"]),
        ("image: kwok, args: [--manage-all-nodes=false, '--manage-nodes-with-label-selector=$(S)']", []),
    ],
)
def test_someone_elses_controller(gm, container, rules):
    found = gm.diagnostics("validate", gm.write("theirs.yaml", DEPLOYMENT % container))
    assert [each["rule"] for each in found] == rules

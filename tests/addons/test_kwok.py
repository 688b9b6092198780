import pytest

from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents

POD = "resourceRef: {kind: Pod}, selector: {}"


def kwok(options=""):
    return (
        f"nodePools: {{p: {{fake: true}}, real: }}\naddons: {{fake-nodes: {{controller: kwok, {options}}}}}"
    )


def stage(spec):
    return f"stages: {{mine: {{spec: {{{spec}}}}}}}"


def file_of(objects):
    text = objects["ConfigMap/kwok"]["data"]["kwok.yaml"]
    configuration, *stages = read_documents(Source("", text), Dialect.KUBECTL)
    return configuration, {each["metadata"]["name"]: each["spec"] for each in stages}


def granted(objects):
    return {rule["resources"][0]: " ".join(rule["verbs"]) for rule in objects["ClusterRole/kwok"]["rules"]}


def container(objects):
    return objects["Deployment/kwok"]["spec"]["template"]["spec"]["containers"][0]


@pytest.mark.parametrize("version", ["v1.16.0", "v1.34.3"])
@pytest.mark.parametrize("tag", ["v0.4.0", "v0.6.1", "v0.7.0", "v0.8.0", "nightly"])
def test_the_defaults_pass_our_own_checks_in_each_release(gm, version, tag):
    assert gm.findings(kwok(f"image: 'example.com/kwok:{tag}'"), version=version) == []


def test_nodes_carry_kwoks_conventional_marks(gm):
    node = gm.objects(kwok())["Node/p-0"]
    assert node["metadata"]["labels"]["type"] == "kwok"
    assert node["metadata"]["annotations"]["kwok.x-k8s.io/node"] == "fake"
    assert node["spec"]["taints"] == [{"key": "kwok.x-k8s.io/node", "value": "fake", "effect": "NoSchedule"}]


def test_options_reach_the_file_and_the_flags(gm):
    assert container(gm.objects(kwok()))["args"][1:] == ["--node-ip=$(POD_IP)"]
    objects = gm.objects(
        kwok(
            "nodeIP: 10.0.0.1, logLevel: WARN, podPlayStageParallelism: 9, tracing: {endpoint: 'otel:4317'},"
            "manageNodesWithAnnotationSelector: kwok.x-k8s.io/node=fake"
        )
    )
    configuration, _ = file_of(objects)
    assert container(objects)["args"][1:] == ["--v=WARN"]
    assert configuration["tracing"] == {"endpoint": "otel:4317"}
    wanted = {"nodeIP": "10.0.0.1", "podPlayStageParallelism": 9, "manageNodesWithLabelSelector": ""}
    assert wanted.items() <= configuration["options"].items()


def test_stages_are_added_replaced_whole_and_removed_by_name(gm):
    spec = f"{{spec: {{{POD}, next: {{statusTemplate: 'message: $(A) {{{{ .a }}}}'}}}}}}"
    _, stages = file_of(gm.objects(kwok(f"stages: {{mine: {spec}, pod-complete: {spec}, pod-recover: no}}")))
    assert list(stages) == ["mine", "node-capacity", "node-ready", "pod-complete", "pod-delete", "pod-run"]
    assert stages["mine"] == stages["pod-complete"]
    assert stages["mine"]["next"] == {"statusTemplate": "message: $(A) {{ .a }}"}


@pytest.mark.parametrize(
    ("options", "changed"),
    [
        ("stages: {pod-delete: false}", {"pods": "list watch"}),
        (stage(POD + ", next: {finalizers: {empty: true}}"), {"pods": "delete list patch watch"}),
        (stage(POD + ", steps: [{event: {reason: A}}]"), {"events": "create patch"}),
        (stage(POD + ", next: {patches: [{subresource: resize, template: a}]}"), {"pods/resize": "patch"}),
        (
            stage("resourceRef: {kind: Node}, selector: {}, steps: [{patch: {template: a}}, {delete: true}]"),
            {"nodes": "delete list patch watch"},
        ),
    ],
)
def test_rights_follow_the_stages(gm, options, changed):
    assert granted(gm.objects(kwok(options))) == granted(gm.objects(kwok())) | changed


def matching(expression):
    return stage(f"resourceRef: {{kind: Pod}}, selector: {{matchExpressions: [{{{expression}}}]}}")


@pytest.mark.parametrize(
    ("options", "rule", "typed"),
    [
        ("takeOverAll: false", "conflicting-fields", "takeOverAll"),
        ("podStatusTemplate: a", "conflicting-fields", "podStatusTemplate"),
        ("manageAllNodes: true", "adopts-real-nodes", "manageAllNodes"),
        ("manageNodesWithLabelSelector: genmanifests/pool", "adopts-real-nodes", "genmanifests"),
        ("manageNodesWithAnnotationSelector: a=b", "ignored-setting", "a=b"),
        ("extraArgs: [--manage-all-nodes]", "conflicting-fields", "--manage"),
        ("extraArgs: {enable-crds: 'Logs,Stage'}", "conflicting-fields", "enable-crds"),
        ("nodeLeaseDurationSeconds: 200", "slow-node-lease", "200"),
        ("nodeLeaseParallelism: 0", "out-of-range", "0"),
        ("image: 'kwok:v0.6.1', podsOnNodeSyncParallelism: 2", "needs-version", "podsOnNode"),
        ("image: 'kwok:v0.3.0'", "needs-version", "'kwok:"),
        ("stages: {pod-rum: false}", "ignored-setting", "pod-rum"),
        ("stages: {pod-run: true}", "invalid-value", "pod-run"),
        ("stages: {pod-run: }", "required-field", "pod-run"),
        (f"stages: {{a: {{metadata: {{name: other}}, spec: {{{POD}}}}}}}", "conflicting-fields", "other"),
        (stage("resourceRef: {kind: Pod}"), "ignored-setting", "spec"),
        (stage("resourceRef: {kind: Secret}, selector: {}"), "stage-needs-rights", "Secret"),
        (stage(POD + ", next: {patches: [{impersonation: {username: a}}]}"), "stage-needs-rights", "{user"),
        (stage(POD + ", steps: [{apply: {template: a}}]"), "stage-needs-rights", "{template"),
        (stage(POD + ", next: {statusTemplate: '{{ if . }}'}"), "invalid-value", "'{{ if"),
        (stage(POD + ", next: {delete: true}, steps: [{delete: true}]"), "ignored-setting", "next"),
        ("image: 'kwok:v0.7.0', " + stage(POD + ", steps: []"), "needs-version", "steps"),
        (
            stage(POD + ", delay: {durationMilliseconds: 900, jitterDurationMilliseconds: 100}"),
            "ignored-setting",
            "100",
        ),
        (matching("key: .a, operator: In"), "required-field", "In"),
        (matching("key: .a, operator: Gt"), "invalid-value", "Gt"),
        (matching("jq: {key: .a, operator: Exists, values: [b]}"), "conflicting-fields", "values"),
        (matching("key: .a, operator: Exists, cel: {expression: a}"), "ignored-setting", "cel"),
    ],
)
def test_a_mistake_is_reported_where_it_was_typed(gm, options, rule, typed):
    found = gm.finding(kwok(options))
    assert (found["rule"], found["typed"][: len(typed)]) == (rule, typed)

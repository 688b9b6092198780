"""`diff` against what a real server and its controllers make of our objects."""

import shlex

import pytest

from gen.commands.diff import compare
from gen.diff.output import as_text
from tests.real.product import EXAMPLES, genmanifests
from tests.real.waiting import settled

KINDS = (
    "all,nodes,namespaces,configmaps,secrets,serviceaccounts,roles,rolebindings,clusterroles,"
    "clusterrolebindings,priorityclasses,poddisruptionbudgets,leases,endpointslices,"
    "validatingadmissionpolicies,validatingadmissionpolicybindings"
)


def read_back(plane, tmp_path):
    live = tmp_path / "live.yaml"
    live.write_text(plane.kubectl("get", KINDS, "-A", "-o", "yaml").stdout)
    return live


@pytest.mark.parametrize("example", ["every-addon.yaml", "config.yaml"])
def test_an_applied_render_has_no_differences_until_a_field_changes(start_control_plane, tmp_path, example):
    plane, config = start_control_plane(controller_manager=True), EXAMPLES / example
    plane.kubectl("apply", "-f", "-", input=genmanifests("render", config))
    ttl = "node.alpha.kubernetes.io/ttl"
    assert ttl in settled(lambda: plane.kubectl("get", "nodes", "-o", "yaml").stdout, lambda out: ttl in out)
    live = read_back(plane, tmp_path)
    assert as_text(compare(live, config).reports) == ""
    assert as_text(compare(config, live).reports) == ""

    patch = '{"spec": {"revisionHistoryLimit": 3}}'
    plane.kubectl("-n", "kube-system", "patch", "daemonset", "kube-proxy", "-p", patch)
    [report] = compare(read_back(plane, tmp_path), config).reports
    [entry] = report.entries
    assert [(each.path, each.old) for each in entry.changes] == [(("spec", "revisionHistoryLimit"), 3)]


POD = "{metadata: {labels: {a: b, c: d}}, spec: {%s containers: [{name: c, image: '%s'}]}}"
ROLE = "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}"
SELECTED = "spec: {selector: {matchLabels: {%s}}, template: " + POD % ("", "i:1") + "}"
JOB = "spec: {template: " + POD % ("restartPolicy: Never,", "%s") + "}"
IMMUTABLE = [
    ("apps/v1", "Deployment", SELECTED, "a: b", "c: d"),
    ("apps/v1", "DaemonSet", SELECTED, "a: b", "c: d"),
    ("apps/v1", "StatefulSet", SELECTED.replace("{", "{serviceName: s, ", 1), "a: b", "c: d"),
    ("batch/v1", "Job", JOB, "i:1", "i:2"),
    ("rbac.authorization.k8s.io/v1", "RoleBinding", ROLE, "view", "edit"),
    ("scheduling.k8s.io/v1", "PriorityClass", "value: %s", "1", "2"),
    ("storage.k8s.io/v1", "StorageClass", "provisioner: example.com/%s", "a", "b"),
    ("node.k8s.io/v1", "RuntimeClass", "handler: %s", "a", "b"),
    ("v1", "ConfigMap", "immutable: true\ndata: {a: %s}", "b", "c"),
    ("v1", "Secret", "type: example.com/%s", "a", "b"),
    ("v1", "Service", "spec: {ports: [{port: 80}], %s}", "", "clusterIP: None"),
]


@pytest.mark.parametrize("case", IMMUTABLE, ids=lambda case: case[1])
def test_the_server_refuses_what_we_call_immutable(control_plane, tmp_path, case):
    api_version, kind, body, *values = case
    old, new, live = tmp_path / "old.yaml", tmp_path / "new.yaml", tmp_path / "live.yaml"
    metadata = "{name: diff, labels: {genmanifests/owner: us}}"
    for file, value in zip((old, new), values, strict=True):
        file.write_text(f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {metadata}\n{body % value}")
    live.write_text(control_plane.kubectl("apply", "-f", old, "-o", "yaml").stdout)
    assert as_text(compare(live, old).reports) == ""
    [effect] = compare(live, new).reports[0].effects
    assert effect.type == "immutable"
    assert "invalid" in control_plane.kubectl("apply", "-f", new, check=False).stderr
    control_plane.kubectl(*effect.commands[0].split()[1:], "--cascade=background")
    control_plane.kubectl(*shlex.split(effect.commands[1])[1:])
    control_plane.kubectl("delete", "-f", new)

import json

import pytest

import gen


def nodes(objects):
    return [name.removeprefix("Node/") for name in objects if name.startswith("Node/")]


def test_zones_share_the_count_and_a_node_keeps_its_name(gm):
    pool = "nodePools: {p: {fake: true, count: %d, zones: [a, b, c]}}"
    assert nodes(gm.objects(pool % 4)) == ["p-a-0", "p-a-1", "p-b-0", "p-c-0"]
    assert nodes(gm.objects(pool % 5)) == ["p-a-0", "p-a-1", "p-b-0", "p-b-1", "p-c-0"]
    assert nodes(gm.objects("nodePools: {p: {fake: true, count: 11}}"))[-2:] == ["p-9", "p-10"]


def test_a_node(gm):
    objects = gm.objects("""
        nodePools:
          p:
            fake: true
            zones: [a]
            taints: [x=y:NoExecute]
            annotations: {note: "a: b"}
            capacity: {cpu: 4}
            extendedResources: {a.io/b: 2}
            nodeInfo: {architecture: arm64}
    """)
    capacity = {"cpu": "4", "memory": "256Gi", "pods": "110", "a.io/b": "2"}
    assert objects["Node/p-a-0"] == {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {
            "name": "p-a-0",
            "labels": {
                "kubernetes.io/hostname": "p-a-0",
                "topology.kubernetes.io/zone": "a",
                "kubernetes.io/arch": "arm64",
                "kubernetes.io/os": "linux",
                "type": "fake-kubelet",
                "genmanifests/pool": "p",
                "genmanifests/fake": "true",
            },
            "annotations": {
                "note": "a: b",
                "genmanifests/capacity": '{"cpu":"4","memory":"256Gi","pods":"110","a.io/b":"2"}',
                "genmanifests/allocatable": '{"cpu":"4","memory":"256Gi","pods":"110","a.io/b":"2"}',
                "genmanifests/resources": '{"cpu":null,"memory":null,"pods":null,"a.io/b":null}',
            },
        },
        "spec": {
            "taints": [
                {"key": "fake-kubelet/provider", "value": "fake", "effect": "NoSchedule"},
                {"key": "x", "value": "y", "effect": "NoExecute"},
            ]
        },
        "status": {
            "capacity": capacity,
            "allocatable": capacity,
            "nodeInfo": {
                "architecture": "arm64",
                "operatingSystem": "linux",
                "kubeletVersion": "v1.34.3",
                "bootID": "",
                "containerRuntimeVersion": "",
                "kernelVersion": "",
                "kubeProxyVersion": "",
                "machineID": "",
                "osImage": "",
                "systemUUID": "",
            },
        },
    }


def test_node_info_has_all_ten_fields_where_kubectl_requires_them(gm):
    pool = "nodePools: {p: {fake: true, count: 1, nodeInfo: {osImage: Fake}}}"
    [node] = [each for each in gen.render(gm.config(pool, "v1.24.3")).objects if each["kind"] == "Node"]
    info = node["status"]["nodeInfo"]
    assert (len(info), info["machineID"], info["osImage"]) == (10, "", "Fake")


def test_go_templates_pass_through_untouched(gm):
    objects = gm.objects("""
        nodePools: {p: {fake: true}}
        addons:
          fake-nodes:
            podStatusTemplate: |
              {{ $x := .metadata.name }}
              message: "$(HOME) $$ {{ $x }}"
    """)
    data = objects["ConfigMap/fake-kubelet"]["data"]
    assert data["POD_STATUS_TEMPLATE"] == '{{ $x := .metadata.name }}\nmessage: "$(HOME) $$ {{ $x }}"\n'
    assert "NODE_TEMPLATE" not in data
    assert data["NODE_NAME"] == ""


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ("takeOverAll: true", "adopts-real-nodes"),
        ("takeOverLabelsSelector: genmanifests/pool", "adopts-real-nodes"),
        ("takeOverLabelsSelector: type=other", "ignored-setting"),
        ("takeOverLabelsSelector: 'a in b'", "invalid-value"),
        ("podCustomStatusAnnotationSelector: ''", "invalid-value"),
        ("cidr: 10.96.0.1/24", "fake-cidr-overlap"),
        ("nodeTemplate: ''", "out-of-range"),
        ("nodeIP: 10.0.0", "invalid-value"),
    ],
)
def test_settings_that_go_wrong_in_silence_are_reported(gm, options, rule):
    found = gm.finding(f"nodePools: {{p: {{fake: true}}, real: }}\naddons: {{fake-nodes: {{{options}}}}}")
    assert (found["rule"], found["path"]) == (rule, f"addons.fake-nodes.{options.partition(':')[0]}")


def test_node_info_that_fake_kubelet_would_read_as_a_number_is_refused(gm):
    pool = "nodePools: {p: {fake: true, nodeInfo: {kernelVersion: %s}}}"
    assert gm.findings(pool % "5.10") == []  # our own template quotes it
    pool += "\npatches: [{target: {kind: ConfigMap}, merge: {data: {NODE_INITIALIZATION_TEMPLATE: null}}}]"
    assert gm.finding(pool % "5.10")["typed"].startswith("5.10")
    assert gm.findings(pool % "5.10.0-fake") == []


@pytest.mark.parametrize("controller", ["fake-kubelet", "kwok"])
def test_the_controller_runs_under_its_own_account_with_probes(gm, controller):
    objects = gm.objects(f"addons: {{fake-nodes: {{controller: {controller}}}}}")
    pod = objects[f"Deployment/{controller}"]["spec"]["template"]["spec"]
    assert f"ServiceAccount/{pod['serviceAccountName']}" in objects
    assert {"image", "livenessProbe", "readinessProbe", "resources"} <= pod["containers"][0].keys()


def test_an_option_of_kwok_is_refused_with_fake_kubelet(gm):
    found = gm.finding("nodePools: {p: {fake: true}}\naddons: {fake-nodes: {manageAllNodes: false}}")
    assert (found["rule"], found["typed"]) == ("conflicting-fields", "manageAllNodes: false}}")


@pytest.mark.parametrize(
    ("template", "hint"),
    [
        ("a\n{{ .b", "line 2, {{ is not closed"),
        ('{{ "a }}', "a string is not closed"),
        ("{{/* a }}", "a comment is not closed"),
        ("{{/* a */ }}", "a comment must end"),
        ("{{ range . }}{{ if . }}{{ end }}", "{{ range }} has no {{ end }}"),
        ("{{- end }}", "nothing to end"),
        ("{{ else }}", "belongs to no if"),
        ("{{ if . }}{{ else }}{{ else if . }}{{ end }}", "follows another"),
        ('{{ if . }}{{ define "a" }}{{ end }}{{ end }}', "cannot stand inside"),
    ],
)
def test_a_go_template_that_does_not_parse_is_refused(gm, template, hint):
    found = gm.finding(f"addons: {{fake-nodes: {{nodeHeartbeatTemplate: {json.dumps(template)}}}}}")
    assert found["path"] == "addons.fake-nodes.nodeHeartbeatTemplate"
    assert hint in found["hint"]


def test_a_patched_capacity_is_carried_and_restarts_fake_kubelet(gm):
    config = """
        nodePools: {p: {fake: true, count: 2}}
        patches: [{target: {kind: Node, name: p-1}, merge: {status: {capacity: {cpu: "%s"}}}}]
    """
    one, other = gm.objects(config % 5), gm.objects(config % 6)
    assert '"cpu":"5"' in one["Node/p-1"]["metadata"]["annotations"]["genmanifests/capacity"]
    assert '"cpu":"32"' in one["Node/p-0"]["metadata"]["annotations"]["genmanifests/capacity"]
    assert one["Deployment/fake-kubelet"] != other["Deployment/fake-kubelet"]


def test_generated_nodes_have_the_label_that_our_pods_avoid(gm):
    objects = gm.objects("addons: {fake-nodes: {extraArgs: [--generate-node-name=x, --generate-replicas=2]}}")
    assert 'genmanifests/fake: "true"' in objects["ConfigMap/fake-kubelet"]["data"]["NODE_TEMPLATE"]
    assert "genmanifests/fake" in str(
        objects["Deployment/fake-kubelet"]["spec"]["template"]["spec"]["affinity"]
    )

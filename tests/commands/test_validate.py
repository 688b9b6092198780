import json

import pytest

VERSION = ("--kubernetes-version", "v1.34.3")
ACCOUNT = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: %s}\n"
PROXY_CONFIG = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: kube-proxy}
data:
  config.conf: |
    apiVersion: kubeproxy.config.k8s.io/v1alpha1
    kind: KubeProxyConfiguration
    ipvs:
      strictArp: true
"""


def rules(gm, *args, stdin=None):
    return [
        (each["rule"], each["severity"]) for each in gm.diagnostics("validate", *VERSION, *args, stdin=stdin)
    ]


def test_a_mistake_inside_a_config_map_is_told_at_its_line(gm):
    assert gm("validate", *VERSION, "-", stdin=PROXY_CONFIG) == (
        2,
        "",
        "<stdin>:9:7: error[unknown-field]: ConfigMap kube-proxy: data[config.conf].ipvs.strictArp: "
        'unknown key "strictArp"\n'
        "    9 |       strictArp: true\n"
        "      |       ^^^^^^^^^\n"
        '   did you mean "strictARP"? Upper and lower case matter.\n'
        "genmanifests: 1 error in 1 object for Kubernetes 1.34: 0 valid, 1 invalid, 0 not checked\n",
    )


def test_every_example_and_the_committed_tree_pass(gm, project):
    assert gm("validate", "--strict", project / "examples").code == 0
    assert rules(gm, project / "out") == []


def test_a_removed_api_version_names_its_replacement(gm):
    [found] = gm.diagnostics(
        "validate", *VERSION, "-", stdin="apiVersion: extensions/v1beta1\nkind: DaemonSet"
    )
    assert (found["rule"], found["hint"]) == ("unserved-kind", "use apps/v1")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(
            {"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Node", "x": 1}]}
        ),
        json.dumps({"apiVersion": "v1", "kind": "NodeList", "items": [{"x": 1}]}, indent="\t"),
        '{"apiVersion": "v1", "kind": "List", "items": []}\n{"apiVersion": "v1", "kind": "Node", "x": 1}\n',
    ],
)
def test_lists_and_json_streams_are_opened(gm, text):
    assert rules(gm, "-", stdin=text) == [("unknown-field", "error")]


def test_one_object_twice_is_an_error_in_a_file_and_a_warning_across_files(gm):
    assert rules(gm, "-", stdin=f"{ACCOUNT}---\n{ACCOUNT}" % ("a", "a")) == [("duplicate-object", "error")]
    files = [gm.write(name, ACCOUNT % "a") for name in ("m/one.yaml", "m/two.yml")]
    gm.write("m/.pre-commit-config.yaml", "repos: []")
    assert rules(gm, *files) == rules(gm, "m") == [("duplicate-object", "warning")]
    assert rules(gm, "m", "--ignore", "duplicate-object") == []
    assert gm("validate", "m", "--strict").code == 2


def test_each_cluster_of_a_fleet_s_tree_stands_alone(gm):
    configs = [gm.config("addons: {kube-proxy: }", name=name) for name in ("a.yaml", "b.yaml")]
    gm("render", *configs, "--out", "tree")
    assert (
        gm("validate", *VERSION, "--strict", "tree").err
        == "genmanifests: no errors in 12 objects for Kubernetes 1.34: 12 valid, 0 invalid, 0 not checked\n"
    )


def test_a_broken_file_does_not_hide_the_next(gm):
    files = gm.write("a.yaml", "a: b: c"), gm.write("b.yaml", ACCOUNT % "B"), gm.config("nodePool: {}")
    assert [rule for rule, _ in rules(gm, *files, "gone.yaml")] == [
        "yaml-syntax",
        "unreadable-file",
        "invalid-name",
        "unknown-field",
    ]


def test_a_service_s_port_name_must_exist_in_its_pods(gm):
    text = """
        apiVersion: v1
        kind: Pod
        metadata: {name: a, labels: {app: a}}
        spec: {containers: [{name: a, image: a, ports: [{name: http, containerPort: 80}]}]}
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: a}
        spec: {selector: {app: a}, ports: [{port: 80, targetPort: htp}]}
    """
    [found] = gm.diagnostics("validate", gm.write("a.yaml", text))
    assert (found["rule"], found["hint"]) == ("undefined-port", 'did you mean "http"?')


@pytest.mark.parametrize("style", ["text", "json", "github"])
@pytest.mark.parametrize(
    "body",
    [
        "data: {password: hunter2!}",
        "stringData: {pin: 2468013579}",
        "stringData: hunter2",
        "stringData: {a: hunter2, a: hunter2}",
        "stringData:\n  a: hunter2: x",
        "stringData:\n  a: *hunter2",
        "strngData: {a: hunter2}",
        "data: {a/b: aHVudGVyMg==}",
    ],
)
def test_a_secret_s_values_are_never_echoed(gm, body, style):
    text = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{body}\n"
    code, _, err = gm("validate", "--strict", "--diagnostics", style, "-", stdin=text)
    assert code == 2
    assert not [secret for secret in ("hunter2", "2468013579", "aHVudGVyMg") if secret in err]


@pytest.mark.parametrize(
    "args", [["--ignore", "no-such"], ["--kubernetes-version", "new"], ["--kubernetes-version", "1.9"]]
)
def test_a_bad_option_is_refused(gm, args):
    assert gm("validate", *args, "-", stdin=ACCOUNT % "a").code == 2


def test_daemon_sets_for_the_same_nodes_cannot_share_a_host_port(gm):
    def daemon(name, disk):
        container = {"name": "a", "image": "a", "ports": [{"containerPort": 80, "hostPort": 9100}]}
        pod = {
            "metadata": {"labels": {"a": name}},
            "spec": {"containers": [container], "nodeSelector": {"disk": disk}},
        }
        spec = {"selector": {"matchLabels": {"a": name}}, "template": pod}
        return json.dumps(
            {"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": name}, "spec": spec}
        )

    assert rules(gm, "-", stdin=daemon("a", "ssd") + daemon("b", "ssd")) == [
        ("host-port-collision", "warning")
    ]
    assert rules(gm, "-", stdin=daemon("a", "ssd") + daemon("b", "hdd")) == []


def test_a_rendered_tree_is_read_without_kustomize(gm, monkeypatch):
    assert gm("render", gm.config("addons: {kube-proxy: {}}"), "--out", "tree").code == 0
    for name in ("kustomize", "kubectl"):
        gm.write(f"bin/{name}", "#!/bin/sh\nexit 1").chmod(0o755)
    monkeypatch.setenv("PATH", "bin")
    code, _, err = gm("validate", "--strict", "tree")
    assert code == 0, err
    assert "not built" not in err

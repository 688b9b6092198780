"""The API server's rules outside a pod. A case is an object and all that is found in it."""

import base64

import pytest

from gen.checks.objects.dispatch import check_objects
from gen.kube.cron import check_schedule
from gen.kube.manifest import Manifest
from gen.kube.versions import parse_version

RBAC = "rbac.authorization.k8s.io/v1"
LABELS = {"app": "a"}
CONTAINER = {"name": "a", "image": "a"}
TAINTS = [{"key": "a", "effect": "NoSchedule"}]
CLAIM = {
    "metadata": {"name": "data"},
    "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
}


def found(*bodies, minor=34):
    problems = check_objects(list(map(Manifest, bodies)), parse_version(f"1.{minor}"))
    return [f"{each.rule.id} {each.path}" for each in problems]


def make(kind, api_version="v1", metadata=(), **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "a", **dict(metadata)}, **fields}


def workload(kind, container=(), **spec):
    template = {"metadata": {"labels": LABELS}, "spec": {"containers": [CONTAINER | dict(container)]}}
    return make(kind, "apps/v1", spec={"selector": {"matchLabels": LABELS}, "template": template, **spec})


def job(**spec):
    template = {"spec": {"containers": [CONTAINER], "restartPolicy": "Never"}}
    return make("Job", "batch/v1", spec={"template": template, **spec})


def cron_job(**spec):
    return make(
        "CronJob", "batch/v1", spec={"schedule": "@daily", "jobTemplate": {"spec": job()["spec"]}, **spec}
    )


def service(**spec):
    return make("Service", spec={"ports": [{"port": 80}], **spec})


def node(name, **labels):
    return make("Node", metadata={"name": name, "labels": LABELS | labels}, spec={"taints": TAINTS})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (make("LimitRange", metadata={"name": "A"}), "invalid-name metadata.name"),
        (make("ConfigMap", metadata={"namespace": "a.b"}), "invalid-name metadata.namespace"),
        (make("ConfigMap", metadata={"finalizers": ["mine"]}), "invalid-name metadata.finalizers[0]"),
        (make("ConfigMap", data={"a": ""}, binaryData={"a": ""}), "duplicate-entry data.a"),
        (make("ConfigMap", data={"a": "x" * 300_000}), "too-large-to-apply metadata.name"),
        (make("ConfigMap", data={"a": "<" * 50_000}), "too-large-to-apply metadata.name"),
        (make("ConfigMap", data={"a": "x" * 1_100_000}), "out-of-range data"),
        (
            make("Secret", type="kubernetes.io/tls", stringData={"tls.crt": ""}),
            "required-field data[tls.key]",
        ),
        (make("Node", spec={"podCIDRs": ["10.0.0.0/24", "10.1.0.0/24"]}), "duplicate-entry spec.podCIDRs[1]"),
        (
            make("Namespace", metadata={"labels": {"pod-security.kubernetes.io/warn": "strict"}}),
            "invalid-value metadata.labels[pod-security.kubernetes.io/warn]",
        ),
        (
            make("Role", RBAC, rules=[{"apiGroups": ["apps/v1"], "resources": ["*"], "verbs": ["get"]}]),
            "idle-grant rules[0].apiGroups[0]",
        ),
        (
            make("ClusterRoleBinding", RBAC, roleRef={"kind": "Role", "name": "a"}),
            "invalid-value roleRef.kind",
        ),
        (workload("Deployment", minReadySeconds=600), "out-of-range spec.progressDeadlineSeconds"),
        (
            workload("DaemonSet", updateStrategy={"rollingUpdate": {"maxSurge": 1}}),
            "conflicting-fields spec.updateStrategy.rollingUpdate.maxSurge",
        ),
        (job(completionMode="Indexed", parallelism=2), "required-field spec.completions"),
        (job(backoffLimitPerIndex=1), "conflicting-fields spec.backoffLimitPerIndex"),
        (job(selector={"matchLabels": LABELS}), "conflicting-fields spec.selector"),
        (
            job(
                completionMode="Indexed",
                completions=3,
                successPolicy={"rules": [{"succeededIndexes": "1-3"}]},
            ),
            "invalid-value spec.successPolicy.rules[0].succeededIndexes",
        ),
        (cron_job(timeZone="Europe/Londn"), "unknown-time-zone spec.timeZone"),
        (service(type="NodePort", clusterIP="None"), "conflicting-fields spec.clusterIP"),
        (service(clusterIP="10.96.0.9", ipFamilies=["IPv6"]), "conflicting-fields spec.clusterIP"),
        (service(externalIPs=["127.0.0.1"]), "invalid-value spec.externalIPs[0]"),
        (service(externalTrafficPolicy="Local"), "conflicting-fields spec.externalTrafficPolicy"),
    ],
    ids=lambda value: value if isinstance(value, str) else value["kind"],
)
def test_a_mistake_is_found_once_at_its_field(body, expected):
    assert found(body) == [expected]


@pytest.mark.parametrize(
    "body",
    [
        make("ConfigMap", metadata={"name": None, "generateName": "a-"}),
        make("ClusterRole", RBAC, metadata={"name": "system:A", "namespace": "Dropped"}),
        make("Role", RBAC, rules=[{"apiGroups": [""], "resources": ["*"], "verbs": ["own-verb"]}]),
        make("KubeletConfiguration", "kubelet.config.k8s.io/v1beta1"),
        workload(
            "StatefulSet",
            {"volumeMounts": [{"name": "data", "mountPath": "/d"}]},
            volumeClaimTemplates=[CLAIM],
        ),
        job(completionMode="Indexed"),
        cron_job(timeZone="US/Pacific"),
        service(type="ExternalName", externalName="example.com.", ports=None),
        service(externalIPs=["192.000.002.001"]),
    ],
    ids=lambda body: body["kind"],
)
def test_what_is_odd_but_valid_passes(body):
    assert found(body) == []


@pytest.mark.parametrize(
    ("body", "minor", "path"),
    [
        (cron_job(schedule="TZ=UTC 0 * * * *"), 29, "invalid-value spec.schedule"),
        (job(backoffLimitPerIndex=1), 29, "conflicting-fields spec.backoffLimitPerIndex"),
        (workload("StatefulSet") | {"metadata": {"name": "a.b"}}, 27, "invalid-name metadata.name"),
    ],
)
def test_a_rule_starts_with_its_minor(body, minor, path):
    assert (found(body, minor=minor - 1), found(body, minor=minor)) == ([], [path])


@pytest.mark.parametrize(("key", "rule"), [("name", "invalid-name"), ("imagePullPolicy", "invalid-value")])
def test_a_stateful_pod_that_an_older_server_stores_is_a_warning_there(key, rule):
    body, path = workload("StatefulSet", {key: "No"}), f"spec.template.spec.containers[0].{key}"
    assert (found(body, minor=33), found(body)) == ([f"accepted-mistake {path}"], [f"{rule} {path}"])


def test_a_value_that_cannot_be_decoded_is_an_error_even_where_nothing_is_validated():
    body = workload("StatefulSet", {"resources": {"limits": {"cpu": "lots"}}})
    assert found(body, minor=33) == ["invalid-value spec.template.spec.containers[0].resources.limits.cpu"]


@pytest.mark.parametrize(
    ("copy", "expected"),
    [
        (node("b", zone="b"), []),
        (node("B"), ["invalid-name metadata.name"]),
        (node("b", zone="+"), ["invalid-name metadata.labels.zone"]),
        (node("b", app=1), ["wrong-type metadata.labels.app"]),
        (node("b") | {"spec": {"taints": TAINTS * 2}}, ["duplicate-entry spec.taints[1]"]),
        (node("b") | {"stauts": {}}, ["unknown-field stauts"]),
    ],
)
def test_a_node_is_judged_alike_after_a_valid_look_alike(copy, expected):
    assert found(node("a"), copy) == found(copy) == expected


@pytest.mark.parametrize("output", ["text", "json", "github"])
def test_a_secrets_value_is_not_shown(gm, output):
    value = base64.b64encode(b"hunter2").decode()
    text = f"""\
apiVersion: v1
kind: Secret
metadata: {{name: a}}
type: kubernetes.io/dockerconfigjson
data: {{.dockerconfigjson: {value}, a/b: {value}}}
"""
    code, _, err = gm("validate", "-", "--diagnostics", output, stdin=text)
    assert code == 2
    assert "JSON object" in err
    assert "a/b" in err
    assert value not in err
    assert "hunter2" not in err


def test_a_bad_schedule_in_a_config_is_reported_at_its_line(gm):
    text = """
        addons:
          descheduler:
            kind: CronJob
            schedule: 0 24 * * *
    """
    finding = gm.finding(text)
    assert (finding["path"], finding["typed"]) == ("addons.descheduler.schedule", "0 24 * * *")


@pytest.mark.parametrize("text", ["*/5 0-23/2 ? JAN-mar sun,6", "@every 90m", "@weekly", "5/10  * * * *"])
def test_a_schedule_is_read(text):
    assert check_schedule(text) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("* * * * 7", "0 to 6"),
        ("*/0 * * * *", "step"),
        ("* 22-2 * * *", "backwards"),
        ("* * L * *", "1 to 31"),
        ("@reboot", "@hourly"),
        ("@every 1d", "no unit for days"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        check_schedule(text)

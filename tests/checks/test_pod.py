"""The API server's rules for pods. A case is what it adds to a valid container, or to a valid spec."""

import pytest
from ruamel.yaml import YAML

from gen.checks.objects.dispatch import check_objects
from gen.kube.manifest import Manifest
from gen.kube.versions import Version

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def load(entries):
    return YAML(typ="safe").load(f"{{{entries}}}")


def pod(container="", spec="", annotations="", kind="Pod"):
    template = {
        "metadata": {"name": "web", "annotations": load(annotations)},
        "spec": {"containers": [{"name": "web", "image": "web:1", **load(container)}], **load(spec)},
    }
    body = template if kind == "Pod" else {"metadata": {"name": "web"}, "template": template}
    return {"apiVersion": "v1", "kind": kind, **body}


def found(body, minor=34):
    return [(each.rule.id, each.path) for each in check_objects([Manifest(body)], Version(1, minor))]


CONTAINER_MISTAKES = [
    ("name: a_b", "invalid-name", "name"),
    ("image: null", "required-field", "image"),
    ("ports: [{containerPort: 65536}]", "out-of-range", "ports[0].containerPort"),
    ("ports: [{containerPort: 1, name: a}, {containerPort: 2, name: a}]", "duplicate-entry", "ports[1].name"),
    (
        "ports: [{containerPort: 1, hostPort: 1}, {containerPort: 2, hostPort: 1}]",
        "duplicate-entry",
        "ports[1].hostPort",
    ),
    ("env: [null]", "required-field", "env[0].name"),
    ("env: [{name: A=B}]", "invalid-name", "env[0].name"),
    ("env: [{name: A, valueFrom: {}}]", "required-field", "env[0].valueFrom"),
    (
        "env: [{name: A, valueFrom: {secretKeyRef: {key: a}}}]",
        "required-field",
        "env[0].valueFrom.secretKeyRef.name",
    ),
    (
        "env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]",
        "invalid-value",
        "env[0].valueFrom.fieldRef.fieldPath",
    ),
    (
        "env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}]",
        "invalid-value",
        "env[0].valueFrom.resourceFieldRef.divisor",
    ),
    ("envFrom: [{prefix: A}]", "required-field", "envFrom[0]"),
    ("livenessProbe: {periodSeconds: 1}", "required-field", "livenessProbe"),
    ("livenessProbe: {tcpSocket: {port: '80'}}", "invalid-name", "livenessProbe.tcpSocket.port"),
    ("startupProbe: {grpc: {port: 1}, successThreshold: 2}", "out-of-range", "startupProbe.successThreshold"),
    ("lifecycle: {preStop: {sleep: {seconds: 31}}}", "out-of-range", "lifecycle.preStop.sleep.seconds"),
    ("resources: {requests: {cpu: 2}, limits: {cpu: 1}}", "out-of-range", "resources.requests.cpu"),
    ("resources: {limits: {gpu: 1}}", "invalid-name", "resources.limits.gpu"),
    ("resources: {limits: {a.io/gpu: 0.5}}", "invalid-value", "resources.limits[a.io/gpu]"),
    ("resources: {requests: {a.io/gpu: 1}}", "required-field", "resources.limits"),
    ("resources: {limits: {hugepages-2Mi: 2Mi}}", "required-field", "resources"),
    ("resources: {limits: {cpu: 1, hugepages-2Mi: 3Mi}}", "invalid-value", "resources.limits.hugepages-2Mi"),
    ("resources: {claims: [{name: gpu}]}", "invalid-value", "resources.claims[0].name"),
    (
        "resizePolicy: [{resourceName: gpu, restartPolicy: NotRequired}]",
        "invalid-value",
        "resizePolicy[0].resourceName",
    ),
    ("volumeMounts: [{name: data, mountPath: /a}]", "invalid-value", "volumeMounts[0].name"),
    (
        "securityContext: {privileged: true, allowPrivilegeEscalation: false}",
        "conflicting-fields",
        "securityContext",
    ),
    ("securityContext: {procMount: Unmasked}", "conflicting-fields", "securityContext.procMount"),
    (
        "securityContext: {windowsOptions: {runAsUserName: a/b}}",
        "invalid-name",
        "securityContext.windowsOptions.runAsUserName",
    ),
]
SPEC_MISTAKES = [
    ("containers: []", "required-field", "containers"),
    ("initContainers: [{name: web, image: a}]", "duplicate-entry", "initContainers[0].name"),
    (
        "initContainers: [{name: a, image: a, lifecycle: {}}]",
        "conflicting-fields",
        "initContainers[0].lifecycle",
    ),
    ("ephemeralContainers: [{name: a, image: a}]", "conflicting-fields", "ephemeralContainers"),
    ("activeDeadlineSeconds: 0", "out-of-range", "activeDeadlineSeconds"),
    ("overhead: {cpu: 1}", "conflicting-fields", "overhead"),
    ("priorityClassName: system-node-critical, priority: 1", "conflicting-fields", "priority"),
    ("nodeName: a, schedulingGates: [{name: a}]", "conflicting-fields", "nodeName"),
    ("dnsPolicy: None", "required-field", "dnsConfig"),
    ("dnsConfig: {nameservers: [dns.example.com]}", "invalid-value", "dnsConfig.nameservers[0]"),
    ("hostPID: true, shareProcessNamespace: true", "conflicting-fields", "shareProcessNamespace"),
    ("hostUsers: false, hostIPC: true", "conflicting-fields", "hostIPC"),
    (
        "hostNetwork: true, securityContext: {sysctls: [{name: net.a}]}",
        "conflicting-fields",
        "securityContext.sysctls[0].name",
    ),
    (
        "securityContext: {seccompProfile: {type: Localhost}}",
        "required-field",
        "securityContext.seccompProfile.localhostProfile",
    ),
    ("securityContext: {windowsOptions: {hostProcess: true}}", "conflicting-fields", "hostNetwork"),
    (
        "os: {name: windows}, securityContext: {runAsUser: 0}",
        "conflicting-fields",
        "securityContext.runAsUser",
    ),
    ("tolerations: [{value: a}]", "conflicting-fields", "tolerations[0].operator"),
    ("tolerations: [{key: a, tolerationSeconds: 0}]", "conflicting-fields", "tolerations[0].effect"),
    (
        "topologySpreadConstraints: [{maxSkew: 0, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]",
        "required-field",
        "topologySpreadConstraints[0].maxSkew",
    ),
    (
        f"affinity: {{podAffinity: {{{REQUIRED}: [{{topologyKey: a b}}]}}}}",
        "invalid-name",
        f"affinity.podAffinity.{REQUIRED}[0].topologyKey",
    ),
    (
        f"affinity: {{nodeAffinity: {{{REQUIRED}: {{nodeSelectorTerms: []}}}}}}",
        "required-field",
        f"affinity.nodeAffinity.{REQUIRED}.nodeSelectorTerms",
    ),
    ("resources: {limits: {ephemeral-storage: 1}}", "invalid-name", "resources.limits.ephemeral-storage"),
    ("resourceClaims: [{name: a}]", "required-field", "resourceClaims[0]"),
]
VOLUME_MISTAKES = [
    ("emptyDir: {}, hostPath: {path: /}", "conflicting-fields", "hostPath"),
    ("hostPath: {path: /a/../b}", "invalid-value", "hostPath.path"),
    ("configMap: {name: a, defaultMode: 644}", "out-of-range", "configMap.defaultMode"),
    ("secret: {secretName: a, items: [{key: a, path: ..a}]}", "invalid-value", "secret.items[0].path"),
    (
        "projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 60}}]}",
        "out-of-range",
        "projected.sources[0].serviceAccountToken.expirationSeconds",
    ),
    ("nfs: {server: a, path: b}", "invalid-value", "nfs.path"),
    ("iscsi: {targetPortal: a, iqn: b}", "invalid-value", "iscsi.iqn"),
    ("fc: {targetWWNs: [a]}", "required-field", "fc.lun"),
    ("flocker: {datasetName: a, datasetUUID: b}", "conflicting-fields", "flocker.datasetUUID"),
    ("flexVolume: {driver: a, options: {k8s.io/a: b}}", "invalid-name", "flexVolume.options[k8s.io/a]"),
    ("quobyte: {registry: a, volume: b}", "invalid-value", "quobyte.registry"),
    ("azureDisk: {diskName: a, diskURI: /subscriptions/a}", "invalid-value", "azureDisk.diskURI"),
    ("csi: {driver: a_b}", "invalid-name", "csi.driver"),
    ("ephemeral: {}", "required-field", "ephemeral.volumeClaimTemplate"),
]
ANNOTATION_MISTAKES = [
    ("controller.kubernetes.io/pod-deletion-cost", "'+1'"),
    ("seccomp.security.alpha.kubernetes.io/pod", "default"),
    ("seccomp.security.alpha.kubernetes.io/pod", "localhost/../a"),
    ("container.apparmor.security.beta.kubernetes.io/other", "unconfined"),
]
ODD_BUT_VALID = [
    ("resources: {requests: {cpu: ' 1', memory: null}, limits: {a.io/gpu: 1000m}}", ""),
    ("resources: {requests: {cpu: 0.0009}, limits: {cpu: 0.0001}}", ""),
    ("ports: [{containerPort: 1, hostPort: 1}, {containerPort: 1, hostPort: 1, protocol: UDP}]", ""),
    ("livenessProbe: {exec: {command: [a]}, successThreshold: 0}", ""),
    ("env: [{name: A, value: '', valueFrom: {fieldRef: {fieldPath: spec.host}}}]", ""),
    ("volumeMounts: [{name: a, mountPath: a}]", "volumes: [{name: a}]"),
    ("lifecycle: {preStop: {sleep: {seconds: 60}}}", "terminationGracePeriodSeconds: 60"),
    ("", "initContainers: [{name: a, image: a, restartPolicy: Always, lifecycle: {}}]"),
    ("", "dnsConfig: {nameservers: [010.0.0.1], searches: [., _a.b_c.example.]}"),
]


@pytest.mark.parametrize(("container", "rule", "path"), CONTAINER_MISTAKES)
def test_a_mistake_in_a_container_is_reported_at_its_field(container, rule, path):
    assert found(pod(container)) == [(rule, f"spec.containers[0].{path}")]


@pytest.mark.parametrize(("spec", "rule", "path"), SPEC_MISTAKES)
def test_a_mistake_in_a_spec_is_reported_at_its_field(spec, rule, path):
    assert found(pod(spec=spec)) == [(rule, f"spec.{path}")]


@pytest.mark.parametrize(("source", "rule", "path"), VOLUME_MISTAKES)
def test_a_mistake_in_a_volume_is_reported_at_its_field(source, rule, path):
    assert found(pod(spec=f"volumes: [{{name: a, {source}}}]")) == [(rule, f"spec.volumes[0].{path}")]


@pytest.mark.parametrize(("key", "value"), ANNOTATION_MISTAKES)
def test_annotations_that_are_settings_are_checked(key, value):
    assert found(pod(annotations=f"{key}: {value}")) == [("invalid-value", f"metadata.annotations[{key}]")]


@pytest.mark.parametrize(("container", "spec"), ODD_BUT_VALID)
def test_what_the_server_defaults_or_tolerates_passes(container, spec):
    assert found(pod(container, spec)) == []


@pytest.mark.parametrize(
    ("container", "rule", "path"),
    [
        ("readinessProbe: {httpGet: {port: http}}", "undefined-port", "readinessProbe.httpGet.port"),
        ("env: [{name: A}, {name: A}]", "repeated-env", "env[1].name"),
        ("image: 'Web:1:2'", "invalid-image", "image"),
    ],
)
def test_a_mistake_that_the_server_takes_gets_a_warning(container, rule, path):
    [warning] = check_objects([Manifest(pod(container))], Version(1, 34))
    assert (warning.rule.id, warning.path, warning.is_error) == (rule, f"spec.containers[0].{path}", False)


def test_what_only_a_pod_is_refused_for_is_a_warning_in_a_template():
    assert found(pod("image: 'web '")) == [("invalid-value", "spec.containers[0].image")]
    assert found(pod("image: 'web '", kind="PodTemplate")) == [
        ("refused-pods", "template.spec.containers[0].image")
    ]


@pytest.mark.parametrize(("minor", "rules"), [(29, ["invalid-name"]), (30, ["needs-gate"]), (32, [])])
def test_a_rule_that_a_gate_relaxes_is_a_warning_while_the_gate_is_alpha(minor, rules):
    assert [rule for rule, _ in found(pod("env: [{name: 1st}]"), minor)] == rules


def test_the_pod_must_request_what_its_sidecars_and_containers_do_together():
    requests = "resources: {requests: {cpu: 1}}"
    spec = "resources: {requests: {cpu: 1500m}}, initContainers: [{name: a, image: a, %s}]"
    assert found(pod(requests, spec % requests)) == []
    sidecar = spec % f"{requests}, restartPolicy: Always"
    assert found(pod(requests, sidecar)) == [("out-of-range", "spec.resources.requests.cpu")]


def test_a_profile_must_agree_with_its_old_annotation():
    spec = "securityContext: {seccompProfile: {type: RuntimeDefault}}"
    key = "seccomp.security.alpha.kubernetes.io/pod"
    assert found(pod("", spec, f"{key}: docker/default")) == []
    assert found(pod("", spec, f"{key}: unconfined")) == [
        ("conflicting-fields", "spec.securityContext.seccompProfile.type")
    ]


def test_a_field_that_the_server_drops_unread_is_checked_once_its_gate_is_on():
    body = pod("env: [{name: A, valueFrom: {fileKeyRef: {key: A, path: a}}}]")
    assert found(body, 34) == []
    assert found(body, 35) == [
        ("required-field", "spec.containers[0].env[0].valueFrom.fileKeyRef.volumeName")
    ]

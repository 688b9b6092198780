"""Objects of the networking kinds and their neighbours, each with all that is found in it on 1.34."""

from base64 import b64encode

from tests.checks.address_cases import POD, make

NETWORKING = "networking.k8s.io/v1"
BACKEND = {"service": {"name": "a", "port": {"number": 80}}}
PATH = "spec.rules[0].http.paths[0]"
TARGET = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "a"}
QUEUE = {"type": "External", "external": {"metric": {"name": "a"}, "target": {"type": "Value", "value": "1"}}}
CONTAINER_CPU = {"name": "cpu", "container": "a", "target": {"type": "Utilization", "averageUtilization": 50}}
CLASS = {"annotations": {"kubernetes.io/ingress.class": "a"}}
PARENT = {"parentRef": {"resource": "services", "name": "a"}}


def ingress(host="a.example", metadata=(), spec=(), **path):
    paths = [{"path": "/", "pathType": "Prefix", "backend": BACKEND, **path}]
    return make(
        "Ingress",
        NETWORKING,
        metadata,
        spec={"rules": [{"host": host, "http": {"paths": paths}}], **dict(spec)},
    )


def beta_ingress(**backend):
    spec = {"rules": [{"http": {"paths": [{"backend": backend}]}}], "tls": [{"secretName": "a/b"}]}
    return make("Ingress", "networking.k8s.io/v1beta1", spec=spec)


def ingress_class(controller="example.com/a", **parameters):
    return make(
        "IngressClass",
        NETWORKING,
        spec={"controller": controller, "parameters": {"kind": "A", "name": "a", **parameters}},
    )


def policy(**rule):
    return make("NetworkPolicy", NETWORKING, spec={"podSelector": {}, "egress": [rule]})


def endpoint_slice(family="IPv4", ports=(), **endpoint):
    endpoints = [{"addresses": ["192.0.2.1"], **endpoint}]
    return make(
        "EndpointSlice", "discovery.k8s.io/v1", addressType=family, endpoints=endpoints, ports=list(ports)
    )


def autoscaler(version="v2", **spec):
    return make(
        "HorizontalPodAutoscaler",
        f"autoscaling/{version}",
        spec={"scaleTargetRef": TARGET, "maxReplicas": 3, **spec},
    )


def cpu(**target):
    return autoscaler(
        metrics=[
            {"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization", **target}}}
        ]
    )


def signing_request(**spec):
    whole = {"request": b64encode(b"text").decode(), "signerName": "example.com/a", "usages": ["any"], **spec}
    return make("CertificateSigningRequest", "certificates.k8s.io/v1", spec=whole)


CASES = [
    (ingress("*.example.com"), []),
    (ingress("a.*.example"), ["invalid-name spec.rules[0].host"]),
    (ingress("192.0.2.1"), ["invalid-name spec.rules[0].host"]),
    (ingress("192.0.2.300"), []),
    (ingress(path="/a//b"), [f"invalid-value {PATH}.path"]),
    (ingress(path="/a/.."), [f"invalid-value {PATH}.path"]),
    (ingress(path="/.well-known/..a"), []),
    (ingress(path="/a//b", pathType="ImplementationSpecific"), []),
    (ingress(path=""), [f"required-field {PATH}.path"]),
    (ingress(backend={"service": {"name": "a"}}), [f"required-field {PATH}.backend.service.port"]),
    (ingress(backend={"service": {"name": "a", "port": {"name": "", "number": 80}}}), []),
    (ingress(metadata=CLASS, spec={"ingressClassName": "a"}), []),
    (ingress(metadata={"finalizers": ["bare"]}), ["invalid-name metadata.finalizers[0]"]),
    (ingress_class("example.com/" + "a" * 100), []),
    (ingress_class(scope="Namespace"), ["required-field spec.parameters.namespace"]),
    (ingress_class(namespace="a"), ["conflicting-fields spec.parameters.namespace"]),
    (policy(to=[{}]), ["required-field spec.egress[0].to[0]"]),
    (policy(to=[{"podSelector": {}}], ports=[{}, {"port": 80, "endPort": 80}]), []),
    (policy(ports=[{"port": "http", "endPort": 90}]), ["conflicting-fields spec.egress[0].ports[0].endPort"]),
    (policy(ports=[{"port": "53"}]), ["invalid-name spec.egress[0].ports[0].port"]),
    (
        make("ServiceCIDR", NETWORKING, spec={"cidrs": ["10.1.0.0/16", "10.2.0.0/16"]}),
        ["conflicting-fields spec.cidrs[1]"],
    ),
    (make("IPAddress", NETWORKING, {"name": "fd00::1"}, spec=PARENT), []),
    (make("IPAddress", NETWORKING, {"name": "fd00:0::1"}, spec=PARENT), ["invalid-name metadata.name"]),
    (make("Endpoints", subsets=[{"ports": [{"port": 80}]}]), ["required-field subsets[0]"]),
    (endpoint_slice("FQDN", addresses=["a.example."]), []),
    (endpoint_slice("FQDN", addresses=["a"]), ["invalid-name endpoints[0].addresses[0]"]),
    (endpoint_slice(ports=[{"port": 1}, {"port": 2}]), ["duplicate-entry ports[1].name"]),
    (
        endpoint_slice(hints={"forZones": [{"name": "a"}] * 2}),
        ["duplicate-entry endpoints[0].hints.forZones[1].name"],
    ),
    (autoscaler("v1", minReplicas=4), ["out-of-range spec.maxReplicas"]),
    (autoscaler(scaleTargetRef=TARGET | {"apiVersion": "v1", "kind": "ReplicationController"}), []),
    (
        autoscaler(scaleTargetRef=TARGET | {"apiVersion": "v1"}),
        ["invalid-value spec.scaleTargetRef.apiVersion"],
    ),
    (
        autoscaler(metrics=[QUEUE | {"type": "Pods"}]),
        ["required-field spec.metrics[0].pods", "conflicting-fields spec.metrics[0].external"],
    ),
    (autoscaler(behavior={"scaleUp": {"selectPolicy": "Disabled"}}), []),
    (autoscaler(behavior={"scaleUp": {"policies": []}}), ["required-field spec.behavior.scaleUp.policies"]),
    (cpu(averageValue="1"), []),
    (cpu(averageValue="0"), ["out-of-range spec.metrics[0].resource.target.averageValue"]),
    (cpu(value="1"), ["required-field spec.metrics[0].resource.target"]),
    (make("Lease", "coordination.k8s.io/v1", spec={"renewTime": "2026-01-01T00:00:00.123456+01:00"}), []),
    (
        make("Lease", "coordination.k8s.io/v1", spec={"renewTime": "2026-01-01T00:00:00.1234567Z"}),
        ["invalid-value spec.renewTime"],
    ),
    (signing_request(signerName="a/b"), ["invalid-value spec.request", "invalid-name spec.signerName"]),
    (
        make("RuntimeClass", "node.k8s.io/v1", handler="a", scheduling={"tolerations": [{"key": "a"}] * 2}),
        ["duplicate-entry scheduling.tolerations[1]"],
    ),
    (make("Pod", spec=POD | {"priority": 0}), []),
]

# An object, a minor, and what is found there.
BY_MINOR = [
    (
        ingress(metadata=CLASS, spec={"ingressClassName": "a"}),
        25,
        ["conflicting-fields metadata.annotations[kubernetes.io/ingress.class]"],
    ),
    (beta_ingress(serviceName="a", servicePort="http"), 21, []),
    (beta_ingress(serviceName="a", servicePort=70000), 21, [f"out-of-range {PATH}.backend.servicePort"]),
    (autoscaler(scaleTargetRef={"kind": "Deployment", "name": "a"}), 33, []),
    (
        autoscaler(metrics=[{"type": "ContainerResource", "containerResource": CONTAINER_CPU}]),
        25,
        ["needs-version spec.metrics[0].type"],
    ),
    (
        autoscaler("v2beta1", metrics=[{"type": "Resource", "resource": {"name": "cpu"}}]),
        21,
        ["required-field spec.metrics[0].resource"],
    ),
    (autoscaler(minReplicas=0, metrics=[QUEUE]), 34, ["needs-gate spec.minReplicas"]),
    (autoscaler(behavior={"scaleUp": {"tolerance": "-1"}}), 34, []),
    (
        autoscaler(behavior={"scaleUp": {"tolerance": "-1"}}),
        35,
        ["out-of-range spec.behavior.scaleUp.tolerance"],
    ),
]

"""LBEX's rules on manifests that its addon did not write, and on what a patch has changed."""

import json

import pytest


def balancer(**container):
    labels = {"app": "edge"}
    pod = {"containers": [{"name": "edge", "image": "example.com/lbex:latest", **container}]}
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "edge"}, "spec": spec}


def service(name, listen="8080", pool="", **spec):
    annotations = {
        "kubernetes.io/loadbalancer-class": "loadbalancer-lbex",
        "loadbalancer-port.lbex/http": listen,
        "loadbalancer.lbex/service-pool": pool,
    }
    return {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": name, "annotations": annotations},
        "spec": {"type": "NodePort", "ports": [{"name": "http", "port": 80}], **spec},
    }


def rules(gm, *objects):
    file = gm.write("all.yaml", "\n---\n".join(map(json.dumps, objects)))
    return [each["rule"] for each in gm.diagnostics("validate", file)]


@pytest.mark.parametrize(
    ("container", "serves_the_pool"),
    [
        ({}, False),
        ({"args": ["--service-pool=a"]}, True),
        ({"command": ["/lbex", "--service-pool", "a"]}, True),
        ({"args": ["--anti-affinity", "--service-pool=b"]}, True),
        ({"args": ["--anti-affinity", "--service-pool=a"]}, False),
        ({"args": ["--service-pool=a", "--service-name=one"]}, False),
        ({"env": [{"name": "LBEX_SERVICE_POOL", "value": "a"}]}, True),
        ({"env": [{"name": "LBEX_SERVICE_POOL", "value": "a"}], "args": ["--service-pool=b"]}, False),
    ],
)
def test_only_services_that_one_lbex_serves_can_clash(gm, container, serves_the_pool):
    found = rules(gm, balancer(**container), service("one", pool="a"), service("two", pool="a"))
    assert found == (["duplicate-entry"] if serves_the_pool else [])


@pytest.mark.parametrize(
    "container",
    [
        {"command": ["sh", "-c", "/lbex --service-name=one"]},
        {"args": ["--anti-affinity", "--service-pool=$(POOL)"]},
        {"args": ["--proxy=http://127.0.0.1:8001"]},
        {"envFrom": [{"configMapRef": {"name": "lbex", "optional": True}}]},
        {"env": [{"name": "LBEX_SERVICE_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}]},
    ],
)
def test_nothing_is_guessed_about_an_lbex_whose_services_are_unknown(gm, container):
    assert rules(gm, balancer(**container), service("one"), service("two")) == []


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (service("a", type="ClusterIP"), ["conflicting-fields"]),
        (service("a", type="ClusterIP", clusterIP="None"), []),
        (service("a", type="ExternalName", externalName="example.com"), []),
        (service("a", listen="http", type="ClusterIP"), []),
        (service("a", listen="7331"), ["duplicate-entry"]),
        (service("a", listen="10250"), []),  # this LBEX is not on the node's network
    ],
)
def test_a_service_is_judged_only_if_lbex_would_listen_for_it(gm, other, expected):
    assert rules(gm, balancer(), other) == expected


def test_a_patch_is_held_to_the_same_rules(gm):
    found = gm.finding("""
        addons:
          lbex:
            image: example.com/balancer:0.1.12
            services: [{name: web, selector: {app: web}, ports: [{name: http, port: 80}]}]
        patches:
          - target: {kind: Service, name: web}
            merge: {metadata: {annotations: {loadbalancer-port.lbex/http: "7331"}}}
    """)
    assert (found["rule"], found["typed"]) == ("duplicate-entry", '"7331"}}}')

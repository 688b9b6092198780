"""Rules that no test of a larger subject meets."""

import pytest

WORKLOAD = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec: {containers: [{name: a, %s}]}
"""
BETA = """
apiVersion: networking.k8s.io/v1beta1
kind: ServiceCIDR
metadata: {name: a}
spec: {cidrs: [10.0.0.0/24]}
"""


@pytest.mark.parametrize(
    ("text", "version", "rule"),
    [
        (WORKLOAD % "image: Upper/Case", "1.34", "invalid-image"),
        (WORKLOAD % "image: 'a '", "1.34", "refused-pods"),
        (WORKLOAD % "image: a, env: [{name: A, value: b}, {name: A, value: c}]", "1.34", "repeated-env"),
        (WORKLOAD % "image: a, env: [{name: 1 a, value: b}]", "1.30", "needs-gate"),
        (BETA, "1.31", "opt-in-api"),
    ],
)
def test_what_a_server_may_take_is_a_warning(gm, text, version, rule):
    found = gm.diagnostics("validate", gm.write("a.yaml", text), "--kubernetes-version", version)
    assert {(each["rule"], each["severity"]) for each in found} == {(rule, "warning")}


def test_a_cluster_ip_outside_the_service_subnet_is_refused(gm):
    found = gm.findings("""
        addons: {coredns: }
        patches:
          - target: {kind: Service, name: kube-dns}
            merge: {spec: {clusterIP: 192.0.2.10}}
    """)
    assert ("outside-service-subnet", "192.0.2.10}}") in [(each["rule"], each["typed"]) for each in found]


def test_a_folder_that_cannot_be_made_is_named(gm):
    gm.write("file", "")
    found = gm.finding("addons: {coredns: }", "--out", "file/tree")
    assert found["rule"] == "cannot-write"
    assert "file" in found["message"]

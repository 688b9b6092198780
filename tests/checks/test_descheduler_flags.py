import json

import pytest

from gen.checks.programs import descheduler
from gen.files.precompiled import shipped_yaml
from gen.files.shipped import TEMPLATES

UPSTREAM = "registry.k8s.io/descheduler/descheduler"
DEPLOYMENT = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: theirs, namespace: kube-system}
spec:
  selector: {matchLabels: {app: theirs}}
  template:
    metadata: {labels: {app: theirs}}
    spec:
      containers:
        - {name: main, image: "%s", args: %s}
"""


@pytest.mark.parametrize(
    ("image", "args", "rules"),
    [
        (f"{UPSTREAM}:v0.34.0", "--descheduling-interval 5m --v 3 -v4 --client-connection-qps -1", []),
        (f"{UPSTREAM}:v0.34.0", "--descheduling-interval 0", ["out-of-range"]),
        (f"{UPSTREAM}:v0.34.0", "--descheduling-interval=$(EVERY) --client-connection-qps=$(QPS)", []),
        (f"{UPSTREAM}:v0.34.0", "--client-connection-qps 50", ["required-field"]),
        (f"{UPSTREAM}:v0.34.0", "--leader-elect --leader-elect-retry-period=0s", ["out-of-range"]),
        (f"{UPSTREAM}:v0.34.0", "--leader-elect=false --leader-elect-retry-period=0s", []),
        (f"{UPSTREAM}:v0.34.0", "--secure-port=0", []),
        (f"{UPSTREAM}:v0.33.0", "--secure-port=0", ["needs-version"]),
        (f"{UPSTREAM}:v0.34.0", "--logtostderr", ["descheduler-flag"]),
        (f"{UPSTREAM}:v0.22.0", "--logtostderr", []),
        (f"{UPSTREAM}:v0.99.0", "--new", []),
        ("example.com/descheduler:v0.34.0", "--mine", []),
    ],
)
def test_the_flags_are_checked_in_anyone_s_manifests(gm, image, args, rules):
    path = gm.write("theirs.yaml", DEPLOYMENT % (image, json.dumps(args.split())))
    found = gm.diagnostics("validate", path, "--kubernetes-version", "1.34")
    assert [each["rule"] for each in found] == rules


def test_each_flag_of_each_known_release_has_an_option():
    spec = shipped_yaml(TEMPLATES / "descheduler" / "addon.yaml")
    assert {*spec["derived"]["directFlags"], *spec["reservedFlags"][1]["flags"]} == {
        *descheduler._FLAGS.split()
    }
    releases = [release[1:].rpartition(".")[0] for release in spec["releases"]["byKubernetes"].values()]
    assert (releases[0], releases[-1]) == (descheduler._OLDEST, descheduler._NEWEST)

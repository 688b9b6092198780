"""Mistakes between components, each reported at its config line with the fix."""

import json

import pytest

PROXY = "\naddons: {kube-proxy: %s}"
WORKLOAD = """
apiVersion: apps/v1
kind: {{ options.kind }}
metadata: {name: mine, namespace: default}
spec:
  selector: {matchLabels: {app: mine}}
  template:
    metadata: {labels: {app: mine}}
    spec:
      <<: {{ options.pod }}
      containers:
        - name: main
          image: app:1
          <<: {{ options.container }}
"""


def networking(settings):
    return f"cluster:\n  networking: {{{settings}}}\n"


@pytest.fixture
def workload(gm):
    """A config's lines for an addon that is one workload, with fields of its pod and its container."""
    gm.write("addons/mine/main.j2", WORKLOAD)
    gm.write(
        "addons/mine/addon.yaml",
        """
        apiVersion: genmanifests/v1
        kind: Addon
        description: A test.
        options: {properties: {kind: {}, pod: {}, container: {}}}
        outputs: [{template: main.j2}]
        """,
    )

    def lines(pod="", container="", kind="Deployment"):
        options = f"{{kind: {kind}, pod: {{{pod}}}, container: {{{container}}}}}"
        return f"\naddonPaths: [addons]\naddons:\n  mine: {options}\n"

    return lines


@pytest.mark.parametrize(
    ("text", "verdict", "typed", "says"),
    [
        (
            networking("podSubnet: 10.100.0.1/16, serviceSubnet: 10.0.0.0/16"),
            "warning host-bits",
            "10.100",
            "write 10.100.0.0/16",
        ),
        (
            networking("podSubnet: [10.0.0.0/16, 10.1.0.0/16]"),
            "error invalid-value",
            "10.1.",
            "one subnet of each",
        ),
        (
            networking("podSubnet: [10.0.0.0/16, 'fd00::/56']"),
            "warning partly-dual-stack",
            "'fd00",
            "Services are not",
        ),
        (networking("podSubnet: 'fd00::/56'"), "error ip-families", "'fd00", "same family first"),
        (networking("podSubnet: 10.0.0.0/25"), "error subnet-size", "10.0.0.0", "does not fit"),
        (networking("podSubnet: 10.0.0.0/12, nodeCIDRMaskSize: 29"), "error subnet-size", "29", "2^16"),
        (
            networking("podSubnet: 10.0.0.0/23") + "nodePools: {a: {count: 3}}",
            "error subnet-size",
            "10.0",
            "2 blocks",
        ),
        (
            networking("podSubnet: 10.0.0.0/23") + "nodePools: {a: , b: {fake: true, count: 2}}",
            "warning fake-nodes-take-blocks",
            "10.0",
            "3 nodes",
        ),
        (
            networking("podSubnet: 10.244.0.0/16") + PROXY % "{config: {clusterCIDR: 10.96.0.0/12}}",
            "error subnet-overlap",
            "10.96",
            "follows podSubnet",
        ),
        (
            networking("podSubnet: 10.244.0.0/16") + PROXY % "{config: {clusterCIDR: 10.0.0.0/16}}",
            "warning cluster-cidr",
            "10.0",
            "not the pod subnet",
        ),
        (
            "nodePools: {db: {taints: [dedicated=db:NoSchedule]}}" + PROXY % "{tolerateAll: false}",
            "error pool-without-kube-proxy",
            "dedicated=db",
            "the pool db would get no kube-proxy: it does not tolerate the taint dedicated=db:NoSchedule",
        ),
        (
            "nodePools: {a: {labels: {x: y}}, b: }" + PROXY % "{nodeSelector: {x: y}}",
            "error pool-without-kube-proxy",
            "y}}}",
            "the pool b",
        ),
        (
            "nodePools: {a: }\naddons: {coredns: {nodeSelector: {disk: ssd}}}",
            "error fits-nowhere",
            "ssd",
            "coredns",
        ),
        (
            "nodePools: {a: {taints: ['x:NoExecute']}}\naddons: {coredns: }",
            "error fits-nowhere",
            "coredns",
            "no pool",
        ),
        (
            "nodePools: {a: {kubelet: {config: {clusterDNS: [10.96.0.53]}}}}\naddons: {coredns: }",
            "error dns-mismatch",
            "10.96.0.53",
            "use 10.96.0.10",
        ),
        (
            "nodePools: {a: {kubelet: {extraArgs: {cluster-dns: 10.0.0.10}}}}",
            "warning dns-address",
            "cluster-dns",
            "outside",
        ),
        (
            "nodePools: {a: {kubelet: {config: {clusterDomain: k8s}}}}",
            "error dns-mismatch",
            "k8s",
            "cluster.local",
        ),
        (
            "cluster:\n  cloudProvider: external\nnodePools: {a: {fake: true}}",
            "warning fake-nodes-in-cloud",
            "fake",
            "delete",
        ),
        (
            "nodePools: {a: {fake: true}}\naddons: {fake-nodes: {cidr: 10.96.0.1/24}}",
            "warning fake-cidr-overlap",
            "10.96",
            "nothing real",
        ),
        (
            "nodePools: {a-b: {fake: true}, a: {fake: true, zones: [b]}}",
            "error duplicate-object",
            "a: {",
            "Node a-b-0",
        ),
        (
            PROXY % "{priorityClassName: high}",
            "warning undefined-priority-class",
            "high",
            "nothing here defines",
        ),
        (
            "nodePools: {a: {kubelet: {extraArgs: {register-with-taints: 'a=b:NoSchedule'}}}}"
            + PROXY % "{tolerateAll: false}",
            "error pool-without-kube-proxy",
            "register",
            "a=b:NoSchedule",
        ),
        (
            "nodePools: {a: {kubelet: {config: {registerWithTaints: [{key: k, effect: NoSchedule}]}}}}"
            + PROXY % "{tolerateAll: false}",
            "error pool-without-kube-proxy",
            "k,",
            "k:NoSchedule",
        ),
        (
            "nodePools: {a: {kubelet: {extraArgs: {node-ip: $NODE_IP}}}}",
            "warning invalid-value",
            "node-ip",
            "not expanded",
        ),
        (
            "nodePools: {a: {kubelet: {extraArgs: {cloud-provider: aws}}}}",
            "error invalid-value",
            "cloud",
            "gone",
        ),
        (
            "nodePools: {a: {kubelet: {config: {cpuManagerPolicy: static}}}}",
            "warning partial-kubelet-config",
            "static",
            "reserved",
        ),
        ("nodePools: {a: {fake: true, capacity: {cpus: 4}}}", "error invalid-name", "cpus", '"cpu"'),
        (PROXY % "{extraArgs: {bogus: 1}}", "error ignored-setting", "bogus", "no flag"),
        (
            PROXY % "{image: 'kube-proxy:v1.28.0', mode: nftables}",
            "error needs-version",
            "'kube",
            "no nftables",
        ),
        (PROXY % "{resources: {limits: {memory: 512m}}}", "warning tiny-memory", "512m", "512Mi"),
        ("addons: {coredns: {extraArgs: {bogus: 1}}}", "error invalid-value", "bogus", "quiet"),
    ],
)
def test_a_mistake_between_components(gm, text, verdict, typed, says):
    found = gm.finding(text)
    assert f"{found['severity']} {found['rule']}" == verdict
    assert found["typed"].startswith(typed)
    assert says in f"{found['message']} {found['hint']}"


@pytest.mark.parametrize(
    "text",
    [
        "nodePools: {a: {taints: ['x:PreferNoSchedule']}}" + PROXY % "{tolerateAll: false}",
        "nodePools: {a: {taints: ['x:NoExecute']}}" + PROXY % "{tolerateAll: false, tolerations: [{key: x}]}",
        "nodePools: {a: }\naddons: {coredns: {nodeSelector: {topology.kubernetes.io/zone: a}}}",
        "nodePools: {a: {kubelet: {config: {clusterDNS: [169.254.20.10]}}}}\naddons: {coredns: }",
        "addons: {coredns: {nodeSelector: {disk: ssd}}}",
        "nodePools: {a: {kubelet: {extraArgs: {node-labels: a=b}}}}\naddons: {coredns: {nodeSelector: {a: "
        "b}}}",
    ],
)
def test_what_can_work_is_left_alone(gm, text):
    assert gm.findings(text) == []


def test_overlapping_subnets_name_both_lines_and_can_be_waived(gm):
    text = "cluster:\n  networking:\n    podSubnet: 10.0.0.0/8\n    serviceSubnet: 10.96.0.0/12\n"
    found = gm.finding(text)
    assert (found["rule"], found["line"], found["notes"][0]["line"]) == ("subnet-overlap", 6, 7)
    assert gm.findings(text + "checks: {ignore: [subnet-overlap]}") == []


@pytest.mark.parametrize(
    ("pod", "container", "rule", "typed"),
    [
        ("serviceAccountName: robot", "", "undefined-reference", "robot"),
        ("", "envFrom: [{configMapRef: {name: env}}]", "undefined-reference", "env}"),
        ("", "resources: {limits: {a.io/b: 3}}", "resource-not-offered", "3"),
        ("", "resources: {limits: {a.io/c: 1}}", "resource-not-offered", "1"),
        ("hostNetwork: true", "ports: [{containerPort: 10250}]", "host-port-collision", "10250"),
    ],
)
def test_what_a_workload_needs_must_be_there(gm, workload, pod, container, rule, typed):
    pools = "nodePools: {a: {extendedResources: {a.io/b: 2}, extendedResourcesVia: flag}}"
    found = gm.finding(pools + workload(pod, container))
    assert found["rule"] == rule
    assert found["typed"].startswith(typed)


def test_host_ports_collide_only_on_shared_nodes(gm, workload):
    pools = "nodePools: {a: {labels: {x: a}}, b: {labels: {x: b}}}"
    balancer = "  lbex: {image: lbex:1, nodeSelector: {x: a, kubernetes.io/arch: amd64}}"
    pools = pools.replace("x: a", "x: a, kubernetes.io/arch: amd64")
    port = "ports: [{containerPort: 80, hostPort: 7331}]"
    assert gm.finding(pools + workload("", port, "DaemonSet") + balancer)["rule"] == "host-port-collision"
    assert gm.findings(pools + workload("nodeSelector: {x: b}", port, "DaemonSet") + balancer) == []


def test_placement_tells_what_decides_even_when_that_is_a_mistake(gm):
    pools = (
        "nodePools: {cp: {role: control-plane}, db: {taints: [dedicated=db:NoSchedule]}, sim: {fake: true}}"
    )
    config = gm.config(pools + PROXY % "{tolerateAll: false}")
    code, out, err = gm("placement", config, "--only", "kube-proxy")
    assert (code, out.splitlines()) == (
        0,
        [
            "WORKLOAD                          POOL  RUNS  REASON",
            "DaemonSet kube-system/kube-proxy  cp    yes",
            "DaemonSet kube-system/kube-proxy  db    no    taint dedicated=db:NoSchedule",
            "DaemonSet kube-system/kube-proxy  sim   no    affinity genmanifests/fake NotIn (true)",
        ],
    )
    assert "warning[pool-without-kube-proxy]" in err
    assert json.loads(gm("placement", config, "--format", "json").out)[0] == {
        "workload": "Deployment kube-system/fake-kubelet",
        "pool": "cp",
        "runs": "yes",
        "reason": "once a new node has lost the taint node.kubernetes.io/not-ready:NoSchedule",
    }

"""Pod networks, kube-proxy, MetalLB and placeholders, against each other and the config."""

import json
from pathlib import Path

import pytest

from gen.checks.cluster.network import has_pod_network
from gen.kube.manifest import Manifest

V4, DUAL = "10.200.0.0/16", "'10.200.0.0/16,fd00:1::/56', serviceSubnet: '10.96.0.0/12,fd00:2::/112'"


def daemon(name, image, data=None, env=None, kind="DaemonSet", args=(), **spec):
    """A workload that could start on any node, and the ConfigMap that it mounts."""
    variables = [{"name": key, "value": value} for key, value in (env or {}).items()]
    pod = {
        "hostNetwork": True,
        "tolerations": [{"operator": "Exists"}],
        "containers": [{"name": name, "image": image, "env": variables, "args": list(args)}],
        "volumes": [{"name": "config", "configMap": {"name": name}}],
    } | spec
    metadata, labels = {"name": name, "namespace": "kube-system"}, {"app": name}
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    return [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data or {}},
        {"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": spec},
    ]


def flannel(conf=None, **spec):
    text = json.dumps({"Backend": {"Type": "vxlan"}} | (conf or {"Network": V4}), indent="\t")
    return daemon("kube-flannel", "flannel/flannel:v1", {"net-conf.json": text}, **spec)


def calico(data=None, **env):
    return daemon("calico-node", "calico/node:v3", data, env)


def cilium(env=None, **data):
    data = {"ipam": "cluster-pool"} | {key.replace("_", "-"): value for key, value in data.items()}
    return daemon("cilium-agent", "cilium/cilium:v1", data, env)


def custom(api_version, kind, **spec):
    return [{"apiVersion": api_version, "kind": kind, "metadata": {"name": "default"}, "spec": spec}]


def installation(*cidrs, **spec):
    pools = [{"cidr": cidr} for cidr in cidrs]
    return custom("operator.tigera.io/v1", "Installation", calicoNetwork={"ipPools": pools}, **spec)


def pool(*addresses):
    return custom("metallb.io/v1beta1", "IPAddressPool", addresses=addresses)


def cache(corefile, *args):
    return daemon("node-cache", "dns/k8s-dns-node-cache:1", {"Corefile": corefile}, args=args)


LAYER_2 = custom("metallb.io/v1beta1", "L2Advertisement")
REPLACING = cilium(kube_proxy_replacement="true")
TAINTED = "nodePools: {a: {}, gpu: {taints: ['gpu:NoExecute']}}"
NO_SCHEDULE = [{"operator": "Exists", "effect": "NoSchedule"}]


@pytest.fixture
def findings(gm):
    def run(objects, subnet=V4, addons="", rest=""):
        Path("net.yaml").write_text("\n---\n".join(json.dumps(each, indent=1) for each in objects))
        return gm.findings(
            f"cluster:\n  networking: {{podSubnet: {subnet}}}\nchecks: {{ignore: [no-schema]}}\n"
            f"addons: {{net: {{manifests: [net.yaml]}}, {addons}}}\n{rest}"
        )

    return run


def verdicts(found):
    return [f"{each['severity']} {each['rule']}" for each in found]


@pytest.mark.parametrize(
    ("objects", "subnet", "severity"),
    [
        (flannel(), V4, None),
        (flannel({"network": "10.244.0.0/16"}), V4, "error"),
        (flannel({"Network": "10.200.0.0/17"}), V4, "error"),
        (flannel({"Network": "10.200.0.0/15"}), V4, "warning"),
        (flannel({"Network": "10.200.0.0"}), V4, "error"),
        (flannel({"Network": "${RANGE}"}), V4, None),
        (flannel(), DUAL, "warning"),
        (flannel({"Network": V4, "EnableIPv6": True, "IPv6Network": "fd00:1::/56"}), DUAL, None),
        (flannel({"Network": V4, "EnableIPv6": True, "IPv6Network": "fd00:9::/56"}), DUAL, "error"),
        (flannel({"Network": V4, "EnableIPv6": True, "IPv6Network": "fd00:1::/56"}), V4, "error"),
        (flannel({"Network": V4, "IPv6Network": "fd00:9::/56"}), V4, None),
        (calico(), V4, None),
        (calico(CALICO_IPV4POOL_CIDR="10.200.0.0/18", CALICO_IPV6POOL_CIDR="none"), V4, None),
        (calico(CALICO_IPV4POOL_CIDR="192.168.0.0/16"), V4, "error"),
        (calico(CALICO_IPV6POOL_CIDR="fd00:9::/56"), DUAL, "error"),
        (calico({"cni_network_config": '{"ipam": {"type": "calico-ipam"}}'}), DUAL, "warning"),
        (installation(), V4, None),
        (installation("10.200.0.0/17", "10.200.128.0/17"), V4, None),
        (installation("192.168.0.0/16"), V4, "error"),
        (installation(V4), DUAL, "warning"),
        (cilium(cluster_pool_ipv4_cidr="10.0.0.0/8"), V4, "error"),
        (cilium(cluster_pool_ipv4_cidr="10.200.0.0/17 10.200.128.0/17"), V4, None),
        (cilium(cluster_pool_ipv4_cidr="10.0.0.0/8", ipam="kubernetes"), V4, None),
        (cilium(cluster_pool_ipv6_cidr="fd00::/104", enable_ipv6="true"), DUAL, "error"),
        (cilium(enable_ipv4="false"), V4, "error"),
    ],
)
def test_a_range_is_compared_with_the_pod_subnet(findings, objects, subnet, severity):
    assert verdicts(findings(objects, subnet)) == ([f"{severity} pod-network-range"] if severity else [])


@pytest.mark.parametrize(
    ("objects", "subnet", "rest"),
    [
        (flannel({"Network": "10.244.0.0/16"}), V4, ""),
        (flannel(), DUAL, ""),
        (calico(CALICO_IPV4POOL_CIDR="192.168.0.0/16"), V4, ""),
        (installation("192.168.0.0/16"), V4, ""),
        (cilium(cluster_pool_ipv4_cidr="10.0.0.0/8"), f"[{V4}]", ""),
        (cilium(enable_ipv6="false"), DUAL, ""),
        (flannel(tolerations=NO_SCHEDULE), V4, TAINTED),
        (flannel(tolerations=[]), V4, ""),
        (flannel(hostNetwork=False), V4, ""),
    ],
)
def test_the_patch_in_a_hint_mends_the_fault(findings, objects, subnet, rest):
    (found,) = findings(objects, subnet, rest=rest)
    patch = found["hint"].removeprefix("add to patches: ")
    assert findings(objects, subnet, rest=f"{rest}\npatches: [{patch}]") == []


def test_a_range_is_reported_at_both_ends(findings):
    (found,) = findings(installation("192.168.0.0/16"))
    assert (found["file"], found["typed"]) == ("net.yaml", '"192.168.0.0/16"')
    assert [(note["file"], note["line"]) for note in found["notes"]] == [("config.yaml", 5)]


@pytest.mark.parametrize(
    ("objects", "rest", "expected"),
    [
        (flannel() + calico(), "", ["error two-pod-networks"]),
        (cilium() + installation(), "nodePools: {a: {}}", ["error two-pod-networks"]),
        (flannel() + cilium(cni_chaining_mode="portmap"), "", ["error two-pod-networks"]),
        (flannel() + calico(CALICO_NETWORKING_BACKEND="none"), "", []),
        (flannel() + cilium(cni_chaining_mode="flannel", cluster_pool_ipv4_cidr="10.0.0.0/8"), "", []),
        (flannel() + installation(cni={"type": "AmazonVPC"}), "", []),
        (
            flannel(nodeSelector={"net": "a"}) + daemon("calico-node", "n:1", nodeSelector={"net": "b"}),
            "nodePools: {a: {labels: {net: a}}, b: {labels: {net: b}}}",
            [],
        ),
        (flannel(tolerations=NO_SCHEDULE), TAINTED, ["error pod-network-cannot-start"]),
        (
            flannel(nodeSelector={"net": "a"}),
            "nodePools: {a: {labels: {net: a}}, b: {}}",
            ["error pod-network-cannot-start"],
        ),
        (
            cilium() + daemon("operator", "cilium/operator-generic:1", kind="Deployment", tolerations=[]),
            "",
            ["warning pod-network-cannot-start"],
        ),
    ],
)
def test_each_node_gets_one_network(findings, objects, rest, expected):
    assert verdicts(findings(objects, rest=rest)) == expected


@pytest.mark.parametrize(
    ("objects", "addons", "expected"),
    [
        (REPLACING, "kube-proxy: {}", ["warning two-service-proxies"]),
        (REPLACING, "", ["error api-server-unreachable"]),
        (cilium({"KUBERNETES_SERVICE_HOST": "api.example.com"}, kube_proxy_replacement="true"), "", []),
        (
            cilium({"KUBERNETES_SERVICE_HOST": "10.96.0.1"}, kube_proxy_replacement="strict"),
            "",
            ["error api-server-unreachable"],
        ),
        (cilium(kube_proxy_replacement="false"), "kube-proxy: {}", []),
        (pool("192.0.2.0/28", "10.199.0.1 - 10.199.255.255", "fd00::/120"), "", []),
        (pool("10.200.3.0/28"), "", ["error subnet-overlap"]),
        (pool("10.95.0.1-10.96.0.0"), "", ["error subnet-overlap"]),
        (pool("192.0.2.9-192.0.2.1", "192.0.2.7"), "", ["error invalid-value"] * 2),
        (LAYER_2, "kube-proxy: {mode: ipvs}", ["error strict-arp"]),
        (LAYER_2, "kube-proxy: {mode: ipvs, config: {ipvs: {strictARP: true}}}", []),
        (LAYER_2, "kube-proxy: {}", []),
        (pool("192.0.2.0/28"), "kube-proxy: {mode: ipvs}", []),
    ],
)
def test_services_have_one_working_implementation(findings, objects, addons, expected):
    assert verdicts(findings(objects, addons=addons)) == expected


@pytest.mark.parametrize(
    ("objects", "severity"),
    [
        (cache(".:53 {\n bind __PILLAR__DNS__SERVER__\n forward . __PILLAR__CLUSTER__DNS__\n}"), None),
        (cache("__PILLAR__DNS__DOMAIN__:53 {\n errors\n}"), "error"),
        (cache(".:53 {\n errors\n}", "__PILLAR__DNS__SERVER__"), "error"),
        (calico({"plugin": '{"cniVersion": "1.0.0", "mtu": __CNI_MTU__}'}), None),
        (calico({"plugin": '{"cniVersion": "1.0.0", "mtu": __CNI_MUT__}'}), "warning"),
        (calico({"etcd": "http://<ETCD_IP>:2379"}), "warning"),
        (calico({"script": "# set __MY_HOST__\nprint(__FILE__)\nusage: <MY_FILE>"}), None),
        (daemon("app", "app:1", {"file": "__MY_HOST__"}, args=["sed s/__MY_HOST__/a/ file"]), None),
    ],
)
def test_a_placeholder_is_reported_unless_its_program_fills_it_in(findings, objects, severity):
    assert verdicts(findings(objects)) == ([f"{severity} placeholder"] if severity else [])


def test_what_needs_no_config_runs_on_manifests(gm):
    objects = flannel({"Network": "10.244.0.0/16"}, hostNetwork=False) + REPLACING
    objects += daemon("app", "app:1", args=["__PILLAR__DNS__SERVER__"])
    found = gm.diagnostics("validate", "-", stdin="\n---\n".join(map(json.dumps, objects)))
    assert sorted(verdicts(found)) == [
        "error placeholder",
        "error pod-network-cannot-start",
        "warning api-server-unreachable",
        "warning two-pod-networks",
    ]


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (flannel(), True),
        (installation(), True),
        (daemon("agent", "antrea/antrea-agent-ubuntu:v2"), True),
        (cilium(cni_chaining_mode="generic-veth"), False),
        (daemon("app", "app:1"), False),
    ],
)
def test_a_render_is_known_to_have_a_pod_network(objects, expected):
    assert has_pod_network([Manifest(each) for each in objects]) is expected


def test_strict_arp_is_asked_for_at_its_option(findings):
    (found,) = findings(LAYER_2, addons="kube-proxy: {mode: ipvs}")
    assert found["typed"].startswith("ipvs")
    assert found["hint"] == "add to addons.kube-proxy.config: {ipvs: {strictARP: true}}"

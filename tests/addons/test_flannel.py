import json

import pytest

V4, V6 = "10.244.0.0/16", "fd00:1::/56"
DUAL = f"{V4},{V6}"
SERVICES = {V4: "10.96.0.0/12", V6: "fd00:2::/112"}
MODULES = "/etc/modules-load.d/genmanifests-flannel.conf"
SYSCTLS = "/etc/sysctl.d/90-genmanifests-flannel.conf"


def config(options="", pods=V4, networking="", addons="", rest=""):
    services = ",".join(SERVICES[each] for each in pods.split(","))
    return (
        f"cluster:\n  networking: {{podSubnet: '{pods}', serviceSubnet: '{services}', {networking}}}\n"
        f"addons: {{flannel: {{{options}}}, {addons}}}\n{rest}"
    )


def net_conf(objects):
    return json.loads(objects["ConfigMap/kube-flannel-cfg"]["data"]["net-conf.json"])


def pod(objects):
    return objects["DaemonSet/kube-flannel-ds"]["spec"]["template"]["spec"]


@pytest.mark.parametrize(
    ("pods", "networks"),
    [
        (V4, {"Network": V4}),
        (DUAL, {"Network": V4, "EnableIPv6": True, "IPv6Network": V6}),
        (f"{V6},{V4}", {"Network": V4, "EnableIPv6": True, "IPv6Network": V6}),
        (V6, {"EnableIPv4": False, "EnableIPv6": True, "IPv6Network": V6}),
    ],
)
def test_the_networks_are_the_pod_subnets(gm, pods, networks):
    rest = {"EnableNFTables": False, "Backend": {"Type": "vxlan"}}
    assert net_conf(gm.objects(config(pods=pods))) == networks | rest
    assert gm.findings(config(pods=pods)) == []


@pytest.mark.parametrize(
    ("options", "pods", "backend"),
    [
        (
            "port: 4789, vni: 4096, mtu: 1400, directRouting: true",
            DUAL,
            {"Type": "vxlan", "Port": 4789, "VNI": 4096, "MTU": 1400, "DirectRouting": True},
        ),
        ("backend: host-gw", DUAL, {"Type": "host-gw"}),
        ("backend: ipip, directRouting: true", V4, {"Type": "ipip", "DirectRouting": True}),
        (
            "backend: wireguard, port: 7, portIPv6: 8, keepaliveSeconds: 25",
            DUAL,
            {"Type": "wireguard", "ListenPort": 7, "ListenPortV6": 8, "PersistentKeepaliveInterval": 25},
        ),
        ("backend: wireguard, tunnelMode: ipv6", DUAL, {"Type": "wireguard", "Mode": "ipv6"}),
    ],
)
def test_a_backend_gets_its_settings_under_flannel_s_names(gm, options, pods, backend):
    assert net_conf(gm.objects(config(options, pods)))["Backend"] == backend


@pytest.mark.parametrize(
    ("options", "proxy", "expected"),
    [
        ("", "", False),
        ("", "mode: ipvs", False),
        ("", "mode: nftables", True),
        ("", "config: {mode: nftables}", True),
        ("", "mode: nftables, enabled: false", False),
        ("nftables: false", "mode: nftables", False),
        ("nftables: true", "", True),
        ("image: example.com/flannel:v0.24.4", "mode: nftables", False),
    ],
)
def test_nftables_follows_kube_proxy(gm, options, proxy, expected):
    objects = gm.objects(config(options, addons=f"kube-proxy: {{{proxy}}}"))
    assert net_conf(objects)["EnableNFTables"] is expected


def test_the_options_that_are_flags(gm):
    options = (
        r"interfaces: [eth1, 192.0.2.7], interfacePatterns: ['^10\.0\.'], interfaceReaching: 192.0.2.1, "
        "masquerade: false, healthPort: 9081, extraArgs: {v: 2}"
    )
    [container] = pod(gm.objects(config(options)))["containers"]
    assert container["args"] == [
        "--kube-subnet-mgr",
        "--healthz-port=9081",
        "--iface=eth1",
        "--iface=192.0.2.7",
        r"--iface-regex=^10\.0\.",
        "--iface-can-reach=192.0.2.1",
        "--v=2",
    ]
    assert container["ports"][0]["containerPort"] == 9081


@pytest.mark.parametrize(
    ("tag", "command", "is_probed"),
    [
        ("v0.28.5", ["cp", "-f"], False),
        ("v0.28.8", ["/opt/bin/install-conf"], False),
        ("v0.28.9", ["/opt/bin/install-conf"], True),
    ],
)
def test_an_older_image_is_asked_only_for_what_it_has(gm, tag, command, is_probed):
    spec = pod(gm.objects(config(f"image: example.com/flannel:{tag}")))
    assert spec["initContainers"][1]["command"] == command
    assert ("readinessProbe" in spec["containers"][0]) is is_probed


def test_it_starts_on_every_pool_unless_told_to_tolerate_less(gm):
    pools = "nodePools: {workers: , bare: {taints: [example.com/bare:NoExecute]}}"
    assert gm.findings(config(rest=pools)) == []
    assert gm.finding(config("tolerateAll: false", rest=pools))["rule"] == "pod-network-cannot-start"
    assert gm.findings(config("tolerateAll: false, tolerations: [{key: example.com/bare}]", rest=pools)) == []


def test_only_a_namespace_of_its_own_is_opened_to_privileged_pods(gm):
    labels = gm.objects(config())["Namespace/kube-flannel"]["metadata"]["labels"]
    assert labels["pod-security.kubernetes.io/enforce"] == "privileged"
    assert "Namespace/kube-system" not in gm.objects(config("namespace: kube-system"))


FOR_V4 = ["net.ipv4.ip_forward = 1", "net.bridge.bridge-nf-call-iptables = 1"]
FOR_V6 = ["net.ipv6.conf.all.forwarding = 1", "net.bridge.bridge-nf-call-ip6tables = 1"]


@pytest.mark.parametrize(
    ("backend", "pods", "modules", "sysctls"),
    [
        ("vxlan", V4, ["br_netfilter", "vxlan"], FOR_V4),
        ("host-gw", V6, ["br_netfilter"], FOR_V6),
        ("wireguard", DUAL, ["br_netfilter", "wireguard"], FOR_V4 + FOR_V6),
    ],
)
def test_node_files_follow_the_backend_and_the_families(gm, backend, pods, modules, sysctls):
    files = gm.node_files(config(f"backend: {backend}", pods, rest="nodePools: {workers: }"), "workers")
    assert files[MODULES].splitlines()[1:] == modules
    assert files[SYSCTLS].splitlines()[1:] == sysctls


def test_a_windows_pool_gets_no_linux_settings(gm):
    files = gm.node_files(config(rest="nodePools: {a: , win: {labels: {kubernetes.io/os: windows}}}"), "win")
    assert not {MODULES, SYSCTLS} & set(files)


@pytest.mark.parametrize(
    ("text", "rule", "typed"),
    [
        ("addons: {flannel: }", "required-field", "flannel"),
        ("cluster:\n  networking: {podSubnet: 10.244.0.0/25}\naddons: {flannel: }", "subnet-size", "10.244"),
        (config(networking="nodeCIDRMaskSize: 31"), "out-of-range", "31"),
        (config(pods=DUAL, networking="nodeCIDRMaskSizeIPv4: 32"), "out-of-range", "32"),
        (config("backend: host-gw, mtu: 1400"), "ignored-setting", "1400"),
        (config("backend: wireguard, directRouting: false"), "ignored-setting", "directRouting"),
        (config("backend: ipip", DUAL), "conflicting-fields", "ipip"),
        (config("vni: 10000", DUAL), "out-of-range", "10000"),
        (config("mtu: 1329", V6), "out-of-range", "1329"),
        (config("backend: wireguard, portIPv6: 7"), "ignored-setting", "7"),
        (config("backend: wireguard, port: 7", V6), "ignored-setting", "7"),
        (config("backend: wireguard, port: 51821", DUAL), "conflicting-fields", "51821"),
        (config("backend: wireguard, tunnelMode: ipv6"), "conflicting-fields", "ipv6"),
        (config("interfaces: [eth0, eth.*]"), "invalid-value", "eth.*"),
        (config("nftables: true, image: example.com/flannel:v0.24.4"), "needs-version", "nftables"),
        (config("mtu: 1400, image: example.com/flannel:v0.20.2"), "needs-version", "1400"),
        (config("healthPort: 10250", rest="nodePools: {workers: }"), "host-port-collision", "10250"),
        (config("extraArgs: [--ip-masq=false]"), "conflicting-fields", "--ip-masq"),
        (config("extraArgs: [--subnet-file=/a]"), "ignored-setting", "--subnet-file"),
        (config("extraArgs: [--etcd-prefix=/a]"), "ignored-setting", "--etcd-prefix"),
    ],
)
def test_what_flannel_cannot_do_is_refused_where_it_was_typed(gm, text, rule, typed):
    found = gm.finding(text)
    assert (found["rule"], found["severity"]) == (rule, "error")
    assert found["typed"].startswith(typed)


def test_before_1_17_a_critical_pod_must_be_in_kube_system(gm):
    assert gm.finding(config(), version="v1.16.15")["rule"] == "needs-version"
    assert gm.findings(config("namespace: kube-system"), version="v1.16.15") == []


def test_kubeadm_s_controller_manager_must_give_nodes_their_blocks(gm):
    def errors(value):
        flags = f"{{controllerManager: {{extraArgs: {{allocate-node-cidrs: '{value}'}}}}}}"
        pools = "nodePools: {first: {role: control-plane}}"
        found = gm.findings(config(addons=f"kubeadm: {{clusterConfiguration: {flags}}}", rest=pools))
        return [(each["rule"], each["line"]) for each in found if each["severity"] == "error"]

    assert errors("true") == []
    assert errors("false") == [("ignored-setting", 6)]

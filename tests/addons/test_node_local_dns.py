import json

import pytest

from gen.kube.corefile import parse_corefile

DROP_IN = "/etc/systemd/system/kubelet.service.d/20-genmanifests.conf"
CONFIG = "/etc/kubernetes/kubelet.conf.d/20-genmanifests.conf"
LOCAL, BOTH = "169.254.20.10", "169.254.20.10,10.96.0.10"
LOOPING = json.dumps(f".:53 {{\n health\n ready\n kubernetes cluster.local\n forward . {LOCAL}\n}}")
POOL = "nodePools: {a: {}}\n"


def container(objects):
    return objects["DaemonSet/node-local-dns"]["spec"]["template"]["spec"]["containers"][0]


def arguments(objects, plugin):
    """Of a plugin, by server block."""
    corefile = parse_corefile(objects["ConfigMap/node-local-dns"]["data"]["Corefile"])
    return {
        server.keys[0].text: " ".join(word.text for word in each.arguments)
        for server in corefile.servers
        for each in server.plugins(plugin)
    }


@pytest.mark.parametrize(
    ("addons", "addresses"),
    [
        ("kube-proxy: {}, node-local-dns: {}", BOTH),
        ("kube-proxy: {mode: nftables}, node-local-dns: {}", BOTH),
        ("kube-proxy: {mode: ipvs}, node-local-dns: {}", LOCAL),
        ("kube-proxy: {config: {mode: ipvs}}, node-local-dns: {}", LOCAL),
        ("kube-proxy: {enabled: false}, node-local-dns: {}", LOCAL),
        ("node-local-dns: {}", LOCAL),
        ("node-local-dns: {interceptService: true}", BOTH),
        ("kube-proxy: {}, node-local-dns: {interceptService: false}", LOCAL),
    ],
)
def test_kubelets_are_told_just_when_the_cache_has_only_its_own_address(gm, addresses, addons):
    config = POOL + f"addons: {{{addons}}}"

    objects, files = gm.objects(config), gm.node_files(config, "a")

    assert f"-localip={addresses}" in container(objects)["args"]
    assert set(arguments(objects, "bind").values()) == {addresses.replace(",", " ")}
    assert (f"clusterDNS:\n- {LOCAL}\n" in files.get(CONFIG, "")) == (addresses == LOCAL)
    assert ("--config-dir" in files[DROP_IN]) == (addresses == LOCAL)
    assert gm.findings(config) == []


@pytest.mark.parametrize(
    ("version", "pool"), [("v1.29.4", "{}"), ("v1.34.3", "{kubelet: {extraArgs: {config-dir: /etc/own}}}")]
)
def test_a_kubelet_that_reads_no_drop_in_of_ours_gets_a_flag(gm, version, pool):
    files = gm.node_files(f"nodePools: {{a: {pool}}}\naddons: {{node-local-dns: }}", "a", version)
    assert f'"--cluster-dns={LOCAL}"' in files[DROP_IN]
    assert CONFIG not in files


@pytest.mark.parametrize(
    "own", ["config: {clusterDNS: [10.96.0.10]}", "extraArgs: {cluster-dns: 10.96.0.10}"]
)
def test_a_pool_that_names_its_own_server_keeps_it_and_needs_no_cache(gm, own):
    config = f"""
        nodePools:
          a: {{kubelet: {{{own}}}}}
          b: {{labels: {{cached: "yes"}}}}
        addons:
          node-local-dns: {{nodeSelector: {{cached: "yes"}}}}
        """
    assert LOCAL not in "".join(gm.node_files(config, "a").values())
    assert LOCAL in gm.node_files(config, "b")[CONFIG]


def test_the_first_service_subnet_gives_the_family(gm):
    config = """
        cluster:
          networking: {serviceSubnet: "fd00:96::/112,10.96.0.0/16", dnsDomain: k8s.example}
        nodePools: {a: {}}
        addons:
          coredns:
          node-local-dns: {healthPort: 8099, interceptService: %s}
        """
    objects = gm.objects(config % "true")

    assert "-localip=fd00:169:254:20::10,fd00:96::a" in container(objects)["args"]
    assert arguments(objects, "health") == {"k8s.example:53": "[fd00:169:254:20::10]:8099"}
    probe = container(objects)["livenessProbe"]["httpGet"]
    assert probe == {"host": "fd00:169:254:20::10", "path": "/health", "port": 8099}
    assert "fd00:169:254:20::10" in gm.node_files(config % "false", "a")[CONFIG]
    assert gm.findings(config % "false") == []


@pytest.mark.parametrize(
    ("coredns", "target"),
    [
        ("{}", "UPSTREAM__SERVERS"),
        ("{upstreams: [192.0.2.53]}", "CLUSTER__DNS"),
        ("{stubDomains: {corp.example: [192.0.2.53]}}", "CLUSTER__DNS"),
        ("{hosts: {printer.example: 192.0.2.3}}", "CLUSTER__DNS"),
        ('{corefile: ".:53 {\\n health\\n ready\\n}"}', "CLUSTER__DNS"),
        ("{enabled: false}", "CLUSTER__DNS"),
    ],
)
def test_other_names_go_past_coredns_only_if_it_has_nothing_to_add(gm, coredns, target):
    objects = gm.objects(POOL + f"addons: {{node-local-dns: , coredns: {coredns}}}")
    assert arguments(objects, "forward") == {
        **dict.fromkeys(("cluster.local:53", "in-addr.arpa:53", "ip6.arpa:53"), ". __PILLAR__CLUSTER__DNS__"),
        ".:53": f". __PILLAR__{target}__",
    }


@pytest.mark.parametrize(
    ("options", "others", "rule", "typed"),
    [
        ('localIPv4: "fd00::1"', "", "invalid-value", '"fd00::1"'),
        ("localIPv6: 169.254.1.1", "", "invalid-value", "169.254.1.1"),
        ("localIPv4: 127.0.0.53", "", "invalid-value", "127.0.0.53"),
        ('localIPv6: "fe80::10"', "", "invalid-value", '"fe80::10"'),
        ("localIPv4: 169.254.169.254", "", "invalid-value", "169.254.169.254"),
        ("localIPv4: 10.96.0.11", "", "conflicting-fields", "10.96.0.11"),
        ("interceptService: true", "kube-proxy: {mode: ipvs}", "conflicting-fields", "interceptService"),
        ("forwardAll: false", "coredns: {hosts: {a.example: 192.0.2.3}}", "conflicting-fields", "forwardAll"),
        ("", "coredns: {upstreams: [169.254.20.10]}", "conflicting-fields", LOCAL),
        ("", "coredns: {stubDomains: {a.example: [169.254.20.10:53]}}", "conflicting-fields", LOCAL),
        ("", f"coredns: {{corefile: {LOOPING}}}", "dns-loop", '".:53'),
        ("healthPort: 9253", "", "conflicting-fields", "9253"),
        ("extraArgs: [--localip=169.254.1.1]", "", "conflicting-fields", "--localip"),
        ("extraArgs: [--upstreamsvc=kube-dns]", "", "conflicting-fields", "--upstreamsvc"),
        ("extraArgs: [--syncinterval=30s]", "", "invalid-value", "--syncinterval"),
        ("extraArgs: [--skip-teardown]", "", "invalid-value", "--skip-teardown"),
        ("nodeSelector: {tier: gold}", "", "dns-mismatch", "gold"),
        ("", "kubelet: {extraArgs: [--cluster-dns=169.254.25.10]}", "dns-mismatch", "--cluster-dns"),
    ],
)
@pytest.mark.parametrize("version", ["v1.29.4", "v1.34.3"])
def test_what_would_not_work_is_refused_where_it_was_typed(gm, options, others, rule, typed, version):
    pools = "nodePools: {a: {}, b: {labels: {tier: gold}}}\n"
    found = gm.finding(pools + f"addons:\n  node-local-dns: {{{options}}}\n  {others}", version=version)
    assert (found["severity"], found["rule"]) == ("error", rule)
    assert found["typed"].startswith(typed)


def test_the_cache_may_not_take_the_api_servers_address(gm):
    config = POOL + "addons: {node-local-dns: {localIPv4: 192.0.2.1}}"
    found = gm.finding(config, "--set", "cluster.controlPlaneEndpoint=192.0.2.1:6443")
    assert (found["rule"], found["typed"]) == ("conflicting-fields", "192.0.2.1}}")


def test_a_service_subnet_with_no_tenth_address_cannot_be_intercepted(gm):
    found = gm.findings("""
        cluster:
          networking: {serviceSubnet: 10.96.0.0/29}
        addons: {node-local-dns: {interceptService: true}}
        """)
    assert [each["typed"] for each in found if "tenth" in each["message"]] == ["10.96.0.0/29}"]


@pytest.mark.parametrize("rest", ["}", ", kubelet: {enabled: false}}\n" + POOL])
def test_a_cache_that_no_kubelet_learns_of_is_reported(gm, rest):
    found = gm.findings("addons: {node-local-dns: {}" + rest)
    assert ("warning", "dns-cache-unused") in [(each["severity"], each["rule"]) for each in found]


def patched(kind, name, patch, options="{}"):
    patches = json.dumps([{"target": {"kind": kind, "name": name}, "merge": patch}])
    return POOL + f"addons: {{kube-proxy: , coredns: , node-local-dns: {options}}}\npatches: {patches}"


def test_a_patched_corefile_that_the_cache_would_pass_by_is_reported(gm):
    patch = {
        "data": {"Corefile": ".:53 {\n health\n ready\n kubernetes cluster.local\n forward . 192.0.2.53\n}"}
    }
    found = gm.finding(patched("ConfigMap", "coredns", patch))
    assert (found["rule"], found["hint"]) == ("ignored-setting", "set addons.node-local-dns.forwardAll: true")
    assert gm.findings(patched("ConfigMap", "coredns", patch, "{forwardAll: true}")) == []


def test_a_moved_dns_service_cannot_be_intercepted(gm):
    patch = {"spec": {"clusterIP": "10.96.0.53"}}
    found = gm.findings(patched("Service", "kube-dns", patch))
    assert [each["typed"][:12] for each in found if each["rule"] == "dns-mismatch"] == ['"10.96.0.53"']
    assert gm.findings(patched("Service", "kube-dns", patch, "{interceptService: false}")) == []


def test_someone_elses_addon_of_this_name_changes_no_kubelet(gm):
    gm.write("cache.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: default}}")
    files = gm.node_files(POOL + "addons: {node-local-dns: {manifests: [cache.yaml]}}", "a")
    assert LOCAL not in "".join(files.values())


@pytest.mark.parametrize("version", ["v1.29.4", "v1.34.3"])
def test_kubeadms_base_file_does_not_hide_that_a_pool_would_ask_a_missing_cache(gm, version):
    config = """
        cluster:
          networking: {podSubnet: 10.244.0.0/16}
        nodePools: {cp: {role: control-plane}, b: {labels: {tier: gold}}}
        addons: {kubeadm: , flannel: , coredns: , node-local-dns: {nodeSelector: {tier: gold}}}
        """
    [found] = [each for each in gm.findings(config, version=version) if each["rule"] == "dns-mismatch"]
    assert found["message"].startswith(f"pods of the pool cp would ask {LOCAL}")

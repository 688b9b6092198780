"""`import`: kubeadm's and the descheduler's files in, a short config out."""

import json
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

TOKEN = "k3j9x1.q8w7e6r5t4y3u2i1"
KEY = "5f" * 32
PROXY = "---\napiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"
KUBELET = "---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
POLICY = "---\napiVersion: descheduler/v1alpha2\nkind: DeschedulerPolicy\n"


def kubeadm(kind, text="", api="v1beta4"):
    return f"---\napiVersion: kubeadm.k8s.io/{api}\nkind: {kind}Configuration\n{text}\n"


def cluster(text="", version="v1.34.3"):
    return kubeadm("Cluster", f"kubernetesVersion: {version}\ncontrolPlaneEndpoint: api.test\n{text}")


def config_map(name, data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}


def imported(gm, text, renders=True):
    """The config, which is left in config.yaml, and the diagnostics."""
    code, out, err = gm("import", "-", stdin=text)
    assert code == 0, err
    Path("config.yaml").write_text(out)
    rendered = gm("render", "config.yaml")
    assert rendered.code == (0 if renders else 2), rendered.err
    return YAML(typ="safe").load(out), err


def test_defaults_and_zero_values_leave_nothing(gm):
    text = cluster("clusterName: kubernetes\ndns: {}\nnetworking: {serviceSubnet: 10.96.0.0/12}")
    text += (
        PROXY + "mode: ''\nconfigSyncPeriod: 15m0s\nconntrack: {min: null}\nlogging: {flushFrequency: 0}\n"
    )
    text += KUBELET + "cgroupDriver: systemd\nclusterDNS: [10.96.0.10]\nsyncFrequency: 0s\n"

    assert imported(gm, text) == (
        {
            "apiVersion": "genmanifests/v1",
            "owner": "platform",
            "cluster": {"kubernetesVersion": "v1.34.3", "controlPlaneEndpoint": "api.test"},
            "addons": {"kube-proxy": {}, "coredns": {}},
        },
        "",
    )


def test_a_zero_that_means_something_stays(gm):
    text = cluster() + PROXY + "conntrack: {maxPerCore: 0, tcpCloseWaitTimeout: 0s}\n"
    text += KUBELET + "failSwapOn: false\nhealthzPort: 0\nfeatureGates: {MemoryQoS: false}\n"
    addons = imported(gm, text)[0]["addons"]

    assert addons["kube-proxy"] == {"config": {"conntrack": {"maxPerCore": 0, "tcpCloseWaitTimeout": "0s"}}}
    assert addons["kubelet"]["config"] == {
        "failSwapOn": False,
        "healthzPort": 0,
        "featureGates": {"MemoryQoS": False},
    }


def test_render_refuses_each_marked_value_at_its_line(gm):
    text = kubeadm("Init", "localAPIEndpoint: {advertiseAddress: 1.2.3.4}")
    _, err = imported(gm, text + kubeadm("Cluster", "kubernetesVersion: stable-1"), renders=False)

    lines = Path("config.yaml").read_text().split("\n")
    assert ["FILL IN" in lines[each["line"] - 1] for each in gm.diagnostics("render", "config.yaml")] == [
        True
    ] * 2
    assert err.count("[fill-in]") == 2


@pytest.mark.parametrize(
    ("endpoint", "local", "expected"),
    [
        ("lb.test", "{bindPort: 8443}", "lb.test:8443"),
        ("lb.test:6443", "{bindPort: 8443}", "lb.test"),
        ("''", "{advertiseAddress: 'fd00::1', bindPort: 443}", "[fd00::1]:443"),
    ],
)
def test_the_endpoint_is_worked_out_as_kubeadm_does(gm, endpoint, local, expected):
    text = cluster().replace("api.test", endpoint) + kubeadm("Init", f"localAPIEndpoint: {local}")
    assert imported(gm, text)[0]["cluster"]["controlPlaneEndpoint"] == expected


def test_a_bare_version_is_read_as_typed(gm):
    assert imported(gm, cluster(version="1.30"))[0]["cluster"]["kubernetesVersion"] == "v1.30.0"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (cluster("proxy: {disabled: true}"), ["coredns"]),
        (cluster("dns: {disabled: true}"), ["kube-proxy"]),
        (cluster() + kubeadm("Init", "skipPhases: [addon/coredns]"), ["kube-proxy"]),
        (cluster() + kubeadm("Init", "skipPhases: [addon]"), []),
    ],
)
def test_an_addon_that_kubeadm_skips_is_left_out(gm, text, left):
    assert list(imported(gm, text)[0].get("addons", ())) == left


def test_controller_flags_give_masks_and_the_cloud_provider(gm):
    flags = "{node-cidr-mask-size: '26', cloud-provider: external, profiling: 'false'}"
    config, err = imported(gm, cluster(f"controllerManager: {{extraArgs: {flags}}}"))

    assert config["cluster"]["networking"] == {"nodeCIDRMaskSize": 26}
    assert config["cluster"]["cloudProvider"] == "external"
    assert "the rest of controllerManager.extraArgs" in err


def test_node_registration_becomes_pools(gm):
    flags = "{node-labels: 'disk=ssd,node-role.kubernetes.io/db=', node-ip: 10.1.1.1, max-pods: '50'}"
    taints = "taints: [{key: db, value: only, effect: NoSchedule}]"
    text = cluster("dns: {disabled: true}") + kubeadm("Init", f"nodeRegistration: {{{taints}}}")
    config, err = imported(
        gm, text + kubeadm("Join", f"nodeRegistration: {{{taints}, kubeletExtraArgs: {flags}}}")
    )

    assert config["nodePools"] == {
        "control-plane": {
            "role": "control-plane",
            "taints": [],
            "kubelet": {"extraArgs": {"register-with-taints": "db=only:NoSchedule"}},
        },
        "workers": {
            "labels": {"disk": "ssd"},
            "taints": ["db=only:NoSchedule"],
            "kubelet": {"extraArgs": {"max-pods": "50"}},
        },
    }
    assert "node-ip" in err
    assert "node-role.kubernetes.io/db" in err


def test_tainted_workers_bring_the_control_plane_where_dns_can_run(gm):
    join = kubeadm("Join", "nodeRegistration: {taints: [{key: gpu, effect: NoSchedule}]}")
    assert set(imported(gm, cluster() + join)[0]["nodePools"]) == {"control-plane", "workers"}


def test_kubelet_settings_become_flags_before_1_30(gm):
    settings = "maxPods: 64\nevictionHard: {memory.available: 1Gi}\nshutdownGracePeriod: 30s\n"
    settings += "authentication: {anonymous: {enabled: true}}\n"
    config, err = imported(gm, cluster(version="v1.28.2") + KUBELET + settings)

    assert config["addons"]["kubelet"]["extraArgs"] == {
        "max-pods": "64",
        "eviction-hard": "memory.available<1Gi",
        "anonymous-auth": "true",
    }
    assert list(config["nodePools"]) == ["control-plane", "workers"]
    assert "shutdownGracePeriod" in err


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        ("", "", []),
        ("/etc/resolv.conf", "192.0.2.53", ["upstreams"]),
        ("/etc/resolv.conf", "192.0.2.53:5353 192.0.2.54:53", ["upstreams"]),
        ("/etc/resolv.conf", "[2001:db8::53]:53 dns://192.0.2.54", ["upstreams"]),
        (".:53 {", "a.test b.test {\ncache 30\nforward . 192.0.2.1\n}\n.:53 {", ["stubDomains"]),
        ("/etc/resolv.conf", "tls://192.0.2.53", ["corefile"]),
        ("ready", "ready\nhosts {\n192.0.2.1 b.test a.test\nfallthrough\n}", ["hosts"]),
        (".:53 {", "a.test:53 {\nerrors\ncache 30\nforward . 192.0.2.1\n}\n.:53 {", ["stubDomains"]),
        (".:53 {", "a.test:53 {\ncache 5\nforward . 192.0.2.1\n}\n.:53 {", ["corefile"]),
        ("errors", "errors\n    log", ["corefile"]),
    ],
)
def test_a_list_of_config_maps_gives_the_server_and_a_changed_corefile(gm, old, new, options):
    corefile = gm.objects("addons: {coredns: }")["ConfigMap/coredns"]["data"]["Corefile"]
    kubeconfig = "kind: Config\nclusters: [{cluster: {server: 'https://10.0.0.5:8443'}}]"
    items = [
        config_map(
            "kubeadm-config", {"ClusterConfiguration": kubeadm("Cluster", "kubernetesVersion: v1.34.3")}
        ),
        config_map("kube-proxy", {"config.conf": PROXY + "mode: ipvs", "kubeconfig.conf": kubeconfig}),
        config_map("kubelet-config", {"kubelet": KUBELET + "maxPods: 30"}),
        config_map("coredns", {"Corefile": corefile.replace(old, new)}),
    ]
    config, err = imported(gm, json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))

    assert (config["cluster"]["controlPlaneEndpoint"], err) == ("10.0.0.5:8443", "")
    assert config["addons"]["kube-proxy"] == {"mode": "ipvs"}
    assert config["addons"]["kubelet"] == {"config": {"maxPods": 30}}
    assert list(config["addons"]["coredns"]) == options


def test_unknown_and_misplaced_keys_are_listed(gm):
    text = (
        cluster("netwrking: {a: b}") + kubeadm("Init", "imageRepository: r.test") + PROXY + "strictARP: true"
    )
    _, err = imported(gm, text + "\n---\nkind: Pod\n---\njust text\n")

    for said in ("netwrking", "only in its ClusterConfiguration: imageRepository", "strictARP", "Pod"):
        assert said in err


def test_subnets_that_overlap_are_reported_and_waived(gm):
    config, err = imported(gm, cluster("networking: {podSubnet: 10.0.0.0/8}"))
    assert config["checks"] == {"ignore": ["subnet-overlap"]}
    assert "overlap" in err


@pytest.mark.parametrize(("point", "renders"), [("deschedule", True), ("balance", False)])
def test_a_policy_keeps_its_meaning_and_its_mistakes_are_told(gm, point, renders):
    plugin = "{name: RemoveFailedPods, args: {minPodLifetimeSeconds: 0, includingInitContainers: false}}"
    plugins = f"{{{point}: {{enabled: [RemoveFailedPods], disabled: null}}}}"
    policy = (
        f"maxNoOfPodsToEvictPerNode: 5\nprofiles: [{{name: p, pluginConfig: [{plugin}], plugins: {plugins}}}]"
    )
    config, err = imported(gm, cluster() + POLICY + policy, renders)

    profile = config["addons"]["descheduler"]["policy"]["profiles"][0]
    assert profile["pluginConfig"][0]["args"] == {"minPodLifetimeSeconds": 0}
    assert profile["plugins"] == {point: {"enabled": ["RemoveFailedPods"]}}
    assert ("not a balance plugin" not in err) == renders


def test_a_v1alpha1_policy_is_marked(gm):
    config, _ = imported(gm, cluster() + POLICY.replace("alpha2", "alpha1"), renders=False)
    assert "FILL IN" in config["addons"]["descheduler"]["policy"]


@pytest.mark.parametrize("style", ["text", "json", "github"])
@pytest.mark.parametrize(
    ("text", "code"),
    [
        (kubeadm("Init", f"bootstrapTokens: [{{token: {TOKEN}}}]\ncertificateKey: {KEY}"), 0),
        (kubeadm("Init", f"certificateKey: {KEY}\ncertificateKey: {KEY}\n{TOKEN}: x"), 0),
        (kubeadm("Init", f'bootstrapTokens:\n- token: "{TOKEN}'), 2),
        (kubeadm("Init", "nodeRegistration: {kubeletExtraArgs: {manifest-url-header: 'A:hunter2'}}"), 0),
        (cluster("dns: {imageRepository: 'https://me:hunter2@r.test'}"), 0),
        (KUBELET + "staticPodURLHeader: {A: [hunter2]}\nstaticPodURL: https://me:hunter2@pods.test", 0),
        (json.dumps(config_map("kubeadm-config", {"a": kubeadm("Init", f"token: {TOKEN}: x")})), 2),
        (json.dumps(config_map("coredns", {"Corefile": ". {\n etcd {\n credentials me hunter2\n }\n}"})), 0),
    ],
)
def test_no_secret_reaches_either_stream(gm, text, code, style):
    outcome = gm("import", "-", "--diagnostics", style, stdin=text)

    assert outcome.code == code
    assert [secret for secret in (TOKEN, KEY, "hunter2") if secret in outcome.out + outcome.err] == []


def test_a_file_saved_on_windows_gives_the_same_config(gm):
    Path("windows.yaml").write_bytes(cluster().replace("\n", "\r\n").encode("utf-16"))
    assert gm("import", "windows.yaml") == gm("import", "-", stdin=cluster())


def test_nothing_to_import_is_an_error(gm):
    code, out, err = gm("import", "-", stdin="kind: Pod\n")
    assert (code, out) == (2, "")
    assert "nothing to import" in err


def test_workers_that_no_file_names_take_no_block_of_the_pod_subnet(gm):
    config, err = imported(gm, cluster("networking: {podSubnet: 10.244.0.0/24}") + KUBELET + "maxPods: 50")

    assert (config["nodePools"]["workers"], err) == ({"count": 0}, "")
    assert "maxPods: 50" in gm("node-files", "config.yaml", "workers").out


@pytest.mark.parametrize("text", [KUBELET + "maxPods: 50", PROXY + "mode: ipvs", POLICY, kubeadm("Join")])
def test_a_document_under_another_api_group_is_left_out_and_told(gm, text):
    wrong = re.sub("apiVersion: .*", "apiVersion: kubelet.k8s.io/v1beta1", text)
    config, err = imported(gm, cluster() + wrong)

    assert config == imported(gm, cluster())[0]
    assert "under this apiVersion" in err


@pytest.mark.parametrize("version", ["v1.28.2", "v1.34.3"])
def test_what_is_true_of_one_node_reaches_no_pool(gm, version):
    text = cluster(version=version) + KUBELET + "address: 192.0.2.7\nproviderID: aws:///i-7\n"
    text += "healthzBindAddress: 192.0.2.7\npodCIDR: 192.0.2.7/32\n"
    flags = "{address: 192.0.2.7, node-labels: kubernetes.io/hostname=i-7, node-ip: '::'}"
    config, err = imported(gm, text + kubeadm("Join", f"nodeRegistration: {{kubeletExtraArgs: {flags}}}"))

    assert config["nodePools"]["workers"] == {"kubelet": {"extraArgs": {"node-ip": "::"}}}
    assert "kubelet" not in config["addons"]
    assert "not of a pool: address, providerID, healthzBindAddress, podCIDR" in err


def test_an_out_of_tree_plugin_keeps_all_its_arguments(gm):
    args = {"limit": 0, "dry": False, "minPodLifetimeSeconds": 3600, "zones": {"a": []}}
    profile = {
        "name": "p",
        "pluginConfig": [{"name": "Spot", "args": args | {"apiKey": "hunter2"}}],
        "plugins": {"deschedule": {"enabled": ["Spot"]}},
    }
    config, err = imported(gm, cluster() + POLICY + f"profiles: [{json.dumps(profile)}]", renders=False)

    options = config["addons"]["descheduler"]
    assert options["policy"]["profiles"][0]["pluginConfig"][0]["args"] == args | {
        "apiKey": {"$env": "API_KEY"}
    }
    assert options["outOfTreePlugins"] == ["Spot"]
    assert "FILL IN" in options["image"]
    assert "<stdout>" not in err


@pytest.mark.parametrize(("version", "kept"), [("v1.36.1", False), ("v1.37.0", True)])
def test_a_value_stays_where_it_is_no_longer_the_default(gm, version, kept):
    text = cluster(version=version) + PROXY + "mode: iptables\n" + KUBELET + "memoryThrottlingFactor: 0.9"
    addons = imported(gm, text)[0]["addons"]
    assert ("mode" in addons["kube-proxy"], "kubelet" in addons) == (kept, kept)


def test_a_default_that_follows_another_setting_stays(gm):
    settings = {"nodeStatusUpdateFrequency": "4s", "nodeStatusReportFrequency": "5m"}
    text = cluster() + KUBELET + "".join(f"{key}: {value}\n" for key, value in settings.items())
    assert imported(gm, text)[0]["addons"]["kubelet"] == {"config": settings}

from pathlib import Path

import pytest
from ruamel.yaml import YAML

INIT, JOIN = "/etc/kubernetes/kubeadm/init.yaml", "/etc/kubernetes/kubeadm/join.yaml"
TOKEN, HASH, KEY = "abcdef.0123456789abcdef", "sha256:" + "ab" * 32, "cd" * 32


def config(options="{}", cluster="", addons="", pools="cp: {role: control-plane}, work: {}"):
    return (
        f"cluster:\n  {cluster}\nchecks: {{ignore: [no-pod-network]}}\nnodePools: {{{pools}}}\n"
        f"addons:\n  kubeadm: {options}\n  {addons}\n"
    )


def entries(gm, text, pool, version="v1.34.3"):
    code, out, err = gm("node-files", gm.config(text, version), pool)
    assert code == 0, err
    return {each["path"]: each for each in YAML(typ="safe").load(out)["write_files"]}


def documents(gm, text, pool="cp", version="v1.34.3"):
    files = entries(gm, text, pool, version)
    texts = [files[path]["content"] for path in (INIT, JOIN) if path in files]
    found = [each for text in texts for each in YAML(typ="safe").load_all(text)]
    return {each.pop("kind").removesuffix("Configuration"): each for each in found}


def test_the_files_follow_from_the_cluster_and_the_pools(gm):
    text = """
        cluster:
          networking: {podSubnet: 10.200.0.0/16, nodeCIDRMaskSize: 25, dnsDomain: k8s.example}
        nodePools:
          cp: {role: control-plane, count: 3}
          gpu: {labels: {tier: gpu}, taints: [example.com/gpu:NoSchedule]}
        addons: {kubeadm: {}, kube-proxy: {}, coredns: {}}
        """
    header = {"apiVersion": "kubeadm.k8s.io/v1beta4"}
    discovery = {"file": {"kubeConfigPath": "/etc/kubernetes/kubeadm/discovery.conf"}}
    registration = {
        "kubeletExtraArgs": [{"name": "node-labels", "value": "genmanifests/pool=cp"}],
        "taints": [{"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"}],
    }
    assert documents(gm, text) == {
        "Init": {**header, "nodeRegistration": registration},
        "Cluster": {
            **header,
            "kubernetesVersion": "v1.34.3",
            "controlPlaneEndpoint": "api.example.com:6443",
            "imageRepository": "registry.k8s.io",
            "networking": {
                "podSubnet": "10.200.0.0/16",
                "serviceSubnet": "10.96.0.0/12",
                "dnsDomain": "k8s.example",
            },
            "controllerManager": {"extraArgs": [{"name": "node-cidr-mask-size", "value": "25"}]},
            "dns": {"disabled": True},
            "proxy": {"disabled": True},
        },
        "Kubelet": {
            "apiVersion": "kubelet.config.k8s.io/v1beta1",
            "clusterDNS": ["10.96.0.10"],
            "clusterDomain": "k8s.example",
        },
        "Join": {**header, "controlPlane": {}, "discovery": discovery, "nodeRegistration": registration},
    }
    assert documents(gm, text, "gpu") == {
        "Join": {
            **header,
            "discovery": discovery,
            "nodeRegistration": {
                "kubeletExtraArgs": [{"name": "node-labels", "value": "genmanifests/pool=gpu,tier=gpu"}],
                "taints": [{"key": "example.com/gpu", "effect": "NoSchedule"}],
            },
        }
    }


OLD = """{clusterConfiguration: {apiServer: {extraArgs: {v: 2}, timeoutForControlPlane: 9m}},
    initConfiguration: {skipPhases: [addon/coredns]}, joinConfiguration: {discovery: {timeout: 7m}}}"""
NEW = """{clusterConfiguration: {apiServer: {extraArgs: [{name: v, value: 2}]}, dns: {disabled: true}},
    initConfiguration: {timeouts: {controlPlaneComponentHealthCheck: 9m}},
    joinConfiguration: {timeouts: {discovery: 7m}}}"""


@pytest.mark.parametrize("options", [OLD, NEW], ids=["old", "new"])
def test_options_are_carried_to_the_release_s_format(gm, options):
    new = documents(gm, config(options))
    assert new["Cluster"]["apiServer"] == {"extraArgs": [{"name": "v", "value": "2"}]}
    assert new["Cluster"]["dns"] == {"disabled": True}
    assert new["Init"]["timeouts"] == {"controlPlaneComponentHealthCheck": "9m"}
    assert new["Join"]["timeouts"] == {"controlPlaneComponentHealthCheck": "9m", "discovery": "7m"}
    old = documents(gm, config(options), version="v1.30.3")
    assert old["Cluster"]["apiServer"] == {"extraArgs": {"v": "2"}, "timeoutForControlPlane": "9m"}
    assert old["Init"]["skipPhases"] == ["addon/coredns"]
    assert old["Join"]["discovery"]["timeout"] == "7m"
    assert "--skip-phases=addon/coredns\n" in gm.node_files(config(options), "cp", "v1.21.2")[INIT]


def test_a_control_plane_without_taints_says_so(gm):
    found = documents(gm, config(pools="cp: {role: control-plane, taints: []}"))
    assert found["Init"]["nodeRegistration"]["taints"] == []


def test_dual_stack_masks_and_the_cloud_reach_the_controller_manager(gm):
    cluster = """cloudProvider: external
  networking: {podSubnet: "10.244.0.0/16,fd00:1::/56", serviceSubnet: "10.96.0.0/16,fd00:2::/112",
    nodeCIDRMaskSize: 25, nodeCIDRMaskSizeIPv6: 66}"""
    found = documents(gm, config(cluster=cluster), version="v1.20.3")
    assert found["Cluster"]["featureGates"] == {"IPv6DualStack": True}
    assert found["Cluster"]["controllerManager"]["extraArgs"] == {
        "cloud-provider": "external",
        "node-cidr-mask-size-ipv4": "25",
        "node-cidr-mask-size-ipv6": "66",
    }
    assert found["Join"]["nodeRegistration"]["kubeletExtraArgs"]["cloud-provider"] == "external"


@pytest.mark.parametrize(("mode", "address"), [("iptables", "10.96.0.10"), ("ipvs", "169.254.20.10")])
def test_kubelets_ask_the_cache_where_it_cannot_stand_in_for_the_service(gm, mode, address):
    text = config(addons=f"kube-proxy: {{mode: {mode}}}\n  coredns:\n  node-local-dns:")
    assert documents(gm, text)["Kubelet"]["clusterDNS"] == [address]


def test_typed_secrets_make_private_files_and_are_not_shown(gm):
    text = config(
        f"{{token: {TOKEN}, caCertHashes: ['{HASH}'], certificateKey: {KEY},"
        " initConfiguration: {bootstrapTokens: [{ttl: 2h}]}}"
    )
    found = documents(gm, text)
    assert found["Init"]["bootstrapTokens"] == [{"token": TOKEN, "ttl": "2h"}]
    assert found["Init"]["certificateKey"] == found["Join"]["controlPlane"]["certificateKey"] == KEY
    assert found["Join"]["discovery"] == {
        "bootstrapToken": {
            "apiServerEndpoint": "api.example.com:6443",
            "token": TOKEN,
            "caCertHashes": [HASH],
        }
    }
    first, worker = entries(gm, text, "cp"), entries(gm, text, "work")
    assert [each["permissions"] for each in (first[INIT], first[JOIN], worker[JOIN])] == ["0600"] * 3
    assert KEY not in worker[JOIN]["content"]
    shown = gm("config", "config.yaml").out
    assert "(hidden)" in shown
    assert TOKEN not in shown
    assert KEY not in shown


@pytest.mark.parametrize(
    "options",
    [
        f"{{token: {TOKEN}X}}",
        f"{{tokn: {TOKEN}}}",
        f"{{token: {TOKEN}, [}}",
        f"{{token: {TOKEN}, clusterConfiguration: {{networking: {{dnsDomain: other}}}}}}",
        f"{{initConfiguration: {{bootstrapTokens: [{{token: {TOKEN}, ttl: x}}]}}}}",
        f"{{initConfiguration: {{bootstrapTokens: [{{tokn: {TOKEN}}}]}}}}",
        f"{{joinConfiguration: {{discovery: {{tlsBootstrapTokn: {TOKEN}}}}}}}",
    ],
)
def test_no_error_shows_a_typed_token(gm, options):
    code, _, err = gm("render", gm.config(config(options)))
    assert code == 2
    assert TOKEN not in err


def test_a_config_without_a_secret_has_its_lines_quoted(gm):
    code, _, err = gm("render", gm.config(config("{clusterConfiguration: {networking: {dnsDomian: a}}}")))
    assert code == 2
    assert "kubeadm: {clusterConfiguration" in err


def test_a_typed_token_stays_out_of_the_tree(gm):
    arguments = gm.config(config("{}")), "--set", f"addons.kubeadm.token={TOKEN}"
    code, _, err = gm("render", *arguments, "--out", "tree")
    assert code == 0
    assert "join.yaml" in err
    assert not [path for path in Path("tree").rglob("*") if path.is_file() and TOKEN in path.read_text()]
    assert gm("diff", "tree", *arguments).code == 0
    assert TOKEN not in gm("diff", arguments[0], *arguments).out


def test_a_token_from_the_environment_stays_out_of_the_tree(gm, monkeypatch):
    text = config("{token: {$env: TOKEN}, caCertHashes: [{$env: HASH}], certificateKey: {$env: KEY}}")
    assert not {INIT, JOIN} & set(gm.node_files(text, "cp"))
    monkeypatch.setenv("TOKEN", TOKEN)
    monkeypatch.setenv("HASH", HASH)
    code, out, err = gm("node-files", "config.yaml", "work")
    assert code == 0, err
    assert TOKEN in out
    assert "0600" in out


def test_a_worker_needs_no_secret_of_the_control_plane(gm, monkeypatch):
    monkeypatch.delenv("KEY", raising=False)
    assert JOIN in entries(gm, config("{certificateKey: {$env: KEY}}"), "work")
    assert "missing-secret" in gm("node-files", "config.yaml", "cp").err


@pytest.mark.parametrize("options", ["", "{}", "null"])
def test_without_a_secret_an_error_quotes_its_line(gm, options):
    text = config(options, "networking: {podSubnet: 10.96.0.0/16}")
    assert "|   networking: {podSubnet: " in gm("render", gm.config(text)).err


@pytest.mark.parametrize(
    ("fields", "typed"),
    [
        ("kubernetesVersion: v1.33.0", "v1.33.0"),
        ("controlPlaneEndpoint: other.example.com", "other"),
        ("networking: {podSubnet: 10.1.0.0/16}", "10.1."),
        ("controllerManager: {extraArgs: [--cluster-cidr=10.1.0.0/16]}", "--cluster-cidr"),
        ("controllerManager: {extraArgs: {node-cidr-mask-size: 26}}", "node-cidr"),
    ],
)
def test_contradicting_the_cluster_is_told_at_both_ends(gm, fields, typed):
    cluster = "networking: {podSubnet: 10.200.0.0/16, nodeCIDRMaskSize: 25}"
    found = gm.finding(config(f"{{clusterConfiguration: {{{fields}}}}}", cluster))
    assert found["rule"] == "conflicting-fields"
    assert found["typed"].startswith(typed)
    assert found["notes"][0]["line"] <= 5


def test_saying_the_same_in_other_words_is_no_contradiction(gm):
    options = (
        "{clusterConfiguration: {kubernetesVersion: 1.34.3, controlPlaneEndpoint: 'api.example.com:6443'}}"
    )
    assert gm.findings(config(options)) == []


PROXY = """mine: {objects: [{apiVersion: apps/v1, kind: DaemonSet,
    metadata: {name: kube-proxy, namespace: kube-system, labels: {k8s-app: kube-proxy}},
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}},
      spec: {tolerations: [{operator: Exists}], containers: [{name: a, image: a}]}}}}]}"""
DNS = """mine: {objects: [{apiVersion: v1, kind: Service, metadata: {name: dns, namespace: kube-system},
    spec: {clusterIP: 10.96.0.10, ports: [{port: 53}]}}]}"""


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (config(pools="work: {}"), "no-control-plane"),
        (config().replace("no-pod-network", ""), "no-pod-network"),
        (config(cluster="cloudProvider: external"), "no-cloud-controller"),
        (config("{clusterConfiguration: {proxy: {disabled: true}}}"), "no-service-proxy"),
        (config(addons=PROXY), "installed-by-kubeadm-too"),
        (config(addons=DNS), "installed-by-kubeadm-too"),
        (config(cluster="networking: {serviceSubnet: 10.96.0.0/29}"), "out-of-range"),
        (config(f"{{caCertHashes: ['{HASH}']}}"), "required-field"),
        (
            config(
                f"{{caCertHashes: ['{HASH}'],"
                " joinConfiguration: {discovery: {file: {kubeConfigPath: /a}}}}"
            ),
            "conflicting-fields",
        ),
        (config(cluster="imageMirrors: {registry.k8s.io/pause: example.com/pause}"), "conflicting-fields"),
        (config("{initConfiguration: {nodeRegistration: {taints: []}}}"), "conflicting-fields"),
        (
            config("{joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: a=b}}}}"),
            "conflicting-fields",
        ),
        (
            config("{joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {cluster-dns: 10.0.0.1}}}}"),
            "conflicting-fields",
        ),
        (
            config(
                "{joinConfiguration: {nodeRegistration: {name: a}}}",
                pools="cp: {role: control-plane, count: 3}",
            ),
            "shared-node-setting",
        ),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_what_would_not_work_is_reported(gm, text, rule):
    assert gm.finding(text)["rule"] == rule


def test_an_old_format_cannot_repeat_a_flag(gm):
    text = config("{clusterConfiguration: {apiServer: {extraArgs: [--api-audiences=a, --api-audiences=b]}}}")
    assert gm.findings(text) == []
    assert gm.finding(text, version="v1.30.3")["typed"].startswith("--api-audiences=b")


@pytest.mark.parametrize(
    "text",
    [
        config(pools="cp: {role: control-plane, count: 3}"),
        config(f"{{token: {TOKEN}, caCertHashes: ['{HASH}']}}"),
    ],
    ids=["several", "token"],
)
def test_an_endpoint_is_needed(gm, text):
    found = gm.finding(text, "--set", "cluster.controlPlaneEndpoint=null")
    assert "cluster.controlPlaneEndpoint" in found["message"]


@pytest.mark.parametrize(
    ("version", "names"),
    [
        ("v1.35.0", ["coredns/coredns:v1.13.1", "etcd:3.6.6-0", "pause:3.10.1"]),
        ("v1.36.5", ["coredns/coredns:v1.14.2", "etcd:3.6.8-0", "pause:3.10.2"]),
        ("v1.37.0", ["coredns/coredns:v1.14.6", "etcd:3.7.0-0", "pause:3.10.2"]),
    ],
)
def test_images_are_those_of_the_releases_that_have_no_build(gm, version, names):
    path = gm.config(config())
    listed = gm("images", path, "--only", "kubeadm", "--set", f"cluster.kubernetesVersion={version}").out
    assert [line for line in listed.splitlines() if "/kube-" not in line] == [
        f"registry.k8s.io/{name}" for name in names
    ]


def test_images_lists_the_control_plane_s_with_their_sources(gm):
    path = gm.config(config(cluster="imageMirrors: {registry.k8s.io: example.com/k8s}", addons="kube-proxy:"))
    names = ["coredns/coredns:v1.12.1", "etcd:3.6.5-0", "kube-apiserver:v1.34.3"]
    names += ["kube-controller-manager:v1.34.3", "kube-scheduler:v1.34.3", "pause:3.10.1"]
    assert gm("images", path, "--sources", "--only", "kubeadm").out.splitlines() == [
        f"registry.k8s.io/{name} example.com/k8s/{name}" for name in names
    ]
    assert gm("images", path, "--only", "kube-proxy").out == "example.com/k8s/kube-proxy:v1.34.3\n"

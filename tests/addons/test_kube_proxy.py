import pytest


def pod(objects):
    return objects["DaemonSet/kube-proxy"]["spec"]["template"]


def conf(objects):
    return objects["ConfigMap/kube-proxy"]["data"]["config.conf"]


def test_no_mount_states_the_false_that_a_server_drops_and_each_apply_would_send_again(gm):
    [container] = pod(gm.objects("addons: {kube-proxy: }"))["spec"]["containers"]
    assert [mount.get("readOnly") for mount in container["volumeMounts"]] == [None, None, True]


def test_tolerations_are_the_named_ones_then_the_user_s_then_all(gm):
    named = [
        {"key": "node-role.kubernetes.io/master", "effect": "NoSchedule"},
        {"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"},
        {"key": "node.cloudprovider.kubernetes.io/uninitialized", "value": "true", "effect": "NoSchedule"},
        {"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"},
    ]
    objects = gm.objects("addons: {kube-proxy: {tolerations: [{key: a, value: true}]}}")
    assert pod(objects)["spec"]["tolerations"] == [
        *named,
        {"key": "a", "value": "true"},
        {"operator": "Exists"},
    ]
    assert pod(gm.objects("addons: {kube-proxy: {tolerateAll: false}}"))["spec"]["tolerations"] == named


@pytest.mark.parametrize(
    ("pods", "services", "lines"),
    [
        ("10.244.0.0/16", "10.96.0.0/12", ["bindAddress: 0.0.0.0", "clusterCIDR: 10.244.0.0/16"]),
        ("fd00:1::/56", "fd00:2::/112", ['bindAddress: "::"', 'clusterCIDR: "fd00:1::/56"']),
        (
            "'fd00:1::/56, 10.244.0.0/16'",
            "fd00:2::/112,10.96.0.0/12",
            ['clusterCIDR: "fd00:1::/56,10.244.0.0/16"'],
        ),
    ],
)
def test_the_cluster_cidr_is_the_pod_subnet(gm, pods, services, lines):
    networking = f"cluster:\n  networking:\n    podSubnet: {pods}\n    serviceSubnet: {services}\n"
    text = networking + "addons: {kube-proxy: }"
    assert set(lines) <= set(conf(gm.objects(text)).splitlines())


@pytest.mark.parametrize(("version", "gated"), [("v1.29.0", True), ("v1.30.5", True), ("v1.31.0", False)])
def test_nftables_gets_its_gate_where_it_needs_one(gm, version, gated):
    objects = gm.objects("addons: {kube-proxy: {mode: nftables}}", version=version)
    assert ("NFTablesProxyMode: true" in conf(objects)) is gated


@pytest.mark.parametrize(
    ("endpoint", "server"),
    [
        ("a.io", "a.io:6443"),
        ("a.io:443", "a.io:443"),
        ("fd00::1", "[fd00::1]:6443"),
        ("[fd00::1]:1", "[fd00::1]:1"),
    ],
)
def test_the_endpoint_gets_its_port(gm, endpoint, server):
    objects = gm.objects("addons: {kube-proxy: }", "--set", f'cluster.controlPlaneEndpoint="{endpoint}"')
    assert f"server: https://{server}\n" in objects["ConfigMap/kube-proxy"]["data"]["kubeconfig.conf"]


def test_it_needs_an_endpoint(gm):
    found = gm.finding("addons:\n  kube-proxy:", "--set", "cluster.controlPlaneEndpoint=null")
    assert (found["rule"], found["typed"]) == ("required-field", "kube-proxy:")


def test_the_checksum_changes_with_the_configuration_and_with_nothing_else(gm):
    def checksum(options, more=""):
        return pod(gm.objects(f"addons: {{kube-proxy: {options}}}\n{more}"))["metadata"]["annotations"]

    before = checksum("{config: {oomScoreAdj: 1, enableProfiling: true}}")
    assert checksum("{config: {enableProfiling: yes, oomScoreAdj: 1}}", "nodePools: {a: }") == before
    assert checksum("{config: {oomScoreAdj: 2, enableProfiling: true}}") != before


def test_a_flag_that_it_would_ignore_is_refused(gm):
    found = gm.finding("addons: {kube-proxy: {extraArgs: {proxy-mode: ipvs}}}")
    assert (found["rule"], found["hint"]) == ("ignored-setting", "set mode instead")


@pytest.mark.parametrize("flags", ["{v: 4}", "[--v=4]", "[{name: v, value: 4}]"])
def test_extra_args_come_in_three_forms(gm, flags):
    objects = gm.objects(f"addons: {{kube-proxy: {{extraArgs: {flags}}}}}")
    assert pod(objects)["spec"]["containers"][0]["command"][-1] == "--v=4"


@pytest.mark.parametrize("minor", range(16, 38))
def test_it_renders_for_every_minor(gm, minor):
    objects = gm.objects("addons: {kube-proxy: }", "--strict", version=f"v1.{minor}.1")
    assert pod(objects)["spec"]["containers"][0]["image"] == f"registry.k8s.io/kube-proxy:v1.{minor}.1"


def test_dual_stack_needs_ipvs_before_1_18(gm):
    text = """
        cluster:
          networking:
            podSubnet: 10.244.0.0/16,fd00:244::/56
            serviceSubnet: 10.96.0.0/16,fd00:96::/112
        addons: {kube-proxy: {%s}}
    """
    assert gm.finding(text % "", version="v1.17.5")["rule"] == "needs-version"
    assert gm.findings(text % "mode: ipvs", version="v1.17.5") == []
    assert gm.findings(text % "", version="v1.18.8") == []


@pytest.mark.parametrize(
    ("options", "rule", "typed"),
    [
        ("mode: ipvs, config: {mode: iptables}", "conflicting-fields", "iptables"),
        ("mode: nftables, image: a.io/kube-proxy:v1.28.4", "needs-version", "a.io/"),
        ("extraArgs: [--config=/other]", "ignored-setting", "--config"),
        ("extraArgs: [--cleanup=true]", "ignored-setting", "--cleanup"),
        ("extraArgs: [--ipvs-scheduler=lc]", "ignored-setting", "--ipvs"),
        ("image: a.io/fork:1, extraArgs: [--nothing=1]", "ignored-setting", "--nothing"),
    ],
)
def test_options_that_would_not_work_are_refused_where_they_were_typed(gm, options, rule, typed):
    found = gm.finding(f"addons: {{kube-proxy: {{{options}}}}}")
    assert found["rule"] == rule
    assert found["typed"].startswith(typed)


@pytest.mark.parametrize(
    ("command", "hints"),
    [
        ("kube-proxy, --config, /c, --cluster-cidr=10.0.0.0/8", ["set clusterCIDR in that file instead"]),
        ("kube-proxy, --cluster-cidr=10.0.0.0/8", []),
        ("kube-proxy, --config=/c, -v=2, --init-only", []),
        ("/go-runner, --redirect-stderr=true, kube-proxy, --config=/c", []),
    ],
)
def test_flags_in_a_manifest_are_ignored_only_beside_a_configuration_file(gm, command, hints):
    container = f"{{name: a, image: registry.k8s.io/kube-proxy:v1.34.3, command: [{command}]}}"
    text = f"apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec: {{containers: [{container}]}}"
    assert [found["hint"] for found in gm.diagnostics("validate", gm.write("pod.yaml", text))] == hints

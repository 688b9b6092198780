import pytest

DROP_IN = "/etc/systemd/system/kubelet.service.d/20-genmanifests.conf"
CONFIG = "/etc/kubernetes/kubelet.conf.d/20-genmanifests.conf"


def test_a_pool_s_files(gm):
    files = gm.node_files(
        r"""
        cluster:
          cloudProvider: external
        nodePools:
          a:
            labels: {tier: batch}
            taints: [x=y:NoSchedule, {key: z, effect: NoExecute}]
            extendedResources: {a.io/b: 2}
            extendedResourcesVia: flag
            kubelet:
              extraArgs: {v: 4, provider-id: '50% "$HOME" \'}
              config: {maxPods: 64}
        addons:
          kubelet:
            extraArgs: {v: 2, node-ip: 192.0.2.1}
            config: {maxPods: 10, podPidsLimit: 100}
        """,
        "a",
    )
    assert files[DROP_IN].partition("[Service]\n")[2].splitlines() == [
        "ExecStart=",
        "ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS \\",
        '  "--node-labels=genmanifests/pool=a,tier=batch" \\',
        '  "--register-with-taints=x=y:NoSchedule,z:NoExecute" \\',
        '  "--extended-resources=a.io/b=2" \\',
        '  "--cloud-provider=external" \\',
        '  "--config-dir=/etc/kubernetes/kubelet.conf.d" \\',
        '  "--node-ip=192.0.2.1" \\',
        '  "--provider-id=50%% \\"$$HOME\\" \\\\" \\',
        '  "--v=4" \\',
        "  $KUBELET_EXTRA_ARGS",
    ]
    assert "PATCHED kubelet" in files[DROP_IN]
    assert files[CONFIG].endswith("kind: KubeletConfiguration\nmaxPods: 64\npodPidsLimit: 100\n")


def test_without_config_there_is_no_folder_to_miss(gm):
    files = gm.node_files("nodePools: {a: }", "a")
    assert list(files) == [DROP_IN]
    assert "--config-dir" not in files[DROP_IN]


@pytest.mark.parametrize(
    ("version", "roles"),
    [("v1.23.0", ["master"]), ("v1.24.0", ["master", "control-plane"]), ("v1.25.0", ["control-plane"])],
)
def test_a_control_plane_pool_keeps_kubeadm_s_taint(gm, version, roles):
    files = gm.node_files("nodePools: {a: {role: control-plane, taints: ['x:NoExecute']}}", "a", version)
    kept = "".join(f"node-role.kubernetes.io/{role}:NoSchedule," for role in roles)
    assert f'"--register-with-taints={kept}x:NoExecute"' in files[DROP_IN]


def test_the_flag_warns_until_the_pool_chooses(gm):
    found = gm.finding("nodePools: {a: {extendedResources: {a.io/b: 1}}}")
    assert (found["rule"], found["severity"], found["path"]) == (
        "patched-kubelet",
        "warning",
        "nodePools.a.extendedResources",
    )
    assert "extendedResourcesVia: flag" in found["hint"]
    assert "extendedResourcesVia: status" in found["hint"]


def test_config_before_1_30_points_to_extra_args(gm):
    found = gm.finding("nodePools: {a: {kubelet: {config: {maxPods: 64}}}}", version="v1.29.4")
    assert (found["rule"], found["path"]) == ("needs-version", "nodePools.a.kubelet.config")
    assert "extraArgs" in found["hint"]


def test_a_label_that_stops_the_kubelet_is_refused_on_a_real_pool_only(gm):
    pool = "nodePools: {a: {fake: %s, labels: {node-role.kubernetes.io/worker: '', node.kubernetes.io/x: y}}}"
    assert gm.finding(pool % "false")["rule"] == "restricted-label"
    assert gm.findings(pool % "true") == []


def test_taints_in_the_configuration_would_be_replaced_by_the_pool_s(gm):
    shared = "addons: {kubelet: {config: {registerWithTaints: [{key: a, effect: NoSchedule}]}}}\n"
    found = gm.finding(shared + "nodePools: {a: {taints: ['b:NoSchedule']}}")
    assert (found["rule"], found["path"]) == ("ignored-setting", "addons.kubelet.config.registerWithTaints")
    assert gm.findings(shared + "nodePools: {a: }") == []


def test_without_the_addon_no_flag_is_passed_to_warn_of(gm):
    text = "nodePools: {a: {extendedResources: {a.io/b: 1}}}\naddons: {kubelet: {enabled: false}}"
    assert "patched-kubelet" not in [found["rule"] for found in gm.findings(text)]

"""A kubelet's base file, drop-in and flags, checked as the settings that they add up to."""

import pytest

WHOLE = """
cluster:
  networking: {podSubnet: 10.244.0.0/16}
nodePools:
  main: {role: control-plane}
  w:
    kubelet: {%s}
addons: {kubeadm: {%s}, kube-proxy: {}, coredns: {}, flannel: {}}
"""
STATIC_CPU = "cpuManagerPolicy: static, reservedSystemCPUs: '0'"
STATIC_MEMORY = "memoryManagerPolicy: Static, kubeReserved: {memory: 500Mi}, systemReserved: {memory: 500Mi}"
RESERVED = "reservedMemory: [{numaNode: 0, limits: {memory: %s}}]"
DISKS = "nodefs.available<5%,nodefs.inodesFree<5%,imagefs.available<5%"


def alone(gm, kubelet, minor=34):
    return gm.findings(f"nodePools: {{w: {{kubelet: {{{kubelet}}}}}}}", version=f"v1.{minor}.3")


def with_kubeadm(gm, kubelet, kubeadm=""):
    return gm.findings(WHOLE % (kubelet, kubeadm))


def rules(found):
    return [each["rule"] for each in found]


@pytest.mark.parametrize(
    "kubelet",
    [
        "config: {enableSystemLogQuery: true}",
        "config: {memoryManagerPolicy: Static}",
        f"config: {{{STATIC_MEMORY}, {RESERVED % '1000Mi'}}}",
        "config: {cpuManagerPolicyOptions: {full-pcpus-only: 'true'}}",
        f"config: {{{STATIC_CPU}, cpuManagerPolicyOptions: {{align-by-socket: 'true'}}}}",
        "extraArgs: [--log-json-split-stream]",
        "config: {tlsCipherSuites: [TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384]}",
        "extraArgs: [--kubeconfig=]",
        "extraArgs: {image-credential-provider-bin-dir: /opt/bin}",
        "config: {tlsCertFile: /a.crt}",
        "config: {enforceNodeAllocatable: [pods, kube-reserved], kubeReservedCgroup: /kube.slice}",
        "extraArgs: [--enforce-node-allocatable=system-reserved-compressible, --system-reserved-cgroup=/a]",
        "extraArgs: [--kubeconfig=, --authentication-token-webhook=false]",
        "config: {readOnlyPort: 10250}",
        "extraArgs: {cpu-manager-policy: static}",
        "extraArgs: {eviction-soft: memory.available<500Mi}",
        "extraArgs: {image-gc-high-threshold: 70}",
        "extraArgs: {cgroups-per-qos: false}",
        "extraArgs: {kube-api-burst: 0}",
        "extraArgs: [--exit-on-lock-contention]",
        "config: {cpuManagerPolicy: static, kubeReserved: {cpu: 1}}, extraArgs: {kube-reserved: memory=1Gi}",
    ],
)
def test_what_the_base_file_could_mend_is_an_error_only_if_we_write_that_file(gm, kubelet):
    assert rules(alone(gm, kubelet)) == ["partial-kubelet-config"]
    assert [(each["rule"], each["typed"].rstrip("}") in kubelet) for each in with_kubeadm(gm, kubelet)] == [
        ("missing-kubelet-setting", True)
    ]


@pytest.mark.parametrize(
    "kubelet",
    [
        "config: {cpuManagerPolicy: static}, extraArgs: {reserved-cpus: '0'}",
        "config: {enableSystemLogQuery: true}, extraArgs: {feature-gates: NodeLogQuery=true}",
        "config: {enableSystemLogQuery: true, featureGates: {AllBeta: true}}, "
        "extraArgs: {feature-gates: MemoryQoS=true}",
        "config: {imageGCHighThresholdPercent: 60, imageGCLowThresholdPercent: 70}, "
        "extraArgs: {image-gc-low-threshold: 0}",
        "extraArgs: [--cpu-manager-policy=static, --kube-reserved=cpu=1, --kube-reserved=memory=1Gi]",
        f"config: {{{STATIC_MEMORY}, {RESERVED % '1100Mi'}}}",
        f"config: {{{STATIC_MEMORY}, {RESERVED % '1100Mi'}, evictionHard: {{nodefs.available: 5%}}}}",
        f"config: {{{STATIC_MEMORY}, {RESERVED % '2Gi'}, evictionHard: {{memory.available: 5%}}}}",
        f"config: {{{STATIC_MEMORY}}}, extraArgs: {{reserved-memory: '0:memory=600Mi;1:memory=500Mi'}}",
        f"config: {{{STATIC_CPU}, cpuManagerPolicyOptions: {{strict-cpu-reservation: 'true'}}}}",
        "config: {maxParallelImagePulls: 5, maxPods: 254}",
        "config: {logging: {options: {json: {splitStream: true}}}}",
        "config: {tlsCipherSuites: [TLS_AES_128_GCM_SHA256], tlsMinVersion: VersionTLS13}",
        "config: {address: 10.0.0.1, healthzPort: 10250}",
        "extraArgs: {reserved-memory: '-1:memory=1Gi'}",
        "config: {allowedUnsafeSysctls: [net.*, kernel.msg*, net/core/somaxconn, kernel.shmmax]}",
        "config: {tlsCipherSuites: [TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, TLS_AES_256_GCM_SHA384]}",
        f"extraArgs: {{eviction-hard: 'memory.available<1Gi,{DISKS}', vmodule: 'kubelet*=4'}}",
    ],
)
def test_settings_that_work_together_pass(gm, kubelet):
    assert alone(gm, kubelet) + with_kubeadm(gm, kubelet) == []


@pytest.mark.parametrize(
    ("kubelet", "rule"),
    [
        ("config: {tlsCipherSuites: [ECDHE-RSA-AES128-GCM-SHA256]}", "invalid-value"),
        ("config: {allowedUnsafeSysctls: [vm.max_map_count]}", "invalid-value"),
        ("config: {allowedUnsafeSysctls: ['*']}", "invalid-value"),
        ("config: {containerLogMaxFiles: 0}", "out-of-range"),
        ("config: {containerLogMonitorInterval: 0s}", "out-of-range"),
        ("config: {memoryThrottlingFactor: 0}", "out-of-range"),
        ("config: {iptablesDropBit: 32}", "out-of-range"),
        ("config: {syncFrequency: -1s}", "out-of-range"),
        ("config: {userNamespaces: {idsPerPod: 1000}}", "out-of-range"),
        ("config: {qosReserved: {cpu: 50%}}", "invalid-value"),
        ("config: {evictionMinimumReclaim: {memory.available: 0%}}", "invalid-value"),
        ("config: {containerRuntimeEndpoint: 'tcp://localhost:1'}", "invalid-value"),
        ("config: {tracing: {endpoint: 'http://localhost:4317'}}", "invalid-value"),
        ("config: {preloadedImagesVerificationAllowlist: ['a.io/b:1']}", "invalid-value"),
        ("config: {enforceNodeAllocatable: [pods, pods]}", "duplicate-entry"),
        ("config: {memoryManagerPolicy: BestEffort}", "invalid-value"),
        ("config: {runOnce: true}", "invalid-value"),
        (f"config: {{{RESERVED % '0'}}}", "out-of-range"),
        (f"config: {{{STATIC_CPU}, cpuManagerPolicyOptions: {{full-cpus-only: 'true'}}}}", "invalid-value"),
        (f"config: {{{STATIC_CPU}, cpuManagerPolicyOptions: {{full-pcpus-only: 'yes'}}}}", "invalid-value"),
        ("config: {maxParallelImagePulls: 5, serializeImagePulls: true}", "conflicting-fields"),
        ("config: {maxParallelImagePulls: 5}, extraArgs: [--serialize-image-pulls]", "conflicting-fields"),
        ("config: {logging: {format: json}}, extraArgs: {vmodule: a=1}", "conflicting-fields"),
        ("extraArgs: {sync-frequency: 0s}", "invalid-value"),
        ("extraArgs: {port: 0}", "invalid-value"),
        ("extraArgs: {port: 10248}", "shared-kubelet-port"),
        ("config: {healthzPort: 10255, readOnlyPort: 10255}", "shared-kubelet-port"),
        ("config: {fileCheckFrequency: -1s}", "out-of-range"),
        ("extraArgs: {runtime-request-timeout: 0s}", "invalid-value"),
        ("extraArgs: {global-housekeeping-interval: -1s}", "out-of-range"),
        ("extraArgs: {hostname-override: ' '}", "invalid-value"),
        ("config: {imageServiceEndpoint: containerd.sock}", "invalid-value"),
        ("extraArgs: {root-dir: kubelet}", "invalid-value"),
        ("extraArgs: [--help]", "invalid-value"),
        ("extraArgs: [--version]", "invalid-value"),
        ("extraArgs: [--version=]", "invalid-value"),
        ("config: {imageServiceEndpoint: 'npipe:////./pipe/a'}", "invalid-value"),
        ("extraArgs: [--help=false]", "invalid-value"),
        ("extraArgs: {minimum-container-ttl-duration: -1s}", "out-of-range"),
        ("extraArgs: [--cpu-manager-policy-options=]", "invalid-value"),
        (
            f"config: {{{STATIC_CPU}}}, "
            "extraArgs: {cpu-manager-policy-options: 'full-pcpus-only=true,strict-cpu-reservation=true'}",
            "invalid-value",
        ),
        ("extraArgs: {max-open-files: 0}", "invalid-value"),
        ("config: {maxOpenFiles: 7}", "out-of-range"),
        ("extraArgs: [--hairpin-mode=]", "invalid-value"),
        ("extraArgs: {node-ip: '10.0.0.1,10.0.0.2'}", "invalid-value"),
        ("extraArgs: {reserved-memory: memory=1Gi}", "invalid-value"),
        ("extraArgs: {eviction-hard: memory.available<500Mi}", "dropped-eviction-thresholds"),
    ],
)
def test_a_setting_breaks_only_its_rule_whatever_the_base_file_holds(gm, kubelet, rule):
    assert rules(alone(gm, kubelet)) == [rule]


@pytest.mark.parametrize("zero", ["address: ''", "hairpinMode: ''", "syncFrequency: 0s"])
def test_a_zero_in_a_drop_in_stands_for_the_default_from_1_32(gm, zero):
    assert rules(alone(gm, f"config: {{{zero}}}", 31)) == ["invalid-value"]
    assert alone(gm, f"config: {{{zero}}}", 32) == []


@pytest.mark.parametrize("socket", ["http://localhost:1", "npipe:////./pipe/a"])
def test_a_wrong_runtime_socket_in_a_drop_in_is_fatal_once_kubeadm_passes_no_flag(gm, socket):
    def severities(kubelet, minor):
        return [each["severity"] for each in alone(gm, kubelet, minor)]

    assert severities(f"config: {{containerRuntimeEndpoint: '{socket}'}}", 33) == ["warning"]
    assert severities(f"config: {{containerRuntimeEndpoint: '{socket}'}}", 34) == ["error"]
    assert severities(f"extraArgs: {{container-runtime-endpoint: '{socket}'}}", 33) == ["error"]


@pytest.mark.parametrize(
    ("kubelet", "severity"),
    [
        ("config: {cgroupDriver: cgroup}", "warning"),
        ("extraArgs: {cgroup-driver: Systemd}", "warning"),
        ("extraArgs: {cloud-provider: external}", "warning"),
        ("extraArgs: {node-ip: '10.0.0.1,eth0'}", "warning"),
        ("extraArgs: {node-ip: '10.0.0.1,eth0,10.0.0.2'}", "error"),
        ("config: {clusterDNS: [10.96.0.10, dns]}", "warning"),
        ("extraArgs: {cluster-dns: '10.96.0.10,dns'}", "warning"),
        ("config: {clusterDNS: [dns]}", "error"),
        ("config: {featureGates: {OfOurVendor: true}}", "warning"),
        ("config: {featureGates: {NodeLogQuerry: true}}", "error"),
        ("extraArgs: {feature-gates: GangScheduling=true}", "error"),
    ],
)
def test_a_mistake_is_an_error_only_if_no_node_can_work_with_it(gm, kubelet, severity):
    assert [each["severity"] for each in alone(gm, kubelet)] == [severity]


def test_one_flag_takes_several_topology_options_from_1_31(gm):
    options = "prefer-closest-numa-nodes=true,prefer-closest-numa-nodes=false"
    flags = (
        f"extraArgs: {{topology-manager-policy: restricted, topology-manager-policy-options: '{options}'}}"
    )

    assert [rules(alone(gm, flags, minor)) for minor in (30, 31)] == [["invalid-value"], []]


def test_flags_are_checked_together_where_there_are_no_drop_ins(gm):
    found = alone(gm, "extraArgs: {image-gc-high-threshold: 60, image-gc-low-threshold: 70}", 25)

    assert rules(found) == ["conflicting-fields"]


@pytest.mark.parametrize(
    ("minor", "config", "expected"),
    [
        (34, "enableSystemLogQuery: true", ["partial-kubelet-config"]),
        (36, "enableSystemLogQuery: true", []),
        (36, "memoryReservationPolicy: TieredReservation", ["partial-kubelet-config"]),
        (36, "featureGates: {DisableNodeKubeProxyVersion: true, GitRepoVolumeDriver: false}", []),
        (36, "featureGates: {GitRepoVolumeDriver: true}", ["locked-feature-gate"]),
        (37, "featureGates: {DisableCPUQuotaWithExclusiveCPUs: true}", []),
        (34, "featureGates: {ClusterTrustBundleProjection: true}", []),
        (35, "featureGates: {ClusterTrustBundleProjection: true}", ["feature-gate-dependency"]),
        (35, "featureGates: {ClusterTrustBundleProjection: true, ClusterTrustBundle: true}", []),
        (35, "featureGates: {UserNamespacesSupport: false}", ["feature-gate-dependency"]),
        (35, "featureGates: {UserNamespacesSupport: false, ProcMountType: false}", []),
        (35, "imageMinimumGCAge: -1s", []),
        (36, "imageMinimumGCAge: -1s", ["out-of-range"]),
        (30, "tracing: {endpoint: ''}", ["invalid-value"]),
        (30, "tracing: {endpoint: 'dns://collector:4317'}", ["invalid-value"]),
        (30, "tracing: {endpoint: 'dns:///collector:4317'}", []),
        (31, "tracing: {endpoint: ''}", []),
    ],
)
def test_gates_and_values_follow_their_minor(gm, minor, config, expected):
    assert rules(alone(gm, f"config: {{{config}}}", minor)) == expected


@pytest.mark.parametrize(
    ("size", "hint"),
    [
        ("100m", "m stands for thousandths: write 100Mi"),
        ("1.5Gi", "write 1536Mi"),
        ("1.0Gi", "write 1024Mi"),
        *((size, "write a short whole number and a unit, like 512Mi") for size in ("1.0", "0.0", "100000Gi")),
        *((size, None) for size in ("1.5G", "1536Mi", "99999Gi", "0", "-1", "1e6")),
    ],
)
def test_a_log_size_is_judged_by_its_spelling(gm, size, hint):
    found = alone(gm, f"config: {{containerLogMaxSize: '{size}'}}")

    assert [each["hint"] for each in found] == ([hint] if hint else [])


def test_a_default_of_the_base_file_outlives_its_gate(gm):
    closed = "config: {featureGates: {KubeletCrashLoopBackOffMax: false}}"

    assert rules(gm.findings(WHOLE % (closed, ""), version="v1.35.3")) == ["missing-kubelet-setting"]
    assert gm.findings(WHOLE % (closed, ""), version="v1.34.3") == []


def test_parallel_pulls_are_written_with_what_lets_a_drop_in_have_them(gm):
    files = gm.node_files("nodePools: {w: {kubelet: {config: {maxParallelImagePulls: 5}}}}", "w")

    assert any("maxParallelImagePulls: 5\nserializeImagePulls: false\n" in text for text in files.values())


def test_a_flag_that_kubeadm_passes_counts_and_is_checked(gm):
    join = "joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {%s}}}"

    assert with_kubeadm(gm, "config: {cpuManagerPolicy: static}", join % "reserved-cpus: '0'") == []
    assert rules(with_kubeadm(gm, "", join % "max-pod: '9'")) == ["unknown-kubelet-flag"]


def test_the_memory_to_reserve_is_worked_out(gm):
    [found] = alone(gm, f"config: {{{STATIC_MEMORY}, {RESERVED % '1000Mi'}}}")

    assert found["message"].endswith("1100Mi")


def test_more_pods_than_addresses_is_a_warning(gm):
    assert rules(with_kubeadm(gm, "config: {maxPods: 255}")) == ["max-pods-over-block"]


@pytest.mark.parametrize(
    ("kubelet", "words"),
    [
        ("config: {systemReserved: {memory: 512m}}", "512Mi"),
        ("config: {evictionHard: {memory.available: 500m}}", "500Mi"),
        ("extraArgs: {kube-reserved: cpu=500Mi}", "whole CPUs"),
        ("config: {kubeReserved: {cpu: '500'}}", "whole CPUs"),
        ("config: {clusterDNS: []}", "cannot look up Services"),
        ("extraArgs: [--cluster-dns=]", "cannot look up Services"),
        ("config: {resolvConf: /run/systemd/resolve/stub-resolv.conf}", "would loop"),
        ("extraArgs: {register-node: false}", "kubeadm waits"),
    ],
)
def test_what_the_kubelet_reads_and_its_node_suffers_from_is_a_warning(gm, kubelet, words):
    [found] = with_kubeadm(gm, kubelet)

    assert (found["rule"], found["severity"]) == ("invalid-value", "warning")
    assert words in f"{found['message']} {found['hint']}"


def test_only_a_control_plane_needs_kubeadms_static_pods(gm):
    text = WHOLE % ("config: {staticPodPath: '', kubeReserved: {cpu: '16', pid: '1000'}}", "")

    assert gm.findings(text) == []
    assert rules(gm.findings(text.replace("  w:\n", "  w:\n    role: control-plane\n"))) == ["invalid-value"]

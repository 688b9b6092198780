"""Settings that end a kubelet's start in some minors or beside some others, and their harmless neighbours."""

import pytest

from tools.differential.kubelet.node import Node

ENFORCED = "enforceNodeAllocatable: [kube-reserved], kubeReserved: {cpu: '0'}, kubeReservedCgroup"
NO_CGROUPS = "cgroupsPerQOS: false, enforceNodeAllocatable: [none]"
STATIC_CPU = "cpuManagerPolicy: static, reservedSystemCPUs: '0', cpuManagerPolicyOptions"
STATIC_MEMORY = "memoryManagerPolicy: Static, kubeReserved: {memory: 1436Mi}, reservedMemory"
ALLOWED = (
    "imagePullCredentialsVerificationPolicy: NeverVerifyAllowlistedImages, "
    "preloadedImagesVerificationAllowlist"
)
SYSCTLS = "featureGates: {DefaultPodSysctls: true}, defaultPodSysctls"
BACK_OFF = "KubeletCrashLoopBackOffMax"
RESTART = "RestartAllContainersOnContainerExits"


def verdicts(gm, minor, config, flags=""):
    pools = f"nodePools: {{w: {{kubelet: {{config: {{{config}}}, extraArgs: [{flags}]}}}}}}"
    found = gm.findings(pools if config else pools.replace("config: {}, ", ""), version=f"v1.{minor}.3")
    return ", ".join(f"{each['severity']} {each['rule']}" for each in found)


@pytest.mark.parametrize(
    ("minor", "config", "expected"),
    [
        (30, NO_CGROUPS, "error conflicting-fields"),
        (31, NO_CGROUPS, ""),
        (34, f"{ENFORCED}: /kube.slice", ""),
        (34, f"{ENFORCED}: /system.slice/kubelet.service", "warning invalid-value"),
        (34, f"{ENFORCED}: /system.slice/kubelet.service, cgroupDriver: cgroupfs", ""),
        (34, "cgroupRoot: /my.slice", "warning invalid-value"),
        (34, f"{STATIC_MEMORY}: [{{numaNode: 0, limits: {{memory: 1536Mi}}}}]", ""),
        (34, f"{STATIC_MEMORY}: [{{numaNode: 0, limits: {{memory: 1.5Gi}}}}]", "error conflicting-fields"),
        (34, f"{STATIC_MEMORY}: [{{numaNode: -1, limits: {{memory: 1536Mi}}}}]", "error conflicting-fields"),
        (34, "tracing: {endpoint: 'localhost:otlp'}", "error invalid-value"),
        (34, "tracing: {endpoint: 'unix-abstract:otel'}", "error invalid-value"),
        (34, "tracing: {endpoint: 'unix:/run/otel.sock'}", ""),
        (34, "tracing: {endpoint: '[fd00::a]:4317'}", ""),
        (30, "tracing: {}, featureGates: {KubeletTracing: false}", "error conflicting-fields"),
        (30, "maxPods: 65536", "error out-of-range"),
        (34, "imageMaximumGCAge: 500ms, imageMinimumGCAge: 100ms", ""),
        (34, "evictionHard: {memory.available: 1e1%}, podLogsDir: /", ""),
        (34, "kubeReserved: {cpu: bad}, reservedSystemCPUs: '0'", "warning invalid-value"),
        (34, "kubeReserved: {memory: bad}, reservedSystemCPUs: '0'", "error invalid-value"),
        (30, "memoryManagerPolicy: static, featureGates: {MemoryManager: false}", "warning invalid-value"),
        (35, f"{ALLOWED}: [Example.com/App]", "error invalid-value"),
        (35, f"{ALLOWED}: [Example.com/app, Example.com/App/*]", ""),
        (35, f"featureGates: {{{BACK_OFF}: false}}", "warning partial-kubelet-config"),
        (35, "featureGates: {KubeletEnsureSecretPulledImages: false}", "warning partial-kubelet-config"),
        (35, "featureGates: {AllAlpha: true}", "warning feature-gate-dependency"),
        (35, "featureGates: {AllAlpha: true, AllBeta: true}", ""),
        (36, "featureGates: {AtomicFIFO: false}", ", ".join(["warning feature-gate-dependency"] * 4)),
        (37, f"{STATIC_CPU}: {{full-cpus: 'true'}}", "error invalid-value"),
        (37, f"{STATIC_CPU}: {{align-by-socket: 'true'}}", "warning partial-kubelet-config"),
        (36, "allowedUnsafeSysctls: [kernel.domainname]", "error invalid-value"),
        (37, "allowedUnsafeSysctls: [kernel.domainname]", ""),
        (37, "defaultPodSysctls: {net.core.somaxconn: '1'}", "warning partial-kubelet-config"),
        (37, f"{SYSCTLS}: {{net.core.somaxconn: '1'}}", ""),
        (37, f"{SYSCTLS}: {{vm.swappiness: '1'}}", "error invalid-value"),
        (37, f"{SYSCTLS}: {{net.*: '1'}}", "error invalid-value"),
        (37, f"{SYSCTLS}: {{net.core.somaxconn: '1', net/core/somaxconn: '1'}}", "error duplicate-entry"),
        (36, "tlsCurvePreferences: [29, 4588]", ""),
        (36, "tlsCurvePreferences: [0]", "error out-of-range"),
        (36, "tlsCurvePreferences: [29, 29]", "error duplicate-entry"),
        (36, "tlsCurvePreferences: [30]", "warning invalid-value"),
        (34, "tlsCertFile: /a.crt, serverTLSBootstrap: true", "warning partial-kubelet-config"),
        (37, "tlsCertFile: /a.crt, serverTLSBootstrap: true", ""),
    ],
)
def test_a_drop_in(gm, minor, config, expected):
    assert verdicts(gm, minor, config) == expected


@pytest.mark.parametrize(
    ("minor", "config", "flags", "expected"),
    [
        (
            34,
            f"featureGates: {{{BACK_OFF}: true}}",
            f"--feature-gates={BACK_OFF}=false",
            "error conflicting-fields",
        ),
        (34, f"featureGates: {{{BACK_OFF}: false}}", f"--feature-gates={BACK_OFF}=true", ""),
        (34, "featureGates: {AllAlpha: true}", f"--feature-gates={BACK_OFF}=false", ""),
        (35, "", f"--feature-gates={BACK_OFF}=false", ""),
        (
            35,
            "featureGates: {NodeDeclaredFeatures: true}",
            f"--feature-gates={RESTART}=true",
            "warning feature-gate-dependency",
        ),
        (35, f"featureGates: {{{RESTART}: true}}", "--feature-gates=NodeDeclaredFeatures=true", ""),
        (29, "", "--max-pods=65536", ""),
        (24, "", "--container-runtime=docker", "error invalid-value"),
        (23, "", "--container-runtime=docker", ""),
        (23, "", "--image-credential-provider-config=/a", ""),
        (25, "", "--feature-gates=CPUManager=false, --cpu-manager-policy=static", ""),
    ],
)
def test_flags_beside_a_drop_in(gm, minor, config, flags, expected):
    assert verdicts(gm, minor, config, flags) == expected


@pytest.mark.parametrize(("races", "verdict"), [(2, None), (3, "fatal error: concurrent map writes")])
def test_the_differential_starts_a_kubelet_again_after_its_own_race(monkeypatch, tmp_path, races, verdict):
    ends = iter([*["fatal error: concurrent map writes"] * races, None])
    monkeypatch.setattr(Node, "_start", lambda *_: next(ends))

    assert Node(34, tmp_path).exit_of([], "") == verdict

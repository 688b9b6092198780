"""Settings of the kubelet and kube-proxy, each with the rule that it breaks. Real programs judge them too."""

from typing import NamedTuple

from gen.checks.documents import check_documents
from gen.diagnostics import Diagnostic
from gen.kube.manifest import Manifest
from gen.kube.versions import Version

KUBELET = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
KUBE_PROXY = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"


class Case(NamedTuple):
    text: str
    rule: str | None = None
    minor: int = 34


def in_config_map(text: str, minor: int) -> list[Diagnostic]:
    body = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"config": text}}
    return check_documents([Manifest(body)], [], Version(1, minor))[1]


KUBE_PROXY_CASES = [
    Case("mode: nftables"),
    Case("mode: nftable", "invalid-value"),
    Case("mode: nftables", "needs-version", 25),
    Case("mode: nftables", "conflicting-fields", 29),
    Case("mode: nftables\nfeatureGates: {NFTablesProxyMode: true}", None, 29),
    Case("mode: userspace", None, 25),
    Case("mode: userspace", "needs-version", 29),
    Case("bindAddress: localhost", "invalid-value"),
    Case("metricsBindAddress: 0.0.0.0\nhealthzBindAddress: '[::]:10256'"),
    Case("metricsBindAddress: localhost:10249", "invalid-value"),
    Case("healthzBindAddress: 0.0.0.0:70000", "invalid-value"),
    Case("clusterCIDR: 10.0.0.0/16,fd00::/56"),
    Case("clusterCIDR: 10.0.0.0/16,10.1.0.0/16", "invalid-value"),
    Case("clusterCIDR: 10.0.0.0/16, fd00::/56", "invalid-value"),
    Case("oomScoreAdj: -1001", "out-of-range"),
    Case("conntrack: {maxPerCore: 0, min: null, tcpEstablishedTimeout: 0s}"),
    Case("conntrack: {min: -1}", "out-of-range"),
    Case("configSyncPeriod: -1s", "out-of-range"),
    Case("mode: ipvs\niptables: {masqueradeBit: 32}", "out-of-range"),
    Case("mode: nftables\nnftables: {masqueradeBit: 32}", "out-of-range"),
    Case("iptables: {minSyncPeriod: 31s, syncPeriod: 0s}", "conflicting-fields"),
    Case("ipvs: {minSyncPeriod: 1s}"),
    Case("mode: ipvs\nipvs: {excludeCIDRs: [10.0.0.1]}", "invalid-value"),
    Case("nodePortAddresses: [primary]"),
    Case("nodePortAddresses: [primary]", "needs-version", 29),
    Case("nodePortAddresses: [primary, 10.0.0.0/8]", "conflicting-fields"),
    Case("detectLocalMode: nodeCIDR", "invalid-value"),
    Case("detectLocalMode: BridgeInterface", "required-field"),
    Case("portRange: 20-10", "invalid-value", 29),
    Case("portRange: 20+10", None, 29),
    Case("portRange: 20-10"),
    Case("showHiddenMetricsForVersion: '1.33'"),
    Case("showHiddenMetricsForVersion: '1.34'", "invalid-value"),
    Case("featureGates: {IPv6DualStack: true}", "removed-feature-gate"),
]

KUBELET_CASES = [
    Case("port: 0\nhealthzPort: 0\nsyncFrequency: 0s\ncpuCFSQuotaPeriod: 100ms\nimageMaximumGCAge: 0s"),
    Case("healthzBindAddress: localhost\ncontainerLogMaxSize: '-1'"),
    Case("cpuCFSQuotaPeriod: 10us\nfeatureGates: {CustomCPUCFSQuotaPeriod: true}", None, 25),
    Case("cpuCFSQuotaPeriod: 10us\nfeatureGates: {CustomCPUCFSQuotaPeriod: true}", "out-of-range", 29),
    Case("maxPods: -1", "out-of-range"),
    Case("readOnlyPort: 65536", "out-of-range"),
    Case("containerLogMaxFiles: 1", "out-of-range"),
    Case("containerLogMonitorInterval: 2s", "out-of-range"),
    Case("memoryThrottlingFactor: 1.5", "out-of-range"),
    Case("hairpinMode: veth", "invalid-value"),
    Case("topologyManagerPolicy: BestEffort", "invalid-value"),
    Case("memorySwap: {swapBehavior: UnlimitedSwap}", "invalid-value"),
    Case("memorySwap: {swapBehavior: UnlimitedSwap}", "missing-kubelet-setting", 25),
    Case("logging: {format: xml}", "invalid-value"),
    Case("podLogsDir: /var/log/pods/", "invalid-value"),
    Case("reservedSystemCPUs: 0-1,4"),
    Case("reservedSystemCPUs: 2-1", "invalid-value"),
    Case("reservedSystemCPUs: '0'\nkubeReservedCgroup: /kube", "conflicting-fields"),
    Case("imageGCHighThresholdPercent: 80", "missing-kubelet-setting"),
    Case("imageGCHighThresholdPercent: 60\nimageGCLowThresholdPercent: 70", "conflicting-fields"),
    Case("imageGCHighThresholdPercent: 60\nimageGCLowThresholdPercent: 0"),
    Case("imageMaximumGCAge: 1m", "missing-kubelet-setting"),
    Case("maxParallelImagePulls: 3"),
    Case("maxParallelImagePulls: 3\nserializeImagePulls: true", "conflicting-fields"),
    Case("enforceNodeAllocatable: [pods, none]", "conflicting-fields"),
    Case("enforceNodeAllocatable: [kube-reserved]", "missing-kubelet-setting"),
    Case("cgroupsPerQOS: false", "missing-kubelet-setting"),
    Case("cgroupsPerQOS: false\nenforceNodeAllocatable: []"),
    Case("cgroupsPerQOS: false\nenforceNodeAllocatable: [none]"),
    Case("cgroupsPerQOS: false\nenforceNodeAllocatable: [pods]", "conflicting-fields"),
    Case("systemCgroups: /system", "missing-kubelet-setting"),
    Case("shutdownGracePeriod: 10s\nshutdownGracePeriodCriticalPods: 20s", "conflicting-fields"),
    Case("cpuCFSQuotaPeriod: 50ms", "missing-kubelet-setting"),
    Case("cpuCFSQuotaPeriod: 50ms", None, 17),
    Case("cpuCFSQuotaPeriod: 50ms\nfeatureGates: {CustomCPUCFSQuotaPeriod: true}"),
    Case("crashLoopBackOff: {maxContainerRestartPeriod: 10s}", "missing-kubelet-setting"),
    Case("registerWithTaints: [{key: a, effect: NoSchedule}]"),
    Case("registerWithTaints: [{key: a, effect: NoSchedul}]", "invalid-value"),
    Case("featureGates: {NodeSwap: true, AllBeta: true, SeparateCacheWatchRPC: false}"),
    Case("featureGates: {NodeSwap: false}", "locked-feature-gate"),
    Case("featureGates: {AllowServiceLBStatusOnNonLB: true}", "locked-feature-gate"),
]

FLAG_CASES = [
    Case("--max_pods=0x40"),
    Case("-v=2"),
    Case("--fail-swap-on"),
    Case("--max-pod=64", "unknown-kubelet-flag"),
    Case("--network-plugin=cni", "unknown-kubelet-flag"),
    Case("--network-plugin=cni", None, 17),
    Case("--extended-resources=example.com/a=1", "unknown-kubelet-flag"),
    Case("-max-pods=64", "invalid-value"),
    Case("--max-pods", "required-field"),
    Case("--max-pods=many", "invalid-value"),
    Case("--max-pods=09", "invalid-value"),
    Case("--max-pods=-1", "out-of-range"),
    Case("--fail-swap-on=no", "invalid-value"),
    Case("--sync-frequency=60", "invalid-value"),
    Case("--hairpin-mode=veth", "invalid-value"),
    Case(
        "--eviction-hard=memory.available<5%,nodefs.available<1Gi,nodefs.inodesFree<5%,imagefs.available<0%"
    ),
    Case("--eviction-hard=memory.available=5%", "invalid-value"),
    Case("--feature-gates=NodeSwap", "invalid-value"),
    Case("--feature-gates=NodeSwap=false", "locked-feature-gate"),
    Case("--node-labels=tier=a,node.kubernetes.io/b="),
    Case("--node-labels=tier"),
    Case("--node-labels=node-role.kubernetes.io/worker=", "restricted-label"),
    Case("--register-with-taints=a=b:NoSchedule"),
    Case("--register-with-taints=a=b:Never", "invalid-value"),
]

"""What kubeadm and the components fill in by themselves. A tuple holds several such values.

tests/matrix/test_import_defaults.py compares them with each minor's programs. For a minor whose programs
the testbed lacks, they follow upstream's defaulting code and release notes.
"""

from typing import Any

from gen.kube.durations import parse_duration
from gen.kube.versions import Version

API_PORT = 6443
REGISTRY = "registry.k8s.io"
SERVICE_SUBNET = "10.96.0.0/12"
DNS_DOMAIN = "cluster.local"


class ByMinor(dict[str, Any]):
    """A default that changed, by the first minor of each value. With None, the setting is always stated."""


_CA = "/etc/kubernetes/pki/ca.crt"
_PROTOBUF = "application/vnd.kubernetes.protobuf"
_CONTAINERD = ("unix:///run/containerd/containerd.sock", "unix:///var/run/containerd/containerd.sock")
_LOGGING = {"format": "text", "flushFrequency": ("5s", 5_000_000_000)}
_RATE, _BURST = ByMinor({"1.0": 5, "1.27": 50}), ByMinor({"1.0": 10, "1.27": 100})
_EVICTION = {
    "imagefs.available": "15%",
    "memory.available": "100Mi",
    "nodefs.available": "10%",
    "nodefs.inodesFree": "5%",
}
_RULES = {"masqueradeBit": 14, "minSyncPeriod": "1s", "syncPeriod": "30s"}

KUBEADM: dict[str, Any] = {
    "apiServer": {"timeoutForControlPlane": "4m"},
    "caCertPath": _CA,
    "caCertificateValidityPeriod": "87600h",
    "certificateValidityPeriod": "8760h",
    "certificatesDir": "/etc/kubernetes/pki",
    "controllerManager": {},
    "encryptionAlgorithm": "RSA-2048",
    "etcd": {"local": {"dataDir": "/var/lib/etcd"}},
    "nodeRegistration": {
        "criSocket": (*_CONTAINERD, "/var/run/dockershim.sock"),
        "imagePullPolicy": "IfNotPresent",
        "imagePullSerial": True,
    },
    "scheduler": {},
    "timeouts": {
        "controlPlaneComponentHealthCheck": "4m",
        "discovery": "5m",
        "etcdAPICall": "2m",
        "kubeletHealthCheck": "4m",
        "kubernetesAPICall": "1m",
        "tlsBootstrap": "5m",
        "upgradeManifests": "5m",
    },
}

_KUBE_PROXY: dict[str, Any] = {
    "clientConnection": {
        "burst": 10,
        "contentType": _PROTOBUF,
        "kubeconfig": "/var/lib/kube-proxy/kubeconfig.conf",
        "qps": 5,
    },
    "configSyncPeriod": "15m",
    "conntrack": {
        "maxPerCore": 32768,
        "min": 131072,
        "tcpCloseWaitTimeout": "1h",
        "tcpEstablishedTimeout": "24h",
    },
    "detectLocalMode": "ClusterCIDR",
    "healthzBindAddress": ("0.0.0.0:10256", "0.0.0.0"),
    "iptables": {**_RULES, "localhostNodePorts": True, "minSyncPeriod": ByMinor({"1.19": "1s"})},
    "ipvs": {"scheduler": "rr", "syncPeriod": "30s"},
    "logging": _LOGGING,
    "metricsBindAddress": ("127.0.0.1:10249", "127.0.0.1"),
    "mode": ByMinor({"1.0": "iptables", "1.37": None}),  # kube-proxy then warns of a change to come
    "nftables": _RULES,
    "oomScoreAdj": -999,
    "udpIdleTimeout": "250ms",
}

_KUBELET: dict[str, Any] = {
    "address": "0.0.0.0",
    "authentication": {"webhook": {"cacheTTL": "2m", "enabled": True}, "x509": {"clientCAFile": _CA}},
    "authorization": {
        "mode": "Webhook",
        "webhook": {"cacheAuthorizedTTL": "5m", "cacheUnauthorizedTTL": "30s"},
    },
    "cgroupDriver": ByMinor({"1.22": "systemd"}),  # before, it depended on the command and on Docker
    "cgroupsPerQOS": True,
    "configMapAndSecretChangeDetectionStrategy": "Watch",
    "containerLogMaxFiles": 5,
    "containerLogMaxSize": "10Mi",
    "containerLogMaxWorkers": 1,
    "containerLogMonitorInterval": "10s",
    "containerRuntimeEndpoint": ByMinor({"1.27": _CONTAINERD}),
    "contentType": _PROTOBUF,
    "cpuCFSQuota": True,
    "cpuCFSQuotaPeriod": "100ms",
    "cpuManagerPolicy": "none",
    "cpuManagerReconcilePeriod": "10s",
    "enableControllerAttachDetach": True,
    "enableDebugFlagsHandler": True,
    "enableDebuggingHandlers": True,
    "enableProfilingHandler": True,
    "enableServer": True,
    "enableSystemLogHandler": True,
    "enforceNodeAllocatable": ["pods"],
    "eventBurst": _BURST,
    "eventRecordQPS": _RATE,
    "evictionHard": ByMinor({"1.0": _EVICTION, "1.29": _EVICTION | {"imagefs.inodesFree": "5%"}}),
    "evictionPressureTransitionPeriod": "5m",
    "failCgroupV1": ByMinor({"1.31": False, "1.35": True}),
    "failSwapOn": True,
    "fileCheckFrequency": "20s",
    "hairpinMode": "promiscuous-bridge",
    "healthzBindAddress": "127.0.0.1",
    "healthzPort": 10248,
    "httpCheckFrequency": "20s",
    "imageGCHighThresholdPercent": 85,
    "imageGCLowThresholdPercent": 80,
    "imageMinimumGCAge": "2m",
    "iptablesDropBit": 15,
    "iptablesMasqueradeBit": 14,
    "kubeAPIBurst": _BURST,
    "kubeAPIQPS": _RATE,
    "localStorageCapacityIsolation": True,
    "logging": _LOGGING,
    "makeIPTablesUtilChains": True,
    "maxOpenFiles": 1_000_000,
    "maxPods": 110,
    "memoryManagerPolicy": "None",
    "memoryReservationPolicy": ByMinor({"1.36": "None"}),
    "memoryThrottlingFactor": ByMinor({"1.22": 0.8, "1.27": 0.9, "1.37": None}),
    "nodeLeaseDurationSeconds": 40,
    "nodeStatusMaxImages": 50,
    "nodeStatusReportFrequency": "5m",
    "nodeStatusUpdateFrequency": "10s",
    "oomScoreAdj": -999,
    "podLogsDir": "/var/log/pods",
    "podPidsLimit": -1,
    "port": 10250,
    "registerNode": True,
    "registryBurst": 10,
    "registryPullQPS": 5,
    # kubeadm picks the second on each node that runs systemd-resolved.
    "resolvConf": ("/etc/resolv.conf", "/run/systemd/resolve/resolv.conf"),
    "rotateCertificates": (True, False),  # kubeadm turns it on whatever the file says
    "runtimeRequestTimeout": "2m",
    "serializeImagePulls": True,
    "staticPodPath": "/etc/kubernetes/manifests",
    "streamingConnectionIdleTimeout": "4h",
    "syncFrequency": "1m",
    "topologyManagerPolicy": "none",
    "topologyManagerScope": "container",
    "volumePluginDir": "/usr/libexec/kubernetes/kubelet-plugins/volume/exec/",
    "volumeStatsAggPeriod": "1m",
}

# In Go these are pointers, or lists and maps that tell empty from unset: their zero is not their default.
ZERO_COUNTS = frozenset(
    """maxPerCore min tcpCloseWaitTimeout tcpEstablishedTimeout masqueradeBit oomScoreAdj
    enforceNodeAllocatable eventRecordQPS evictionHard failCgroupV1 healthzPort imageGCHighThresholdPercent
    imageGCLowThresholdPercent iptablesDropBit iptablesMasqueradeBit kubeAPIQPS nodeStatusMaxImages
    podPidsLimit registryPullQPS resolvConf singleProcessOOMKill
    gracePeriodSeconds includedTaints maxNoOfPodsToEvictPerNamespace maxNoOfPodsToEvictPerNode
    maxNoOfPodsToEvictTotal maxPodLifeTimeSeconds minPodLifetimeSeconds node podRestartThreshold
    value""".split()  # noqa: SIM905
)

DESCHEDULER: dict[str, Any] = {
    "profiles": {
        "pluginConfig": {
            "args": {
                "constraints": ["DoNotSchedule"],
                "minPodLifetimeSeconds": 3600,
                "noEvictionPolicy": "Preferred",
                "topologyBalanceNodeFit": True,
            }
        },
        "plugins": {point: {"enabled": ["DefaultEvictor"]} for point in ("filter", "preevictionfilter")},
    }
}


def kubelet_defaults(version: Version) -> dict[str, Any]:
    return {key: _in(version, each) for key, each in _KUBELET.items()}


def kube_proxy_defaults(version: Version) -> dict[str, Any]:
    return {key: _in(version, each) for key, each in _KUBE_PROXY.items()}


def _in(version: Version, default: Any) -> Any:
    if isinstance(default, ByMinor):
        return next((default[minor] for minor in reversed(default) if version.since(minor)), None)
    return (
        {key: _in(version, each) for key, each in default.items()} if isinstance(default, dict) else default
    )


def is_zero(value: object) -> bool:
    return not value or value in ("0", "0s")


def is_default(value: object, default: object) -> bool:
    if isinstance(default, tuple):
        return any(is_default(value, each) for each in default)
    if isinstance(value, str) and isinstance(default, str) and value != default:
        try:
            return parse_duration(value) == parse_duration(default)
        except ValueError:
            return False
    return value == default

# Groups of settings that bear on one another. A key is a field, its flag, or both. Its first list has values that
# are right somewhere, from which pairs are made; its second has mistakes. Every setting, listed or not, also gets
# the values of its type. Addresses that a kubelet would dial are those of its own loopback.
cpu:
  cpuManagerPolicy --cpu-manager-policy: [[static, none], [Static, dynamic]]
  cpuManagerPolicyOptions --cpu-manager-policy-options:
    - [{full-pcpus-only: "true"}, {distribute-cpus-across-numa: "true"}, {align-by-socket: "true"}, {strict-cpu-reservation: "true"}]
    - [{full-pcpus-only: "maybe"}, {full-cpus: "true"}, {distribute-cpus-across-cores: "true"}, {prefer-align-cpus-by-uncorecache: "true"}]
  reservedSystemCPUs --reserved-cpus: [["0", "0-1"], ["1-0", "0,", a, "0, 1", "900"]]
  kubeReserved --kube-reserved: &reserved
    - [{cpu: 500m}, {cpu: 100m, memory: 500Mi}, {memory: 1Gi}, {pid: "1000"}, {ephemeral-storage: 1Gi}]
    - [{cpu: "-1"}, {memory: 1GB}, {memory: 10%}, {storage: 1Gi}, {hugepages-2Mi: 2Mi}, {cpu: ""}, {memory: 900Ti}, {cpu: 500Mi}, {memory: 512m}]
  systemReservedCgroup --system-reserved-cgroup: [[/], [/system.slice, system.slice]]
quota:
  cpuCFSQuota --cpu-cfs-quota: [[true, false], []]
  cpuCFSQuotaPeriod --cpu-cfs-quota-period: [[100ms, 10ms], [2s, 10us]]
  featureGates --feature-gates: [[{CustomCPUCFSQuotaPeriod: true}], [{NoSuchGate: true}, {AllAlpha: true}, {AllBeta: false}, {AllBeta: true}]]
memory:
  memoryManagerPolicy --memory-manager-policy: [[Static, None], [static, none, BestEffort]]
  reservedMemory --reserved-memory:
    - - [{numaNode: 0, limits: {memory: 100Mi}}]
      - [{numaNode: 0, limits: {memory: 1124Mi}}]
      - [{numaNode: 0, limits: {memory: 0.09765625Gi}}]
    - - [{numaNode: 0, limits: {memory: "0"}}]
      - [{numaNode: 0, limits: {cpu: "1"}}]
      - [{numaNode: 0, limits: {memory: 1.5Gi}}]
      - [{numaNode: -1, limits: {memory: 100Mi}}]
      - [{numaNode: 0, limits: {memory: 50Mi}}, {numaNode: 0, limits: {memory: 50Mi}}]
  systemReserved --system-reserved: *reserved
topology:
  topologyManagerPolicy --topology-manager-policy: [[best-effort, restricted, single-numa-node, none], [BestEffort]]
  topologyManagerScope --topology-manager-scope: [[pod, container], [Pod, node]]
  topologyManagerPolicyOptions --topology-manager-policy-options:
    - [{prefer-closest-numa-nodes: "true"}, {max-allowable-numa-nodes: "16"}, {max-allowable-numa-nodes: "4"}, {closest: "true"}]
    - [{prefer-closest-numa-nodes: "maybe"}]
cgroups:
  cgroupsPerQOS --cgroups-per-qos: [[false, true], []]
  enforceNodeAllocatable --enforce-node-allocatable:
    - [[pods], [none], [], [pods, kube-reserved], [system-reserved], [system-reserved-compressible]]
    - [[none, pods], [pod], [pods, pods]]
  kubeReservedCgroup --kube-reserved-cgroup: [[/], [/kube.slice]]
  cgroupRoot --cgroup-root: [[/], [/absent]]
  systemCgroups --system-cgroups: [[/system], [/]]
  kubeletCgroups --kubelet-cgroups: [[/kubelet], []]
  cgroupDriver --cgroup-driver: [[cgroupfs], [systemd, Systemd, cgroup]]
  qosReserved --qos-reserved: [[{memory: 50%}], [{memory: "50"}, {cpu: 50%}, {memory: 150%}]]
eviction:
  evictionHard --eviction-hard: &thresholds
    - [{memory.available: 500Mi}, {nodefs.available: 10%}, {memory.available: 0%}, {pid.available: 5%, imagefs.inodesFree: 5%}, {nodefs.available: 1e1%}]
    - [{memory.free: 1Gi}, {memory.available: 500MB}, {nodefs.available: 110%}, {memory.available: "-1"}, {memory.available: "0"}, {containerfs.available: 5%}, {memory.available: 500m}]
  evictionSoft --eviction-soft: *thresholds
  evictionSoftGracePeriod --eviction-soft-grace-period:
    - [{memory.available: 1m}, {nodefs.available: 30s, memory.available: 0s}]
    - [{memory.available: "60"}, {memory.available: -1m}, {memory: 1m}]
  evictionMinimumReclaim --eviction-minimum-reclaim:
    - [{memory.available: 0Mi}, {nodefs.available: 5%}]
    - [{nodefs.available: 0%}, {memory.available: -1Mi}, {disk: 1Gi}]
  mergeDefaultEvictionSettings: [[true], []]
pulls:
  serializeImagePulls --serialize-image-pulls: [[true, false], []]
  maxParallelImagePulls: [[1, 5], []]
credentials:
  imagePullCredentialsVerificationPolicy: [[NeverVerify, AlwaysVerify, NeverVerifyAllowlistedImages], [Never]]
  preloadedImagesVerificationAllowlist: [[[example.com/a], [example.com/*]], [["example.com/a:1"], [Example.com/App]]]
  featureGates --feature-gates: [[{KubeletEnsureSecretPulledImages: true}, {KubeletEnsureSecretPulledImages: false}], []]
images:
  imageGCHighThresholdPercent --image-gc-high-threshold: [[70, 80, 100], [101]]
  imageGCLowThresholdPercent --image-gc-low-threshold: [[50, 85, 90], [101]]
ages:
  imageMinimumGCAge --minimum-image-ttl-duration: [[100ms, 1m, 2h], []]
  imageMaximumGCAge: [[500ms, 1m, 1h, 168h], [7d]]
shutdown:
  shutdownGracePeriod: [[30s, 5s], [500ms]]
  shutdownGracePeriodCriticalPods: [[10s, 1m], [500ms]]
  shutdownGracePeriodByPodPriority: [[[{priority: 0, shutdownGracePeriodSeconds: 30}]], [[{priority: -1, shutdownGracePeriodSeconds: -1}]]]
  featureGates --feature-gates: [[{GracefulNodeShutdown: false}, {GracefulNodeShutdownBasedOnPodPriority: false}], []]
logging:
  logging.format --logging-format: [[json, text], [JSON, logfmt]]
  logging.verbosity --v: [[2, 4], []]
  logging.vmodule --vmodule: [[[{filePattern: kubelet*, verbosity: 4}]], [[{filePattern: "", verbosity: 1}], [{filePattern: "a=b", verbosity: 1}]]]
  logging.options.json.splitStream --log-json-split-stream: [[true], []]
  logging.options.text.infoBufferSize --log-text-info-buffer-size: [["0", 1Ki], [1KB]]
  logging.options.json.infoBufferSize --log-json-info-buffer-size: [["0", 1Ki], [1KB]]
  logging.flushFrequency --log-flush-frequency: [[1s], [-1s, 0s]]
  featureGates --feature-gates: [[{LoggingAlphaOptions: true}, {LoggingBetaOptions: false}], []]
logs:
  containerLogMaxFiles --container-log-max-files: [[2, 10], []]
  containerLogMaxSize --container-log-max-size: [[50Mi, "-1", 1.5G], [50MB, "0", 100m, 1.5Gi, "10.5", 100000Gi]]
  containerLogMonitorInterval: [[3s], [2s]]
  podLogsDir: [[/var/log/other], [/, logs, /var/log/../pods, /var/log/pods/, /var/log/pöds]]
query:
  enableSystemLogQuery: [[true], []]
  enableSystemLogHandler: [[true, false], []]
  featureGates --feature-gates: [[{NodeLogQuery: true}], []]
tls:
  tlsCipherSuites --tls-cipher-suites:
    - [[TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256], [TLS_AES_128_GCM_SHA256], [TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384], [TLS_RSA_WITH_RC4_128_SHA]]
    - [[ECDHE-RSA-AES128-GCM-SHA256], [TLS_DHE_RSA_WITH_AES_128_GCM_SHA256]]
  tlsMinVersion --tls-min-version: [[VersionTLS12, VersionTLS13], [TLS1.2, VersionTLS14, VersionTLS10]]
certificates:
  tlsCertFile --tls-cert-file: [[/var/lib/kubelet/pki/kubelet.crt], []]
  tlsPrivateKeyFile --tls-private-key-file: [[/var/lib/kubelet/pki/kubelet.key], []]
  serverTLSBootstrap --rotate-server-certificates: [[true], []]
  featureGates --feature-gates: [[{RotateKubeletServerCertificate: false}], []]
access:
  authorization.mode --authorization-mode: [[AlwaysAllow, Webhook], [RBAC, webhook, "Node,RBAC"]]
  authentication.anonymous.enabled --anonymous-auth: [[true, false], []]
  authentication.webhook.enabled --authentication-token-webhook: [[true, false], []]
  authentication.x509.clientCAFile --client-ca-file: [[/etc/kubernetes/pki/ca.crt, ""], []]
ports:
  port --port: [[10250, 10255, 10248], [65536]]
  readOnlyPort --read-only-port: [[0, 10255, 10250], [65536]]
  healthzPort --healthz-port: [[0, 10255, 10250], [65536]]
  address --address: [[127.0.0.1, "::"], [localhost, "127.0.0.1:10250", 127.0.0.0/8]]
  healthzBindAddress --healthz-bind-address: [[0.0.0.0, "::1"], [localhost]]
  enableServer --enable-server: [[false], []]
node:
  --node-ip: [[127.0.0.1, "127.0.0.1,::1", "::", 0.0.0.0], ["127.0.0.1,127.0.0.2", "0.0.0.0,::1", 127.0.0.1/8]]
  --cloud-provider: [[external, ""], []]
  --hostname-override: [[other, Other], [" ", a_b]]
  --node-labels: [[{example.com/a: b}], [{node-role.kubernetes.io/a: ""}, {a: b c}, {a/b/c: d}]]
  registerWithTaints --register-with-taints:
    - [[{key: a, value: b, effect: NoSchedule}]]
    - [[{key: a, effect: Never}], [{key: a b, effect: NoExecute}], [{key: a}], [{key: a, effect: NoSchedule, timeAdded: "2024-01-01T00:00:00Z"}]]
  registerNode --register-node: [[false], []]
locks:
  --lock-file: [[/run/kubelet.lock], []]
  --exit-on-lock-contention: [[true], []]
providers:
  --image-credential-provider-config: [[/etc/absent.yaml], []]
  --image-credential-provider-bin-dir: [[/opt/bin], []]
pods:
  maxPods --max-pods: [[64, 250], [65535, 70000]]
  podsPerCore --pods-per-core: [[10], []]
  podCIDR --pod-cidr: [[10.244.0.0/24], [10.244.0.0]]
  clusterDNS --cluster-dns: [[[127.0.0.10]], [[dns], [127.0.0.0/8]]]
  hairpinMode --hairpin-mode: [[hairpin-veth, none], [veth]]
  allowedUnsafeSysctls --allowed-unsafe-sysctls:
    - [[net.core.somaxconn], [kernel.msg*, net.*], [net/ipv4/ip_forward], [fs.mqueue.*]]
    - [[vm.max_map_count], ["*"], [kernel.*], [Net.Core], [fs.file-max], [kernel.sem*], [net.*.rp_filter]]
  configMapAndSecretChangeDetectionStrategy: [[Get, Cache, Watch], [watch]]
  contentType --kube-api-content-type: [[application/json], [json, application/yaml]]
  showHiddenMetricsForVersion: [[], ["1.33", "1.29", "1.20"]]
  staticPodURL --manifest-url: [["http://127.0.0.1:1/pods"], []]
  staticPodURLHeader --manifest-url-header: [[{a: [b]}], []]
gated:
  memorySwap.swapBehavior: [[LimitedSwap, NoSwap], [UnlimitedSwap]]
  memoryThrottlingFactor: [[0.8], [1.5]]
  crashLoopBackOff.maxContainerRestartPeriod: [[30s], [500ms, 301s]]
  userNamespaces.idsPerPod: [[65536, 131072], [1000, 196608, 67108864]]
  featureGates --feature-gates: [[{KubeletCrashLoopBackOffMax: true}, {NodeSwap: false}, {MemoryQoS: true}, {UserNamespacesSupport: false}], []]
tracing:
  tracing.endpoint: [["127.0.0.1:4317"], ["http://127.0.0.1:4317", "dns://127.0.0.1:4317", "localhost:otlp", "unix-abstract:otel"]]
  tracing.samplingRatePerMillion: [[100], [1000001]]
runtime:
  containerRuntimeEndpoint --container-runtime-endpoint: &endpoints
    - ["unix:///run/containerd/containerd.sock", /run/containerd/containerd.sock]
    - ["http://127.0.0.1:1", "unix:///run/absent.sock", "npipe:////./pipe/a"]
  imageServiceEndpoint --image-service-endpoint: *endpoints

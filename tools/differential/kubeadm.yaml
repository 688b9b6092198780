# Valid kubeadm documents in v1beta4, with the fields of v1beta3 too. Each format keeps what it has.
- kind: ClusterConfiguration
  clusterName: example
  controlPlaneEndpoint: api.example.com:6443
  certificatesDir: /etc/kubernetes/pki
  imageRepository: registry.example.com/kubernetes
  encryptionAlgorithm: ECDSA-P256
  certificateValidityPeriod: 8760h
  featureGates: {RootlessControlPlane: false}
  networking: {dnsDomain: cluster.local, podSubnet: 10.244.0.0/16, serviceSubnet: 10.96.0.0/12}
  apiServer:
    certSANs: [api.example.com, "*.example.org", 192.0.2.10]
    timeoutForControlPlane: 4m
    extraArgs: [{name: audit-log-maxage, value: "30"}]
    extraEnvs: [{name: GOGC, value: "50"}]
    extraVolumes: [{name: audit, hostPath: /var/log/audit, mountPath: /audit, pathType: DirectoryOrCreate}]
  controllerManager:
    extraArgs: [{name: node-cidr-mask-size-ipv4, value: "25"}]
  scheduler:
    extraArgs: [{name: v, value: "2"}]
  dns: {imageRepository: registry.example.com/coredns, imageTag: v1.12.1, disabled: false}
  proxy: {disabled: true}
  etcd:
    local:
      dataDir: /var/lib/etcd
      imageRepository: registry.example.com:5000
      extraArgs: [{name: quota-backend-bytes, value: "4294967296"}]
      serverCertSANs: [etcd.example.com]
      peerCertSANs: ["2001:db8::10"]
- kind: ClusterConfiguration
  controlPlaneEndpoint: "[2001:db8::1]:6443"
  networking: {podSubnet: "10.244.0.0/16,fd00:10:244::/56", serviceSubnet: "10.96.0.0/16,fd00:10:96::/112"}
  etcd:
    external:
      endpoints: ["https://192.0.2.21:2379", "https://etcd.example.com:2379"]
      caFile: /etc/etcd/ca.crt
      certFile: /etc/etcd/client.crt
      keyFile: /etc/etcd/client.key
- kind: InitConfiguration
  bootstrapTokens:
    - token: abcdef.0123456789abcdef
      ttl: 24h
      usages: [signing, authentication]
      groups: ["system:bootstrappers:kubeadm:default-node-token"]
    - {description: kubeadm makes this token}
  certificateKey: &key 00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff
  localAPIEndpoint: &endpoint {advertiseAddress: 192.0.2.10, bindPort: 6443}
  nodeRegistration: &registration
    name: node-1
    criSocket: unix:///run/containerd/containerd.sock
    taints: [{key: example.com/gpu, value: "true", effect: NoSchedule}]
    kubeletExtraArgs: [{name: node-ip, value: 192.0.2.10}]
    ignorePreflightErrors: [Swap]
    imagePullPolicy: IfNotPresent
  skipPhases: [addon/kube-proxy]
  patches: {directory: /etc/kubernetes/patches}
  timeouts: {controlPlaneComponentHealthCheck: 4m}
- kind: JoinConfiguration
  caCertPath: /etc/kubernetes/pki/ca.crt
  controlPlane: {certificateKey: *key, localAPIEndpoint: *endpoint}
  nodeRegistration: *registration
  discovery:
    timeout: 5m
    bootstrapToken:
      token: abcdef.0123456789abcdef
      apiServerEndpoint: api.example.com:6443
      caCertHashes: ["sha256:00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"]
- kind: JoinConfiguration
  discovery:
    file: {kubeConfigPath: "https://example.com/cluster-info.yaml"}
    tlsBootstrapToken: abcdef.0123456789abcdef
- kind: ResetConfiguration
  certificatesDir: /etc/kubernetes/pki
  criSocket: unix:///run/containerd/containerd.sock
  force: true
  unmountFlags: [MNT_DETACH]

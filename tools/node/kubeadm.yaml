apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint:
  advertiseAddress: 192.0.2.10
nodeRegistration:
  imagePullPolicy: Never
  kubeletExtraArgs:
    # Under an external cloud provider, a kubelet reports no address unless it is given one.
    - {name: node-ip, value: 192.0.2.10}
  # These judge the machine's kernel and size, and the age of our etcd.
  ignorePreflightErrors: [SystemVerification, NumCPU, Swap, ExternalEtcdVersion]
timeouts:
  kubeletHealthCheck: 1m
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: $version
controlPlaneEndpoint: 192.0.2.10:6443
networking:
  podSubnet: 10.244.0.0/16
etcd:
  external:
    endpoints: ["http://127.0.0.1:2379"]
apiServer:
  extraArgs:
    # Our etcd is too old to send the progress notices that streamed lists wait for.
    - {name: feature-gates, value: WatchList=false}
# On a busy machine these two could lose their leases, and exit.
controllerManager:
  extraArgs:
    - {name: leader-elect, value: "false"}
scheduler:
  extraArgs:
    - {name: leader-elect, value: "false"}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
protectKernelDefaults: true
nodeStatusUpdateFrequency: 2s
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
# Zeros keep kube-proxy from changing the connection tracking of the whole kernel.
conntrack:
  maxPerCore: 0
  tcpEstablishedTimeout: 0s
  tcpCloseWaitTimeout: 0s

# The tutorial's cluster, with what the machines of tools/node need. tools/node/kubeadm.yaml gives the reasons.
apiVersion: genmanifests/v1
extends: ../../examples/cluster.yaml
addons:
  kubeadm:
    clusterConfiguration:
      etcd:
        external: {endpoints: ["http://127.0.0.1:2379"]}
      apiServer:
        extraArgs: {feature-gates: WatchList=false}
      controllerManager:
        extraArgs: {leader-elect: "false"}
      scheduler:
        extraArgs: {leader-elect: "false"}
    initConfiguration:
      nodeRegistration: &registration
        imagePullPolicy: Never
        ignorePreflightErrors: [SystemVerification, NumCPU, Swap, ExternalEtcdVersion]
    joinConfiguration:
      nodeRegistration: *registration
  kubelet:
    config:
      cgroupDriver: cgroupfs
      failCgroupV1: false
      failSwapOn: false
      oomScoreAdj: 0
      protectKernelDefaults: true
      nodeStatusUpdateFrequency: 2s
  kube-proxy:
    config:
      conntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
  extended-resources:
    interval: 2s
  # We have neither program. The tests lay the pod network themselves.
  flannel: null
  metrics-server: null
checks:
  ignore: [no-pod-network]

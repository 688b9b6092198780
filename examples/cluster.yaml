# A whole cluster, from bare machines to Ready. docs/new-cluster.md walks through it.
apiVersion: genmanifests/v1
owner: platform

cluster:
  name: demo
  kubernetesVersion: v1.34.3
  controlPlaneEndpoint: api.demo.example.com:6443  # a load balancer in front of the control-plane nodes
  networking:
    podSubnet: 10.244.0.0/16
    serviceSubnet: 10.96.0.0/12

nodePools:
  control-plane:
    role: control-plane
    count: 3
  general:
    count: 4
  accelerated:
    count: 2
    labels:
      example.com/accelerator: fpga
    taints:
      - example.com/accelerator=fpga:NoSchedule
    extendedResources:
      example.com/fpga: 2
    extendedResourcesVia: status  # these nodes run a stock kubelet

addons:
  kubeadm:
  kube-proxy:
    mode: iptables
  coredns:
  flannel:
  metrics-server:
    kubeletCertificates: unverified  # signed ones need an approver: see docs/addons/metrics-server.md

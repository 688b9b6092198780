# 25 objects from four addons, like the 25 of small-chart.
apiVersion: genmanifests/v1

cluster:
  kubernetesVersion: v1.34.3
  controlPlaneEndpoint: api.example.com
  networking:
    podSubnet: 10.244.0.0/16

nodePools:
  control-plane:
    role: control-plane
    count: 3
  accelerated:
    count: 4
    taints: [example.com/accelerator=fpga:NoSchedule]
    extendedResources:
      example.com/fpga: 2
    extendedResourcesVia: flag
    kubelet:
      config: {maxPods: 64}
  simulated:
    fake: true
    count: 8
    zones: [zone-a, zone-b]

addons:
  kube-proxy:
    mode: nftables
  coredns:
    upstreams: [192.0.2.53]

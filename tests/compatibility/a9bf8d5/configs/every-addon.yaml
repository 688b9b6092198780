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
  workers:
    count: 5
  licensed:
    count: 2
    taints: [dedicated=licensed:NoSchedule]
    extendedResources:
      example.com/license-seat: 10
    extendedResourcesVia: status
  simulated:
    fake: true
    count: 4
    zones: [zone-a, zone-b]

addons:
  kube-proxy:
  coredns:
    upstreams: [192.0.2.53]
  fake-nodes:
    controller: kwok
    namespace: simulation
  descheduler:
    kind: Deployment
    interval: 10m
  lbex:
    image: registry.example.com/lbex:0.1.12

# What every minor supports. cases.py adds what only some do.
cluster:
  controlPlaneEndpoint: api.example.com
  cloudProvider: external
  networking:
    podSubnet: 10.244.0.0/16

nodePools:
  control-plane:
    role: control-plane
  workers:
  licensed:
    labels: {example.com/tier: gold}
    taints: [dedicated=licensed:NoSchedule, example.com/bare:NoExecute]
    extendedResources: {example.com/license-seat: 10}
    extendedResourcesVia: status
    kubelet:
      extraArgs: {max-pods: "64"}
  simulated:
    fake: true
    count: 2
    zones: [zone-a, zone-b]
    extendedResources: {example.com/fpga: 8}

addons:
  kube-proxy:
    config:
      conntrack: {maxPerCore: 1024}
  coredns:
    upstreams: [192.0.2.53]
    stubDomains:
      corp.example: [192.0.2.54]
    hosts:
      printer.example: 192.0.2.3
  lbex:
    image: registry.example.com/lbex:0.1.12
    namespace: edge
    services:
      - name: web
        namespace: shop
        selector: {app: web}
        ports: [{name: http, port: 80, targetPort: 8080}]
      - name: time
        selector: {app: time}
        upstreamType: pod
        passthrough: true
        ports: [{name: ntp, port: 123, protocol: UDP}]

# Apply with:  genmanifests render config.yaml | kubectl apply -f -
# Look up any field:  genmanifests explain nodePools.workers.taints
apiVersion: genmanifests/v1

# Marks the objects as this config's. A second config for the same cluster needs another name here.
owner: platform

cluster:
  # These four must be your cluster's own: kubectl -n kube-system get configmap kubeadm-config -o yaml
  kubernetesVersion: v1.34.3
  controlPlaneEndpoint: api.example.com:6443
  networking:
    podSubnet: 10.244.0.0/16
    serviceSubnet: 10.96.0.0/12

# Each real pool gets a kubelet drop-in:  genmanifests node-files config.yaml workers
nodePools:
  control-plane:
    role: control-plane
  workers:
    count: 3
    # labels: {example.com/tier: batch}
    # taints: [dedicated=batch:NoSchedule]
    # extendedResources: {example.com/dongle: 4}
    # extendedResourcesVia: status  # or flag, for a patched kubelet
    # kubelet: {config: {maxPods: 64}}
  # simulated:
  #   fake: true
  #   count: 100
  #   zones: [zone-a, zone-b]

# Naming an addon turns it on. List them:  genmanifests explain addons
addons:
  kube-proxy:
    mode: iptables

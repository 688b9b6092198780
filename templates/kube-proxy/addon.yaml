apiVersion: genmanifests/v1
kind: Addon
description: kube-proxy on every real node, with kubeadm's objects, names and selectors.
workload: true
toleratesAllWith: tolerateAll
imports: {mode: proxy-mode, config: proxy-config}

options:
  properties:
    namespace: false  # kubeadm fixes it
    image:
      x-default: <cluster.imageRepository>/kube-proxy:<cluster.kubernetesVersion>
    resources:
      x-default: none, as in kubeadm
    priorityClassName:
      default: system-node-critical
    mode:
      description: How Services are implemented. nftables is there from Kubernetes 1.29, userspace up to 1.25.
      x-default: iptables
      type: string
      title: a proxy mode
      enum: [iptables, ipvs, nftables, userspace]
    tolerateAll:
      description: >-
        Tolerates every taint, as kubeadm does. The master, control-plane, uninitialized and not-ready
        taints are tolerated either way.
      default: true
      type: boolean
    config:
      description: KubeProxyConfiguration fields. They win over the derived bindAddress and clusterCIDR.
      x-default: none
      $ref: "#/$defs/KubeProxyConfiguration"

outputs:
  - template: checks.j2
  - template: manifests.yaml.j2

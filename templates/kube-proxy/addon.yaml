apiVersion: genmanifests/v1
kind: Addon
description: kube-proxy on every real node, with kubeadm's objects, names and selectors.
workload: true
toleratesAllWith: tolerateAll
imports: {mode: proxy-mode, config: proxy-config, tolerateAll: proxy-tolerates-all}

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
      description: >-
        How Services are implemented. nftables needs Kubernetes 1.29 or later, and userspace needs 1.25 or earlier.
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
      description: KubeProxyConfiguration fields. They override the derived bindAddress and clusterCIDR.
      x-default: none
      $ref: "#/$defs/KubeProxyConfiguration"

rules:
  endpoint-is-service:
    severity: error
    description: >-
      The control plane's endpoint is the name of a Service, which kube-proxy cannot reach before it runs.
      Waive this if the nodes resolve that name to the API server themselves.

derived:
  version: cluster.kubernetesVersion
  image: options.image or cluster.imageRepository.rstrip("/") ~ "/kube-proxy:" ~ version.replace("+", "_")
  pinned: options.image and options.image | image_version
  release: pinned if pinned and pinned is since("1.16") and pinned is before("2.0") else version
  server: cluster.controlPlaneEndpoint | endpoint(6443) if cluster.controlPlaneEndpoint else ""
  host: server.rpartition(":")[0] | lower
  isService: host == "kubernetes.default" or host.endswith(".svc") or host.endswith(".svc." ~ cluster.networking.dnsDomain)
  own: options.config or {}
  mode: options.mode or own.get("mode") or ("iptables" if version is since("1.37") else none)
  dualStack: cluster.networking.podSubnets | length > 1
  ipv6First: (cluster.networking.podSubnets or cluster.networking.serviceSubnets)[0] is ipv6
  gatesNftables: mode == "nftables" and release is since("1.29") and release is before("1.31")
  gatesDualStack: dualStack and release is before("1.21")
  configuration: load("config.yaml.j2") | merge(options.config)

checks:
  - when: not server
    rule: required-field
    message: kube-proxy needs cluster.controlPlaneEndpoint
    hint: it cannot reach the API server through the Service that it has yet to implement
  - when: isService
    at: cluster.controlPlaneEndpoint
    rule: endpoint-is-service
    message: this is the name of a Service, which works only once kube-proxy has reached the API server
    hint: give the address of the API server or of its load balancer
  - when: mode == "kernelspace"
    at: options.config.mode
    rule: invalid-value
    message: only Windows has the kernelspace mode, and these pods run on Linux
  - when: own.get("mode") and own.mode != mode
    at: options.config.mode
    rule: conflicting-fields
    message: "this differs from mode: {{ mode }}"
    hint: keep one of the two
  - when: dualStack and version is before("1.18") and mode in (none, "iptables") and not own.get("clusterCIDR")
    rule: needs-version
    message: the iptables mode is dual-stack only from Kubernetes 1.18
    hint: "set mode: ipvs"
  - when: mode == "nftables" and pinned and pinned is since("1.0") and pinned is before("1.29")
    at: options.image
    rule: needs-version
    message: kube-proxy {{ pinned }} has no nftables mode

# kube-proxy reads these, but they would make it something other than this addon's proxy.
reservedFlags:
  - matching: config|cleanup|help|init-only|version|write-config-to|windows-(service|priorityclass)
    rule: ignored-setting
    message: with --{{ name }}, kube-proxy would not serve with the addon's configuration
    hint: leave it out; settings go under config

outputs:
  - template: manifests.yaml.j2

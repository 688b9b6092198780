apiVersion: genmanifests/v1
kind: Addon
description: For each real pool, the files that give its kubelets their labels, taints, resources and settings.
enabledFor: {fake: false}
configuresKubelets: true
imports: {config: kubelet-config, extraArgs: kubelet-flags, binary: kubelet-binary}

options:
  properties:
    binary:
      description: The kubelet's path on the nodes.
      default: /usr/bin/kubelet
      type: string
      title: an absolute path of letters, digits and . _ + @ -
      pattern: '^(/[A-Za-z0-9._+@-]+)+$'
    extraArgs:
      description: >-
        Flags for all real pools, written like a pool's kubelet.extraArgs. A pool's own flag overrides one of the same
        name.
      default: []
      $ref: "#/$defs/flags"
    config:
      description: KubeletConfiguration fields for all real pools. From Kubernetes 1.30.
      x-default: none
      $ref: "#/$defs/KubeletConfiguration"

derived:
  header: {apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}
  cacheAddress: >-
    "localIPv4" in addons.get("node-local-dns", {}) and load("cluster-dns.yaml.j2").address

derivedForPools:
  resourcesByFlag: pool.extendedResources and pool.extendedResourcesVia != "status"
  ownFlags: (pool.kubelet and pool.kubelet.extraArgs) | flags
  ownFlagNames: pool.ownFlags | map("flag_name") | list
  flagNames: pool.ownFlagNames + options.extraArgs | flags | map("flag_name") | list
  typedConfig: options.config | merge(pool.kubelet and pool.kubelet.config)
  # A pool that names its own DNS server keeps it.
  asksCache: cacheAddress and "cluster-dns" not in pool.flagNames and not pool.typedConfig.get("clusterDNS")
  dnsByFlag: pool.asksCache and (cluster.minor < 30 or "config-dir" in pool.flagNames)
  dnsConfig: '{"clusterDNS": [cacheAddress]} if pool.asksCache and not pool.dnsByFlag else {}'
  # The kubelet settles on serial pulls when it reads the main file, and then exits on a drop-in's parallel ones.
  pullsInParallel: (pool.typedConfig.get("maxParallelImagePulls") or 1) > 1 and "serializeImagePulls" not in pool.typedConfig
  addedConfig: 'pool.dnsConfig | merge({"serializeImagePulls": false} if pool.pullsInParallel else {})'
  kubeletConfig: pool.typedConfig | merge(pool.addedConfig) if pool.addedConfig else pool.typedConfig
  hasConfig: options.config or (pool.kubelet and pool.kubelet.config) or pool.dnsConfig

outputs:
  - template: drop-in.conf.j2
    nodeFile: /etc/systemd/system/kubelet.service.d/20-genmanifests.conf
  - template: config.conf.j2
    nodeFile: /etc/kubernetes/kubelet.conf.d/20-genmanifests.conf

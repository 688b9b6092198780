apiVersion: genmanifests/v1
kind: Addon
description: The files for kubeadm init and kubeadm join on each real pool, in the format that the release reads.
imports:
  clusterConfiguration: kubeadm-cluster
  initConfiguration: kubeadm-init
  joinConfiguration: kubeadm-join
  token: bootstrap-token
  caCertHashes: ca-hashes
  certificateKey: certificate-key

options:
  properties:
    clusterConfiguration:
      description: Fields of kubeadm's ClusterConfiguration, over the derived ones. They must agree with cluster.
      x-default: none
      type: object
      additionalProperties: true
      properties:
        apiServer: {$ref: "#/$defs/component"}
        controllerManager: {$ref: "#/$defs/component"}
        scheduler: {$ref: "#/$defs/component"}
        etcd:
          description: As in kubeadm.
          x-default: an etcd member on each control-plane node
          type: object
          additionalProperties: true
          properties:
            local: {$ref: "#/$defs/component"}
    initConfiguration:
      description: Fields of kubeadm's InitConfiguration, over the derived ones.
      x-default: none
      type: object
      additionalProperties: true
      properties:
        nodeRegistration: {$ref: "#/$defs/registration"}
        certificateKey: {$ref: "#/$defs/secret"}
        bootstrapTokens:
          description: As in kubeadm.
          x-default: the option token, or one that kubeadm makes up
          type: array
          items:
            type: object
            additionalProperties: true
            properties:
              token: {$ref: "#/$defs/token"}
    joinConfiguration:
      description: Fields of kubeadm's JoinConfiguration, over the derived ones. Only control-plane pools get its controlPlane.
      x-default: none
      type: object
      additionalProperties: true
      properties:
        nodeRegistration: {$ref: "#/$defs/registration"}
        controlPlane:
          description: As in kubeadm.
          x-default: the option certificateKey
          type: object
          additionalProperties: true
          properties:
            certificateKey: {$ref: "#/$defs/secret"}
        discovery:
          description: As in kubeadm.
          x-default: by token and caCertHashes, or else by the file /etc/kubernetes/kubeadm/discovery.conf
          type: object
          additionalProperties: true
          properties:
            tlsBootstrapToken: {$ref: "#/$defs/token"}
            bootstrapToken:
              description: As in kubeadm.
              x-default: the options token and caCertHashes
              type: object
              additionalProperties: true
              properties:
                token: {$ref: "#/$defs/token"}
    token:
      description: The bootstrap token that init creates and join presents. kubeadm token generate prints one.
      x-default: none, and nodes join with the credentials in a discovery file
      writeOnly: true
      type: string
      title: a bootstrap token, which is 6 and 16 lower-case letters or digits with a dot between them
      pattern: '^[a-z0-9]{6}\.[a-z0-9]{16}$'
    caCertHashes:
      description: The hashes by which a node with the token knows the cluster's CA. kubeadm init prints one.
      x-default: none, and nodes take the CA from a discovery file
      writeOnly: true
      type: array
      minItems: 1
      items:
        type: string
        title: "sha256: and 64 hexadecimal digits"
        pattern: '^sha256:[a-fA-F0-9]{64}$'
    certificateKey:
      description: >-
        The key with which kubeadm init --upload-certs encrypts the certificates for further control-plane nodes.
        kubeadm certs certificate-key prints one.
      x-default: none, and you copy the certificates
      writeOnly: true
      type: string
      title: a key of 64 hexadecimal digits
      pattern: '^[a-fA-F0-9]{64}$'
  # Only what is carried between formats, or is secret, stands here. The rules of kubeadm's kinds judge the files.
  $defs:
    component:
      description: As in kubeadm.
      x-default: kubeadm's
      type: object
      additionalProperties: true
      properties:
        extraArgs:
          description: Flags, in any form of a pool's kubelet.extraArgs.
          x-default: none
          $ref: "#/$defs/flags"
    registration:
      description: As in kubeadm.
      x-default: the pool's labels and taints
      type: object
      additionalProperties: true
      properties:
        kubeletExtraArgs:
          description: Flags, in any form of a pool's kubelet.extraArgs.
          x-default: none
          $ref: "#/$defs/flags"
    token:
      description: As in kubeadm.
      x-default: the option token
      writeOnly: true
      type: string
      title: a bootstrap token, which is 6 and 16 lower-case letters or digits with a dot between them
      pattern: '^([a-z0-9]{6}\.[a-z0-9]{16})?$'
    secret:
      description: As in kubeadm.
      x-default: the option certificateKey
      writeOnly: true
      type: string
      title: a key of hexadecimal digits
      pattern: '^([a-fA-F0-9]{64}|[a-fA-F0-9]{48}|[a-fA-F0-9]{32})?$'

derived:
  version: cluster.kubernetesVersion
  format: 4 if version is since("1.31") else 3 if version is since("1.22") else 2
  apiVersion: '"kubeadm.k8s.io/v1beta" ~ format'
  ownCluster: options.clusterConfiguration or {}
  ownInit: options.initConfiguration or {}
  ownJoin: options.joinConfiguration or {}
  ownDiscovery: ownJoin.get("discovery") or {}
  byToken: >-
    not ownDiscovery.get("file") and (options.caCertHashes or ownDiscovery.get("bootstrapToken")) is not none
  endpoint: cluster.controlPlaneEndpoint and cluster.controlPlaneEndpoint | endpoint(6443)
  network: cluster.networking
  dualStack: network.podSubnets | length > 1 or network.serviceSubnets | length > 1
  hasProxy: '"kube-proxy" in addons'
  hasDns: '"coredns" in addons'
  skipped: (["addon/coredns"] if hasDns else []) + (["addon/kube-proxy"] if hasProxy else [])
  clusterConfiguration: load("cluster.yaml.j2") | merge(ownCluster, load("cluster-flags.yaml.j2"))
  kubeletConfiguration: load("kubelet.yaml.j2")

derivedForPools:
  kubeletFlags: load("kubelet-flags.yaml.j2", pool=pool)

outputs:
  - template: init.conf.j2
    nodeFile: /etc/kubernetes/kubeadm/init.yaml
    roles: [control-plane]
  - template: join.conf.j2
    nodeFile: /etc/kubernetes/kubeadm/join.yaml

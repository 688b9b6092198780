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
      description: >-
        Fields of kubeadm's ClusterConfiguration. They override those that genmanifests derives from the config. They
        must agree with the cluster section.
      x-default: none
      type: object
      additionalProperties: true
      properties:
        clusterName: {$ref: "#/$defs/text"}
        kubernetesVersion: {$ref: "#/$defs/text"}
        dns: {$ref: "#/$defs/image"}
        proxy: {$ref: "#/$defs/open"}
        apiServer: {$ref: "#/$defs/component"}
        controllerManager: {$ref: "#/$defs/component"}
        scheduler: {$ref: "#/$defs/component"}
        etcd:
          description: As in kubeadm.
          x-default: an etcd member on each control-plane node
          type: object
          additionalProperties: true
          properties:
            local:
              description: As in kubeadm.
              x-default: kubeadm's
              type: object
              additionalProperties: true
              properties:
                extraArgs: {$ref: "#/$defs/arguments"}
                extraEnvs: {$ref: "#/$defs/variables"}
                imageRepository: {$ref: "#/$defs/text"}
                imageTag: {$ref: "#/$defs/text"}
    initConfiguration:
      description: Fields of kubeadm's InitConfiguration. They override those that genmanifests derives from the config.
      x-default: none
      type: object
      properties:
        apiVersion: {$ref: "#/$defs/text"}
        kind: {$ref: "#/$defs/text"}
        dryRun: {$ref: "#/$defs/switch"}
        localAPIEndpoint: {$ref: "#/$defs/open"}
        patches: {$ref: "#/$defs/open"}
        nodeRegistration: {$ref: "#/$defs/registration"}
        timeouts: {$ref: "#/$defs/open"}
        skipPhases: {description: As in kubeadm., x-default: the phases of kubeadm's addons that the config replaces, type: array, items: {type: string}}
        certificateKey: {$ref: "#/$defs/secret"}
        bootstrapTokens:
          description: As in kubeadm.
          x-default: the option token, or one that kubeadm makes up
          type: array
          items:
            type: object
            properties:
              description: {$ref: "#/$defs/text"}
              expires: {$ref: "#/$defs/text"}
              groups: {$ref: "#/$defs/texts"}
              ttl: {$ref: "#/$defs/text"}
              usages: {$ref: "#/$defs/texts"}
              token: {$ref: "#/$defs/token"}
    joinConfiguration:
      description: >-
        Fields of kubeadm's JoinConfiguration. They override those that genmanifests derives from the config. Only
        control-plane pools get the controlPlane field.
      x-default: none
      type: object
      properties:
        apiVersion: {$ref: "#/$defs/text"}
        kind: {$ref: "#/$defs/text"}
        caCertPath: {$ref: "#/$defs/text"}
        dryRun: {$ref: "#/$defs/switch"}
        patches: {$ref: "#/$defs/open"}
        skipPhases: {$ref: "#/$defs/texts"}
        nodeRegistration: {$ref: "#/$defs/registration"}
        timeouts: {$ref: "#/$defs/open"}
        controlPlane:
          description: As in kubeadm.
          x-default: the option certificateKey
          type: object
          properties:
            localAPIEndpoint: {$ref: "#/$defs/open"}
            certificateKey: {$ref: "#/$defs/secret"}
        discovery:
          description: As in kubeadm.
          x-default: by token and caCertHashes, or else by the file /etc/kubernetes/kubeadm/discovery.conf
          type: object
          properties:
            file: {$ref: "#/$defs/open"}
            timeout: {$ref: "#/$defs/text"}
            tlsBootstrapToken: {$ref: "#/$defs/token"}
            bootstrapToken:
              description: As in kubeadm.
              x-default: the options token and caCertHashes
              type: object
              properties:
                apiServerEndpoint: {$ref: "#/$defs/text"}
                caCertHashes: {$ref: "#/$defs/texts"}
                unsafeSkipCAVerification: {$ref: "#/$defs/switch"}
                token: {$ref: "#/$defs/token"}
    token:
      description: The bootstrap token that init creates and join presents. kubeadm token generate prints one.
      x-default: none, and nodes join with the credentials in a discovery file
      writeOnly: true
      type: string
      title: a bootstrap token, which is 6 and 16 lower-case letters or digits with a dot between them
      pattern: '^[a-z0-9]{6}\.[a-z0-9]{16}$'
    caCertHashes:
      description: The hashes with which a node that joins by token verifies the cluster's CA. kubeadm init prints one.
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
  # These take the fields of any format, and the rules of kubeadm's kinds judge the files. A mapping that can hold a secret
  # names all its keys, so that the value of a misspelt one is hidden too.
  $defs:
    text: {description: As in kubeadm., x-default: kubeadm's, type: string}
    texts: {description: As in kubeadm., x-default: kubeadm's, type: array, items: {type: string}}
    switch: {description: As in kubeadm., x-default: kubeadm's, type: boolean}
    open: {description: As in kubeadm., x-default: kubeadm's, type: object}
    variables: {description: As in kubeadm., x-default: kubeadm's, type: array, items: {$ref: "#/$defs/core.v1.EnvVar"}}
    arguments:
      description: Flags, written like a pool's kubelet.extraArgs.
      x-default: none
      $ref: "#/$defs/flags"
    image:
      description: As in kubeadm.
      x-default: kubeadm's
      type: object
      additionalProperties: true
      properties:
        imageRepository: {$ref: "#/$defs/text"}
        imageTag: {$ref: "#/$defs/text"}
    component:
      description: As in kubeadm.
      x-default: kubeadm's
      type: object
      additionalProperties: true
      properties:
        extraArgs: {$ref: "#/$defs/arguments"}
        extraEnvs: {$ref: "#/$defs/variables"}
    registration:
      description: As in kubeadm.
      x-default: the pool's labels and taints
      type: object
      additionalProperties: true
      properties:
        kubeletExtraArgs: {$ref: "#/$defs/arguments"}
        name: {$ref: "#/$defs/text"}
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
  dnsAddress: network.serviceSubnets[0] | cidr_host(10)
  images: load("repositories.yaml.j2")
  repository: images["kube-apiserver"].repository
  # What an upstream addon brings is known only after it is rendered, and a rule then tells if these missed it.
  replacesProxy: >-
    addons | items | map("last") | list | values_at("*.values.kubeProxyReplacement")
    | map("text") | select("in", ["true", "strict"]) | list
  ownSkipped: ownInit.get("skipPhases") or []
  proxyOff: >-
    ownCluster | values_at("proxy.disabled") | first
    | d("kube-proxy" in addons or replacesProxy or "addon/kube-proxy" in ownSkipped or "addon" in ownSkipped)
  dnsOff: >-
    ownCluster | values_at("dns.disabled") | first
    | d("coredns" in addons or "addon/coredns" in ownSkipped or "addon" in ownSkipped)
  skipped: (ownSkipped + (["addon/coredns"] if dnsOff else []) + (["addon/kube-proxy"] if proxyOff else [])) | unique | list
  # v1beta4 moved these two.
  healthCheck: >-
    (ownInit | values_at("timeouts.controlPlaneComponentHealthCheck") + ownCluster | values_at("apiServer.timeoutForControlPlane")
    + ownJoin | values_at("timeouts.controlPlaneComponentHealthCheck")) | first | d(none)
  discoveryTimeout: (ownJoin | values_at("timeouts.discovery") + ownJoin | values_at("discovery.timeout")) | first | d(none)
  clusterConfiguration: load("cluster.yaml.j2") | merge(ownCluster, load("cluster-carried.yaml.j2"))
  kubeletConfiguration: load("kubelet.yaml.j2")
  machines: pools | rejectattr("fake") | list
  controlPlanes: machines | selectattr("role", "eq", "control-plane") | sum(attribute="count")
  kubeletFlagLists: '[ownInit, ownJoin] | values_at("*.nodeRegistration.kubeletExtraArgs")'

derivedForPools:
  kubeletFlags: load("kubelet-flags.yaml.j2", pool=pool)

rules:
  shared-node-setting:
    severity: warning
    description: Several nodes join with the same file, but it holds a name or an address that only one node can have.

checks:
  - when: not dnsAddress
    at: network.serviceSubnet
    rule: out-of-range
    message: "{{ network.serviceSubnets[0] }} has no tenth address, which is where kubelets look for DNS"
    hint: use a subnet of at least 16 addresses
  - when: not endpoint
    firstOf:
      - when: controlPlanes > 1
        rule: required-field
        message: "{{ controlPlanes }} control-plane nodes need cluster.controlPlaneEndpoint"
        hint: give the name or the address of a load balancer in front of them
      - when: byToken and not ownDiscovery | values_at("bootstrapToken.apiServerEndpoint")
        rule: required-field
        message: a node that joins by token needs cluster.controlPlaneEndpoint
  - when: options.caCertHashes
    at: options.caCertHashes
    firstOf:
      - when: not byToken
        rule: conflicting-fields
        message: a node that joins with a discovery file takes the CA from it
        hint: leave out caCertHashes, or joinConfiguration.discovery.file
      - when: not options.token and not ownDiscovery | values_at("bootstrapToken.token")
        rule: required-field
        message: the hashes are for joining by token, and there is no token
        hint: "add token: {$env: KUBEADM_TOKEN}"
  - for: name, image in images | items
    when: image.name != name or (image.repository != repository and name not in ("etcd", "coredns"))
    # A proxy that is off is not pulled.
    firstOf:
      - when: not (format >= 4 and {"kube-proxy":proxyOff, "coredns":dnsOff}.get(name))
        at: cluster.imageMirrors
        rule: conflicting-fields
        message: kubeadm cannot pull {{ name }} from {{ image.repository }}/{{ image.name }}
        hint: it keeps each image's name, and takes all but etcd and CoreDNS from one repository
  - for:
      - given in kubeletFlagLists + ownCluster.values() | list | values_at("*.extraArgs") + ownCluster | values_at("etcd.local.extraArgs")
      - name, same in given | flag_pairs | groupby("name")
    when: format < 4 and same | length > 1
    at: same[1].name
    rule: needs-version
    message: kubeadm can repeat the flag --{{ name }} only from Kubernetes 1.31
    hint: give it once, with commas between its values if it takes a list
  - for: taints in [ownInit, ownJoin] | values_at("*.nodeRegistration.taints")
    at: taints
    rule: conflicting-fields
    message: a node's taints are those of its pool
    hint: set taints on the pool in nodePools, and leave this out
  - for: [given in kubeletFlagLists, flag in given | flags]
    at: flag
    firstOf:
      - when: flag | flag_name in ("node-labels", "register-with-taints")
        rule: conflicting-fields
        message: a node's labels and taints are those of its pool
        hint: set them on the pool in nodePools, and leave this out
      - when: flag | flag_name in ("cluster-dns", "cluster-domain")
        rule: conflicting-fields
        message: this would override the DNS settings that follow from the cluster
        hint: leave it out, or move it to addons.kubelet.extraArgs, where it is compared with them
  - let:
      joining: machines | sum(attribute="count") - 1
      flagged: >-
        ownJoin | values_at("nodeRegistration.kubeletExtraArgs") | first | d(none) | flags
        | select("matching", "--(hostname-override|provider-id)=.+|--node-ip=(?!(0.0.0.0|::)$).+") | list
      addresses: ownJoin | values_at("controlPlane.localAPIEndpoint.advertiseAddress") if controlPlanes > 2 else []
      shared: (ownJoin | values_at("nodeRegistration.name") + flagged + addresses) | select | list
    when: shared and joining > 1
    at: shared[0]
    rule: shared-node-setting
    message: several nodes would join with {{ shared[0] }}
    hint: leave it out, and each node finds its own

outputs:
  - template: init.conf.j2
    nodeFile: /etc/kubernetes/kubeadm/init.yaml
    roles: [control-plane]
  - template: join.conf.j2
    nodeFile: /etc/kubernetes/kubeadm/join.yaml

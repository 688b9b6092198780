# kubeadm's kinds. Ranges count Kubernetes minors, each with the format that its kubeadm writes:
# v1beta2 to 1.21, v1beta3 to 1.30, then v1beta4. An older format keeps the fields of its last such minor.
# Rules about values are in gen/checks/documents/kubeadm.
x-parts:
  - &text {type: string}
  - &bool {type: boolean}
  - &strings {type: array, items: *text}
  - &duration {type: string, format: duration}
  - &secret {type: string, writeOnly: true}
  - &header {apiVersion: *text, kind: *text}
  - &image {imageRepository: *text, imageTag: *text}
  - &args
    x-variants:
      - x-until: "1.30"
        description: Flags by name, without dashes.
        type: object
        additionalProperties: *text
      - x-since: "1.31"
        description: Flags as a list of names, without dashes, and values.
        type: array
        items: {type: object, properties: {name: *text, value: *text}}
  - &envs
    x-since: "1.31"
    type: array
    items:
      type: object
      properties: {name: *text, value: *text, valueFrom: {$ref: "#/$defs/core.v1.EnvVarSource"}}
  - &component
    extraArgs: *args
    extraEnvs: *envs
    extraVolumes:
      type: array
      items:
        type: object
        properties: {name: *text, hostPath: *text, mountPath: *text, readOnly: *bool, pathType: *text}
  - &endpoint
    type: object
    properties: {advertiseAddress: *text, bindPort: {type: integer, format: int32}}
  - &registration
    type: object
    properties:
      name: *text
      criSocket: *text
      taints:
        type: array
        items:
          type: object
          properties: {key: *text, value: *text, effect: *text, timeAdded: {type: string, format: date-time}}
      kubeletExtraArgs: *args
      ignorePreflightErrors: *strings
      imagePullPolicy: {x-since: "1.22", <<: *text}
      imagePullSerial: {x-since: "1.31", <<: *bool}
  - &patches {x-since: "1.22", type: object, properties: {directory: *text}}
  - &skipPhases {x-since: "1.22", <<: *strings}
  - &dryRun {x-since: "1.31", <<: *bool}
  - &timeouts
    x-since: "1.31"
    type: object
    properties:
      controlPlaneComponentHealthCheck: *duration
      discovery: *duration
      etcdAPICall: *duration
      kubeletHealthCheck: *duration
      kubernetesAPICall: *duration
      tlsBootstrap: *duration
      upgradeManifests: *duration
  - &upgrade
    certificateRenewal: *bool
    dryRun: *bool
    etcdUpgrade: *bool
    ignorePreflightErrors: *strings
    imagePullPolicy: *text
    imagePullSerial: *bool
    patches: *patches
    skipPhases: *strings

x-kinds:
  ClusterConfiguration:
    description: What kubeadm sets up for the whole cluster.
    type: object
    properties:
      <<: *header
      apiServer:
        type: object
        properties:
          <<: *component
          certSANs: *strings
          timeoutForControlPlane: {x-until: "1.30", <<: *duration}
      caCertificateValidityPeriod: {x-since: "1.31", <<: *duration}
      certificateValidityPeriod: {x-since: "1.31", <<: *duration}
      certificatesDir: *text
      clusterName: *text
      controlPlaneEndpoint: *text
      controllerManager: {type: object, properties: *component}
      dns:
        type: object
        properties:
          <<: *image
          disabled: {x-since: "1.31", <<: *bool}
          type: {x-until: "1.21", <<: *text}
      encryptionAlgorithm: {x-since: "1.31", <<: *text}
      etcd:
        type: object
        properties:
          external:
            type: object
            properties:
              endpoints: *strings
              httpEndpoints: {x-since: "1.35", <<: *strings}
              caFile: *text
              certFile: *text
              keyFile: *text
          local:
            type: object
            properties:
              <<: *image
              dataDir: *text
              extraArgs: *args
              extraEnvs: *envs
              peerCertSANs: *strings
              serverCertSANs: *strings
      featureGates: {type: object, additionalProperties: *bool}
      imageRepository: *text
      kubernetesVersion: *text
      networking:
        type: object
        properties: {dnsDomain: *text, podSubnet: *text, serviceSubnet: *text}
      proxy: {x-since: "1.31", type: object, properties: {disabled: *bool}}
      scheduler: {type: object, properties: *component}
      useHyperKubeImage: {x-until: "1.21", <<: *bool}

  InitConfiguration:
    description: What `kubeadm init` needs on the first node.
    type: object
    properties:
      <<: *header
      bootstrapTokens:
        type: array
        items:
          type: object
          properties:
            token: *secret
            description: *text
            expires: {type: string, format: date-time}
            groups: *strings
            ttl: *duration
            usages: *strings
      certificateKey: *secret
      dryRun: *dryRun
      localAPIEndpoint: *endpoint
      nodeRegistration: *registration
      patches: *patches
      skipPhases: *skipPhases
      timeouts: *timeouts

  JoinConfiguration:
    description: What `kubeadm join` needs on each further node.
    type: object
    properties:
      <<: *header
      caCertPath: *text
      controlPlane:
        type: object
        properties: {certificateKey: *secret, localAPIEndpoint: *endpoint}
      discovery:
        type: object
        properties:
          bootstrapToken:
            type: object
            properties:
              token: *secret
              apiServerEndpoint: *text
              caCertHashes: *strings
              unsafeSkipCAVerification: *bool
          file: {type: object, properties: {kubeConfigPath: *text}}
          timeout: {x-until: "1.30", <<: *duration}
          tlsBootstrapToken: *secret
      dryRun: *dryRun
      nodeRegistration: *registration
      patches: *patches
      skipPhases: *skipPhases
      timeouts: *timeouts

  ResetConfiguration:
    description: What `kubeadm reset` removes from a node.
    type: object
    properties:
      <<: *header
      certificatesDir: *text
      cleanupTmpDir: *bool
      criSocket: *text
      dryRun: *bool
      force: *bool
      ignorePreflightErrors: *strings
      skipPhases: *strings
      timeouts: *timeouts
      unmountFlags: *strings

  UpgradeConfiguration:
    description: The settings of each `kubeadm upgrade` command.
    type: object
    properties:
      <<: *header
      apply:
        type: object
        properties:
          <<: *upgrade
          allowExperimentalUpgrades: *bool
          allowRCUpgrades: *bool
          forceUpgrade: *bool
          kubernetesVersion: *text
          printConfig: *bool
      diff:
        type: object
        properties: {contextLines: {type: integer}, kubernetesVersion: *text}
      node: {type: object, properties: *upgrade}
      plan:
        type: object
        properties:
          allowExperimentalUpgrades: *bool
          allowRCUpgrades: *bool
          dryRun: *bool
          etcdUpgrade: {x-since: "1.33", <<: *bool}
          ignorePreflightErrors: *strings
          kubernetesVersion: *text
          printConfig: *bool
      timeouts: *timeouts

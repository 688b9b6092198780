apiVersion: genmanifests/v1
kind: Addon
description: The descheduler, which evicts pods so that the scheduler can place them better.
kubernetes: {since: "1.22"}  # it evicts through policy/v1
workload: true
hashesJobNames: true
imports: {policy: eviction-policy, outOfTreePlugins: eviction-plugins}

options:
  properties:
    image:
      x-default: registry.k8s.io/descheduler/descheduler:<version>
    resources:
      default:
        requests: {cpu: 500m, memory: 256Mi}
    priorityClassName:
      default: system-cluster-critical
    version:
      description: >-
        The descheduler's release, which decides the fields, flags and RBAC rules. If you set image, give the release
        that it was built from.
      x-default: the image's tag; without an image, the newest known release that is not above the cluster's minor
      type: string
      format: version
    kind:
      description: >-
        A Deployment runs a cycle at every interval, a CronJob runs one at each scheduled time, and a Job runs a single
        cycle.
      default: Deployment
      type: string
      title: a kind of workload for the descheduler
      enum: [Deployment, CronJob, Job]
    interval:
      description: "Deployment: the time between cycles."
      x-default: &interval 5m
      type: string
      format: duration
    replicas:
      description: "Deployment: the number of pods. Several pods elect a leader."
      x-default: &replicas "1"
      type: integer
      format: int32
      minimum: 0
    schedule:
      description: "CronJob: when to run, in cron's syntax."
      x-default: &schedule "*/5 * * * *"
      type: string
      minLength: 1
    policy:
      description: A DeschedulerPolicy in the v1alpha2 format. apiVersion and kind can be left out.
      x-default: a cautious policy
      $ref: "#/$defs/DeschedulerPolicy"
    policyFile:
      description: A file that holds the policy, relative to the file that names it.
      x-default: none
      type: string
      minLength: 1
    outOfTreePlugins:
      description: The plugins that your image adds to upstream's. The policy may use them, with any args.
      default: []
      type: array
      uniqueItems: true
      items: {type: string, title: a plugin's name, pattern: '^[^,\s]+$'}
    dryRun:
      description: Logs evictions without making them. No leader is elected.
      x-default: "false"
      type: boolean
    featureGates:
      description: Feature gates. From descheduler 0.32.
      x-default: none
      type: object
      x-key-noun: feature gate
      properties:
        EvictionsInBackground: {description: Tracks evictions that finish later., x-default: "false", type: boolean}
        LoggingAlphaOptions:
          description: Allows the flags --log-json-* and --log-text-*. From descheduler 0.37.
          x-default: "false"
          type: boolean
        AllAlpha: {description: Sets all alpha gates., x-default: "false", type: boolean}
        AllBeta: {description: Sets all beta gates., x-default: "false", type: boolean}
    clientConnection:
      description: The connection to the API server.
      default: {}
      type: object
      properties:
        qps: {description: "The requests per second. If you set it, set burst too.", x-default: "5", type: number}
        burst: {description: Requests in a burst., x-default: "10", type: integer, format: int32, minimum: 0}
        kubeconfigSecret:
          description: A kubeconfig to use in place of the ServiceAccount, which then gets no RBAC permissions.
          x-default: none
          type: object
          required: [name]
          properties:
            name: &secretName
              description: A Secret in the addon's namespace.
              x-default: required
              type: string
              format: dns-subdomain
            key: &secretKey
              description: The key that holds the file.
              default: kubeconfig
              type: string
              title: a Secret's key
              pattern: '^[A-Za-z0-9._-]+$'
    leaderElection:
      description: "Deployment: the election of the one pod that evicts."
      default: {}
      type: object
      properties:
        enabled: {description: Elects a leader., x-default: true with several replicas, type: boolean}
        leaseDuration:
          description: How long the other pods wait before they replace a leader that has stopped renewing.
          x-default: &leaseDuration 137s
          type: string
          format: duration
        renewDeadline:
          description: How long the leader tries to renew. It must be less than leaseDuration.
          x-default: &renewDeadline 107s
          type: string
          format: duration
        retryPeriod:
          description: The time between tries. renewDeadline must be more than 1.2 times this.
          x-default: &retryPeriod 26s
          type: string
          format: duration
        resourceLock:
          description: The kind of lock.
          x-default: &resourceLock leases
          type: string
          title: a kind of lock
          enum: [leases]
        resourceName:
          description: The Lease's name.
          x-default: &resourceName descheduler
          type: string
          format: dns-subdomain
        resourceNamespace:
          description: The Lease's namespace.
          x-default: the addon's namespace
          type: string
          format: dns-label
    secureServing:
      description: The HTTPS server of /healthz and /metrics.
      default: {}
      type: object
      properties:
        port:
          description: "The port. From descheduler 0.34, 0 turns the server and the probes off."
          default: 10258
          type: integer
          minimum: 0
          maximum: 65535
        bindAddress:
          description: The address to listen on. On loopback there are no probes.
          x-default: 0.0.0.0
          type: string
          title: an address that every pod has
          enum: [0.0.0.0, "::", 127.0.0.1, "::1"]
        tlsSecret:
          description: A Secret in the addon's namespace, with tls.crt and tls.key.
          x-default: a self-signed certificate
          type: string
          format: dns-subdomain
        certDir:
          description: Where the self-signed certificate is written. An emptyDir is mounted there.
          x-default: none, and the certificate stays in memory
          type: string
          format: absolute-path
        sniCertificates:
          description: Certificates for clients that ask for a host name through SNI.
          x-default: none
          type: array
          items:
            type: object
            required: [tlsSecret]
            properties:
              tlsSecret: *secretName
              names:
                description: The names to serve it for.
                x-default: those in the certificate
                type: array
                items: {type: string, title: a domain name or pattern, pattern: '^[A-Za-z0-9*.-]+$'}
        cipherSuites:
          description: The cipher suites, by Go's names.
          x-default: Go's
          type: array
          items:
            type: string
            title: a cipher suite
            enum: [TLS_AES_128_GCM_SHA256, TLS_AES_256_GCM_SHA384, TLS_CHACHA20_POLY1305_SHA256,
              TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256,
              TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA,
              TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305,
              TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, TLS_ECDHE_ECDSA_WITH_RC4_128_SHA,
              TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA, TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA,
              TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256, TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
              TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA, TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
              TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305, TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
              TLS_ECDHE_RSA_WITH_RC4_128_SHA, TLS_RSA_WITH_3DES_EDE_CBC_SHA, TLS_RSA_WITH_AES_128_CBC_SHA,
              TLS_RSA_WITH_AES_128_CBC_SHA256, TLS_RSA_WITH_AES_128_GCM_SHA256, TLS_RSA_WITH_AES_256_CBC_SHA,
              TLS_RSA_WITH_AES_256_GCM_SHA384, TLS_RSA_WITH_RC4_128_SHA]
        minVersion:
          description: The oldest TLS version.
          x-default: VersionTLS12
          type: string
          title: a TLS version
          enum: [VersionTLS10, VersionTLS11, VersionTLS12, VersionTLS13]
        curvePreferences:
          description: The key exchanges, by Go's numeric ids. From descheduler 0.36.
          x-default: Go's
          type: array
          uniqueItems: true
          items: {type: integer, minimum: 1, maximum: 65535}
        permitPortSharing: {description: Binds with SO_REUSEPORT., x-default: "false", type: boolean}
        permitAddressSharing: {description: Binds with SO_REUSEADDR., x-default: "false", type: boolean}
    http2:
      description: HTTP/2 on the HTTPS server.
      default: {}
      type: object
      properties:
        enabled: {description: Serves HTTP/2., x-default: "false", type: boolean}
        disableServing:
          description: Turns HTTP/2 off in the server library. http2.enabled overrides it. From descheduler 0.31.
          x-default: "false"
          type: boolean
        maxStreamsPerConnection:
          description: The most streams on one connection.
          x-default: Go's
          type: integer
          minimum: 0
    metrics:
      description: Prometheus metrics.
      default: {}
      type: object
      properties:
        enabled: {description: Serves /metrics., default: true, type: boolean}
        service:
          description: "Adds the headless Service descheduler-metrics, to scrape each pod."
          default: false
          type: boolean
    tracing:
      description: OpenTelemetry tracing.
      default: {}
      type: object
      properties:
        collectorEndpoint:
          description: "The collector's gRPC address, as host:port. It turns tracing on."
          x-default: none
          type: string
          format: endpoint
        caSecret:
          description: The CA of the collector's certificate.
          x-default: none, and traces travel unencrypted
          type: object
          required: [name]
          properties:
            name: *secretName
            key: {<<: *secretKey, default: ca.crt}
        serviceName: {description: The service's name in traces., x-default: descheduler, type: string}
        serviceNamespace: {description: The service's namespace in traces., x-default: none, type: string}
        sampleRate: {description: The share of traces to keep., x-default: "1", type: number, minimum: 0, maximum: 1}
        fallbackToNoOpOnError:
          description: Keeps running without tracing if tracing cannot start.
          x-default: "false"
          type: boolean
    logging:
      description: Settings for logging.
      default: {}
      type: object
      properties:
        verbosity:
          description: The level of detail. Evictions show from 1.
          x-default: "0"
          type: integer
          format: int32
          minimum: 0
        vmodule:
          description: Levels by pattern of source file, for the text format.
          x-default: none
          type: object
          propertyNames: {title: a pattern of file names, pattern: '^[^,=\s]+$'}
          additionalProperties: {type: integer, format: int32, minimum: 0}
        format: {description: The log's format., x-default: text, type: string, title: a log format, enum: [text, json]}
        flushFrequency: {description: The longest time between flushes., x-default: 5s, type: string, format: duration}

rules:
  descheduler-skew:
    severity: warning
    description: >-
      The descheduler's release is more than three minors from the cluster's, which upstream does not support.

releases:
  program: descheduler
  byKubernetes:
    "1.29": v0.29.0
    "1.30": v0.30.2
    "1.31": v0.31.0
    "1.32": v0.32.2
    "1.33": v0.33.0
    "1.34": v0.34.0
    "1.35": v0.35.1
    "1.36": v0.36.0
  running: version
  features:
    minReplicas: {since: "0.30"}
    minPodAge: {since: "0.31"}
    totalLimit: {since: "0.31"}
    budgets: {since: "0.32"}
    claims: {since: "0.35"}
    cachesOnDemand: {since: "0.35"}
  options:
    http2.disableServing: {since: "0.31"}
    featureGates: {since: "0.32"}
    featureGates.LoggingAlphaOptions: {since: "0.37"}
    secureServing.curvePreferences: {since: "0.36"}

derived:
  # These are no `default` of the schema, since each is refused where it has no effect.
  defaults:
    interval: *interval
    replicas: *replicas
    schedule: *schedule
    lease:
      leaseDuration: *leaseDuration
      renewDeadline: *renewDeadline
      retryPeriod: *retryPeriod
      resourceLock: *resourceLock
      resourceName: *resourceName
  labels: {app.kubernetes.io/name: descheduler}

  # Under another name or major, a tag follows a fork's own numbering. The version is then unknown.
  tagged: >-
    release.pinned if options.image and options.image is matching("(.*/)?[^/:]*descheduler[^/:]*:v?0[.][^/]*")
    else none
  stated: >-
    "v" ~ options.version.lstrip("v") ~ (".0" if options.version is matching("v?[0-9]+[.][0-9]+") else "")
    if options.version else none
  version: stated or tagged or (none if options.image else release.default or release.all[0])
  image: options.image or "registry.k8s.io/descheduler/descheduler:" ~ version

  interval: options.interval or defaults.interval
  schedule: options.schedule or defaults.schedule
  replicas: defaults.replicas | int if options.replicas is none else options.replicas
  election: options.leaderElection
  elects: replicas > 1 if election.enabled is none else election.enabled
  lease: >-
    defaults.lease | merge({"resourceNamespace": options.namespace}, election)
    if elects and not options.dryRun else none

  serving: options.secureServing
  reachable: serving.port > 0 and serving.bindAddress not in ("127.0.0.1", "::1")
  secrets: load("secrets.yaml.j2") or {}

  # The policy's content is checked later, as that of any DeschedulerPolicy.
  header: {apiVersion: descheduler/v1alpha2, kind: DeschedulerPolicy}
  documents: read_yaml(options.policyFile, "DeschedulerPolicy") if options.policyFile else []
  filePolicy: documents[0] if documents | length == 1 and documents[0] is mapping else none
  defaultPlugins:
    deschedule:
      - RemovePodsViolatingInterPodAntiAffinity
      - RemovePodsViolatingNodeAffinity
      - RemovePodsViolatingNodeTaints
    balance: [RemoveDuplicates, RemovePodsViolatingTopologySpreadConstraint]
  hasFakeNodes: pools | selectattr("fake") | list != []
  inlinePolicy: load("default-policy.yaml.j2") if options.policy is none else options.policy
  policy: (filePolicy if options.policyFile else inlinePolicy) | merge(header)

  # What the policy needs rights for. An unknown release gets the rights of all releases.
  arguments: policy | values_at("profiles.*.pluginConfig.*.args")
  cachesAll: options.dryRun or not (version and release.has.cachesOnDemand)
  wantsNamespaces: arguments | values_at("*.namespaceLabelSelector") | select | list
  wantsPriorityClass: arguments | values_at("*.priorityThreshold.name") | select | list
  wantsBudgets: >-
    true in arguments | values_at("*.ignorePodsWithoutPDB")
    or "PodsWithoutPDB" in arguments | values_at("*.podProtections.extraEnabled.*")
  wantsMetrics: >-
    true in policy | values_at("metricsCollector.enabled")
    or "KubernetesMetrics" in policy | values_at("metricsProviders.*.source")
  tokenNamespaces: >-
    policy | values_at("metricsProviders.*.prometheus.authToken.secretReference.namespace") | select | list
  roles: '[] if options.clientConnection.kubeconfigSecret else load("roles.yaml.j2")'

  # The flags that take their option's value as it is.
  directFlags:
    bind-address: secureServing.bindAddress
    cert-dir: secureServing.certDir
    client-connection-burst: clientConnection.burst
    client-connection-qps: clientConnection.qps
    disable-http2-serving: http2.disableServing
    dry-run: dryRun
    enable-http2: http2.enabled
    feature-gates: featureGates
    http2-max-streams-per-connection: http2.maxStreamsPerConnection
    log-flush-frequency: logging.flushFrequency
    logging-format: logging.format
    otel-collector-endpoint: tracing.collectorEndpoint
    otel-fallback-no-op-on-error: tracing.fallbackToNoOpOnError
    otel-sample-rate: tracing.sampleRate
    otel-service-name: tracing.serviceName
    otel-trace-namespace: tracing.serviceNamespace
    permit-address-sharing: secureServing.permitAddressSharing
    permit-port-sharing: secureServing.permitPortSharing
    secure-port: secureServing.port
    tls-cipher-suites: secureServing.cipherSuites
    tls-curve-preferences: secureServing.curvePreferences
    tls-min-version: secureServing.minVersion
    v: logging.verbosity
    vmodule: logging.vmodule

# Rules about the flags' names and values are in gen/checks/programs/descheduler.py.
checks:
  # The release
  - let: {given: options.version or options.image}
    at: given
    firstOf:
      - when: not given and not release.default
        rule: needs-version
        message: the oldest known descheduler, {{ release.all[0] }}, is made for a newer Kubernetes
        hint: "set version: {{ release.all[0] }} to run it all the same"
      - when: stated and tagged and stated.split("-")[0] != tagged.split("-")[0]
        rule: conflicting-fields
        message: the image's tag says {{ tagged }}
        hint: leave version out
      - when: version and (version is before(release.all[0]) or version is since("1.0"))
        rule: needs-version
        message: "{{ version }} is not a supported descheduler"
        hint: use a v0 release from {{ release.all[0] }}
      - when: given and version and (version.split(".")[1] | int - cluster.minor) | abs > 3
        rule: descheduler-skew
        message: descheduler {{ version }} is more than three minors from Kubernetes 1.{{ cluster.minor }}
        hint: v0.N is made for Kubernetes 1.N
  - when: options.outOfTreePlugins and not options.image
    at: options.outOfTreePlugins
    rule: required-field
    message: upstream's image has no out-of-tree plugins
    hint: set image to your own build

  # The policy's file
  - when: options.policyFile
    at: options.policyFile
    firstOf:
      - when: options.policy is not none
        rule: conflicting-fields
        message: policy and policyFile are both set
        hint: keep one; null removes what an earlier layer set
      - when: filePolicy is none
        rule: invalid-value
        message: the file must hold one policy, as a mapping
      - when: (filePolicy.get("kind") or header.kind) != header.kind
        at: filePolicy.kind
        rule: invalid-value
        message: this is not a DeschedulerPolicy
        hint: policyFile takes the policy alone, with no ConfigMap around it
      - when: (filePolicy.get("apiVersion") or header.apiVersion) != header.apiVersion
        at: filePolicy.apiVersion
        rule: invalid-value
        message: the policy's format must be {{ header.apiVersion }}
        hint: >-
          each of v1alpha1's strategies becomes an entry of profiles[].pluginConfig,
          and is listed under plugins.<point>.enabled

  # The kind of workload
  - for: name, kind in [("interval", "Deployment"), ("replicas", "Deployment"), ("schedule", "CronJob")]
    when: name in options and options.kind != kind
    at: options[name]
    rule: conflicting-fields
    message: "{{ name }} is for a {{ kind }}, and the kind is {{ options.kind }}"
    hint: "set kind: {{ kind }}, or remove it; null removes what an earlier layer set"

  # Leader election
  - at: election.enabled
    firstOf:
      - when: election.enabled and options.kind != "Deployment"
        rule: conflicting-fields
        message: leader election needs an interval, which a {{ options.kind }} does not have
        hint: "remove it, or set kind: Deployment"
      - when: election.enabled and options.dryRun
        rule: ignored-setting
        message: a dry run elects no leader
        hint: remove it
      - when: not elects and replicas > 1 and not options.dryRun
        rule: conflicting-fields
        message: with no leader, all {{ replicas }} replicas would evict at once
        hint: remove it, or run one replica
      - when: not elects and election.enabled is none and election
        at: election[election | first]
        rule: ignored-setting
        message: leader election is off
        hint: set leaderElection.enabled

  # Serving
  - for: name in serving
    when: serving.port == 0 and name != "port"
    at: serving[name]
    rule: ignored-setting
    message: port 0 turns the server off
  - when: serving.certDir and serving.tlsSecret
    at: serving.certDir
    rule: ignored-setting
    message: with tlsSecret, no certificate is written
    hint: remove it
  - when: options.http2.disableServing and options.http2.enabled
    at: options.http2.disableServing
    rule: conflicting-fields
    message: http2.enabled overrides this
    hint: keep one of the two
  - when: options.http2.maxStreamsPerConnection and not options.http2.enabled
    at: options.http2.maxStreamsPerConnection
    rule: ignored-setting
    message: HTTP/2 is off
    hint: set http2.enabled
  - when: options.metrics.service and not (reachable and options.metrics.enabled)
    at: options.metrics.service
    rule: conflicting-fields
    message: the Service would reach no metrics
    hint: it needs metrics.enabled, a port above 0, and a bindAddress other than loopback

  # Tracing and logging
  - when: options.tracing
    firstOf:
      - when: not options.tracing.collectorEndpoint
        at: options.tracing[options.tracing | first]
        rule: ignored-setting
        message: tracing is off
        hint: set tracing.collectorEndpoint
      - when: options.tracing.collectorEndpoint is not matching(".*:[0-9]+")
        at: options.tracing.collectorEndpoint
        rule: invalid-value
        message: the collector's port is missing
        hint: OTLP over gRPC usually has :4317
  - when: options.logging.vmodule and options.logging.format == "json"
    at: options.logging.vmodule
    rule: conflicting-fields
    message: vmodule works only with the text format

# Rights, probes, volumes and the checks follow the options, so a flag must not go round them.
reservedFlags:
  - flags: directFlags
    when: name != "v" or options.logging.verbosity is not none
  - flags:
      client-connection-kubeconfig: clientConnection.kubeconfigSecret
      descheduling-interval: interval
      disable-metrics: metrics.enabled
      kubeconfig: clientConnection.kubeconfigSecret
      leader-elect: leaderElection.enabled
      leader-elect-lease-duration: leaderElection.leaseDuration
      leader-elect-renew-deadline: leaderElection.renewDeadline
      leader-elect-resource-lock: leaderElection.resourceLock
      leader-elect-resource-name: leaderElection.resourceName
      leader-elect-resource-namespace: leaderElection.resourceNamespace
      leader-elect-retry-period: leaderElection.retryPeriod
      otel-transport-ca-cert: tracing.caSecret
      policy-config-file: policy or policyFile
      tls-cert-file: secureServing.tlsSecret
      tls-private-key-file: secureServing.tlsSecret
      tls-sni-cert-key: secureServing.sniCertificates

outputs:
  - template: manifests.yaml.j2

apiVersion: genmanifests/v1
kind: Addon
description: The descheduler, which evicts pods so that the scheduler can place them better.
kubernetes: {since: "1.22"}  # it evicts through policy/v1
workload: true
hashesJobNames: true
imports: {policy: eviction-policy}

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
      description: The release, which decides the fields, flags and rights. With image, the release that it was built from.
      x-default: the image's tag, or with no image the newest known release not above the cluster's minor
      type: string
      format: version
    kind:
      description: A Deployment runs a cycle each interval, a CronJob one on each schedule, and a Job one in all.
      default: Deployment
      type: string
      title: a kind of workload for the descheduler
      enum: [Deployment, CronJob, Job]
    interval:
      description: "Deployment: the time between cycles."
      x-default: 5m
      type: string
      format: duration
    replicas:
      description: "Deployment: how many pods. Several elect a leader."
      x-default: "1"
      type: integer
      format: int32
      minimum: 0
    schedule:
      description: "CronJob: when to run, in cron's syntax."
      x-default: every five minutes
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
        AllAlpha: {description: Sets all alpha gates., x-default: "false", type: boolean}
        AllBeta: {description: Sets all beta gates., x-default: "false", type: boolean}
    clientConnection:
      description: The connection to the API server.
      default: {}
      type: object
      properties:
        qps: {description: Requests a second. It needs burst., x-default: "5", type: number}
        burst: {description: Requests in a burst., x-default: "10", type: integer, format: int32, minimum: 0}
        kubeconfigSecret:
          description: A kubeconfig to use in place of the ServiceAccount, which then gets no rights.
          x-default: none
          type: object
          required: [name]
          properties:
            name: &secretName {description: A Secret in the addon's namespace., x-default: required, type: string, format: dns-subdomain}
            key: &secretKey {description: The key that holds the file., default: kubeconfig, type: string, title: a Secret's key, pattern: '^[A-Za-z0-9._-]+$'}
    leaderElection:
      description: "Deployment: the election of the one pod that evicts."
      default: {}
      type: object
      properties:
        enabled: {description: Elects a leader., x-default: true with several replicas, type: boolean}
        leaseDuration: {description: How long others wait for a silent leader., x-default: 137s, type: string, format: duration}
        renewDeadline: {description: How long the leader tries to renew. It is below leaseDuration., x-default: 107s, type: string, format: duration}
        retryPeriod: {description: The time between tries. renewDeadline is above 1.2 times this., x-default: 26s, type: string, format: duration}
        resourceLock: {description: The kind of lock., x-default: leases, type: string, title: a kind of lock, enum: [leases]}
        resourceName: {description: The Lease's name., x-default: descheduler, type: string, format: dns-subdomain}
        resourceNamespace: {description: The Lease's namespace., x-default: the addon's namespace, type: string, format: dns-label}
    secureServing:
      description: The HTTPS server of /healthz and /metrics.
      default: {}
      type: object
      properties:
        port: {description: "The port. From descheduler 0.34, 0 turns the server and the probes off.", default: 10258, type: integer, minimum: 0, maximum: 65535}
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
          x-default: it stays in memory
          type: string
          format: absolute-path
        sniCertificates:
          description: Certificates for clients that ask for a name.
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
              TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA, TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256,
              TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA, TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
              TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305, TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, TLS_ECDHE_RSA_WITH_RC4_128_SHA,
              TLS_RSA_WITH_3DES_EDE_CBC_SHA, TLS_RSA_WITH_AES_128_CBC_SHA, TLS_RSA_WITH_AES_128_CBC_SHA256,
              TLS_RSA_WITH_AES_128_GCM_SHA256, TLS_RSA_WITH_AES_256_CBC_SHA, TLS_RSA_WITH_AES_256_GCM_SHA384,
              TLS_RSA_WITH_RC4_128_SHA]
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
        disableServing: {description: The server library's own switch. enabled overrides it. From descheduler 0.31., x-default: "false", type: boolean}
        maxStreamsPerConnection: {description: The most streams on one connection., x-default: Go's, type: integer, minimum: 0}
    metrics:
      description: Prometheus metrics.
      default: {}
      type: object
      properties:
        enabled: {description: Serves /metrics., default: true, type: boolean}
        service: {description: "Adds the headless Service descheduler-metrics, to scrape each pod.", default: false, type: boolean}
    tracing:
      description: OpenTelemetry tracing.
      default: {}
      type: object
      properties:
        collectorEndpoint: {description: "The collector's gRPC address, as host:port. It turns tracing on.", x-default: none, type: string, format: endpoint}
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
        fallbackToNoOpOnError: {description: Runs on without tracing if that cannot start., x-default: "false", type: boolean}
    logging:
      description: The log.
      default: {}
      type: object
      properties:
        verbosity: {description: The level of detail. Evictions show from 1., x-default: "0", type: integer, format: int32, minimum: 0}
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
    description: The descheduler's release is more than three minors from the cluster's, which upstream does not support.
  descheduler-flag:
    severity: error
    description: extraArgs holds a flag that upstream's descheduler refuses at start.
  descheduler-idle:
    severity: warning
    description: The descheduler has too few nodes or too few cycles to show any eviction.
  descheduler-fake-nodes:
    severity: warning
    description: The descheduler's policy takes in fake nodes, which look underused and so cause evictions from real ones.

outputs:
  - template: manifests.yaml.j2

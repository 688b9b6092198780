apiVersion: genmanifests/v1
kind: Addon
description: LBEX, an nginx TCP and UDP load balancer that watches nodes, and the Services that it serves.
workload: true

options:
  required: [image]
  x-hints:
    kubeconfig: put the file in a Secret, and name that in kubeconfigSecret
    requirePort: it is always on, since LBEX serves no Service without it
  properties:
    image:
      description: LBEX is unmaintained and its published image may be gone, so name your own build or copy of 0.1.12.
      x-default: required
    resources:
      default:
        requests: {cpu: 100m, memory: 128Mi}
    kind:
      description: >-
        A Deployment runs on as many nodes as it has replicas. A DaemonSet runs on every node that matches nodeSelector.
      default: Deployment
      type: string
      title: a kind of workload
      enum: [Deployment, DaemonSet]
    replicas:
      description: How many pods a Deployment has. They are independent of each other.
      x-default: &replicas "1"
      type: integer
      minimum: 0
      maximum: 2147483647
    hostNetwork:
      description: >-
        Listens on the node's addresses, one pod to a node. Without it, LBEX can be reached only on the pod
        network.
      default: true
      type: boolean
    serviceName:
      description: Serves only the Services of this name, in any namespace.
      x-default: all names
      $ref: "#/$defs/serviceName"
    servicePool:
      description: Serves the Services in this LBEX service pool, and those that are in no pool.
      x-default: none
      $ref: "#/$defs/servicePool"
    strictAffinity:
      description: Serves only the Services whose pool is servicePool.
      default: false
      type: boolean
    antiAffinity:
      description: Serves only the Services whose pool is not servicePool.
      default: false
      type: boolean
    healthCheck:
      description: Answers HTTP on healthPort. Without it the pods have no probes.
      default: true
      type: boolean
    healthPort:
      description: The TCP port of the health check.
      default: 7331
      $ref: "#/$defs/port"
    proxy:
      description: The URL of a kubectl proxy, through which to reach the API server.
      x-default: none
      type: string
      title: a URL such as http://127.0.0.1:8001
      pattern: '^https?://[A-Za-z0-9.:\[\]-]+(/[A-Za-z0-9._~%/-]*)?$'
    kubeconfigSecret:
      description: >-
        A Secret with the key kubeconfig, which is mounted and passed to --kubeconfig. The ServiceAccount then has no
        RBAC permissions and no token.
      x-default: none
      type: string
      format: dns-subdomain
    verbosity:
      description: The log level.
      x-default: "0"
      type: integer
      minimum: 0
      maximum: 2147483647
    services:
      description: Services to render, with the annotations that make LBEX serve them.
      default: []
      type: array
      items: {$ref: "#/$defs/service"}
  $defs:
    port: {type: integer, minimum: 1, maximum: 65535}
    servicePool: {type: string, format: label-value, minLength: 1}
    serviceName:
      type: string
      title: a Service's name, of at most 63 lower-case letters, digits and inner dashes, with a letter first
      pattern: '^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$'
    service:
      type: object
      required: [name, selector, ports]
      x-hints:
        clusterIP: LBEX ignores headless Services; set a fixed address with a patch
        host: LBEX does nothing with it
        method: it belongs to least_time, which only the commercial nginx has
      properties:
        name:
          description: The Service's name.
          x-default: required
          $ref: "#/$defs/serviceName"
        namespace:
          description: The namespace of the Service and its pods. LBEX ignores kube-system.
          default: default
          type: string
          format: dns-label
        labels:
          description: The Service's labels.
          x-default: none
          $ref: "#/$defs/labels"
        annotations:
          description: Annotations besides those of LBEX.
          default: {}
          $ref: "#/$defs/annotations"
        selector:
          description: The labels of the pods behind the Service. LBEX crashes on Endpoints that are written by hand.
          x-default: required
          $ref: "#/$defs/labels"
          minProperties: 1
        type:
          description: The Service's type.
          x-default: NodePort with node upstreams, else ClusterIP
          type: string
          title: a type of Service that LBEX serves
          enum: [ClusterIP, NodePort, LoadBalancer]
        ports:
          description: The Service's ports. LBEX opens a listener for each.
          x-default: required
          type: array
          minItems: 1
          items: {$ref: "#/$defs/servicePort"}
        upstreamType:
          description: >-
            Where LBEX sends connections: to nodes at the nodePort, straight to pods, or to the Service's address.
          default: node
          type: string
          title: an upstream type
          enum: [node, pod, cluster-ip]
        algorithm:
          description: How nginx chooses an upstream.
          x-default: round_robin
          type: string
          title: an algorithm that LBEX can run
          enum: [round_robin, least_conn]
          x-hints:
            least_time: >-
              only the commercial nginx has it, and this one would stop reloading for all Services; use
              least_conn
        nodeSet:
          description: >-
            Node upstreams: `host` uses the nodes that run a backend pod. `all` uses every node, including NotReady and
            fake ones.
          x-default: host
          type: string
          title: a node set
          enum: [host, all]
        nodeAddressType:
          description: "Node upstreams: which of a node's addresses to use."
          x-default: internal
          type: string
          title: an address type
          enum: [internal, external]
        servicePool:
          description: The LBEX service pool that the Service is in.
          x-default: none
          $ref: "#/$defs/servicePool"
        passthrough:
          description: >-
            Keeps the client's address, so replies must be routed back through LBEX. It gives the pods
            NET_ADMIN.
          default: false
          type: boolean
        resolver:
          description: A DNS server for nginx. All Services share it, so only one may name it.
          x-default: none
          type: string
          format: ip
    servicePort:
      type: object
      required: [name, port]
      properties:
        name:
          description: The port's name. LBEX ignores a port that has no name.
          x-default: required
          type: string
          format: dns-label
        port:
          description: The Service's own port.
          x-default: required
          $ref: "#/$defs/port"
        listenPort:
          description: The port on which LBEX listens.
          x-default: the same as port
          $ref: "#/$defs/port"
        targetPort:
          description: The pods' port, as a number. A name works only if it is the same as this port's name.
          x-default: the same as port
          type: [integer, string]
          minimum: 1
          maximum: 65535
        nodePort:
          description: The port on each node.
          x-default: one that the API server picks
          $ref: "#/$defs/port"
        protocol:
          description: The port's protocol.
          default: TCP
          type: string
          title: a protocol that LBEX proxies
          enum: [TCP, UDP]
          x-hints:
            SCTP: LBEX would treat it as TCP

releases:
  program: LBEX
  features:
    portAnnotations: {since: 0.1.7}
    passthrough: {since: 0.1.11}

derived:
  labels: {app.kubernetes.io/name: lbex}
  arguments: load("flags.yaml.j2") | flags + options.extraArgs | flags
  defaults: {replicas: *replicas}
  replicas: defaults.replicas | int if options.replicas is none else options.replicas
  passingThrough: options.services | selectattr("passthrough") | list
  serviceTypes: {node: NodePort, pod: ClusterIP, cluster-ip: ClusterIP}

# What LBEX would make of the rendered flags and Services is checked in gen/checks/programs/lbex.
checks:
  - when: not release.has.portAnnotations
    at: options.image
    rule: needs-version
    message: LBEX {{ release.version }} does not read the annotations that name its ports
    hint: use 0.1.12
  - for: service in passingThrough
    when: release.has.portAnnotations and not release.has.passthrough
    at: service.passthrough
    rule: needs-version
    message: LBEX {{ release.version }} has no passthrough
    hint: use 0.1.12
  - when: options.kind == "DaemonSet" and options.replicas is not none
    at: options.replicas
    rule: conflicting-fields
    message: a DaemonSet has no replicas
    hint: choose its nodes with nodeSelector
  - when: options.strictAffinity and options.antiAffinity
    at: options.antiAffinity
    rule: ignored-setting
    message: LBEX ignores antiAffinity when strictAffinity is on
    hint: keep one of the two
  - when: options.proxy and options.kubeconfigSecret
    at: options.kubeconfigSecret
    rule: ignored-setting
    message: LBEX ignores its kubeconfig when it has a proxy
    hint: keep one of the two
  - for:
      - name, namesakes in options.services | groupby("name")
      - home, copies in namesakes | groupby("namespace")
      - service in copies[1:]
    at: service.name
    rule: duplicate-entry
    message: the Service {{ home }}/{{ name }} stands twice
    hint: list all its ports in one entry
  - for:
      - service in options.services
      - protocol, ports in service.ports | groupby("protocol")
      - number, copies in ports | groupby("port")
      - port in copies[1:]
    at: port.port
    rule: duplicate-entry
    message: this Service has the port {{ number }}/{{ protocol }} twice
    hint: give each its own number
  - for: [service in options.services, key in service.annotations]
    when: key is matching("kubernetes[.]io/loadbalancer-class|loadbalancer(-port)?[.]lbex/.*")
    at: key
    rule: conflicting-fields
    message: the addon writes the annotations of LBEX itself
    hint: use the Service's options, such as upstreamType, or a port's listenPort

reservedFlags:
  - flags:
      service-name: serviceName
      service-pool: servicePool
      strict-affinity: strictAffinity
      anti-affinity: antiAffinity
      health-check: healthCheck
      health-port: healthPort
      proxy: proxy
      kubeconfig: kubeconfigSecret
      v: verbosity
    message: --{{ name }} has an option, which the probes and checks follow

outputs:
  - template: manifests.yaml.j2
  - template: services.yaml.j2

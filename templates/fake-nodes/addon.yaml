apiVersion: genmanifests/v1
kind: Addon
description: A Node object for each fake node, and a controller that keeps them Ready and runs their pods.
enabledFor: {fake: true}
workload: true

options:
  properties:
    image:
      x-default: ghcr.io/wzshiming/fake-kubelet/fake-kubelet:v0.8.0, or registry.k8s.io/kwok/kwok:v0.8.0
    resources:
      default:
        requests: {cpu: 100m, memory: 128Mi}
    controller:
      description: The program that plays the kubelets.
      default: fake-kubelet
      type: string
      title: a controller
      enum: [fake-kubelet, kwok]
    cidr:
      description: >-
        The range of fake pods' addresses, from the address as written. Make it large enough for all of them:
        the controller runs past its end without a word. The default is reserved for benchmarks.
      default: 198.18.0.1/15
      type: string
      format: cidr
    nodeIP:
      description: The address that all fake nodes report.
      x-default: that of the controller's pod
      type: string
      format: ip
    takeOverLabelsSelector:
      description: "fake-kubelet: the nodes to manage. It must select those of every fake pool."
      x-default: genmanifests/fake=true
      type: string
      format: selector
    takeOverAll:
      description: "fake-kubelet: manages every node, real ones too, whatever the selector says."
      x-default: "false"
      type: boolean
    podCustomStatusAnnotationSelector:
      description: "fake-kubelet: the status of pods whose annotations match is left alone."
      x-default: fake=custom
      type: string
      format: selector
    nodeTemplate:
      description: "fake-kubelet: the Go template of a Node that it creates itself, when extraArgs ask for one."
      x-default: the built-in one
      $ref: "#/$defs/goTemplate"
    nodeInitializationTemplate:
      description: "fake-kubelet: the Go template of a Node's first status."
      x-default: the built-in one
      $ref: "#/$defs/goTemplate"
    nodeHeartbeatTemplate:
      description: "fake-kubelet: the Go template of the status that a Node gets every 30 seconds."
      x-default: the built-in one
      $ref: "#/$defs/goTemplate"
    podStatusTemplate:
      description: "fake-kubelet: the Go template of a Pod's status."
      x-default: the built-in one
      $ref: "#/$defs/goTemplate"
    stages:
      description: >-
        kwok: Stages by name, each with its spec. A new name adds a Stage, a built-in name replaces that Stage
        whole, and false removes it.
      x-default: node-ready, pod-run, pod-recover, pod-complete and pod-delete
      type: object
      propertyNames: {format: dns-subdomain}
      additionalProperties:
        anyOf:
          - $ref: "#/$defs/Stage"
          - {type: boolean, const: false, title: a Stage or false}
    manageNodesWithLabelSelector:
      description: "kwok: the nodes to manage, by label. It must select those of every fake pool."
      x-default: genmanifests/fake=true, unless nodes are chosen in another way
      type: string
      format: selector
    manageNodesWithAnnotationSelector:
      description: "kwok: the nodes to manage, by annotation. With a label selector too, both must match."
      x-default: none
      type: string
      format: selector
    manageAllNodes:
      description: "kwok: manages every node, real ones too. It excludes the selectors."
      x-default: "false"
      type: boolean
    nodeLeaseDurationSeconds:
      description: "kwok: how long a node's Lease lasts. It is renewed four times in that span."
      x-default: "40"
      type: integer
      format: int32
      minimum: 1
    nodeLeaseParallelism:
      description: "kwok: how many Leases are renewed at once. Raise it for thousands of nodes."
      x-default: "4"
      $ref: "#/$defs/workers"
    nodePlayStageParallelism:
      description: "kwok: how many nodes' Stages are played at once."
      x-default: "4"
      $ref: "#/$defs/workers"
    podPlayStageParallelism:
      description: "kwok: how many pods' Stages are played at once."
      x-default: "4"
      $ref: "#/$defs/workers"
    podsOnNodeSyncParallelism:
      description: "kwok, from 0.7: of how many newly adopted nodes the pods are listed at once."
      x-default: "1"
      $ref: "#/$defs/workers"
    enableProfilingHandler:
      description: "kwok: serves /debug/pprof/ and the other debugging handlers on port 10247, with no login."
      x-default: "false"
      type: boolean
    logLevel:
      description: "kwok: the least severe messages to log."
      x-default: INFO
      type: string
      title: a log level
      enum: [DEBUG, INFO, WARN, ERROR]
    tracing:
      description: "kwok, from 0.7: sends traces to an OpenTelemetry collector."
      x-default: none
      type: object
      required: [endpoint]
      properties:
        endpoint:
          description: The collector's gRPC address, as host:port.
          x-default: required
          type: string
          format: endpoint
        samplingRatePerMillion:
          description: How many of a million spans are sampled.
          x-default: "0, which follows the caller's decision"
          type: integer
          minimum: 0
          maximum: 1000000
  $defs:
    goTemplate: {type: string, minLength: 1, format: go-template}
    workers: {type: integer, format: int32, minimum: 1}

outputs:
  - template: manifests.yaml.j2

rules:
  adopts-real-nodes:
    severity: warning
    description: >-
      The fake nodes' controller would manage real nodes too. It would overwrite their status and that of
      their pods, and remove pods that are being deleted before they have stopped.
  stage-needs-rights:
    severity: warning
    description: >-
      A Stage plays a kind other than Node and Pod, applies other objects or impersonates a user. KWOK's
      ClusterRole does not follow that: grant the rights yourself, then waive this rule.
  fake-cidr-overlap:
    severity: warning
    description: Fake pods' addresses are in the pod or service subnet, so a Service could send their traffic to a real pod.

apiVersion: genmanifests/v1
kind: Addon
description: A Node object for each fake node, and a controller that keeps them Ready and runs their pods.
enabledFor: {fake: true}
workload: true
imports: {taint: fake-taint}

options:
  properties:
    image:
      x-default: the controller's own, which genmanifests images prints
    resources:
      default:
        requests: {cpu: 100m, memory: 128Mi}
    controller:
      description: The program that simulates the kubelets.
      default: fake-kubelet
      type: string
      title: a controller
      enum: [fake-kubelet, kwok]
    taint:
      description: >-
        Set it to false to leave the controller's taint off the fake nodes, so that workloads need no toleration. Do
        that only in a cluster for simulation, because a pod on a fake node is reported as running but runs nowhere.
      default: true
      type: boolean
    deviceClasses:
      description: >-
        Renders a DeviceClass for each driver in the pools' devices, named after it. Set false where the real
        driver brings its own.
      default: true
      type: boolean
    cidr:
      description: >-
        The address range for fake pods, starting at the address as written. Make it large enough for all pods, because
        the controller silently runs past its end. The default is a range that is reserved for benchmarks.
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
      x-default: &takeOverLabelsSelector genmanifests/fake=true
      type: string
      format: selector
    takeOverAll:
      description: "fake-kubelet: manages every node, real ones too, whatever the selector says."
      x-default: "false"
      type: boolean
    podCustomStatusAnnotationSelector:
      description: "fake-kubelet: the status of pods whose annotations match is left alone."
      x-default: &podCustomStatusAnnotationSelector fake=custom
      type: string
      format: selector
    nodeTemplate:
      description: "fake-kubelet: the Go template of a Node that it creates itself, when extraArgs ask for one."
      x-default: one with the label genmanifests/fake
      $ref: "#/$defs/goTemplate"
    nodeInitializationTemplate:
      description: "fake-kubelet: the Go template of a Node's first status."
      x-default: one that restores its capacity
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
      x-default: node-ready, node-capacity, pod-run, pod-recover, pod-complete and pod-delete
      type: object
      propertyNames: {format: dns-subdomain}
      additionalProperties:
        anyOf:
          - $ref: "#/$defs/Stage"
          - {type: boolean, const: false, title: a Stage or false}
    manageNodesWithLabelSelector:
      description: "kwok: the nodes to manage, by label. It must select those of every fake pool."
      x-default: the value of takeOverLabelsSelector, unless nodes are chosen in another way
      type: string
      format: selector
    manageNodesWithAnnotationSelector:
      description: "kwok: the nodes to manage, by annotation. With a label selector too, both must match."
      x-default: none
      type: string
      format: selector
    manageAllNodes:
      description: "kwok: manages every node, real ones too. It cannot be combined with the selectors."
      x-default: "false"
      type: boolean
    nodeLeaseDurationSeconds:
      description: "kwok: how long a node's Lease lasts. It is renewed four times in that span."
      x-default: &nodeLeaseDurationSeconds 40
      type: integer
      format: int32
      minimum: 1
    nodeLeaseParallelism:
      description: "kwok: how many Leases are renewed at once. Raise it for thousands of nodes."
      x-default: &nodeLeaseParallelism 4
      $ref: "#/$defs/workers"
    nodePlayStageParallelism:
      description: "kwok: how many nodes' Stages are played at once."
      x-default: &nodePlayStageParallelism 4
      $ref: "#/$defs/workers"
    podPlayStageParallelism:
      description: "kwok: how many pods' Stages are played at once."
      x-default: &podPlayStageParallelism 4
      $ref: "#/$defs/workers"
    podsOnNodeSyncParallelism:
      description: "kwok, from 0.7: how many newly adopted nodes have their pods listed at once."
      x-default: &podsOnNodeSyncParallelism 1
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

releases:
  program: KWOK
  running: kwokRelease
  features:
    builtInStages: {since: "0.4"}
    syncAndTracing: {since: "0.7"}

derived:
  controllers:
    fake-kubelet:
      image: ghcr.io/wzshiming/fake-kubelet/fake-kubelet:v0.8.0
      labels: {type: fake-kubelet}
      annotations: {}
      taint: {key: fake-kubelet/provider, value: fake, effect: NoSchedule}
      options: [takeOverLabelsSelector, takeOverAll, podCustomStatusAnnotationSelector, nodeTemplate,
        nodeInitializationTemplate, nodeHeartbeatTemplate, podStatusTemplate]
    kwok:
      image: registry.k8s.io/kwok/kwok:v0.8.0
      labels: {type: kwok}
      annotations: {kwok.x-k8s.io/node: fake}
      taint: {key: kwok.x-k8s.io/node, value: fake, effect: NoSchedule}
      options: [stages, manageNodesWithLabelSelector, manageNodesWithAnnotationSelector, manageAllNodes,
        nodeLeaseDurationSeconds, nodeLeaseParallelism, nodePlayStageParallelism, podPlayStageParallelism,
        podsOnNodeSyncParallelism, enableProfilingHandler, logLevel, tracing]
  controller: controllers[options.controller]
  image: options.image or controller.image
  extraFlags: options.extraArgs | flags
  # The schema cannot fill these in: an option that is set is refused with the other controller.
  defaults:
    takeOverLabelsSelector: *takeOverLabelsSelector
    podCustomStatusAnnotationSelector: *podCustomStatusAnnotationSelector
    nodeLeaseDurationSeconds: *nodeLeaseDurationSeconds
    nodeLeaseParallelism: *nodeLeaseParallelism
    nodePlayStageParallelism: *nodePlayStageParallelism
    podPlayStageParallelism: *podPlayStageParallelism
    podsOnNodeSyncParallelism: *podsOnNodeSyncParallelism
  settings: defaults | merge(options)

  # fake-kubelet
  creatingFlags: [node-name, "n", generate-node-name]
  createsNodes: extraFlags | map("flag_name") | select("in", creatingFlags) | list

  # KWOK
  isKwok: options.controller == "kwok"
  kwokRelease: (isKwok and image | image_version) or controllers.kwok.image | image_version
  chosenOtherwise: options.manageAllNodes or options.manageNodesWithAnnotationSelector
  labelSelector: >-
    options.manageNodesWithLabelSelector or ("" if chosenOtherwise else defaults.takeOverLabelsSelector)
  builtInStages: load("kwok-stages.yaml.j2") if isKwok else {}
  ownStages: (isKwok and options.stages) or {}
  namedStages: dict(builtInStages, **ownStages)
  stages: dict(namedStages | items | selectattr(1))  # false removes one
  played: {Node: nodes, Pod: pods}
  steps: (isKwok and load("kwok-steps.yaml.j2")) or []
  rights: load("kwok-rights.yaml.j2") if isKwok else []

  # Nodes
  usualCapacity: {cpu: "32", memory: 256Gi, pods: "110"}
  blankInfo: {bootID: "", containerRuntimeVersion: "", kernelVersion: "", kubeProxyVersion: "", machineID: "",
    osImage: "", systemUUID: ""}
  # Before 1.25 kubectl validates by the server's schema, which requires these too.
  requiredInfo: blankInfo if cluster.kubernetesVersion is before("1.25") else none

derivedForPools:
  fakeInfo: >-
    {"architecture": pool.labels.get("kubernetes.io/arch", "amd64"),
    "operatingSystem": pool.labels.get("kubernetes.io/os", "linux"),
    "kubeletVersion": cluster.kubernetesVersion} | merge(requiredInfo, pool.nodeInfo)
  fakeLabels: >-
    {"kubernetes.io/arch": pool.fakeInfo.architecture, "kubernetes.io/os": pool.fakeInfo.operatingSystem}
    | merge(controller.labels, pool.roleLabels, pool.nodeLabels)
  fakeAnnotations: controller.annotations | merge(pool.annotations) or none
  fakeTaints: >-
    ([controller.taint] + pool.nodeTaints | reject("eq", controller.taint) | list)
    if options.taint else (pool.nodeTaints or none)
  fakeCapacity: usualCapacity | merge(pool.allocatable, pool.capacity, pool.extendedResources)
  fakeAllocatable: pool.fakeCapacity | merge(pool.allocatable)

checks:
  - for:
      - other in controllers if other != options.controller
      - name in options if name in controllers[other].options
    at: name
    rule: conflicting-fields
    message: "{{ name }} is an option of {{ other }}, but the controller is {{ options.controller }}"
    hint: "leave it out, or set controller: {{ other }}"
  - for: subnet in cluster.networking.podSubnets + cluster.networking.serviceSubnets
    when: options.cidr is overlapping(subnet)
    at: options.cidr
    rule: fake-cidr-overlap
    message: fake pods would get addresses from {{ options.cidr }}, which overlaps the cluster's {{ subnet }}
    hint: set cidr to a range that nothing real uses
  - when: not release.has.builtInStages
    at: options.image
    rule: needs-version
    message: the built-in Stages need KWOK 0.4 or newer
  - for: name in options if name in ["podsOnNodeSyncParallelism", "tracing"]
    when: not release.has.syncAndTracing
    at: name
    rule: needs-version
    message: "{{ name }} needs KWOK 0.7 or newer, and the image is {{ kwokRelease }}"
  - for: name, stage in ownStages | items
    at: name
    firstOf:
      - when: stage is none
        rule: required-field
        message: the Stage {{ name }} is empty
        hint: give it a spec, or write false to remove it
      - when: stage is false and name not in builtInStages
        rule: ignored-setting
        message: there is no built-in Stage {{ name }} to remove
        hint: "{{ name | choices_hint(builtInStages | list) }}"
      - when: stage and (stage.metadata or {}).get("name", name) != name
        at: stage.metadata.name
        rule: conflicting-fields
        message: this Stage is already named {{ name }} by its key
        hint: leave this name out
  - for: step in steps if not step.resource
    at: step.kind
    rule: stage-needs-rights
    message: KWOK's ClusterRole does not let it watch or change the kind {{ step.kind }}
    hint: &grant grant that with a patch on the ClusterRole kwok, then waive this rule
  - for: [step in steps, 'patch in step.get("patches") or []']
    when: patch and patch.get("impersonation")
    at: patch.get("impersonation")
    rule: stage-needs-rights
    message: KWOK's ClusterRole does not let it impersonate a user
    hint: *grant
  - for: step in steps if step.does.get("apply")
    at: step.does.get("apply")
    rule: stage-needs-rights
    message: KWOK's ClusterRole does not let it write what this template gives
    hint: *grant

outputs:
  - template: manifests.yaml.j2
  - template: nodes.yaml.j2
  - template: devices.yaml.j2

rules:
  stage-needs-rights:
    severity: warning
    description: >-
      A Stage acts on a kind other than Node and Pod, applies other objects or impersonates a user. KWOK's ClusterRole
      does not allow that, so grant the permissions yourself and then waive this rule.
  fake-cidr-overlap:
    severity: warning
    description: Fake pods' addresses are in the pod or service subnet, so a Service could send their traffic to a real pod.

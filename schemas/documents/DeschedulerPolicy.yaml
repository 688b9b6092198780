# Ranges count descheduler releases. Rules that span fields are in gen/checks/documents/descheduler_policy.
x-program: descheduler
description: What the descheduler evicts, in its v1alpha2 format.

x-parts:
  - &bool {type: boolean}
  - &count {type: integer, minimum: 0}
  - &strings {type: array, items: {type: string}}
  - &exitCodes {type: array, items: {type: integer, format: int32}}
  - &includeOrExclude {type: object, properties: {include: *strings, exclude: *strings}}
  - &taints
    type: array
    items: {type: string, title: "key or key=value, with no effect", pattern: '^[^:\s]+$'}
  - &percentages
    type: object
    minProperties: 1
    additionalProperties: {type: number, minimum: 0, maximum: 100}
  - &source {type: string, title: a source of metrics, enum: [KubernetesMetrics, Prometheus]}
  - &labelSelector
    type: object
    properties:
      matchLabels:
        type: object
        propertyNames: {format: label-key}
        additionalProperties: {type: string, format: label-value}
      matchExpressions:
        type: array
        items:
          type: object
          required: [key, operator]
          properties:
            key: {type: string, format: label-key}
            operator: {type: string, title: a selector's operator, enum: [In, NotIn, Exists, DoesNotExist]}
            values: {type: array, items: {type: string, format: label-value}}
  - &scope {namespaces: *includeOrExclude, labelSelector: *labelSelector}
  - &utilization
    thresholds: *percentages
    numberOfNodes: {type: integer}
    evictableNamespaces:
      type: object
      properties:
        exclude: *strings
        include: {description: It must be empty., <<: *strings}
  - &point
    type: object
    properties:
      enabled: {description: The plugins to run., <<: *strings}
      disabled: {description: It has no effect., <<: *strings}

# Each plugin's extension points and arguments. `needs` are the arguments that must not be empty.
x-plugins:
  DefaultEvictor:
    points: [filter, preevictionfilter]
    properties: &DefaultEvictor
      nodeSelector: {type: string, format: selector}
      labelSelector: *labelSelector
      namespaceLabelSelector: {x-since: "0.35", <<: *labelSelector}
      nodeFit: *bool
      priorityThreshold:
        type: object
        properties:
          value: {type: integer, format: int32, maximum: 2000000000}
          name: {type: string}
      evictLocalStoragePods: *bool
      evictSystemCriticalPods: *bool
      evictFailedBarePods: *bool
      evictDaemonSetPods: {x-since: "0.30", <<: *bool}
      ignorePvcPods: *bool
      ignorePodsWithoutPDB: {x-since: "0.32", <<: *bool}
      minReplicas: {x-since: "0.30", <<: *count}
      minPodAge: {x-since: "0.31", type: string, format: duration}
      noEvictionPolicy: {x-since: "0.34", type: string, title: a no-eviction policy, enum: [Preferred, Mandatory]}
      podProtections:
        x-since: "0.34"
        type: object
        properties:
          defaultDisabled:
            type: array
            uniqueItems: true
            items:
              type: string
              title: a protection that is on by default
              enum: [PodsWithLocalStorage, DaemonSetPods, SystemCriticalPods, FailedBarePods]
          extraEnabled:
            type: array
            uniqueItems: true
            items:
              type: string
              title: a protection that is off by default
              enum: [PodsWithPVC, PodsWithoutPDB, PodsWithResourceClaims]
          config:
            x-since: "0.35"
            type: object
            properties:
              PodsWithPVC:
                type: object
                properties:
                  protectedStorageClasses:
                    type: array
                    items: {type: object, required: [name], properties: {name: {type: string, minLength: 1}}}
  RemoveDuplicates:
    points: [balance]
    properties: {namespaces: *includeOrExclude, excludeOwnerKinds: *strings}
  LowNodeUtilization:
    points: [balance]
    needs: [thresholds, targetThresholds]
    x-hints: &onlyEvictable {namespaces: use evictableNamespaces.exclude}
    properties: &LowNodeUtilization
      <<: *utilization
      targetThresholds: *percentages
      useDeviationThresholds: *bool
      evictionLimits: {x-since: "0.33", type: object, properties: {node: *count}}
      metricsUtilization:
        x-since: "0.32"
        type: object
        properties:
          metricsServer: *bool
          source: {x-since: "0.33", <<: *source}
          prometheus: {x-since: "0.33", type: object, properties: {query: {type: string}}}
  HighNodeUtilization:
    points: [balance]
    needs: [thresholds]
    x-hints: *onlyEvictable
    properties: &HighNodeUtilization
      <<: *utilization
      evictionModes:
        x-since: "0.33"
        type: array
        items: {type: string, title: an eviction mode, enum: [OnlyThresholdingResources]}
      metricsUtilization: {x-since: "0.32", x-until: "0.32", type: object, properties: {metricsServer: *bool}}
  RemovePodsViolatingTopologySpreadConstraint:
    points: [balance]
    properties: &TopologySpread
      <<: *scope
      constraints:
        type: array
        items: {type: string, title: a kind of constraint, enum: [DoNotSchedule, ScheduleAnyway]}
      topologyBalanceNodeFit: *bool
  RemovePodsViolatingInterPodAntiAffinity:
    points: [deschedule]
    properties: *scope
  RemovePodsViolatingNodeAffinity:
    points: [deschedule]
    needs: [nodeAffinityType]
    properties: &NodeAffinity
      <<: *scope
      nodeAffinityType:
        type: array
        items:
          type: string
          title: a type of node affinity
          enum: [requiredDuringSchedulingIgnoredDuringExecution, preferredDuringSchedulingIgnoredDuringExecution]
  RemovePodsViolatingNodeTaints:
    points: [deschedule]
    properties: &NodeTaints
      <<: *scope
      includePreferNoSchedule: *bool
      excludedTaints: *taints
      includedTaints: {x-since: "0.30", <<: *taints}
  RemovePodsHavingTooManyRestarts:
    points: [deschedule]
    needs: [podRestartThreshold]
    properties: &TooManyRestarts
      <<: *scope
      podRestartThreshold: {type: integer, format: int32, minimum: 1}
      includingInitContainers: *bool
      states: {type: array, items: {type: string, title: a state of a restarting pod, enum: [Running, CrashLoopBackOff]}}
  RemoveFailedPods:
    points: [deschedule]
    properties: &FailedPods
      <<: *scope
      excludeOwnerKinds: *strings
      reasons: *strings
      minPodLifetimeSeconds: *count
      includingInitContainers: *bool
      exitCodes: {x-since: "0.30", <<: *exitCodes}
  PodLifeTime:
    points: [deschedule]
    states:
      - names: [Running, Pending, PodInitializing, ContainerCreating, ImagePullBackOff]
      - x-since: "0.30"
        names: [Unknown, NodeAffinity, NodeLost, Shutdown, UnexpectedAdmissionError, CrashLoopBackOff,
          CreateContainerConfigError, ErrImagePull, CreateContainerError, InvalidImageName]
      - x-since: "0.34"
        names: [Succeeded, Failed]
      - x-since: 0.35.1
        names: [OOMKilled, Error, Completed, DeadlineExceeded, Evicted, ContainerCannotRun, StartError]
    properties: &PodLifeTime
      <<: *scope
      maxPodLifeTimeSeconds: *count
      states: *strings
      includingInitContainers: {x-since: "0.31", <<: *bool}
      includingEphemeralContainers: {x-since: "0.31", <<: *bool}
      ownerKinds: {x-since: 0.35.1, <<: *includeOrExclude}
      exitCodes: {x-since: 0.35.1, <<: *exitCodes}
      conditions:
        x-since: 0.35.1
        type: array
        items:
          type: object
          minProperties: 1
          properties:
            type: {type: string}
            status: {type: string}
            reason: {type: string}
            minTimeSinceLastTransitionSeconds: *count

type: object
x-hints:
  strategies: &newForm |-
    v1alpha1 had strategies. In descheduler/v1alpha2, each is a plugin of a profile, with its params as args:
    profiles: [{name: default, pluginConfig: [{name: RemoveDuplicates, args: {}}], plugins: {balance: {enabled: [RemoveDuplicates]}}}]
  evictLocalStoragePods: &evictor it belongs in the args of a profile's DefaultEvictor
  evictSystemCriticalPods: *evictor
  evictFailedBarePods: *evictor
  evictDaemonSetPods: *evictor
  ignorePvcPods: *evictor
properties:
  apiVersion:
    type: string
    title: the policy format in use
    const: descheduler/v1alpha2
    x-hints: {descheduler/v1alpha1: *newForm}
  kind: {type: string, title: a policy's kind, const: DeschedulerPolicy}
  nodeSelector: {description: The nodes to work on., type: string, format: selector}
  maxNoOfPodsToEvictPerNode: {description: The most evictions from one node in a cycle., <<: *count}
  maxNoOfPodsToEvictPerNamespace: {description: The most evictions from one namespace in a cycle., <<: *count}
  maxNoOfPodsToEvictTotal: {description: The most evictions in a cycle., x-since: "0.31", <<: *count}
  evictionFailureEventNotification: {description: Records an event when an eviction fails., x-since: "0.33", <<: *bool}
  gracePeriodSeconds: {description: The time that an evicted pod gets to stop., x-since: "0.33", format: int64, <<: *count}
  metricsCollector:
    description: The deprecated form of a KubernetesMetrics provider.
    x-since: "0.32"
    type: object
    properties: {enabled: *bool}
  metricsProviders:
    description: Where plugins get actual usage from.
    x-since: "0.33"
    type: array
    items:
      type: object
      required: [source]
      properties:
        source: *source
        prometheus:
          type: object
          properties:
            url: {type: string, title: an http or https URL, pattern: '^https?://\S+$'}
            authToken:
              type: object
              required: [secretReference]
              properties:
                secretReference:
                  type: object
                  required: [namespace, name]
                  properties:
                    namespace: {type: string, format: dns-label}
                    name: {type: string, format: dns-subdomain}
  profiles:
    description: Sets of plugins, each with its own DefaultEvictor.
    type: array
    items:
      type: object
      properties:
        name: {type: string}
        pluginConfig:
          description: An entry for each enabled plugin.
          type: array
          items:
            type: object
            required: [name]
            properties:
              name: {type: string}
              args:
                description: The plugin's arguments.
                # The first form only gives a config's scalars their types, on which all plugins agree.
                # The second lets all through, to be checked against the plugin that the entry names.
                anyOf:
                  - type: object
                    properties:
                      <<: [*DefaultEvictor, *LowNodeUtilization, *HighNodeUtilization, *TopologySpread,
                        *NodeAffinity, *NodeTaints, *PodLifeTime, *TooManyRestarts, *FailedPods]
                  - {}
        plugins:
          description: The plugins to run, by extension point.
          type: object
          properties:
            deschedule: *point
            balance: *point
            filter: *point
            preevictionfilter: *point
            presort: *point
            sort: *point

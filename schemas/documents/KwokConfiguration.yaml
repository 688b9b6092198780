title: a KWOK configuration
description: The settings of the KWOK controller. A flag wins over its key.
x-program: KWOK
type: object
properties:
  apiVersion: {type: string}
  kind: {type: string}
  metadata: {type: object}
  options:
    type: object
    properties:
      manageAllNodes: {type: boolean}
      manageNodesWithAnnotationSelector: &selector {type: string, format: selector}
      manageNodesWithLabelSelector: *selector
      manageSingleNode: {type: string, x-since: "0.4"}
      disregardStatusWithAnnotationSelector: *selector
      disregardStatusWithLabelSelector: *selector
      cidr: {type: string}
      nodeIP: {type: string}
      nodeName: {type: string}
      nodePort: {type: integer, minimum: 0, maximum: 65535}
      serverAddress: {type: string}
      tlsCertFile: {type: string}
      tlsPrivateKeyFile: {type: string}
      nodeLeaseDurationSeconds: &count {type: integer, minimum: 0, x-since: "0.3"}
      nodeLeaseParallelism: *count
      nodePlayStageParallelism: *count
      podPlayStageParallelism: *count
      podsOnNodeSyncParallelism: {type: integer, minimum: 0, x-since: "0.7"}
      enablePodsOnNodeSyncListPager: {type: boolean, x-since: "0.7"}
      enablePodsOnNodeSyncStreamWatch: {type: boolean, x-since: "0.7"}
      enableDebuggingHandlers: {type: boolean}
      enableProfilingHandler: {type: boolean}
      enableContentionProfiling: {type: boolean}
      experimentalEnableCNI: {type: boolean, x-until: "0.7"}
      enableCRDs:
        x-since: "0.4"
        type: array
        items:
          type: string
          title: one of KWOK's kinds
          enum: [Stage, Metric, Attach, ClusterAttach, Exec, ClusterExec, Logs, ClusterLogs,
                 PortForward, ClusterPortForward, ResourceUsage, ClusterResourceUsage]
  tracing:
    x-since: "0.7"
    type: object
    properties:
      endpoint: {type: string}
      samplingRatePerMillion: {type: integer, minimum: 0, maximum: 1000000}

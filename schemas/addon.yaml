title: an addon
description: The addon.yaml of an addon's folder.
type: object
required: [apiVersion, kind, description, outputs]
properties:
  apiVersion: {const: genmanifests/v1, type: string}
  kind: {const: Addon, type: string}
  description:
    description: One line on what the addon installs.
    type: string
  kubernetes:
    description: The first and the last minor that the addon supports.
    type: object
    properties:
      since: {type: string, format: version}
      until: {type: string, format: version}
  enabledFor:
    description: Pool settings that turn the addon on unasked, when some pool has all of them.
    type: object
  workload:
    description: Adds the options that all workloads share.
    type: boolean
  runsOnFakeNodes:
    description: Leaves out the node affinity that keeps the addon's pods off fake nodes.
    type: boolean
  hashesJobNames:
    description: Ends each Job's name with a hash of its final spec, which a server does not let an apply change.
    type: boolean
  configuresKubelets:
    description: >-
      The addon's node files give each real pool's kubelets their settings, and its options say for all pools what a
      pool's kubelet says for one.
    type: boolean
  advertisesResources:
    description: How diff finds the DaemonSets with which the addon writes pools' extended resources to their Nodes.
    type: object
    required: [namePrefix, variable, annotation]
    properties:
      namePrefix:
        description: A DaemonSet's name is this, and then its pool's.
        type: string
        minLength: 1
      variable:
        description: The first container's environment variable that holds the resources, as name=quantity words.
        type: string
        minLength: 1
      annotation:
        description: The annotation of a Node in which the DaemonSet names the resources that it wrote.
        type: string
        minLength: 1
  toleratesAllWith:
    description: The boolean option with which the addon's pods tolerate every taint, for a hint to name.
    type: string
  imports:
    description: What import puts in each of these options. It reads this from built-in addons only.
    type: object
    additionalProperties:
      enum: [proxy-mode, proxy-config, dns-image, dns-upstreams, dns-corefile, eviction-policy, kubelet-config, kubelet-flags]
  options:
    description: The JSON Schema of the addon's options.
    type: object
  outputs:
    description: The templates to render.
    type: array
    minItems: 1
    items:
      type: object
      required: [template]
      properties:
        template:
          description: A file in the addon's folder.
          type: string
        nodeFile:
          description: Renders the template as text for each real pool, to this path on its nodes.
          type: string
          title: 'an absolute path with no "." or ".." in it'
          pattern: '^(/\.?[A-Za-z0-9_@+-][A-Za-z0-9_.@+-]*)+$'
  rules:
    description: The addon's own rules, by id, for its templates to report.
    type: object
    propertyNames: {format: dns-label}
    additionalProperties:
      type: object
      required: [severity, description]
      properties:
        severity: {enum: [error, warning]}
        description: {type: string}

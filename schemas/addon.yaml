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

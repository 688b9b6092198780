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
    description: >-
      Pool settings, such as {fake: true}. If a pool has all of them, the addon is on even when the config does not name
      it.
    type: object
  workload:
    description: Adds the options that all workloads share.
    type: boolean
  runsOnFakeNodes:
    description: Leaves out the node affinity that keeps the addon's pods off fake nodes.
    type: boolean
  hashesJobNames:
    description: >-
      Ends each Job's name with a hash of its final spec, because an API server does not allow that spec to change.
    type: boolean
  configuresKubelets:
    description: >-
      The addon's node files give each real pool's kubelets their settings, and its options are those of a pool's
      kubelet field, applied to all pools.
    type: boolean
  advertisesResources:
    description: How diff finds the DaemonSets with which the addon writes pools' extended resources to their Nodes.
    type: object
    required: [namePrefix, variable, annotation]
    properties:
      namePrefix:
        description: The prefix of each DaemonSet's name. The pool's name follows it.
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
    description: The boolean option that makes the addon's pods tolerate every taint. Hints suggest it.
    type: string
  imports:
    description: What import puts in each of these options. It reads this from built-in addons only.
    type: object
    additionalProperties:
      enum: [proxy-mode, proxy-config, proxy-tolerates-all, dns-image, dns-upstreams, dns-corefile, dns-replicas,
        dns-stub-domains, dns-hosts,
        eviction-policy, eviction-plugins, kubelet-config, kubelet-flags, kubelet-binary,
        kubeadm-cluster, kubeadm-init, kubeadm-join, bootstrap-token, ca-hashes, certificate-key, fake-taint]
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
        mode:
          description: The node file's permissions, 0644 without this. A file that holds a secret is always 0600.
          type: string
          title: three octal digits with which the owner can read, such as "0644" or "0755"
          pattern: '^0?[4-7][0-7]{2}$'
        roles:
          description: The roles of the pools that get the node file. Without this, every real pool gets it.
          type: array
          minItems: 1
          items: {type: string, title: a role, enum: [worker, control-plane]}
      dependentRequired: {mode: [nodeFile], roles: [nodeFile]}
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
  releases:
    description: The releases of the program that the addon runs. Templates and rows see the result as release.
    type: object
    required: [program]
    properties:
      program:
        description: The program's name, for messages.
        type: string
      byKubernetes:
        description: The release to run, by the first Kubernetes minor that gets it.
        type: object
        propertyNames: {format: version}
        additionalProperties: {type: string, format: version}
      running:
        description: The derived value that holds the release, where neither the image's tag nor byKubernetes does.
        type: string
      features:
        description: Names for ranges of releases. Each is true or false under release.has.
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {$ref: "#/$defs/range"}
      options:
        description: Options that only some releases have, by their dotted paths.
        type: object
        additionalProperties: {$ref: "#/$defs/range"}
  derived:
    description: Values that templates and rows see by name, worked out in order. A text is an expression.
    $ref: "#/$defs/values"
  derivedForPools:
    description: Values that are worked out for each pool, and become keys of it.
    $ref: "#/$defs/values"
  checks:
    description: Mistakes that the schema of the options cannot express.
    type: array
    items: {$ref: "#/$defs/check"}
  reservedFlags:
    description: Flags that extraArgs must not hold. The first row that matches a flag applies.
    type: array
    items:
      type: object
      properties:
        flags:
          description: Names of flags, each with the option to set instead, or an expression that gives such a map.
          type: [object, string]
          additionalProperties: {type: string}
        matching:
          description: A regular expression for the whole name of a flag.
          type: string
        when: {$ref: "#/$defs/expression"}
        rule: {type: string}
        message: {type: string}
        hint: {type: string}

$defs:
  name:
    type: string
    title: a name of letters, digits and _ that starts with a letter
    pattern: '^[A-Za-z][A-Za-z0-9_]*$'
  expression:
    description: A Jinja expression, without braces.
    type: string
  values:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
  range:
    type: object
    properties:
      since: {type: string, format: version}
      before: {type: string, format: version}
  check:
    type: object
    properties:
      for:
        description: What follows "for" in a Jinja loop. A list nests its loops.
        type: [string, array]
        items: {type: string}
      let:
        description: Names for this row alone.
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {$ref: "#/$defs/expression"}
      when: {$ref: "#/$defs/expression"}
      at:
        description: An expression for the value to blame. Without it, the addon's name in the config is blamed.
        type: string
      rule: {type: string}
      message: {type: string}
      hint: {type: string}
      firstOf:
        description: A list of rows. The first one that applies is reported, in place of this row's own message.
        type: array
        minItems: 1
        items:
          type: object
          required: [rule, message]
          properties:
            when: {$ref: "#/$defs/expression"}
            at: {type: string}
            rule: {type: string}
            message: {type: string}
            hint: {type: string}

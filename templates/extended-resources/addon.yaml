apiVersion: genmanifests/v1
kind: Addon
description: >-
  A DaemonSet for each pool with `extendedResourcesVia: status`, which writes the pool's extended resources to its
  Nodes.
enabledFor: {fake: false, extendedResourcesVia: status}
workload: true
advertisesResources:
  namePrefix: extended-resources-
  variable: RESOURCES
  annotation: genmanifests/extended-resources

options:
  properties:
    image:
      description: An image with a POSIX shell, sed and curl. cluster.imageMirrors applies to it.
      default: quay.io/curl/curl:8.11.1
    resources:
      default:
        requests: {cpu: 5m, memory: 16Mi}
        limits: {memory: 64Mi}
    priorityClassName:
      x-default: system-node-critical
    extraArgs:
      description: >-
        More flags for curl, as a map of names to values, a list of {name, value} objects, or a list of --name=value
        strings.
    interval:
      description: How often each node's resources are written. Each write is one API request per node.
      default: 10s
      type: string
      format: duration

derived:
  version: cluster.kubernetesVersion
  interval: options.interval | seconds | round | int
  # Before 1.17 only kube-system may use that class.
  mayBeCritical: version is since("1.17") or options.namespace == "kube-system"
  priorityClassName: options.priorityClassName or ("system-node-critical" if mayBeCritical else none)

checks:
  - when: options.interval | seconds < 1
    at: options.interval
    rule: out-of-range
    message: it must be at least 1s

outputs:
  - template: manifests.yaml.j2

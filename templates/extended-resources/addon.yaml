apiVersion: genmanifests/v1
kind: Addon
description: "For each pool with extendedResourcesVia: status, a DaemonSet that keeps its resources on its Nodes."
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
      description: More flags for curl, as a map of names to values, a list of name and value, or a list of --name=value.
    interval:
      description: How often each node's resources are written. Each time costs the API server one request a node.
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

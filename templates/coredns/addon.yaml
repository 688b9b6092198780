apiVersion: genmanifests/v1
kind: Addon
description: CoreDNS as the cluster's DNS, with kubeadm's objects, names and selectors.
workload: true
imports: {image: dns-image, upstreams: dns-upstreams, corefile: dns-corefile}

options:
  properties:
    namespace: false  # kubeadm fixes it
    image:
      description: >-
        The whole image reference. If its tag is a version, the Corefile, the rights and the user follow
        that release of CoreDNS. cluster.imageMirrors applies to it.
      x-default: kubeadm's for the cluster's minor, under cluster.imageRepository
    resources:
      default:
        requests: {cpu: 100m, memory: 70Mi}
        limits: {memory: 170Mi}
    priorityClassName:
      default: system-cluster-critical
    replicas:
      description: How many pods.
      default: 2
      type: integer
      minimum: 1
      maximum: 2147483647
    upstreams:
      description: The servers that answer for names outside the cluster, as address[:port]. CoreDNS takes at most 15.
      x-default: those in the node's resolv.conf
      $ref: "#/$defs/servers"
    stubDomains:
      description: Domains that have servers of their own, each with a list written like upstreams.
      default: {}
      type: object
      propertyNames: {$ref: "#/$defs/dnsName"}
      additionalProperties: {$ref: "#/$defs/servers", minItems: 1}
    hosts:
      description: Names that CoreDNS answers for itself, each with an address or a list of addresses.
      default: {}
      type: object
      propertyNames: {$ref: "#/$defs/dnsName"}
      additionalProperties:
        anyOf:
          - {type: string, format: ip}
          - {type: array, minItems: 1, uniqueItems: true, items: {type: string, format: ip}}
    corefile:
      description: >-
        The text of a whole Corefile, in place of upstreams, stubDomains and hosts.
        The probes need its health and ready plugins.
      x-default: kubeadm's for the release
      type: string
      minLength: 1
  # A Corefile has no escaping that stops {$VAR}, so these admit no character that means anything there.
  $defs:
    servers:
      type: array
      maxItems: 15
      uniqueItems: true
      items: {type: string, format: endpoint}
    dnsName:
      type: string
      title: a DNS name such as corp.example.com
      pattern: '^[A-Za-z0-9_][A-Za-z0-9_-]{0,62}(\.[A-Za-z0-9_][A-Za-z0-9_-]{0,62})*\.?$'
      maxLength: 253

outputs:
  - template: checks.j2
  - template: corefile-checks.j2
  - template: manifests.yaml.j2

rules:
  dns-loop:
    severity: error
    description: CoreDNS would forward queries to itself. Its loop plugin then stops it.
  dns-loopback-upstream:
    severity: warning
    description: CoreDNS would forward queries to another port of its own pod, where only a sidecar could answer.
  dns-hides-cluster-domain:
    severity: error
    description: A stub domain would take the queries for the names of Services or pods.
  dns-hides-reverse-zone:
    severity: warning
    description: A stub domain would take the reverse lookups of Services' addresses.
  dns-probe-unanswered:
    severity: error
    description: The Corefile does not answer a probe, so CoreDNS would be restarted for ever or never turn Ready.
  dns-release-mismatch:
    severity: error
    description: This release of CoreDNS watches an API that the cluster does not serve, so it would not learn of endpoints.

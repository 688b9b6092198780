apiVersion: genmanifests/v1
kind: Addon
description: CoreDNS as the cluster's DNS, with kubeadm's objects, names and selectors.
workload: true
imports:
  image: dns-image
  upstreams: dns-upstreams
  stubDomains: dns-stub-domains
  hosts: dns-hosts
  corefile: dns-corefile
  replicas: dns-replicas

options:
  properties:
    namespace: false  # kubeadm fixes it
    image:
      description: >-
        The whole image reference. If its tag is a version, the Corefile, the RBAC rules and the container's user follow
        that release of CoreDNS. cluster.imageMirrors applies to it.
      x-default: the image that kubeadm uses for the cluster's minor, under cluster.imageRepository
    resources:
      default:
        requests: {cpu: 100m, memory: 70Mi}
        limits: {memory: 170Mi}
    priorityClassName:
      default: system-cluster-critical
    replicas:
      description: The number of pods.
      default: 2
      type: integer
      minimum: 1
      maximum: 2147483647
    upstreams:
      description: The servers that answer for names outside the cluster, as address[:port], or from CoreDNS 1.14.4 name[:port]. CoreDNS takes at most 15.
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
      x-default: the Corefile that kubeadm writes for the release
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

releases:
  program: CoreDNS
  # What kubeadm installs.
  byKubernetes:
    "1.16": 1.6.2
    "1.17": 1.6.5
    "1.18": 1.6.7
    "1.19": 1.7.0
    "1.21": v1.8.0
    "1.22": v1.8.4
    "1.23": v1.8.6
    "1.25": v1.9.3
    "1.27": v1.10.1
    "1.29": v1.11.1
    "1.31": v1.11.3
    "1.33": v1.12.0
    "1.34": v1.12.1
    "1.35": v1.13.1
    "1.36": v1.14.2
    "1.37": v1.14.6
  features:
    maxConcurrent: {since: "1.7.0"}
    federation: {before: "1.7.0"}  # the only plugin that read Nodes
    endpointSlices: {since: "1.8.1"}
    # From here on the binary has a file capability for port 53. Before, only root can use the one that we add.
    fileCapability: {since: "1.11.0"}
    forwardsToNames: {since: "1.14.4"}

derived:
  repository: cluster.imageRepository.rstrip("/")
  nested: release.default is since("1.8.0") and repository in ("registry.k8s.io", "k8s.gcr.io")
  image: options.image or repository ~ ("/coredns/coredns:" if nested else "/coredns:") ~ release.default
  known_release: release.pinned or not options.image
  reads_endpoint_slices: release.has.endpointSlices or not known_release
  forwards_to_names: release.has.forwardsToNames
  non_root: known_release and release.has.fileCapability
  # kubeadm took this up in 1.32, with the release that 1.31 has too.
  uncached_domain: release.pinned is since("1.11.3") if release.pinned else cluster.minor >= 32
  named_probe_ports: cluster.minor >= 34
  subnets: cluster.networking.serviceSubnets
  service_ip: subnets[0] | cidr_host(10)
  zones: load("zones.yaml.j2")

checks:
  - when: not service_ip
    at: cluster.networking.serviceSubnet
    rule: out-of-range
    message: "{{ subnets[0] }} has no tenth address, which is where kubelets look for DNS"
    hint: use a subnet of at least 16 addresses
  - for: ["servers in [options.upstreams or []] + options.stubDomains.values() | list", server in servers]
    when: not server | endpoint_ip and not forwards_to_names
    at: server
    rule: invalid-value
    message: CoreDNS forwards to names only from 1.14.4
    hint: write it like 192.0.2.53 or 192.0.2.53:5353
  - for: name in ("upstreams", "stubDomains", "hosts")
    when: options.corefile and options[name]
    at: options[name]
    rule: conflicting-fields
    message: "{{ name }} has no effect, since corefile replaces the whole Corefile"
    hint: "write it into corefile; {{ name }}: null removes what another layer set"

reservedFlags:
  - flags: {conf: corefile}
    message: the addon passes -conf itself
    hint: put the text in corefile
  # Another image may be a build with flags of its own.
  - when: not options.image and name not in ("dns.port", "p", "pidfile", "quiet")
    rule: invalid-value
    message: CoreDNS does not serve with the flag --{{ name }}
    hint: it takes dns.port, pidfile and quiet

outputs:
  - template: manifests.yaml.j2

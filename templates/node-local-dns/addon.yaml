apiVersion: genmanifests/v1
kind: Addon
description: A DNS cache on every real node, set up to suit kube-proxy's mode.
workload: true

options:
  properties:
    namespace: false  # its Service selects CoreDNS's pods, so it stands beside them
    tolerations: false  # it tolerates every taint
    image:
      default: registry.k8s.io/dns/k8s-dns-node-cache:1.26.8
    resources:
      default:
        requests: {cpu: 25m, memory: 5Mi}
    priorityClassName:
      default: system-node-critical
    localIPv4:
      description: The cache's address on every node, if the first service subnet is IPv4. Nothing else may use it.
      default: 169.254.20.10
      type: string
      format: ip
    localIPv6:
      description: The cache's address on every node, if the first service subnet is IPv6. Nothing else may use it.
      default: "fd00:169:254:20::10"
      type: string
      format: ip
    interceptService:
      description: >-
        The cache also answers at the address of the Service kube-dns, so kubelets and running pods need no change.
        If false, the kubelets' clusterDNS becomes the cache's own address.
      x-default: true if the kube-proxy addon is on, in the iptables or nftables mode
      type: boolean
    forwardAll:
      description: >-
        Names outside the cluster go to the cluster's DNS too. If false, they go to the servers in the node's resolv.conf.
      x-default: true, unless the coredns addon is on and has no upstreams, stubDomains, hosts or corefile
      type: boolean
    healthPort:
      description: >-
        The port of the liveness probe, at the cache's own address. No other program on the node may listen on this port
        on all addresses.
      default: 8080
      type: integer
      minimum: 1
      maximum: 65535

rules:
  dns-cache-unused:
    severity: warning
    description: >-
      The node-local DNS cache listens only at its own address, and no rendered node file points the kubelets at it.

# The kubelet addon works out address and intercepts in the same way.
derived:
  subnets: cluster.networking.serviceSubnets
  ipv6: subnets[0] is ipv6
  address: (options.localIPv6 if ipv6 else options.localIPv4) | endpoint_ip
  serviceIP: subnets[0] | cidr_host(10)
  # An addon of the same name that is not the built-in one has other options, and tells us nothing.
  proxy: addons.get("kube-proxy", {})
  mode: >-
    (proxy.get("mode") or (proxy.get("config") or {}).get("mode") or "iptables") if "tolerateAll" in proxy else none
  intercepts: options.interceptService | default(mode in ("iptables", "nftables"))
  addresses: "[address, serviceIP] if intercepts else [address]"
  dns: addons.get("coredns", {})
  dnsRoutes: '["upstreams", "stubDomains", "hosts", "corefile"] | select("in", dns | items | selectattr(1) | map("first") | list) | list'
  forwardsAll: options.forwardAll | default(dnsRoutes or "stubDomains" not in dns)

checks:
  - for: name, version in [("localIPv4", 4), ("localIPv6", 6)]
    let:
      ip: options[name] | endpoint_ip
      host: ip ~ ("/128" if ip is ipv6 else "/32")
      taken: (subnets + cluster.networking.podSubnets) | select("overlapping", host) | list
      unreachable: '["0.0.0.0/8", "127.0.0.0/8", "224.0.0.0/3", "::/127", "fe80::/10", "ff00::/8"]'
    at: options[name]
    firstOf:
      - when: (ip is ipv6) != (version == 6)
        rule: invalid-value
        message: this is no IPv{{ version }} address
        hint: set {{ "localIPv4" if version == 6 else "localIPv6" }} instead
      - when: unreachable | select("overlapping", host) | list
        rule: invalid-value
        message: a pod cannot reach its node at {{ ip }}
        hint: use a free address in {{ "fd00::/8" if version == 6 else "169.254.0.0/16" }}
      - when: ip in ("169.254.169.254", "fd00:ec2::254")
        rule: invalid-value
        message: the cache would hide a cloud's metadata service, which has this address
        hint: use another address
      - when: ip == address and taken
        rule: conflicting-fields
        message: the cache's address {{ ip }} lies in the cluster's subnet {{ taken[0] }}, so it could be given out again
        hint: set {{ name }} to an address outside the pod and service subnets
      - when: ip == address and cluster.controlPlaneEndpoint and ip == cluster.controlPlaneEndpoint | endpoint_ip
        rule: conflicting-fields
        message: every node would take the address of cluster.controlPlaneEndpoint for itself
        hint: use an address that nothing else has
  - at: options.interceptService
    when: intercepts
    firstOf:
      - when: mode in ("ipvs", "userspace")
        rule: conflicting-fields
        message: in the {{ mode }} mode, kube-proxy keeps the queries to the Service's address from the cache
        hint: leave this out, and the kubelets get the cache's own address
      - when: not serviceIP
        at: cluster.networking.serviceSubnet
        rule: out-of-range
        message: "{{ subnets[0] }} has no tenth address, which is where kubelets look for DNS"
        hint: use a subnet of at least 16 addresses
  - when: not intercepts and not (pools | rejectattr("fake") | list and "kubelet" in addons)
    rule: dns-cache-unused
    message: no pod will ask the cache until its kubelet has the clusterDNS {{ address }}
    hint: >-
      describe the nodes in nodePools, with the kubelet addon on{{ "" if mode else "; if kube-proxy runs in the
      iptables or nftables mode, interceptService: true needs no change to kubelets" }}
  - when: dnsRoutes and not forwardsAll
    at: options.forwardAll
    rule: conflicting-fields
    message: names outside the cluster would not reach CoreDNS, so its {{ dnsRoutes | join(" and ") }} would have no effect
    hint: leave this out
  - for:
      - servers in [dns.get("upstreams") or []] + (dns.get("stubDomains") or {}).values() | list if "stubDomains" in dns
      - server in servers
    when: server | endpoint(53) is matching(".*:53") and server | endpoint_ip == address
    at: server
    rule: conflicting-fields
    message: "{{ address }} is the node-local cache, which asks CoreDNS, so queries would loop"
    hint: name a server outside the cluster's DNS
  - when: options.healthPort in (53, 9253, 9353, 10250, 10256)
    at: options.healthPort
    rule: conflicting-fields
    message: >-
      {{ {10250: "the kubelet", 10256: "kube-proxy"}.get(options.healthPort, "the cache") }} listens on port
      {{ options.healthPort }} already
    hint: use a port that is free on the nodes

reservedFlags:
  - flags: {localip: localIPv4, health-port: healthPort}
  - matching: conf|corefile|basecorefile|upstreamsvc|pidfile|dns\.port|p|version|plugins
    message: with --{{ name }}, the cache would not serve with the addon's configuration
    hint: leave it out
  # The program multiplies this duration by a second.
  - matching: syncinterval
    when: flag is not matching(".*=[1-9][0-9]{0,8}ns")
    rule: invalid-value
    message: the cache counts each nanosecond of --syncinterval as a second
    hint: write 30ns for 30 seconds
  # Another image may be a build with flags of its own.
  - when: >-
      "/k8s-dns-node-cache:" in options.image and name not in ("interfacename", "kubednscm", "metrics-listen-address",
      "quiet", "reloadwithsignal", "setupinterface", "setupiptables", "skipteardown", "syncinterval")
    rule: invalid-value
    message: node-cache has no flag --{{ name }}
    hint: >-
      it takes interfacename, kubednscm, metrics-listen-address, quiet, reloadwithsignal, setupinterface,
      setupiptables, skipteardown and syncinterval

outputs:
  - template: manifests.yaml.j2

apiVersion: genmanifests/v1
kind: Addon
description: The flannel pod network on every real Linux node, with upstream's names and selector.
workload: true

options:
  properties:
    namespace:
      default: kube-flannel
    image:
      x-default: ghcr.io/flannel-io/flannel:v0.28.9
    resources:
      default: {requests: {cpu: 100m, memory: 50Mi}}
    priorityClassName:
      default: system-node-critical
    pluginImage:
      description: The image from which the flannel CNI plugin is copied to each node.
      default: ghcr.io/flannel-io/flannel-cni-plugin:v1.9.1-flannel3
      type: string
      format: image
    backend:
      description: How packets travel between nodes. host-gw needs all nodes on one link, and ipip carries only IPv4.
      default: vxlan
      type: string
      title: a backend
      enum: [vxlan, host-gw, wireguard, ipip]
    port:
      description: The UDP port of vxlan or wireguard.
      x-default: 8472 for vxlan, 51820 for wireguard
      type: integer
      minimum: 1
      maximum: 65535
    portIPv6:
      description: The UDP port of wireguard's separate tunnel for IPv6.
      x-default: "51821"
      type: integer
      minimum: 1
      maximum: 65535
    mtu:
      description: The MTU of the network between the nodes. Pods get 50 less with vxlan, and 80 less with wireguard.
      x-default: that of the node's interface
      type: integer
      minimum: 576
      maximum: 65535
    vni:
      description: The network identifier of vxlan. It is part of a device's name, which has room for 7 digits, or 4 with IPv6.
      x-default: "1"
      type: integer
      minimum: 1
      maximum: 9999999
    directRouting:
      description: With vxlan or ipip, packets between nodes on one link go without a tunnel.
      x-default: "false"
      type: boolean
    keepaliveSeconds:
      description: How often wireguard sends a packet to an idle peer, which keeps a path through NAT open.
      x-default: never
      type: integer
      minimum: 0
      maximum: 65535
    tunnelMode:
      description: Whether wireguard has a tunnel for each IP family, or one for both, and over which family.
      x-default: separate
      type: string
      title: a tunnel mode
      enum: [separate, auto, ipv4, ipv6]
    interfaces:
      description: Names or addresses of the interface for traffic between nodes. Each node uses the first one that it has.
      default: []
      type: array
      items: {type: string, minLength: 1}
    interfacePatterns:
      description: Go regular expressions for that interface's address or name, tried after interfaces.
      default: []
      type: array
      items: {type: string, minLength: 1}
    interfaceReaching:
      description: >-
        An address. Each node uses the interface through which it reaches that address. This is tried after interfaces
        and interfacePatterns.
      x-default: none; without interfaces, interfacePatterns or this, flannel uses the interface of the default route
      type: string
      format: ip
    masquerade:
      description: Traffic that leaves the pod network gets the node's address.
      default: true
      type: boolean
    nftables:
      description: flannel writes its rules with nftables instead of iptables.
      x-default: true if the kube-proxy addon's mode is nftables
      type: boolean
    healthPort:
      description: The port of each node on which flannel answers its probes.
      default: 8081
      type: integer
      minimum: 1
      maximum: 65535
    cniBinDir:
      description: The folder in which the container runtime looks for CNI plugins.
      default: /opt/cni/bin
      type: string
      format: absolute-path
    cniConfDir:
      description: The folder in which the container runtime looks for the network's configuration.
      default: /etc/cni/net.d
      type: string
      format: absolute-path
    tolerateAll:
      description: Tolerates every taint. NoSchedule taints, such as those on a new node, are tolerated either way.
      default: true
      type: boolean

releases:
  program: flannel
  byKubernetes: {"1.0": v0.28.9}
  features:
    nftables: {since: "0.25.0"}
    installer: {since: "0.28.6"}
    readiness: {since: "0.28.9"}
  options:
    mtu: {since: "0.21.3"}

derived:
  image: options.image or "ghcr.io/flannel-io/flannel:" ~ release.default
  ipv4: cluster.networking.podSubnets | reject("ipv6") | first | default(none)
  ipv6: cluster.networking.podSubnets | select("ipv6") | first | default(none)
  proxy: addons.get("kube-proxy") or {}
  proxyMode: proxy.get("mode") or (proxy.get("config") or {}).get("mode")
  nftables: options.nftables | default(proxyMode == "nftables" and release.has.nftables)
  wireguard: options.backend == "wireguard"
  separateTunnels: wireguard and options.tunnelMode in (none, "separate")
  overhead: {vxlan: 50, wireguard: 80}
  backendsOf:
    port: [vxlan, wireguard]
    portIPv6: [wireguard]
    mtu: [vxlan, wireguard]
    vni: [vxlan]
    directRouting: [vxlan, ipip]
    keepaliveSeconds: [wireguard]
    tunnelMode: [wireguard]
  ownsNamespace: options.namespace not in ("default", "kube-system", "kube-public", "kube-node-lease")
derivedForPools:
  linux: pool.nodeLabels.get("kubernetes.io/os", "linux") == "linux"

checks:
  - when: not cluster.networking.podSubnets
    rule: required-field
    message: flannel needs cluster.networking.podSubnet
    hint: it routes the blocks that the controller manager cuts from that subnet, such as 10.244.0.0/16
  - for: subnet in cluster.networking.podSubnets
    let:
      own: '"nodeCIDRMaskSizeIPv6" if subnet is ipv6 else "nodeCIDRMaskSizeIPv4"'
      key: own if cluster.networking.get(own) or subnet != cluster.networking.podSubnets[0] else "nodeCIDRMaskSize"
      longest: 126 if subnet is ipv6 else 30
    when: (cluster.networking.get(key) or 0) > longest
    at: cluster.networking[key]
    rule: out-of-range
    message: a node's block of /{{ cluster.networking[key] }} has no address for a pod beside that of flannel's bridge
    hint: a block of /{{ longest }} holds one pod, and one of /{{ longest - 6 }} over 250
  - for:
      - arguments in addons | values_at("kubeadm.clusterConfiguration.controllerManager.extraArgs")
      - flag in arguments | flags
    when: flag is matching("--allocate-node-cidrs=(0|f|F|false|False|FALSE)")
    at: flag
    rule: ignored-setting
    message: with this, no Node gets a block of the pod subnet, and flannel stops on a node that has none
    hint: leave it out, unless another controller sets each Node's podCIDR
  - for: name, backends in backendsOf | items
    when: options[name] is not none and options.backend not in backends
    at: options[name]
    rule: ignored-setting
    message: the {{ options.backend }} backend ignores {{ name }}
    hint: it is a setting of {{ backends | join(" and ") }}
  - when: ipv6 and options.backend == "ipip"
    at: options.backend
    rule: conflicting-fields
    message: the ipip backend carries no IPv6, and the pod subnet has {{ ipv6 }}
    hint: use vxlan, host-gw or wireguard
  - when: ipv6 and options.backend == "vxlan" and (options.vni or 1) > 9999
    at: options.vni
    rule: out-of-range
    message: Linux refuses a device named flannel-v6.{{ options.vni }}, which is over 15 characters
    hint: with IPv6, use a vni up to 9999
  - when: ipv6 and options.mtu and options.backend in overhead and options.mtu - overhead[options.backend] < 1280
    at: options.mtu
    rule: out-of-range
    message: this leaves pods an MTU of {{ options.mtu - overhead[options.backend] }}, and IPv6 needs 1280
    hint: with {{ options.backend }}, the least is {{ 1280 + overhead[options.backend] }}
  - when: wireguard
    firstOf:
      - when: options.portIPv6 and not (ipv6 and separateTunnels)
        at: options.portIPv6
        rule: ignored-setting
        message: wireguard has no separate tunnel for IPv6 here, so it ignores portIPv6
        hint: set port
      - when: options.port and ipv6 and not ipv4 and separateTunnels
        at: options.port
        rule: ignored-setting
        message: wireguard has only its tunnel for IPv6 here, so it ignores port
        hint: set portIPv6
      - when: ipv4 and ipv6 and separateTunnels and (options.port or 51820) == (options.portIPv6 or 51821)
        at: options.portIPv6 or options.port
        rule: conflicting-fields
        message: wireguard's tunnels for IPv4 and IPv6 cannot share a port
        hint: "set port and portIPv6 apart, or tunnelMode: auto"
      - when: (options.tunnelMode == "ipv4" and ipv6 and not ipv4) or (options.tunnelMode == "ipv6" and ipv4 and not ipv6)
        at: options.tunnelMode
        rule: conflicting-fields
        message: flannel learns a node's {{ options.tunnelMode }} address only if the pod subnet has that family
        hint: leave tunnelMode out
  - for: name in options.interfaces
    when: name is not valid("ip") and name is not matching("[^\\s/,*]{1,15}")
    at: name
    rule: invalid-value
    message: this is neither an address nor the name of one interface
    hint: a name has up to 15 characters; a pattern goes under interfacePatterns
  - when: options.nftables and not release.has.nftables
    at: options.nftables
    rule: needs-version
    message: flannel {{ release.version }} has no nftables mode, which came with v0.25.0
  - when: >-
      cluster.kubernetesVersion is before("1.17") and options.namespace != "kube-system"
      and options.priorityClassName in ("system-node-critical", "system-cluster-critical")
    at: options.namespace
    rule: needs-version
    message: before Kubernetes 1.17, only pods in kube-system may have the class {{ options.priorityClassName }}
    hint: "set namespace: kube-system"

reservedFlags:
  - flags: {ip-masq: masquerade, healthz-port: healthPort, iface-can-reach: interfaceReaching}
  - matching: kube-subnet-mgr|net-config-path|subnet-file|version
    rule: ignored-setting
    message: with --{{ name }}, flannel would not serve with the addon's configuration
    hint: leave it out
  - matching: etcd-.*|subnet-lease-renew-margin
    rule: ignored-setting
    message: flannel takes its blocks from the Nodes here, so it ignores --{{ name }}
    hint: leave it out

outputs:
  - template: manifests.yaml.j2
  - template: modules.conf.j2
    nodeFile: /etc/modules-load.d/genmanifests-flannel.conf
  - template: sysctl.conf.j2
    nodeFile: /etc/sysctl.d/90-genmanifests-flannel.conf

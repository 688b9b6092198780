"""An object for each field that holds an IP address or a CIDR, and values to put in it."""

POD = {"containers": [{"name": "a", "image": "a"}]}
PORTS = {"ports": [{"port": 80}]}
RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"


def make(kind, api_version="v1", metadata=(), **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "a", **dict(metadata)}, **fields}


def policy(direction, peers, block):
    spec = {"podSelector": {}, direction: [{peers: [{"ipBlock": block}]}]}
    return make("NetworkPolicy", "networking.k8s.io/v1", spec=spec)


def endpoint_slice(family, address):
    return make(
        "EndpointSlice", "discovery.k8s.io/v1", addressType=family, endpoints=[{"addresses": [address]}]
    )


def sleeping(seconds):
    container = {"name": "a", "image": "a", "lifecycle": {"preStop": {"sleep": {"seconds": seconds}}}}
    return make("Pod", spec={"containers": [container]})


IP_FIELDS = {
    "nameservers": lambda ip: make("Pod", spec=POD | {"dnsConfig": {"nameservers": [ip]}}),
    "hostAliases": lambda ip: make("Pod", spec=POD | {"hostAliases": [{"ip": ip, "hostnames": ["a"]}]}),
    "clusterIP": lambda ip: make("Service", spec=PORTS | {"clusterIP": ip}),
    "externalIPs": lambda ip: make("Service", spec=PORTS | {"externalIPs": [ip]}),
    "addresses": lambda ip: make("Endpoints", subsets=[{"addresses": [{"ip": ip}]}]),
    "notReadyAddresses": lambda ip: make("Endpoints", subsets=[{"notReadyAddresses": [{"ip": ip}]}]),
    "slice": lambda ip: endpoint_slice("IPv4", ip),
}
CIDR_FIELDS = {
    "podCIDR": lambda cidr: make("Node", spec={"podCIDR": cidr}),
    "podCIDRs": lambda cidr: make("Node", spec={"podCIDRs": [cidr]}),
    "sourceRanges": lambda cidr: make(
        "Service", spec=PORTS | {"type": "LoadBalancer", "loadBalancerSourceRanges": [f" {cidr}"]}
    ),
    "annotation": lambda cidr: make(
        "Service",
        metadata={"annotations": {RANGES: f"192.0.2.0/24, {cidr}"}},
        spec=PORTS | {"type": "LoadBalancer"},
    ),
    "ingress": lambda cidr: policy("ingress", "from", {"cidr": cidr}),
    "except": lambda cidr: policy("egress", "to", {"cidr": "10.0.0.0/8", "except": [cidr]}),
}
AMBIGUOUS_IPS = ["10.96.0.020", "::ffff:10.96.0.20"]
AMBIGUOUS_CIDRS = ["10.1.0.1/24", "10.01.0.0/24", "10.1.0.0/024", "::ffff:10.1.0.0/120"]


def objects(ips, cidrs):
    return [
        *(build(ip) for build in IP_FIELDS.values() for ip in ips),
        *(build(cidr) for build in CIDR_FIELDS.values() for cidr in cidrs),
    ]


AMBIGUOUS = objects(AMBIGUOUS_IPS, AMBIGUOUS_CIDRS)
PLAIN = [
    *objects(["10.96.0.20"], ["10.1.0.0/24", "10.1.0.1/32"]),
    IP_FIELDS["nameservers"]("2001:DB8:0::0001"),
    CIDR_FIELDS["ingress"]("2001:DB8:0::/64"),
    endpoint_slice("IPv6", "2001:db8::1"),
    endpoint_slice("FQDN", "a.example.com"),
]
INVALID = [
    *objects(["10.96.0"], ["10.1.0.0"]),
    IP_FIELDS["addresses"]("127.0.0.1"),
    endpoint_slice("IPv4", "169.254.0.1"),
    endpoint_slice("IPv6", "10.0.0.1"),
    *map(CIDR_FIELDS["except"], ["10.0.0.0/8", "192.0.2.0/24", "2001:db8::/64"]),
]
SERVICE_CIDRS = [
    make("ServiceCIDR", "networking.k8s.io/v1", spec={"cidrs": [cidr]})
    for cidr in ("10.1.0.0/24", "10.1.0.1/24", "2001:db8::/108", "2001:DB8::/108")
]
CHANGED_IN_1_33 = [sleeping(0), endpoint_slice("IPv6", "2001:DB8::1")]

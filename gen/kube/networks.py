"""Addresses, subnets and endpoints."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from gen.kube.names import dns_subdomain_problem

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_ENDPOINT = re.compile(r"(?:\[([^\]]*:[^\]]*)\]|([^:\[\]]*))(?::([0-9]{1,5}))?")


@lru_cache(maxsize=256)
def parse_ip(text: str) -> Address:
    try:
        if "%" not in text:  # Python takes a zone, and Kubernetes does not
            return ip_address(str(text))
    except ValueError:
        pass
    raise ValueError("write it like 192.0.2.10 or 2001:db8::10")


def is_ip(text: str) -> bool:
    try:
        parse_ip(text)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=256)
def parse_cidr(text: str) -> Network:
    """The subnet that `text` lies in. Like Kubernetes, this drops host bits."""
    address, _, prefix = text.partition("/")
    if not is_ip(address) or not re.fullmatch(r"[0-9]{1,3}", prefix):
        raise ValueError("write an address and a prefix length, like 10.244.0.0/16 or fd00:10:244::/56")
    if int(prefix) > (longest := parse_ip(address).max_prefixlen):
        raise ValueError(f"the prefix length can be at most {longest}")
    return ip_network(str(text), strict=False)


def parse_api_ip(text: str) -> Address:
    """As the API server's older fields read it: leading zeros pass, and ::ffff:192.0.2.1 is IPv4."""
    address = parse_ip(_without_leading_zeros(text))
    return getattr(address, "ipv4_mapped", None) or address


def parse_api_cidr(text: str) -> Network:
    return parse_cidr(_without_leading_zeros(text))


def _without_leading_zeros(text: str) -> str:
    return re.sub(r"(?<![^.:/])0+(?=[0-9a-fA-F])", "", text)


def is_local_only(address: Address) -> bool:
    """Unspecified, loopback or link-local: no address by which another host is reached."""
    local_multicast = ip_network("224.0.0.0/24" if address.version == 4 else "ff02::/16")
    return (
        address.is_unspecified or address.is_loopback or address.is_link_local or address in local_multicast
    )


def parse_cidrs(text: str) -> list[Network]:
    return [parse_cidr(part.strip()) for part in text.split(",")]


def parse_endpoint(text: str) -> tuple[str, int | None]:
    """The host and port of `host[:port]`."""
    if is_ip(text):
        return text, None
    if "://" in text:
        raise ValueError("write host or host:port, with no scheme")
    match = _ENDPOINT.fullmatch(text)
    if not match:
        raise ValueError("write host or host:port, with an IPv6 address in brackets")
    host, port = match[1] or match[2], int(match[3]) if match[3] else None
    if match[1] or re.fullmatch(r"[0-9.]+", host):
        parse_ip(host)
    elif problem := dns_subdomain_problem(host.lower()):
        raise ValueError(f"the host is no address or DNS name: {problem}")
    if port is not None and not 1 <= port <= 65535:
        raise ValueError("the port must be from 1 to 65535")
    return host, port


def join_endpoint(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def cidr_host(cidr: str, number: int) -> str:
    network = parse_cidr(cidr)
    return str(network[number]) if number < network.num_addresses else ""


def overlapping(cidr: str, other: str) -> bool:
    one, another = parse_cidr(cidr), parse_cidr(other)
    return one.version == another.version and one.overlaps(another)


def endpoint(address: str, default_port: int) -> str:
    host, port = parse_endpoint(address)
    return join_endpoint(host, port or default_port)


def endpoint_ip(address: str) -> str | None:
    """The IP address of `host[:port]`, in the one spelling that compares equal. None for a name."""
    host, _ = parse_endpoint(address)
    if not is_ip(host):
        return None
    ip = parse_ip(host)
    return str(getattr(ip, "ipv4_mapped", None) or ip)

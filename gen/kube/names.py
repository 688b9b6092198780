"""The syntax of names. Each function gives the reason why a name is refused, or None."""

import re
from functools import lru_cache

_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_DNS_LABEL = re.compile(_LABEL)
_DNS_SUBDOMAIN = re.compile(rf"{_LABEL}(?:\.{_LABEL})*")
_LABEL_PART = re.compile(r"[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?")
_DATA_KEY = re.compile(r"[-._a-zA-Z0-9]+")

_ENDS = "and must start and end with a letter or digit"
_KUBELET_LABEL_DOMAINS = ("kubelet.kubernetes.io", "node.kubernetes.io")
_KUBELET_LABELS = frozenset(
    {
        "kubernetes.io/hostname",
        "kubernetes.io/os",
        "kubernetes.io/arch",
        "beta.kubernetes.io/os",
        "beta.kubernetes.io/arch",
        "beta.kubernetes.io/instance-type",
        "failure-domain.beta.kubernetes.io/zone",
        "failure-domain.beta.kubernetes.io/region",
        "topology.kubernetes.io/zone",
        "topology.kubernetes.io/region",
    }
)


def _problem(name: str, limit: int, pattern: re.Pattern[str], syntax: str) -> str | None:
    if len(name) > limit:
        return f"it has {len(name)} characters, and {limit} is the most"
    if pattern.fullmatch(name):
        return None
    return f"it may hold only {syntax}" if name else "it is empty"


def dns_label_problem(name: str) -> str | None:
    return _problem(name, 63, _DNS_LABEL, f'lower-case letters, digits and "-", {_ENDS}')


def dns_subdomain_problem(name: str) -> str | None:
    return _problem(name, 253, _DNS_SUBDOMAIN, f'lower-case letters, digits, "-" and ".", {_ENDS}')


def domain_problem(name: str) -> str | None:
    """A DNS name of two labels or more."""
    labels = name.split(".")
    problem = dns_subdomain_problem(name) or next(filter(None, map(dns_label_problem, labels)), None)
    return problem or (None if len(labels) > 1 else "it needs a dot, as in example.com")


def service_name_problem(name: str) -> str | None:
    return dns_label_problem(name) or (None if name[0].isalpha() else "it must start with a letter")


def path_segment_problem(name: str) -> str | None:
    """The least that any object's name must meet, as a part of its URL."""
    if name in (".", "..") or "/" in name or "%" in name:
        return 'it may not be "." or "..", or hold "/" or "%"'
    return None if name else "it is empty"


@lru_cache(maxsize=4096)
def label_value_problem(value: str | None) -> str | None:
    if not value:
        return None
    return _problem(value, 63, _LABEL_PART, f'letters, digits, "-", "_" and ".", {_ENDS}')


@lru_cache(maxsize=4096)
def label_key_problem(key: str) -> str | None:
    """Labels, annotations, taints and resources all have such qualified names."""
    prefix, slash, name = key.rpartition("/")
    if "/" in prefix:
        return 'it may hold only one "/"'
    if slash and (problem := dns_subdomain_problem(prefix)):
        return f'before the "/", {problem}'
    problem = label_value_problem(name) if name else "it is empty"
    return f'after the "/", {problem}' if problem and slash else problem


def controller_name_problem(name: str, limit: int = 63) -> str | None:
    domain, _, path = name.partition("/")
    if not re.fullmatch(r"[A-Za-z0-9/\-._~%!$&'()*+,;=:]+", path):
        return "write a domain and a path, like example.com/controller"
    return (
        f"it has {len(name)} characters, and {limit} is the most"
        if len(name) > limit
        else dns_subdomain_problem(domain)
    )


def port_name_problem(name: str) -> str | None:
    if problem := _problem(name, 15, _DNS_LABEL, f'lower-case letters, digits and "-", {_ENDS}'):
        return problem
    if "--" in name:
        return 'it may not hold "--"'
    return (
        None if any(map(str.isalpha, name)) else "it must hold a letter; write a port number without quotes"
    )


def data_key_problem(key: str) -> str | None:
    """Keys of ConfigMaps and Secrets."""
    if key == "." or key.startswith(".."):
        return 'it may not be "." or start with ".."'
    return _problem(key, 253, _DATA_KEY, 'letters, digits, "-", "_" and "."')


def is_native_resource(name: str) -> bool:
    return "/" not in name or "kubernetes.io/" in name


def extended_resource_problem(name: str) -> str | None:
    """The Node API takes any name, but a Pod can request only these."""
    if "/" not in name:
        return f"it needs a domain, as in example.com/{name}"
    if is_native_resource(name):
        return "names under kubernetes.io belong to Kubernetes"
    if name.startswith("requests."):
        return 'it may not start with "requests."'
    return label_key_problem(name) or label_key_problem(f"requests.{name}")


def kubelet_may_set(label: str) -> bool:
    """Whether a kubelet starts with this key in `--node-labels`."""
    domain = label.rpartition("/")[0]

    def under(*parents: str) -> bool:
        return any(domain == parent or domain.endswith(f".{parent}") for parent in parents)

    return not under("kubernetes.io", "k8s.io") or under(*_KUBELET_LABEL_DOMAINS) or label in _KUBELET_LABELS

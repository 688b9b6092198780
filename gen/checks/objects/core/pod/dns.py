"""A pod's resolver and hosts file."""

import re
from collections.abc import Iterator

from gen.checks.objects.any_kind.addresses import check_ip
from gen.checks.objects.core.pod.conditions import relaxed_by
from gen.checks.vocabulary import (
    Scope,
    all_of,
    at_most_items,
    each,
    fields,
    forbidden,
    needing,
    required,
    valid_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import OUT_OF_RANGE
from gen.kube.names import dns_subdomain_problem
from gen.values.field import Field

_LONGEST_HOSTNAME = 64


def _search_problem(domain: str) -> str | None:
    return dns_subdomain_problem(domain.removesuffix("."))


def _relaxed_search_problem(domain: str) -> str | None:
    """A label may hold underscores, and start with one."""
    masked = re.sub(r"(?:^|(?<=\.))_(?=[a-z0-9])", "a", domain).replace("_", "-")
    return None if domain == "." else _search_problem(masked)


def _search_list(searches: Field, scope: Scope) -> Iterator[Diagnostic]:
    most, longest = (32, 2048) if scope.since(22) else (6, 256)
    yield from at_most_items(searches, most)
    if (length := len(" ".join(domain.text for domain in searches))) > longest:
        yield searches.report(OUT_OF_RANGE, f"the list has {length} characters, and {longest} is the most")


_search = relaxed_by(
    "RelaxedDNSSearchValidation",
    32,
    33,
    strict=valid_name(_search_problem, "search domain"),
    relaxed=valid_name(_relaxed_search_problem, "search domain"),
)
_hostname = valid_name(dns_subdomain_problem, "host name")

check_dns_config = fields(
    {
        "nameservers": all_of(at_most_items(3), each(check_ip)),
        "searches": all_of(_search_list, each(_search)),
        "options": each(needing("name")),
    }
)
check_host_aliases = each(fields({"ip": check_ip, "hostnames": each(_hostname)}, needs=("ip",)))


def check_dns_policy(policy: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if policy.text == "None" and policy.parent is not None:
        config = policy.parent["dnsConfig"]
        needed = config["nameservers"] if config.is_set else config
        yield from required(needed, "with dnsPolicy None, the pod needs name servers of its own")


def check_hostname_override(name: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _hostname(name, scope)
    if len(name.text) > _LONGEST_HOSTNAME:
        yield name.report(OUT_OF_RANGE, f"a host name may have at most {_LONGEST_HOSTNAME} characters")
    for key in ("hostNetwork", "setHostnameAsFQDN"):
        if name.parent is not None and name.parent[key]:
            yield from forbidden(name, f"with {key}")

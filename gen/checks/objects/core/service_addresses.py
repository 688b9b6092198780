"""A Service's addresses and their families."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.addresses import check_ip, check_reachable_ip, is_readable, strict_cidr
from gen.checks.vocabulary import Scope, at_most_items, forbidden, parsed, pointer_choice, required, unique
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS
from gen.kube.networks import parse_api_cidr, parse_api_ip
from gen.values.field import Field

_RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges"
_POLICIES = ("SingleStack", "PreferDualStack", "RequireDualStack")


def check_addresses(service: Field, kind: str, scope: Scope) -> Iterator[Diagnostic]:
    spec = service["spec"]
    if kind == "ExternalName":
        for key in ("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"):
            if spec[key] and (key == "clusterIP" or scope.since(21)):
                yield from forbidden(spec[key], "with the type ExternalName")
    else:
        problems = list(_cluster_ips(spec, kind, scope))
        yield from problems
        if is_readable(problems) and scope.since(21):
            yield from _families(spec)
    for address in spec["externalIPs"]:
        yield from check_reachable_ip(address, scope, "use one that is routed to the nodes")
    yield from _source_ranges(service, kind, scope)


def _addresses(spec: Field) -> list[Field]:
    return [spec["clusterIP"], *list(spec["clusterIPs"])[1:]] if spec["clusterIP"] else []


def _cluster_ips(spec: Field, kind: str, scope: Scope) -> Iterator[Diagnostic]:
    first, both = spec["clusterIP"], spec["clusterIPs"]
    if both and not first:
        yield from required(first, "it must repeat the first of clusterIPs")
    elif both and both[0].text != first.text:
        yield both[0].report(CONFLICTING_FIELDS, f"the first of clusterIPs must be clusterIP, {first.quoted}")
    yield from at_most_items(both, 2)
    if first.text != "None":
        for address in _addresses(spec):
            yield from check_ip(address, scope)
    elif kind != "ClusterIP":
        yield first.report(CONFLICTING_FIELDS, f"a {kind} Service cannot be headless", "remove clusterIP")
    elif len(both) > 1:
        yield both.report(CONFLICTING_FIELDS, "None must stand alone")


def _family(address: Field) -> str:
    return f"IPv{parse_api_ip(address.text).version}"


def _families(spec: Field) -> Iterator[Diagnostic]:
    families, policy = spec["ipFamilies"], spec["ipFamilyPolicy"]
    addresses = [] if spec["clusterIP"].text == "None" else _addresses(spec)
    yield from pointer_choice(policy, _POLICIES, "an IP family policy")
    yield from unique(families, "family")
    yield from unique(addresses, "family", _family)
    for family in families:
        yield from required(family)
    for address, family in zip(addresses, families, strict=False):
        if family and _family(address) != family.text:
            message = f"{address.quoted} is not an {family.text} address"
            yield address.report(CONFLICTING_FIELDS, message, "", family.note("the family is set here"))
    if policy.text == "SingleStack" and max(len(families), len(addresses)) > 1:
        message = "SingleStack allows only one family and one address"
        yield policy.report(CONFLICTING_FIELDS, message, "use PreferDualStack or RequireDualStack")


def _source_ranges(service: Field, kind: str, scope: Scope) -> Iterator[Diagnostic]:
    ranges, annotation = (
        service["spec"]["loadBalancerSourceRanges"],
        service["metadata"]["annotations"][_RANGES_ANNOTATION],
    )
    if kind != "LoadBalancer":
        yield from forbidden(ranges or annotation, "unless the type is LoadBalancer")
    elif ranges:
        for cidr in ranges:
            yield from _padded_cidrs(cidr, [cidr.text], "a CIDR", scope)
    elif annotation.text.strip():
        yield from _padded_cidrs(annotation, annotation.text.split(","), "a list of CIDRs", scope)


def _padded_cidrs(field: Field, parts: list[str], noun: str, scope: Scope) -> list[Diagnostic]:
    cidrs = [part.strip() for part in parts]
    problems = list(parsed(field, lambda _: [parse_api_cidr(cidr) for cidr in cidrs], noun))
    return problems or [found for cidr in cidrs for found in strict_cidr(field, cidr, scope)]

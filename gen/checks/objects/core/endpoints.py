"""The addresses in Endpoints, and in the EndpointSlices that succeed them."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.addresses import check_ip, check_reachable_ip, is_readable
from gen.checks.vocabulary import Scope, each, fields
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.networks import parse_api_ip
from gen.values.field import Field


def _backend(address: Field, scope: Scope) -> list[Diagnostic]:
    return check_reachable_ip(address, scope, "use one that other nodes can reach")


def _slice(body: Field, scope: Scope) -> Iterator[Diagnostic]:
    family = body["addressType"].text
    if family not in ("IPv4", "IPv6"):
        return
    for endpoint in body["endpoints"]:
        for address in endpoint["addresses"]:
            problems = _backend(address, scope) if scope.since(22) else check_ip(address, scope)
            if not is_readable(problems):
                yield from problems
            elif f"IPv{(ip := parse_api_ip(address.text)).version}" != family:
                yield address.report(INVALID_VALUE, f"{address.quoted} is not an {family} address")
            elif family == "IPv6" and scope.since(33) and address.text != str(ip):
                message = f"{address.quoted} is not in canonical form"
                yield address.report(INVALID_VALUE, message, f"write {ip}")
            else:
                yield from problems


_addresses = each(fields({"ip": _backend}, needs=("ip",)))
_subsets = each(fields({"addresses": _addresses, "notReadyAddresses": _addresses}))

CHECKS = {("", "Endpoints"): fields({"subsets": _subsets}), ("discovery.k8s.io", "EndpointSlice"): _slice}

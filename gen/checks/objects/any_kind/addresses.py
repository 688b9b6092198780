"""IP addresses and CIDRs in the API's older fields, which are read strictly from 1.36."""

from collections.abc import Iterator

from gen.checks.vocabulary import Scope, parsed
from gen.diagnostics import Diagnostic, quote
from gen.diagnostics.rules import INVALID_VALUE, error
from gen.kube.networks import is_ip, is_local_only, parse_api_cidr, parse_api_ip, parse_ip
from gen.values.field import Field

AMBIGUOUS_ADDRESS = error(
    "ambiguous-address",
    "From 1.36 an API server refuses leading zeros and IPv4-mapped addresses, and host bits in a CIDR. "
    "Waive this if yours has the feature gate StrictIPCIDRValidation off.",
)

_STRICT_SINCE = 36


def check_ip(field: Field, scope: Scope) -> list[Diagnostic]:
    if problems := list(parsed(field, parse_api_ip, "an IP address")):
        return problems
    if scope.since(_STRICT_SINCE) and (fault := _ambiguity(field.text)):
        return [_refusal(field, field.text, fault, f"write {parse_api_ip(field.text)}")]
    return []


def check_reachable_ip(field: Field, scope: Scope, hint: str) -> list[Diagnostic]:
    problems = check_ip(field, scope)
    if is_readable(problems) and is_local_only(parse_api_ip(field.text)):
        message = f"{field.quoted} is an unspecified, loopback or link-local address"
        return [field.report(INVALID_VALUE, message, hint)]
    return problems


def check_cidr(field: Field, scope: Scope) -> list[Diagnostic]:
    return list(parsed(field, parse_api_cidr, "a CIDR")) or list(strict_cidr(field, field.text, scope))


def strict_cidr(field: Field, text: str, scope: Scope) -> Iterator[Diagnostic]:
    """`text`, all or part of the field, has passed `parse_api_cidr`."""
    if not scope.since(_STRICT_SINCE):
        return
    address, _, length = text.partition("/")
    network, host = parse_api_cidr(text), parse_api_ip(address)
    if fault := _ambiguity(address) or ("leading zeros" if length != str(int(length)) else ""):
        hint = f"write {network}" if host.version == network.version else "write it as an IPv4 subnet"
        yield _refusal(field, text, fault, hint)
    elif host != network.network_address:
        hint = f"write {network} for the subnet, or {host}/{host.max_prefixlen} for the one address"
        yield _refusal(field, text, "bits set beyond its prefix length", hint)


def is_readable(problems: list[Diagnostic]) -> bool:
    """Whether the addresses parse, so that further rules still apply when strictness is waived."""
    return all(found.rule is AMBIGUOUS_ADDRESS for found in problems)


def _ambiguity(address: str) -> str:
    if not is_ip(address):
        return "leading zeros"
    return "an IPv4-mapped IPv6 address" if getattr(parse_ip(address), "ipv4_mapped", None) else ""


def _refusal(field: Field, text: str, fault: str, hint: str) -> Diagnostic:
    message = f"{quote(text)} has {fault}, which Kubernetes refuses from 1.{_STRICT_SINCE}"
    return field.report(AMBIGUOUS_ADDRESS, message, hint)

"""The group flowcontrol.apiserver.k8s.io: FlowSchemas and their priority levels."""

import math
from collections.abc import Iterator, Mapping

from gen.checks.objects.any_kind.wildcards import wildcard_alone
from gen.checks.vocabulary import (
    Check,
    Problem,
    Scope,
    all_of,
    choice,
    each,
    fields,
    forbidden,
    in_range,
    needing,
    required,
    valid_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, OUT_OF_RANGE, REQUIRED_FIELD
from gen.kube.names import dns_label_problem, dns_subdomain_problem
from gen.values.field import Field

_GROUP = "flowcontrol.apiserver.k8s.io"
_VERBS = ("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy", "*")
_DEFAULT_QUEUES, _DEFAULT_HAND = 64, 8
_HASH_BITS = 60


def _variant(key: str, noun: str, members: Mapping[str, str | None]) -> Check:
    """The choice under `key` needs its own member, if it has one, and rules out those of the others."""

    def check(parent: Field, _scope: Scope) -> Iterator[Diagnostic]:
        chosen = parent[key].text
        yield from choice(parent[key], members, noun, needed=True)
        for name, member in members.items() if chosen in members else ():
            if member and name != chosen:
                yield from forbidden(parent[member], f"with the {key} {chosen}")
            elif member and not parent[member].is_set:
                yield from required(parent[member], f"the {key} {chosen} needs it")

    return check


def _or_wildcard(problem: Problem) -> Problem:
    return lambda name: None if name == "*" else problem(name)


def _url_problem(url: str) -> str | None:
    if not url.startswith("/"):
        return 'it must start with "/"'
    if " " in url or "//" in url:
        return 'it may not hold a space or "//"'
    return 'a "*" may only be its whole last segment' if "*" in url.removesuffix("/*") else None


def _namespaces(rule: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if not rule["clusterScope"]:
        yield from required(rule["namespaces"], 'list namespaces or "*", or set clusterScope')


def _some_requests(rule: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if not rule["resourceRules"] and not rule["nonResourceRules"]:
        yield rule.report(REQUIRED_FIELD, "a rule needs resourceRules or nonResourceRules")


_verbs = all_of(wildcard_alone(), each(choice(_VERBS, "a verb", even_empty=True)))
_subject = fields(
    {
        "serviceAccount": fields(
            {
                "name": valid_name(_or_wildcard(dns_subdomain_problem)),
                "namespace": valid_name(dns_label_problem, "namespace"),
            },
            needs=("name", "namespace"),
        ),
        "user": needing("name"),
        "group": needing("name"),
    },
    _variant(
        "kind", "a kind of subject", {"ServiceAccount": "serviceAccount", "User": "user", "Group": "group"}
    ),
)
_resource_rule = fields(
    {
        "verbs": _verbs,
        "apiGroups": wildcard_alone(),
        "resources": wildcard_alone(),
        "namespaces": all_of(
            wildcard_alone(), each(valid_name(_or_wildcard(dns_label_problem), "namespace"))
        ),
    },
    _namespaces,
    needs=("verbs", "apiGroups", "resources"),
)
_url_rule = fields(
    {
        "verbs": _verbs,
        "nonResourceURLs": all_of(wildcard_alone(), each(valid_name(_or_wildcard(_url_problem), "URL path"))),
    },
    needs=("verbs", "nonResourceURLs"),
)
_rule = fields(
    {"subjects": each(_subject), "resourceRules": each(_resource_rule), "nonResourceRules": each(_url_rule)},
    _some_requests,
    needs=("subjects",),
)


def _precedence(precedence: Field, _scope: Scope) -> Iterator[Diagnostic]:
    """Zero gets the default, and 1 is kept for the server's own schema."""
    if precedence:
        yield from in_range(
            precedence, 1 if precedence.root["metadata"]["name"].text == "exempt" else 2, 10000
        )


_flow_schema = fields(
    {
        "matchingPrecedence": _precedence,
        "priorityLevelConfiguration": fields({"name": valid_name(dns_subdomain_problem)}, needs=("name",)),
        "distinguisherMethod": fields(
            {"type": choice(("ByUser", "ByNamespace"), "a way to tell flows apart")}, needs=("type",)
        ),
        "rules": each(_rule),
    },
    needs=("priorityLevelConfiguration",),
)


def _hand(queuing: Field, _scope: Scope) -> Iterator[Diagnostic]:
    """The server deals each flow a hand of queues from one hash. Zero gets the default."""
    queues, hand = queuing["queues"].number or _DEFAULT_QUEUES, queuing["handSize"].number or _DEFAULT_HAND
    if queues < 0:
        return
    most = min(queues, int(_HASH_BITS / max(math.log2(queues), 1)))
    if hand > most:
        message = f"with {queues} queues, handSize must be at most {most}, not {hand}"
        hint = "" if queuing["handSize"] else f"set it, since its default is {_DEFAULT_HAND}"
        yield queuing["handSize"].report(OUT_OF_RANGE, message, hint)


def _exemption(spec: Field, _scope: Scope) -> Iterator[Diagnostic]:
    kind, is_exempt = spec["type"], spec.root["metadata"]["name"].text == "exempt"
    yield from choice(kind, ("Limited", "Exempt"), "a type of priority level", needed=True)
    if kind.text == ("Limited" if is_exempt else "Exempt"):
        yield kind.report(CONFLICTING_FIELDS, 'the level named "exempt", and no other, has the type Exempt')
    elif kind.text == "Exempt":
        yield from forbidden(spec["limited"], "with the type Exempt")
    elif kind.text == "Limited":
        yield from forbidden(spec["exempt"], "with the type Limited")
        yield from required(spec["limited"], "the type Limited needs it, with a limitResponse")


_shares = {
    "assuredConcurrencyShares": in_range(0),
    "nominalConcurrencyShares": in_range(0),
    "lendablePercent": in_range(0, 100),
    "borrowingLimitPercent": in_range(0),
}
_queuing = fields(
    {"queues": in_range(0, 10**7), "handSize": in_range(0), "queueLengthLimit": in_range(0)}, _hand
)
_response = fields(
    {"queuing": _queuing}, _variant("type", "a response to the limit", {"Queue": "queuing", "Reject": None})
)
_priority_level = fields(
    {
        "limited": fields({**_shares, "limitResponse": _response}, needs=("limitResponse",)),
        "exempt": fields(_shares),
    },
    _exemption,
)

CHECKS = {
    (_GROUP, "FlowSchema"): fields({"spec": _flow_schema}, needs=("spec",)),
    (_GROUP, "PriorityLevelConfiguration"): fields({"spec": _priority_level}, needs=("spec",)),
}

"""Requests, limits and claims, of containers and of the pod as a whole."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from gen.checks.objects.core.pod.conditions import only_in_pods
from gen.checks.vocabulary import (
    Problem,
    Scope,
    all_of,
    choice,
    each,
    exactly_one,
    fields,
    forbidden,
    optional_name,
    unique,
    valid_name,
)
from gen.diagnostics import Diagnostic, did_you_mean
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, OUT_OF_RANGE, REQUIRED_FIELD, warning
from gen.kube import names
from gen.kube.quantities import UNIT, is_whole, parse_quantity
from gen.kube.workloads import containers
from gen.values.field import Field

_COMPUTE = ("cpu", "memory")
_STANDARD = (*_COMPUTE, "ephemeral-storage")
_HUGE_PAGES = "hugepages-"
_MILLI = UNIT // 1000
_LEAST_MEMORY = 64 * 1024 * UNIT

TINY_MEMORY = warning(
    "tiny-memory", "No container runs in so little memory. The unit is most likely wrong or missing."
)


@lru_cache(maxsize=256)
def container_resource_problem(name: str) -> str | None:
    if not names.is_native_resource(name):
        return names.extended_resource_problem(name)
    if "/" in name or name in _STANDARD or name.startswith(_HUGE_PAGES):
        return names.label_key_problem(name)
    return did_you_mean(name, _STANDARD) or names.extended_resource_problem(name)


def _pod_resource_problem(name: str) -> str | None:
    if name in _COMPUTE or name.startswith(_HUGE_PAGES):
        return names.label_key_problem(name)
    return "a pod as a whole takes only cpu, memory and hugepages"


def amount_of(quantity: str | float | None) -> int:
    """The server takes null for zero, and trims spaces."""
    return parse_quantity(str(quantity or 0).strip(" "))


def stored_amounts(quantities: Field) -> dict[str, int]:
    """As the server stores them: rounded away from zero to thousandths."""
    exact = {name: amount_of(value) for name, value in quantities.mapping.items()}
    return {name: (-(-n // _MILLI) if n > 0 else n // _MILLI) * _MILLI for name, n in exact.items()}


def _entries(
    quantities: Field, amounts: dict[str, int], problem: Problem, scope: Scope
) -> Iterator[Diagnostic]:
    for name, amount in amounts.items():
        if name == "memory" and 0 < amount < _LEAST_MEMORY:
            hint = "m means thousandths, and a bare number bytes: write it like 512Mi"
            yield quantities[name].report(TINY_MEMORY, f"{quantities[name].quoted} is less than 64 KiB", hint)
        if name in _COMPUTE and amount >= 0:
            continue
        entry = quantities[name]
        if problem(name):
            yield from valid_name(entry.as_key, problem, "resource name")
        elif amount < 0:
            yield entry.report(OUT_OF_RANGE, f"it must be at least 0, not {entry.quoted}")
        elif not names.is_native_resource(name) and not is_whole(amount):
            yield entry.report(INVALID_VALUE, f"{name} comes only in whole numbers, not {entry.quoted}")
        elif name.startswith(_HUGE_PAGES) and scope.since(22) and not _is_whole_pages(name, amount):
            yield entry.report(INVALID_VALUE, f"{entry.quoted} is not a whole number of pages of {name}")


def _is_whole_pages(name: str, amount: int) -> bool:
    try:
        size = parse_quantity(name.removeprefix(_HUGE_PAGES))
    except ValueError:
        return False
    return size > 0 and is_whole(size) and -(-amount // UNIT) % -(-size // UNIT) == 0


def _request_fits(resources: Field, name: str, amount: int, limit: int | None) -> Iterator[Diagnostic]:
    request, bound = resources["requests"][name], resources["limits"][name]
    if names.is_native_resource(name) and not name.startswith(_HUGE_PAGES):
        if limit is not None and amount > limit:
            message = f"the request {request.quoted} for {name} is above its limit {bound.quoted}"
            yield request.report(OUT_OF_RANGE, message, "", bound.note("the limit is here"))
    elif limit is None:
        message = f"{name} cannot be overcommitted, so its request needs a limit"
        yield resources["limits"].report(REQUIRED_FIELD, message, f"set the limit to {request.quoted}")
    elif amount != limit:
        message = f"{name} cannot be overcommitted, so its request must equal its limit {bound.quoted}"
        yield request.report(CONFLICTING_FIELDS, message, "remove the request")


def _requirements(resources: Field, scope: Scope, problem: Problem) -> Iterator[Diagnostic]:
    limited, requested = resources["limits"], resources["requests"]
    limits, requests = stored_amounts(limited), stored_amounts(requested)
    yield from _entries(limited, limits, problem, scope)
    yield from _entries(requested, requests, problem, scope)
    for name, amount in requests.items():
        if name not in _COMPUTE or amount > limits.get(name, amount):
            yield from _request_fits(resources, name, amount, limits.get(name))


def _named(resources: Field) -> set[str]:
    return {*(resources.get("limits") or ()), *(resources.get("requests") or ())}


def _huge_pages_need_compute(resources: Field, used: set[str]) -> Iterator[Diagnostic]:
    if used.isdisjoint(_COMPUTE) and any(name.startswith(_HUGE_PAGES) for name in used):
        yield resources.report(REQUIRED_FIELD, "huge pages need a request or limit for cpu or memory too")


def check_resources(resources: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _requirements(resources, scope, container_resource_problem)
    yield from _huge_pages_need_compute(resources, _named(resources))


def check_overhead(overhead: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _entries(overhead, stored_amounts(overhead), container_resource_problem, scope)
    yield from _huge_pages_need_compute(overhead, set(overhead.mapping))


def check_pod_resources(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    if not spec.get("resources"):
        return
    resources = spec["resources"]
    # The server fills in what a Pod leaves out from its containers.
    used = {name for holder in containers(spec) for name in _named(holder["resources"])}
    limits_filled = any(name.startswith(_HUGE_PAGES) for name in used)
    for fault in _requirements(resources, scope, _pod_resource_problem):
        if not (limits_filled and fault.rule is REQUIRED_FIELD):
            yield fault
    yield from _huge_pages_need_compute(resources, used | _named(resources))
    yield from forbidden(resources["claims"], "for the pod as a whole", "move it to a container")
    yield from _covers_requests(resources["requests"], spec)
    yield from _covers_limits(resources["limits"], spec)
    yield from only_in_pods(_covers_requests(resources["limits"], spec), spec)


def _covers_requests(bounds: Field, spec: Field) -> Iterator[Diagnostic]:
    needed = _requested_together(spec)
    for name, amount in stored_amounts(bounds).items():
        if 0 <= amount < needed[name]:
            bound = bounds[name]
            yield bound.report(OUT_OF_RANGE, f"the containers request more {name} than {bound.quoted}")


def _covers_limits(bounds: Field, spec: Field) -> Iterator[Diagnostic]:
    for name, most in stored_amounts(bounds).items():
        for container in spec["containers"]:
            limits = container["resources"]["limits"]
            if 0 <= most < stored_amounts(limits).get(name, 0):
                note = bounds[name].note("the pod's limit is here")
                yield limits[name].report(OUT_OF_RANGE, f"the limit for {name} is above the pod's", "", note)


def _requested_together(spec: Field) -> Counter[str]:
    """The most that runs at once: sidecars beside each later init container, and then beside the rest."""
    running: Counter[str] = Counter()
    peak: Counter[str] = Counter()
    for index, container in enumerate(containers(spec)):
        now = running + Counter(stored_amounts(container["resources"]["requests"]))
        peak |= now
        if index >= len(spec["initContainers"]) or container["restartPolicy"].text == "Always":
            running = now
    return peak


def check_claim_uses(spec: Field, _scope: Scope) -> Iterator[Diagnostic]:
    declared = [claim["name"].text for claim in spec.each("resourceClaims")]
    for container in containers(spec):
        if container.get("resources", "claims"):
            yield from _claim_uses(container["resources"]["claims"], declared)


def _claim_uses(claims: Field, declared: list[str]) -> Iterator[Diagnostic]:
    for claim in claims:
        yield from choice(claim["name"], declared, "one of the pod's resourceClaims", needed=True)
        yield from optional_name(claim["request"], names.dns_label_problem)
    # A use that names no request takes them all, and so overlaps with any other.
    whole = {claim["name"].text for claim in claims if not claim["request"]}

    def use(claim: Field) -> str:
        name = claim["name"].text
        return name if name in whole else f"{name}/{claim['request'].text}"

    yield from unique(claims, "claim", use)


_CLAIM_SOURCES = ("resourceClaimName", "resourceClaimTemplateName")
check_resource_claims = each(
    all_of(
        fields({"name": valid_name(names.dns_label_problem)}, needs=("name",)),
        fields(dict.fromkeys(_CLAIM_SOURCES, valid_name(names.dns_subdomain_problem))),
        exactly_one(_CLAIM_SOURCES),
    ),
    name="claim name",
)

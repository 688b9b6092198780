"""DeviceClasses, and the ResourceClaims and templates that ask for their devices."""

import json
from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import byte_length
from gen.checks.objects.core.pod.ephemeral import check_template_metadata
from gen.checks.objects.core.pod.storage import csi_driver_name
from gen.checks.objects.resource.selectors import check_expression
from gen.checks.objects.resource.shared import FIRST_MINOR, GROUP, attribute_name_problem, needs_gate, up_to
from gen.checks.vocabulary import (
    Check,
    Scope,
    at_most_items,
    choice,
    fields,
    forbidden,
    in_range,
    required,
    since,
    unique,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE, OUT_OF_RANGE
from gen.kube.names import dns_label_problem, dns_subdomain_problem
from gen.values.field import Field

_MOST_PARAMETER_BYTES = 10 * 1024


def _parameters(opaque: Field, scope: Scope) -> Iterator[Diagnostic]:
    parameters = opaque["parameters"]
    if not parameters.is_set:
        yield from required(parameters)
    elif not isinstance(parameters.value, dict):
        yield parameters.report(INVALID_VALUE, f"it must be a mapping, not {parameters.quoted}")
    elif scope.since(32):
        size = byte_length(json.dumps(parameters.value, ensure_ascii=False, separators=(",", ":")))
        if size > _MOST_PARAMETER_BYTES:
            message = f"they have {size:,} bytes as JSON, and {_MOST_PARAMETER_BYTES:,} is the most"
            yield parameters.report(OUT_OF_RANGE, message)


_opaque = fields({"driver": csi_driver_name}, _parameters, needs=("driver",))
_configs = up_to(32, fields({"opaque": _opaque}, needs=("opaque",)))
_selectors = up_to(
    32, fields({"cel": fields({"expression": check_expression}, needs=("expression",))}, needs=("cel",))
)


@word
def _amount(request: Field) -> Iterator[Diagnostic]:
    mode, count = request["allocationMode"], request["count"]
    yield from choice(mode, ("ExactCount", "All"), "an allocation mode")
    if count:
        yield from forbidden(count, "with the mode All") if mode.text == "All" else in_range(count, 1)


_exact = fields(
    {"deviceClassName": valid_name(dns_subdomain_problem, "class name"), "selectors": _selectors},
    _amount(),
    needs=("deviceClassName",),
)


def _named(check: Check) -> Check:
    return fields({"name": valid_name(dns_label_problem, "request name")}, check, needs=("name",))


_alternatives = up_to(8, _named(_exact), name="request name")


def _request(request: Field, scope: Scope) -> Iterator[Diagnostic]:
    # The older versions have the fields of `exactly` in the request itself.
    is_flat = request.root["apiVersion"].text.endswith(("/v1alpha3", "/v1beta1"))
    exact = request if is_flat else request["exactly"]
    is_exact = bool(request["deviceClassName"]) or request["exactly"].is_set
    alternatives = request["firstAvailable"]
    if is_exact or (is_flat and not alternatives):
        yield from _exact(exact, scope)
        if alternatives and scope.since(34):
            yield from forbidden(alternatives, "beside a request for one class", "keep one of them")
    elif alternatives:
        yield from needs_gate(alternatives, scope, "DRAPrioritizedList", 34)
        yield from _alternatives(alternatives, scope)
        for key in ("selectors", "allocationMode", "count", "adminAccess", "tolerations"):
            if request[key] or isinstance(request[key].value, list | bool):
                yield from forbidden(request[key], "beside firstAvailable", "move it into the alternatives")
    else:
        yield from required(exact, "give exactly or firstAvailable")


def _full_name_problem(name: str) -> str | None:
    return attribute_name_problem(name) if "/" in name else f"it needs a domain, as in example.com/{name}"


def _constraint(constraint: Field, scope: Scope) -> Iterator[Diagnostic]:
    match, distinct = constraint["matchAttribute"], constraint["distinctAttribute"]
    name = distinct if distinct.is_set and not match.is_set else match
    yield from valid_name(name, _full_name_problem, "attribute name")
    if name is distinct:
        yield from needs_gate(distinct, scope, "DRAConsumableCapacity", 36)


@word
def _references(devices: Field) -> Iterator[Diagnostic]:
    names = []
    for request in devices["requests"]:
        name = request["name"].text
        names += [name, *(f"{name}/{each['name'].text}" for each in request["firstAvailable"])]
    for holder in (*devices["constraints"], *devices["config"]):
        references = holder["requests"]
        yield from at_most_items(references, 32)
        yield from unique(references, "request")
        for reference in references:
            yield from choice(reference, names, "one of the claim's requests", needed=True)


_devices = fields(
    {
        "requests": up_to(32, _named(_request), name="request name"),
        "constraints": up_to(32, _constraint),
        "config": _configs,
    },
    _references(),
)
_claim = fields({"spec": fields({"devices": _devices})})
_template = fields({"metadata": check_template_metadata}, _claim)
_class = fields({"spec": fields({"selectors": _selectors, "config": _configs})})

CHECKS = {
    (GROUP, "DeviceClass"): _class,
    (GROUP, "ResourceClaim"): since(FIRST_MINOR, _claim),
    (GROUP, "ResourceClaimTemplate"): since(FIRST_MINOR, fields({"spec": _template})),
}

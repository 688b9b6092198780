"""The group autoscaling: HorizontalPodAutoscalers."""

from collections.abc import Iterator

from gen.checks.objects.core.pod.conditions import NEEDS_GATE
from gen.checks.objects.core.pod.resources import amount_of, container_resource_problem
from gen.checks.vocabulary import (
    Check,
    Scope,
    all_of,
    choice,
    each,
    exactly_one,
    fields,
    forbidden,
    in_range,
    pointer_choice,
    required,
    since,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic, listed
from gen.diagnostics.rules import INVALID_VALUE, NEEDS_VERSION, OUT_OF_RANGE, REQUIRED_FIELD
from gen.kube.names import dns_label_problem, path_segment_problem
from gen.values.field import Field

_name = valid_name(path_segment_problem)


def _whole(table: dict[str, Check], *across: Check) -> Check:
    """Unlike `fields`, this visits absent keys too, as the server sees a struct."""

    def check(parent: Field, scope: Scope) -> Iterator[Diagnostic]:
        for key, entry in table.items():
            yield from entry(parent[key], scope)
        for whole in across:
            yield from whole(parent, scope)

    return check


@word
def _any_of(parent: Field, keys: tuple[str, ...]) -> Iterator[Diagnostic]:
    if not any(parent[key].is_set for key in keys):
        yield parent.report(REQUIRED_FIELD, f"{listed(keys, 'or')} is required")


@word
def _positive(quantity: Field) -> Iterator[Diagnostic]:
    if quantity.is_set and amount_of(quantity.value) <= 0:
        yield quantity.report(OUT_OF_RANGE, f"it must be above 0, not {quantity.quoted}")


@word
def _tolerance(quantity: Field) -> Iterator[Diagnostic]:
    if amount_of(quantity.value) < 0:
        yield quantity.report(OUT_OF_RANGE, f"it must be at least 0, not {quantity.quoted}")


@word
def _api_version(version: Field) -> Iterator[Diagnostic]:
    if version.text.count("/") > 1:
        yield version.report(
            INVALID_VALUE, f"{version.quoted} is not an API version", "write it like apps/v1"
        )


@word
def _has_group(target: Field) -> Iterator[Diagnostic]:
    version, hint = target["apiVersion"], "write the target's group and version, like apps/v1"
    if target["kind"].text == "ReplicationController" or version.text.rpartition("/")[0]:
        return
    if version:
        yield version.report(INVALID_VALUE, f"{version.quoted} has no API group", hint)
    else:
        yield from required(version, hint)


def _target(amounts: Check) -> Check:
    types = choice(("Utilization", "Value", "AverageValue"), "a target type", needed=True)
    ranges = {"value": _positive(), "averageValue": _positive(), "averageUtilization": in_range(1)}
    return _whole({"type": types, **ranges}, amounts)


_reference = _whole({"kind": _name, "name": _name, "apiVersion": since(34, _api_version())})
_identifier = _whole({"name": _name})
_usage = _target(exactly_one(("averageUtilization", "averageValue")))
_CONTAINER = {
    "name": valid_name(container_resource_problem, "resource name"),
    "container": valid_name(dns_label_problem),
}
_SOURCES = {
    "resource": _whole({"name": required(), "target": _usage}),
    "containerResource": _whole({**_CONTAINER, "target": _usage}),
    "pods": _whole({"metric": _identifier, "target": _target(_any_of(("averageValue",)))}),
    "object": _whole(
        {
            "describedObject": _reference,
            "metric": _identifier,
            "target": _target(_any_of(("value", "averageValue"))),
        }
    ),
    "external": _whole({"metric": _identifier, "target": _target(exactly_one(("value", "averageValue")))}),
}
_beta_amounts = fields(
    {
        "targetAverageUtilization": in_range(1),
        **dict.fromkeys(("targetValue", "targetAverageValue", "averageValue"), _positive()),
    }
)
_beta_usage = exactly_one(("targetAverageUtilization", "targetAverageValue"))
_V2BETA1_SOURCES = {
    "resource": _whole({"name": required()}, _beta_amounts, _beta_usage),
    "containerResource": _whole(_CONTAINER, _beta_amounts, _beta_usage),
    "pods": _whole({"metricName": _name}, _beta_amounts, _any_of(("targetAverageValue",))),
    "object": _whole(
        {"target": _reference, "metricName": _name}, _beta_amounts, _any_of(("targetValue", "averageValue"))
    ),
    "external": _whole(
        {"metricName": _name}, _beta_amounts, exactly_one(("targetValue", "targetAverageValue"))
    ),
}
_TYPES = {key[0].upper() + key[1:]: key for key in _SOURCES}


def _metric(metric: Field, scope: Scope) -> Iterator[Diagnostic]:
    kind = metric["type"]
    yield from choice(kind, _TYPES, "a metric type", needed=True)
    if not (own := _TYPES.get(kind.text)):
        return
    dropped = () if scope.since(27) else ("containerResource",)
    sources = _V2BETA1_SOURCES if metric.root["apiVersion"].text.endswith("v2beta1") else _SOURCES
    if own in dropped:
        yield kind.report(NEEDS_VERSION, f"the type {kind.text} needs Kubernetes 1.27")
    elif metric[own].is_set:
        yield from sources[own](metric[own], scope)
    else:
        yield from required(metric[own], f"the type {kind.text} is described there")
    for key in sources:
        if key != own and key not in dropped:
            yield from forbidden(metric[key], f"with the type {kind.text}")


@word
def _replicas(spec: Field) -> Iterator[Diagnostic]:
    least, most = spec["minReplicas"], spec["maxReplicas"]
    if least.value != 0:
        yield from in_range(least, 1)
    elif any(metric["type"].text in ("Object", "External") for metric in spec["metrics"]):
        yield least.report(NEEDS_GATE, "0 needs the feature gate HPAScaleToZero")
    elif not spec.root["metadata"]["annotations"]["autoscaling.alpha.kubernetes.io/metrics"]:
        hint = "only an Object or External metric can scale to zero"
        yield least.report(OUT_OF_RANGE, "it must be at least 1, not 0", hint)
    if 0 < most.number < least.number:
        message = f"maxReplicas {most.quoted} is below minReplicas {least.quoted}"
        yield most.report(OUT_OF_RANGE, message, "", least.note("the minimum is here"))
    else:
        yield from in_range(most, 1) if most.is_set else required(most)


_policy = fields(
    {
        "type": choice(("Pods", "Percent"), "a policy type"),
        "value": in_range(1),
        "periodSeconds": in_range(1, 1800),
    },
    needs=("type", "value", "periodSeconds"),
)
_scaling = fields(
    {
        "stabilizationWindowSeconds": in_range(0, 3600),
        "selectPolicy": pointer_choice(("Max", "Min", "Disabled"), "a way to select a policy"),
        "policies": all_of(required("leave it out for the default policies"), each(_policy)),
        "tolerance": since(35, _tolerance()),
    }
)
_spec = _whole(
    {
        "scaleTargetRef": all_of(_reference, since(34, _has_group())),
        "targetCPUUtilizationPercentage": in_range(1),
        "metrics": each(_metric),
        "behavior": fields({"scaleUp": _scaling, "scaleDown": _scaling}),
    },
    _replicas(),
)

CHECKS = {("autoscaling", "HorizontalPodAutoscaler"): _whole({"spec": _spec})}

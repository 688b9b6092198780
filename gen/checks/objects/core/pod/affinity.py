"""Affinity to nodes and to other pods."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_label_selector, check_selector_values
from gen.checks.objects.core.pod.conditions import is_bare_pod
from gen.checks.vocabulary import (
    Check,
    Scope,
    choice,
    each,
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
from gen.diagnostics.rules import CONFLICTING_FIELDS, OUT_OF_RANGE
from gen.kube.names import dns_label_problem, dns_subdomain_problem, label_key_problem
from gen.values.field import Field

_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"

label_key = valid_name(label_key_problem, "label key")


@word
def _one_value(requirement: Field) -> Iterator[Diagnostic]:
    if len(values := requirement["values"]) != 1:
        yield values.report(OUT_OF_RANGE, f"it must have exactly one value here, not {len(values)}")


@word
def _operands(expression: Field) -> Iterator[Diagnostic]:
    operator, values = expression["operator"].text, expression["values"]
    if operator in ("In", "NotIn"):
        yield from required(values, f"{operator} needs values to compare with")
    elif operator in ("Gt", "Lt"):
        yield from _one_value(expression)
    elif operator and values:
        yield from forbidden(values, f"with the operator {operator}", "remove it, or use In or NotIn")


def _node_term(**more: Check) -> Check:
    expression = fields({"key": label_key, **more}, _operands(), needs=("key", "operator"))
    node_name = {
        "key": choice(("metadata.name",), "a field that selects nodes"),
        "operator": choice(("In", "NotIn"), "an operator for fields"),
        "values": each(valid_name(dns_subdomain_problem, "node name")),
    }
    by_name = fields(node_name, _one_value(), needs=("key", "operator"))
    return fields({"matchExpressions": each(expression), "matchFields": each(by_name)})


def check_label_keys(keys: Field, scope: Scope) -> Iterator[Diagnostic]:
    """matchLabelKeys or mismatchLabelKeys, which add the pod's own labels to the selector beside them."""
    if keys and keys.parent is not None and not keys.parent["labelSelector"].is_set:
        yield from forbidden(keys, "without a labelSelector", "add labelSelector: {}")
    yield from each(label_key)(keys, scope)


def keys_in_selector(term: Field, *, merged: bool) -> Iterator[Diagnostic]:
    """With `merged`, the server first adds a Pod's labels to the selector, and then looks for repeats."""
    selector = term["labelSelector"]
    selected = [
        *selector["matchLabels"].mapping,
        *(item["key"].text for item in selector["matchExpressions"]),
    ]
    labels = term.root["metadata"]["labels"].mapping if is_bare_pod(term) else {}
    for key in term["matchLabelKeys"]:
        if selected.count(key.text) + (not merged or key.text in labels) > 1:
            message = f"{key.quoted} is in both matchLabelKeys and the labelSelector"
            yield key.report(CONFLICTING_FIELDS, message, "remove one of them")


@word
def _label_key_overlaps(term: Field) -> Iterator[Diagnostic]:
    if term.mapping.get("matchLabelKeys"):
        yield from keys_in_selector(term, merged=True)
        for key in term["matchLabelKeys"]:
            for opposite in term["mismatchLabelKeys"]:
                yield from unique((opposite, key), "label key")


_weight = in_range(1, 100)
_required_term = _node_term(values=since(33, check_selector_values()))
check_node_selector = fields({"nodeSelectorTerms": each(_required_term)}, needs=("nodeSelectorTerms",))
_node_affinity = fields(
    {
        _REQUIRED: check_node_selector,
        _PREFERRED: each(fields({"weight": _weight, "preference": _node_term()}, needs=("weight",))),
    }
)
_pod_term = fields(
    {
        "labelSelector": check_label_selector,
        "namespaceSelector": since(22, check_label_selector),
        "namespaces": each(valid_name(dns_label_problem, "namespace")),
        "topologyKey": label_key,
        "matchLabelKeys": since(31, check_label_keys),
        "mismatchLabelKeys": since(31, check_label_keys),
    },
    since(31, _label_key_overlaps()),
    needs=("topologyKey",),
)
_weighted_pod_term = fields(
    {"weight": _weight, "podAffinityTerm": _pod_term}, needs=("weight", "podAffinityTerm")
)
_pod_affinity = fields({_REQUIRED: each(_pod_term), _PREFERRED: each(_weighted_pod_term)})

check_affinity = fields(
    {"nodeAffinity": _node_affinity, "podAffinity": _pod_affinity, "podAntiAffinity": _pod_affinity}
)

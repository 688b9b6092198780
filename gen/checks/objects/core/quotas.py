"""ResourceQuotas."""

from collections.abc import Iterator

from gen.checks.objects.core.pod.resources import amount_of
from gen.checks.vocabulary import Scope, choice, fields, forbidden, required, valid_name, word
from gen.diagnostics import Diagnostic, did_you_mean
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, OUT_OF_RANGE
from gen.kube.names import extended_resource_problem, label_key_problem
from gen.kube.quantities import is_whole
from gen.values.field import Field

_SIDES = ("", "requests.", "limits.")
_OF_PODS = ("pods", *(side + name for side in _SIDES for name in ("cpu", "memory")))
_COUNTED = (
    *("pods", "resourcequotas", "services", "replicationcontrollers", "secrets", "configmaps"),
    *("persistentvolumeclaims", "services.nodeports", "services.loadbalancers"),
)
_STANDARD = frozenset(
    {*_OF_PODS, *_COUNTED, "requests.storage", *(f"{side}ephemeral-storage" for side in _SIDES)}
)
# A scope's first minor, and the standard resources that it can limit.
_SCOPES = {
    "Terminating": (0, _OF_PODS),
    "NotTerminating": (0, _OF_PODS),
    "BestEffort": (0, ("pods",)),
    "NotBestEffort": (0, _OF_PODS),
    "PriorityClass": (0, _OF_PODS),
    "CrossNamespacePodAffinity": (22, _OF_PODS),
    "VolumeAttributesClass": (33, ("persistentvolumeclaims", "requests.storage")),
}
_WITH_VALUES = ("PriorityClass", "VolumeAttributesClass")


def _is_standard(name: str) -> bool:
    return name in _STANDARD or name.startswith(("hugepages-", "requests.hugepages-"))


def quota_resource_problem(name: str) -> str | None:
    if "/" in name or _is_standard(name):
        return label_key_problem(name)
    return did_you_mean(name, _STANDARD) or "write it like requests.cpu, or count/deployments.apps"


@word
def _hard(hard: Field) -> Iterator[Diagnostic]:
    for name, entry in hard.items():
        yield from valid_name(entry.as_key, quota_resource_problem, "resource for a quota")
        if (amount := amount_of(entry.value)) < 0:
            yield entry.report(OUT_OF_RANGE, f"it must be at least 0, not {entry.quoted}")
        elif not is_whole(amount) and (name in _COUNTED or not extended_resource_problem(name)):
            yield entry.report(INVALID_VALUE, f"{name} is counted in whole units, not {entry.quoted}")


def _scope_names(names: list[Field], hard: Field, scope: Scope) -> Iterator[Diagnostic]:
    known = {name: limited for name, (minor, limited) in _SCOPES.items() if scope.since(minor)}
    for name in names:
        yield from choice(name, known, "a quota's scope", needed=True)
        for resource, entry in hard.items():
            if name.text in known and _is_standard(resource) and resource not in known[name.text]:
                message = f"a quota with the scope {name.text} cannot limit {resource}"
                hint = "move it to a quota without this scope"
                yield entry.as_key.report(CONFLICTING_FIELDS, message, hint, name.note("the scope is here"))
        if any(name.text == f"Not{other.text}" for other in names if other.text in known):
            yield name.report(CONFLICTING_FIELDS, f"no pod is both {name.text[3:]} and {name.text}")


def _operands(expression: Field) -> Iterator[Diagnostic]:
    name, operator, values = expression["scopeName"].text, expression["operator"], expression["values"]
    if name in _SCOPES and name not in _WITH_VALUES and operator.text != "Exists":
        yield from choice(operator, ("Exists",), f"an operator for {name}", needed=True)
    elif operator.text in ("In", "NotIn"):
        yield from required(values, f"{operator.text} needs values to compare with")
    elif operator.text not in ("Exists", "DoesNotExist"):
        yield from choice(operator, ("In", "NotIn", "Exists", "DoesNotExist"), "an operator", needed=True)
    elif values:
        yield from forbidden(values, f"with the operator {operator.text}")


def _scopes(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    expressions = spec["scopeSelector"]["matchExpressions"]
    yield from _scope_names(list(spec["scopes"]), spec["hard"], scope)
    yield from _scope_names([each["scopeName"] for each in expressions], spec["hard"], scope)
    for expression in expressions:
        yield from _operands(expression)


CHECKS = {("", "ResourceQuota"): fields({"spec": fields({"hard": _hard()}, _scopes)})}

"""The plugins that the descheduler comes with, and the rules for their arguments."""

from collections.abc import Callable, Iterator
from functools import cache

from gen.diagnostics import Diagnostic, choices_hint, listed, quote
from gen.diagnostics.rules import (
    CONFLICTING_FIELDS,
    IGNORED_SETTING,
    INVALID_VALUE,
    NEEDS_VERSION,
    OUT_OF_RANGE,
    REQUIRED_FIELD,
    warning,
)
from gen.kube.priorities import SYSTEM_PRIORITIES
from gen.kube.versions import Version
from gen.schema import Node, Schema, exists_in, for_version
from gen.schema.catalog import own_schema
from gen.values.field import Field

KIND = "DeschedulerPolicy"

EVICTS_NOTHING = warning(
    "evicts-nothing",
    "A descheduler policy is valid, but a setting keeps it or one of its plugins from evicting.",
)
POLICY_PREREQUISITE = warning(
    "policy-prerequisite", "A descheduler policy works only with something that the cluster may not have."
)

_ELSEWHERE = {
    "name": "it belongs further out, beside args",
    "plugins": "it belongs further out, beside pluginConfig",
    "nodeFit": "it belongs in the args of the profile's DefaultEvictor",
}
_OLD_PROTECTIONS = {
    "evictLocalStoragePods": "PodsWithLocalStorage under defaultDisabled",
    "evictDaemonSetPods": "DaemonSetPods under defaultDisabled",
    "evictSystemCriticalPods": "SystemCriticalPods under defaultDisabled",
    "evictFailedBarePods": "FailedBarePods under defaultDisabled",
    "ignorePvcPods": "PodsWithPVC under extraEnabled",
    "ignorePodsWithoutPDB": "PodsWithoutPDB under extraEnabled",
}


def known_plugins() -> dict[str, Node]:
    plugins: dict[str, Node] = own_schema(f"documents/{KIND}")["x-plugins"]
    return plugins


@cache
def arguments_schema(plugin: str, release: Version | None) -> Schema:
    root: Node = {"type": "object", "x-key-noun": f"{plugin} argument", **known_plugins()[plugin]}
    root["x-hints"] = _ELSEWHERE | root.get("x-hints", {})
    return Schema(for_version(root, release, go=True), release="descheduler")


def check_arguments(plugin: str, args: Field, release: Version | None) -> Iterator[Diagnostic]:
    """For arguments that have passed their schema."""
    for name in known_plugins()[plugin].get("needs", ()):
        if not args[name]:
            yield args[name].report(REQUIRED_FIELD, f"{plugin} needs args.{name}")
    for name in ("namespaces", "ownerKinds"):
        yield from _not_both(args[name], "include", "exclude")
    for name in ("labelSelector", "namespaceLabelSelector"):
        yield from _selector(args[name])
    if included := args["evictableNamespaces"]["include"]:
        yield included.report(INVALID_VALUE, f"{plugin} can only exclude namespaces", "use exclude")
    if plugin in _OWN_RULES:
        yield from _OWN_RULES[plugin](args, release)


def _not_both(holder: Field, first: str, second: str) -> Iterator[Diagnostic]:
    if holder[first] and holder[second]:
        yield holder[second].report(CONFLICTING_FIELDS, f"{first} and {second} are both set", "keep one")


def _selector(selector: Field) -> Iterator[Diagnostic]:
    for expression in selector["matchExpressions"]:
        operator, values = expression["operator"], expression["values"]
        compares = operator.value in ("In", "NotIn")
        if compares and not values:
            yield values.report(REQUIRED_FIELD, f"{operator.quoted} needs values")
        elif values and not compares:
            yield values.report(CONFLICTING_FIELDS, f"{operator.quoted} takes no values", "use In or NotIn")


def _default_evictor(args: Field, release: Version | None) -> Iterator[Diagnostic]:
    yield from _priority_threshold(args["priorityThreshold"])
    yield from _protections(args)
    yield from _budget_protection(args, release)
    if args["minReplicas"].value == 1:
        hint = "2 protects the pods that have no second replica"
        yield args["minReplicas"].report(IGNORED_SETTING, "a minimum of 1 protects no pod", hint)
    namespaces = args["namespaceLabelSelector"]
    if (
        release
        and release.series == "0.35"
        and namespaces["matchExpressions"]
        and not namespaces["matchLabels"]
    ):
        message = "descheduler 0.35 ignores this selector unless it has matchLabels"
        yield namespaces.report(IGNORED_SETTING, message, "add matchLabels, or use 0.36")


def _priority_threshold(threshold: Field) -> Iterator[Diagnostic]:
    name = threshold["name"]
    if name and threshold["value"].is_set:
        yield name.report(CONFLICTING_FIELDS, "value and name are both set", "keep one")
    elif name and name.text not in SYSTEM_PRIORITIES:
        message = f"the descheduler exits unless the PriorityClass {name.quoted} exists"
        yield name.report(POLICY_PREREQUISITE, message, "a value needs no PriorityClass")


def _protections(args: Field) -> Iterator[Diagnostic]:
    protections = args["podProtections"]
    for name, entry in _OLD_PROTECTIONS.items():
        if args[name] and (protections["defaultDisabled"] or protections["extraEnabled"]):
            message = f"{name} cannot be used with the lists of podProtections"
            yield args[name].report(CONFLICTING_FIELDS, message, f"list {entry} instead")
    claims = protections["config"]["PodsWithPVC"]
    if claims and "PodsWithPVC" not in (each.value for each in protections["extraEnabled"]):
        yield claims.report(IGNORED_SETTING, "this protection is off", "list PodsWithPVC under extraEnabled")


def _budget_protection(args: Field, release: Version | None) -> Iterator[Diagnostic]:
    if release and not release.since("0.35"):
        return
    entries = (each for each in args["podProtections"]["extraEnabled"] if each.value == "PodsWithoutPDB")
    for setting in filter(None, [args["ignorePodsWithoutPDB"], *entries]):
        yield setting.report(
            IGNORED_SETTING if release else EVICTS_NOTHING,
            "from descheduler 0.35 this protects every pod, since only a dry run loads the budgets",
            "remove it: evictions respect PodDisruptionBudgets anyway",
        )


def _low_utilization(args: Field, _: Version | None) -> Iterator[Diagnostic]:
    lows, targets = args["thresholds"], args["targetThresholds"]
    if not (lows and targets):
        return
    for own, other in ((lows, targets), (targets, lows)):
        for resource in sorted(own.mapping.keys() - other.mapping.keys()):
            message = f"{quote(resource)} is missing from {other.key}"
            yield own[resource].as_key.report(CONFLICTING_FIELDS, message, "give both the same resources")
    for resource, low in lows.items():
        target = targets[resource]
        if target.is_set and (low.value or 0) > target.value and not args["useDeviationThresholds"]:
            yield low.report(
                OUT_OF_RANGE,
                f"the threshold {low.quoted} is above its target {target.quoted}",
                "nodes below thresholds are underused, and those above targetThresholds are overused",
                target.note("the target"),
            )


def _high_utilization(args: Field, _: Version | None) -> Iterator[Diagnostic]:
    message = "HighNodeUtilization packs nodes only if the scheduler scores by MostAllocated"
    yield args.report(POLICY_PREREQUISITE, message, "by default, evicted pods return to the emptiest nodes")


def _node_taints(args: Field, _: Version | None) -> Iterator[Diagnostic]:
    yield from _not_both(args, "excludedTaints", "includedTaints")
    if args["includedTaints"].value == []:
        hint = "leave it out to act on all taints"
        yield args["includedTaints"].report(IGNORED_SETTING, "an empty list matches no taint", hint)


def _pod_lifetime(args: Field, release: Version | None) -> Iterator[Diagnostic]:
    filters = [] if release and not release.since("0.35.1") else ["states", "conditions", "exitCodes"]
    if not args["maxPodLifeTimeSeconds"].is_set and not any(args[name] for name in filters):
        wanted = listed(["args.maxPodLifeTimeSeconds", *filters], "or")
        yield args.report(REQUIRED_FIELD, f"PodLifeTime needs {wanted}")
    groups = {name: group for group in known_plugins()["PodLifeTime"]["states"] for name in group["names"]}
    for state in args["states"]:
        if state.text not in groups:
            yield state.report(
                INVALID_VALUE, f"{state.quoted} is not a state", choices_hint(state.text, groups)
            )
        elif not exists_in(group := groups[state.text], release):
            yield state.report(
                NEEDS_VERSION, f"{state.quoted} exists only in descheduler from {group['x-since']}"
            )


_OWN_RULES: dict[str, Callable[[Field, Version | None], Iterator[Diagnostic]]] = {
    "DefaultEvictor": _default_evictor,
    "HighNodeUtilization": _high_utilization,
    "LowNodeUtilization": _low_utilization,
    "PodLifeTime": _pod_lifetime,
    "RemovePodsViolatingNodeTaints": _node_taints,
}

"""StatefulSets, whose templates an older API server stores unchecked."""

from collections.abc import Iterable, Iterator

from gen.checks.objects.any_kind.metadata import check_annotations, check_labels
from gen.checks.objects.any_kind.unvalidated_parts import STATEFUL_TEMPLATES_CHECKED, as_accepted
from gen.checks.objects.apps.workloads import check_pod_selector, check_runs_for_ever
from gen.checks.objects.core.claims import check_claim_spec
from gen.checks.objects.core.pod import check_pod_template
from gen.checks.vocabulary import Scope, choice, forbidden, not_negative, optional_name, valid_name
from gen.diagnostics import Diagnostic
from gen.kube.names import dns_label_problem
from gen.values.field import Field
from gen.values.origins import derived


def _stateful_set(workload: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec = workload["spec"]
    yield from not_negative(spec, "replicas")
    yield from not_negative(spec, "minReadySeconds") if scope.since(23) else ()
    yield from check_pod_selector(spec, scope)
    yield from check_runs_for_ever(spec)
    strategy = spec["updateStrategy"]
    if strategy["type"].text == "OnDelete":
        yield from forbidden(strategy["rollingUpdate"], "with the type OnDelete")
    yield from not_negative(strategy["rollingUpdate"], "partition")
    if scope.since(27):
        yield from not_negative(spec["ordinals"], "start")
        for _, policy in spec["persistentVolumeClaimRetentionPolicy"].items():
            yield from choice(policy, ("Retain", "Delete"), "a retention policy")
    yield from _templates(spec, scope)


def _templates(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _refused_since(33, optional_name(spec["serviceName"], dns_label_problem), scope)
    metadata = spec["template"]["metadata"]
    always = [*check_labels(metadata["labels"], scope), *check_annotations(metadata["annotations"], scope)]
    yield from always
    later = [found for found in check_pod_template(_with_claimed_volumes(spec), scope) if found not in always]
    for claim in spec["volumeClaimTemplates"]:
        later += valid_name(claim["metadata"]["name"], dns_label_problem)
        later += check_claim_spec(claim["spec"], scope)
    yield from _refused_since(STATEFUL_TEMPLATES_CHECKED, later, scope)


def _refused_since(minor: int, problems: Iterable[Diagnostic], scope: Scope) -> Iterable[Diagnostic]:
    return problems if scope.since(minor) else map(as_accepted, problems)


def _with_claimed_volumes(spec: Field) -> Field:
    """The pod template as the controller completes it: each claim is a volume, replacing its namesake."""
    template, pod = spec["template"], spec["template"]["spec"]
    names = (claim["metadata"]["name"].text for claim in spec["volumeClaimTemplates"])
    claimed = {
        name: {"name": name, "persistentVolumeClaim": {"claimName": name}}
        for name in names
        if not dns_label_problem(name)
    }
    volumes = [claimed.pop(volume["name"].text, volume.value) for volume in pod["volumes"]]
    volumes = derived([*volumes, *claimed.values()], pod["volumes"].value)
    completed = derived({**pod.mapping, "volumes": volumes}, pod.value)
    return Field(derived({**template.mapping, "spec": completed}, template.value), spec, template.key)


CHECKS = {("apps", "StatefulSet"): _stateful_set}

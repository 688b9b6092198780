"""A pod's spec: the table of its fields, and the rules that span several."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_labels
from gen.checks.objects.core.pod import containers, dns, resources, scheduling, security, systems
from gen.checks.objects.core.pod.affinity import check_affinity
from gen.checks.objects.core.pod.conditions import only_in_pods
from gen.checks.objects.core.pod.mounts import check_volume_uses
from gen.checks.objects.core.pod.ports import check_host_ports
from gen.checks.objects.core.pod.volumes import check_volumes
from gen.checks.vocabulary import (
    Check,
    Scope,
    fields,
    forbidden,
    in_range,
    optional_name,
    pointer_choice,
    since,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, error
from gen.kube.names import dns_label_problem, dns_subdomain_problem
from gen.kube.priorities import SYSTEM_PRIORITIES
from gen.values.field import Field

PRIORITY_WITHOUT_CLASS = error(
    "priority-without-class",
    "A Pod sets priority and no priorityClassName. The API server refuses a number that it did not "
    "compute. Waive this if your cluster's default PriorityClass has the same value.",
)


@word
def _no_ephemeral_containers(listed: Field) -> Iterator[Diagnostic]:
    if listed:
        yield from forbidden(listed, "in a manifest", "kubectl debug adds them to a running pod")


@word
def _old_service_account(name: Field) -> Iterator[Diagnostic]:
    if name.parent is not None and not name.parent["serviceAccountName"]:
        yield from optional_name(name, dns_subdomain_problem)


def _creation_faults(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    """What is refused when a Pod is created, by validation or by admission that is on by default."""
    if spec.get("schedulingGates") and spec["nodeName"] and scope.since(27):
        yield from forbidden(spec["nodeName"], "while the pod has schedulingGates")
    if spec.get("overhead") and not spec["runtimeClassName"].is_set and scope.since(18):
        yield from forbidden(spec["overhead"], "without a RuntimeClass that defines it")
    if spec.get("priority") is None:
        return
    priority, name = spec["priority"], spec["priorityClassName"].text
    if priority.value != SYSTEM_PRIORITIES.get(name, priority.value):
        message = f"{name} has the priority {SYSTEM_PRIORITIES[name]}"
        yield priority.report(CONFLICTING_FIELDS, message, "remove priority: the server fills it in")
    elif priority and not name:
        message = "a pod gets its priority from a PriorityClass"
        yield priority.report(PRIORITY_WITHOUT_CLASS, message, "remove priority, and set priorityClassName")


_label = optional_name(dns_label_problem)
_subdomain = optional_name(dns_subdomain_problem)
_SPEC: dict[str, Check] = {
    "containers": containers.check_containers,
    "initContainers": containers.check_init_containers,
    "ephemeralContainers": since(23, _no_ephemeral_containers()),
    "volumes": check_volumes,
    "securityContext": security.check_pod_security,
    "activeDeadlineSeconds": in_range(1, 2**31 - 1),
    "serviceAccountName": _subdomain,
    "serviceAccount": _old_service_account(),
    "runtimeClassName": valid_name(dns_subdomain_problem),
    "overhead": since(18, resources.check_overhead),
    "resourceClaims": since(34, resources.check_resource_claims),
    "nodeName": _subdomain,
    "nodeSelector": check_labels,
    "affinity": check_affinity,
    "tolerations": scheduling.check_tolerations,
    "topologySpreadConstraints": since(18, scheduling.check_spread),
    "schedulingGates": since(27, scheduling.check_scheduling_gates),
    "readinessGates": scheduling.check_readiness_gates,
    "priorityClassName": _subdomain,
    "preemptionPolicy": since(19, pointer_choice(("PreemptLowerPriority", "Never"), "a policy")),
    "hostname": _label,
    "subdomain": _label,
    "hostnameOverride": since(35, dns.check_hostname_override),
    "hostAliases": dns.check_host_aliases,
    "dnsPolicy": dns.check_dns_policy,
    "dnsConfig": dns.check_dns_config,
}

check_spec = fields(
    _SPEC,
    containers.check_container_names,
    check_volume_uses,
    check_host_ports,
    security.check_host_namespaces,
    since(23, systems.check_host_process),
    since(24, systems.check_os),
    since(34, resources.check_pod_resources),
    since(34, resources.check_claim_uses),
    lambda spec, scope: only_in_pods(_creation_faults(spec, scope), spec),
    needs=("containers",),
)

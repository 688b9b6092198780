"""Containers: what each needs, and how init containers differ."""

from collections.abc import Iterator

from gen.checks.objects.core.pod.conditions import only_in_pods, relaxed_by
from gen.checks.objects.core.pod.env import check_env, check_env_from
from gen.checks.objects.core.pod.mounts import check_devices, check_mounts
from gen.checks.objects.core.pod.ports import check_ports
from gen.checks.objects.core.pod.probes import check_lifecycle, check_readiness_probe, check_restarting_probe
from gen.checks.objects.core.pod.resources import check_resources
from gen.checks.objects.core.pod.security import check_container_security
from gen.checks.vocabulary import (
    Check,
    Scope,
    at_most_items,
    choice,
    each,
    fields,
    forbidden,
    parsed,
    pointer_choice,
    required,
    since,
    unique,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, warning
from gen.kube.images import parse_image
from gen.kube.names import dns_label_problem
from gen.values.field import Field

INVALID_IMAGE = warning(
    "invalid-image", "The API server accepts this image reference, but no kubelet can pull it."
)

_WHILE_RUNNING: dict[str, Check] = {
    "lifecycle": check_lifecycle,
    "livenessProbe": check_restarting_probe,
    "readinessProbe": check_readiness_probe,
    "startupProbe": since(18, check_restarting_probe),
}


@word
def _image(image: Field) -> Iterator[Diagnostic]:
    if image.text != image.text.strip():
        fault = image.report(INVALID_VALUE, f"the image {image.quoted} starts or ends with white space")
        yield from only_in_pods([fault], image)
    else:
        for fault in parsed(image, parse_image, "an image reference"):
            yield fault._replace(rule=INVALID_IMAGE)


def _restart_policy(strict: Check) -> Check:
    relaxed = since(35, pointer_choice(("Always", "OnFailure", "Never"), "a restart policy"))
    return since(29, relaxed_by("ContainerRestartRules", 34, 35, strict=strict, relaxed=relaxed))


def _restart_rules(rules: Field, scope: Scope) -> Iterator[Diagnostic]:
    if rules and rules.parent is not None:
        yield from required(rules.parent["restartPolicy"], "restartPolicyRules are exceptions to it")
    yield from at_most_items(rules, 20)
    for rule in rules:
        yield from choice(rule["action"], ("Restart", "RestartAllContainers"), "an action", needed=True)
        yield from _exit_codes(rule["exitCodes"], scope)


def _runs_to_completion(container: Field, scope: Scope) -> Iterator[Diagnostic]:
    if container["restartPolicy"].text == "Always":
        return
    hint = "remove it, or make a sidecar with restartPolicy: Always" if scope.since(29) else "remove it"
    for key in _WHILE_RUNNING:
        if key != "startupProbe" or scope.since(18):
            yield from forbidden(container[key], "in an init container", hint)


def _resize_policies(policies: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _resize_entries(policies, scope)
    spec = policies.parent and policies.parent.parent and policies.parent.parent.parent
    if spec and spec["restartPolicy"].text == "Never":
        for policy in policies:
            if policy["restartPolicy"].text == "RestartContainer":
                message = "a resize cannot restart a container while the pod's restartPolicy is Never"
                yield policy["restartPolicy"].report(CONFLICTING_FIELDS, message, "use NotRequired")


_exit_codes = fields(
    {"operator": choice(("In", "NotIn"), "an operator"), "values": at_most_items(255)},
    needs=("operator",),
)
_resize_entries = each(
    fields(
        {
            "resourceName": choice(("cpu", "memory"), "a resource that can be resized"),
            "restartPolicy": choice(("NotRequired", "RestartContainer"), "a resize policy"),
        },
        needs=("resourceName", "restartPolicy"),
    ),
    resourceName="resource",
)
_CONTAINER: dict[str, Check] = {
    "name": valid_name(dns_label_problem, "container name"),
    "image": _image(),
    "ports": check_ports,
    "env": check_env,
    "envFrom": check_env_from,
    "volumeMounts": check_mounts,
    "volumeDevices": check_devices,
    "resources": check_resources,
    "resizePolicy": since(33, _resize_policies),
    "restartPolicyRules": since(35, _restart_rules),
    "securityContext": check_container_security,
    **_WHILE_RUNNING,
}
_never_its_own = _restart_policy(forbidden("outside init containers", "set it on the pod"))
_only_sidecars = _restart_policy(pointer_choice(("Always",), "an init container's restart policy"))

check_containers = each(fields({**_CONTAINER, "restartPolicy": _never_its_own}, needs=("name", "image")))
check_init_containers = each(
    fields({**_CONTAINER, "restartPolicy": _only_sidecars}, _runs_to_completion, needs=("name", "image"))
)


def check_container_names(spec: Field, _scope: Scope) -> Iterator[Diagnostic]:
    """Where an init container and another share a name, the server blames the first."""
    everyone = spec.each("containers") + spec.each("initContainers")
    return unique([container["name"] for container in everyone], "container name")

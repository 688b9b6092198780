"""Annotations that the API server reads as settings of a pod."""

import re
from collections.abc import Iterator

from gen.checks.objects.core.pod.paths import descending_path
from gen.checks.vocabulary import Scope, required
from gen.diagnostics import Diagnostic, choices_hint, quote
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE
from gen.kube.workloads import containers
from gen.values.field import Field

_APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/"
_CONTAINER_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"
_POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_MIRROR = "kubernetes.io/config.mirror"
_LOCAL = "localhost/"


def check_pod_annotations(annotations: Field, spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    for key, value in annotations.items():
        if key.startswith(_APP_ARMOR):
            yield from _app_armor(value, key.removeprefix(_APP_ARMOR), spec)
            yield from _agrees(value, _context(spec, key.removeprefix(_APP_ARMOR))["appArmorProfile"])
        elif key == _POD_SECCOMP or key.startswith(_CONTAINER_SECCOMP):
            yield from _seccomp(value, scope)
            name = key.removeprefix(_CONTAINER_SECCOMP)
            context = spec["securityContext"] if key == _POD_SECCOMP else _context(spec, name)
            yield from _agrees(value, context["seccompProfile"])
        elif key == _DELETION_COST and scope.since(22):
            yield from _deletion_cost(value)
        elif key == _MIRROR:
            yield from required(spec["nodeName"], "a mirror pod belongs to one node")


def _context(spec: Field, container: str) -> Field:
    named = (each for each in containers(spec) if each["name"].text == container)
    return next(named, Field(None))["securityContext"]


def _agrees(annotation: Field, profile: Field) -> Iterator[Diagnostic]:
    """The annotation and the field that replaced it name the same profile."""
    spellings = {
        "Unconfined": ("unconfined",),
        "RuntimeDefault": ("runtime/default", "docker/default"),
        "Localhost": (_LOCAL + profile["localhostProfile"].text,),
    }.get(profile["type"].text)
    if spellings and annotation.text not in spellings:
        note = annotation.note("the annotation is here")
        message = f"an annotation names another profile, {annotation.quoted}"
        yield profile["type"].report(CONFLICTING_FIELDS, message, "remove the annotation", note)


def _profile(profile: Field, choices: tuple[str, ...]) -> Iterator[Diagnostic]:
    if profile.text not in choices and not profile.text.startswith(_LOCAL):
        hint = choices_hint(profile.text, (*choices, f"{_LOCAL}NAME"))
        yield profile.report(INVALID_VALUE, f"{profile.quoted} is not a profile", hint)


def _app_armor(profile: Field, container: str, spec: Field) -> Iterator[Diagnostic]:
    names = [each["name"].text for each in containers(spec)]
    if container not in names:
        message = f"the pod has no container named {quote(container)}"
        yield profile.as_key.report(INVALID_VALUE, message, choices_hint(container, names))
    yield from _profile(profile, ("", "runtime/default", "unconfined"))


def _seccomp(profile: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _profile(profile, ("runtime/default", "docker/default", "unconfined"))
    if profile.text.startswith(_LOCAL):
        yield from descending_path(
            Field(profile.text.removeprefix(_LOCAL), profile.parent, profile.key), scope
        )


def _deletion_cost(cost: Field) -> Iterator[Diagnostic]:
    if (
        not re.fullmatch(r"0|-[0-9]{1,20}|[1-9][0-9]{0,9}", cost.text)
        or not -(2**31) <= int(cost.text) < 2**31
    ):
        hint = "write a 32-bit whole number, with no + and no leading 0"
        yield cost.report(INVALID_VALUE, f"{cost.quoted} is not a deletion cost", hint)

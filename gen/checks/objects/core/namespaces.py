"""Namespaces."""

import re
from collections.abc import Iterator

from gen.checks.objects.any_kind.metadata import check_finalizer
from gen.checks.vocabulary import Scope, choice
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.values.field import Field

_POD_SECURITY = tuple(f"pod-security.kubernetes.io/{mode}" for mode in ("enforce", "audit", "warn"))


def _namespace(namespace: Field, scope: Scope) -> Iterator[Diagnostic]:
    for finalizer in namespace["spec"]["finalizers"]:
        yield from check_finalizer(finalizer)
    for key, label in namespace["metadata"]["labels"].items() if scope.since(23) else ():
        if key.removesuffix("-version") in _POD_SECURITY:
            yield from _pod_security(key, label)


def _pod_security(key: str, label: Field) -> Iterator[Diagnostic]:
    """The labels that the PodSecurity admission plugin reads."""
    if not key.endswith("-version"):
        yield from choice(label, ("privileged", "baseline", "restricted"), "a security level", needed=True)
    elif not re.fullmatch(r"latest|v1\.(0|[1-9][0-9]*)", label.text):
        yield label.report(
            INVALID_VALUE, f"{label.quoted} is not a policy version", "write latest, or like v1.34"
        )


CHECKS = {("", "Namespace"): _namespace}

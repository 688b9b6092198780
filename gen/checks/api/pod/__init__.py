"""What an API server checks in a pod, bare or as a workload's template."""

from collections.abc import Iterator

from gen.checks.api.scope import Scope
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import REQUIRED_FIELD, warning
from gen.field import Field

UNDEFINED_PORT = warning("undefined-port", "A port is named that no container declares.")


def check_pod_template(template: Field, scope: Scope) -> Iterator[Diagnostic]:
    containers = template["spec"]["containers"]
    if not containers:
        yield containers.report(REQUIRED_FIELD, "a pod needs at least one container")

"""What an API server checks beyond the schema.

A check gets an object that fits its schema, so it may trust the types; any value may still be null.
"""

from gen.checks.objects import policies, rbac
from gen.checks.objects.apps import stateful_sets, workloads
from gen.checks.objects.batch import jobs
from gen.checks.objects.core import claims, data, nodes, pod, services
from gen.checks.objects.scope import Check

KIND_CHECKS: dict[tuple[str, str], Check] = {
    group_kind: check
    for module in (claims, data, jobs, nodes, pod, policies, rbac, services, stateful_sets, workloads)
    for group_kind, check in module.CHECKS.items()
}

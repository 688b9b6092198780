"""What an API server checks beyond the schema.

A kind's rules go in the module or package named after its API group, in a table CHECKS that _MODULES lists.
`any_kind` has the rules that all kinds share, and `dispatch` takes each object to its schema and its rules.

A check gets an object that fits its schema, so it may trust the types; any value may still be null.
"""

from gen.checks.objects import networking, policy, rbac, scheduling
from gen.checks.objects.apps import stateful_sets, workloads
from gen.checks.objects.batch import jobs
from gen.checks.objects.core import (
    claims,
    config_maps_and_secrets,
    endpoints,
    namespaces,
    nodes,
    pod,
    services,
)
from gen.checks.vocabulary import Check

_MODULES = (
    *(claims, config_maps_and_secrets, endpoints, namespaces, nodes, pod, services),
    *(jobs, networking, policy, rbac, scheduling, stateful_sets, workloads),
)
KIND_CHECKS: dict[tuple[str, str], Check] = {
    group_kind: check for module in _MODULES for group_kind, check in module.CHECKS.items()
}

"""Probes and lifecycle hooks."""

import re
from collections.abc import Iterator

from gen.checks.objects.core.pod.conditions import exactly_one_known
from gen.checks.vocabulary import (
    Check,
    Scope,
    each,
    fields,
    forbidden,
    in_range,
    needing,
    port,
    port_or_name,
    since,
    valid_name,
)
from gen.diagnostics import Diagnostic, choices_hint
from gen.diagnostics.rules import OUT_OF_RANGE, warning
from gen.kube.names import port_name_problem
from gen.values.field import Field

UNDEFINED_PORT = warning("undefined-port", "Something refers to a port by a name that no container declares.")

_DEFAULT_GRACE_SECONDS = 30


def _enclosing(field: Field, key: str) -> Field:
    """The mapping above `field` that has `key`, or else the whole object."""
    while field.parent is not None and key not in field.mapping:
        field = field.parent
    return field


def _target_port(target: Field, _scope: Scope) -> Iterator[Diagnostic]:
    yield from port_or_name(target)
    if target.text and not port_name_problem(target.text):
        declared = [entry["name"].text for entry in _enclosing(target, "name").each("ports")]
        if target.text not in declared:
            hint = choices_hint(target.text, declared) or "give the number, or add the port to ports"
            yield target.report(UNDEFINED_PORT, f"the container has no port named {target.quoted}", hint)


def _header_problem(name: str) -> str | None:
    return None if re.fullmatch(r"[-A-Za-z0-9]+", name) else 'it may hold only letters, digits and "-"'


def _sleep(sleep: Field, scope: Scope) -> Iterator[Diagnostic]:
    grace = _enclosing(sleep, "containers")["terminationGracePeriodSeconds"]
    longest = grace.number if grace.is_set else _DEFAULT_GRACE_SECONDS
    longest = 1 if longest < 0 else longest
    shortest = 0 if scope.since(33) else 1
    if not shortest <= sleep["seconds"].number <= longest:
        message = f"a sleep must last from {shortest} to {longest} seconds"
        yield sleep["seconds"].report(OUT_OF_RANGE, message, "terminationGracePeriodSeconds sets the most")


def _one_success(threshold: Field, _scope: Scope) -> Iterator[Diagnostic]:
    if threshold.number not in (0, 1):
        message = f"it must be 1, not {threshold.quoted}"
        yield threshold.report(OUT_OF_RANGE, message, "only a readiness probe can wait for more successes")


_header = fields({"name": valid_name(_header_problem, "header name")}, needs=("name",))
_ACTIONS: dict[str, Check] = {
    "exec": needing("command"),
    "httpGet": fields({"port": _target_port, "httpHeaders": each(_header)}, needs=("port",)),
    "tcpSocket": fields({"port": _target_port}, needs=("port",)),
}
_TIMINGS = ("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
_PROBE = {
    **_ACTIONS,
    "grpc": since(24, fields({"port": port()}, needs=("port",))),
    **dict.fromkeys(_TIMINGS, in_range(0)),
}
_one_probe_action = exactly_one_known((*_ACTIONS, "grpc"), grpc=24)
_hook = fields({**_ACTIONS, "sleep": since(30, _sleep)}, exactly_one_known((*_ACTIONS, "sleep"), sleep=30))

check_lifecycle = fields({"postStart": _hook, "preStop": _hook})
check_readiness_probe = fields(
    {**_PROBE, "terminationGracePeriodSeconds": since(25, forbidden("in a readiness probe"))},
    _one_probe_action,
)
check_restarting_probe = fields(
    {
        **_PROBE,
        "successThreshold": _one_success,
        "terminationGracePeriodSeconds": since(25, in_range(1)),
    },
    _one_probe_action,
)

"""What the Services of one LBEX share in its nginx, where one clash stops reloads for all."""

from collections.abc import Iterator, Sequence

from gen.checks.programs.discovery import Program
from gen.checks.programs.lbex.services import Service
from gen.checks.programs.lbex.settings import Settings
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, DUPLICATE_ENTRY, warning
from gen.values.field import Field

NODE_PORT_TAKEN = warning(
    "lbex-node-port-taken", "LBEX would listen on a port of the node that Kubernetes uses too."
)

_DAEMONS = {
    "10248/TCP": "the kubelet",
    "10250/TCP": "the kubelet",
    "10249/TCP": "kube-proxy",
    "10256/TCP": "kube-proxy",
}


def check_listeners(served: Sequence[Service], settings: Settings, program: Program) -> Iterator[Diagnostic]:
    yield from _resolvers(served)
    on_node, hint = _ports_of_the_node(program), "set another listenPort"
    taken = (
        {f"{settings.text('health-port')}/TCP": "the health check"} if settings.is_on("health-check") else {}
    )
    for service in served:
        for port, number in service.listeners():
            listener = _with_protocol(number, port)
            if listener in taken:
                message = f"LBEX already listens on {listener} for {taken[listener]}"
                yield number.report(DUPLICATE_ENTRY, message, hint)
            elif listener in on_node:
                message = f"on the node, {listener} belongs to {on_node[listener]}"
                yield number.report(NODE_PORT_TAKEN, message, hint)
            taken.setdefault(listener, str(service))


def _resolvers(served: Sequence[Service]) -> Iterator[Diagnostic]:
    naming = [service for service in served if service.annotation("resolver")]
    for service in naming[1:]:
        message = f"{naming[0]} has a resolver too, and nginx takes only one"
        hint = "keep one; it holds for all Services"
        yield service.annotation("resolver").report(CONFLICTING_FIELDS, message, hint)


def _ports_of_the_node(program: Program) -> dict[str, str]:
    """Who else has a port in the network that LBEX listens on."""
    pod = program.workload.pod
    if pod is None or not pod["spec"]["hostNetwork"]:
        return {}
    services = (each.field for each in program.manifests if each.group_kind == ("", "Service"))
    ports = (port for service in services for port in service["spec"]["ports"] if port["nodePort"])
    return {_with_protocol(port["nodePort"], port): "a nodePort" for port in ports} | _DAEMONS


def _with_protocol(number: Field, port: Field) -> str:
    return f"{number.value}/{port['protocol'].text or 'TCP'}"

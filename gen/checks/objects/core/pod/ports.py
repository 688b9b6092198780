"""The ports of containers, and those that they take on the node."""

from collections.abc import Iterable, Iterator

from gen.checks.objects.core.pod.conditions import only_in_pods
from gen.checks.vocabulary import Scope, each, fields, in_range, optional_name, port, unique
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS
from gen.kube.names import port_name_problem
from gen.values.field import Field

check_ports = each(
    fields(
        {
            "name": optional_name(port_name_problem, "port name"),
            "containerPort": port(),
            "hostPort": in_range(0, 65535),
        },
        needs=("containerPort",),
    ),
    name="port name",
)


def check_host_ports(spec: Field, scope: Scope) -> Iterator[Diagnostic]:
    on_host = bool(spec.get("hostNetwork"))
    together = [entry for container in spec.each("containers") for entry in container.each("ports")]
    if on_host:
        yield from _same_on_host(together)
    # Init containers run one at a time.
    for ports in (together, *(container.each("ports") for container in spec.each("initContainers"))):
        if len(ports) < 2:
            continue
        written = list(_collisions(ports, on_host=on_host and not scope.since(28)))
        yield from written
        if on_host and not written:  # from 1.28, hostPort gets its default only in the Pod
            yield from only_in_pods(_collisions(ports, on_host=True), spec)


def _same_on_host(ports: Iterable[Field]) -> Iterator[Diagnostic]:
    for entry in ports:
        if entry["hostPort"] and entry["hostPort"].value != entry["containerPort"].value:
            message = "with hostNetwork, hostPort must equal containerPort"
            yield entry["hostPort"].report(CONFLICTING_FIELDS, message, "remove hostPort")


def _collisions(ports: list[Field], *, on_host: bool) -> Iterator[Diagnostic]:
    def binding(host_port: Field) -> str:
        entry = host_port.parent or host_port
        number = host_port.value or entry["containerPort"].value
        address = entry["hostIP"].text
        return f"{address and address + ':'}{number}/{entry['protocol'].text or 'TCP'}"

    taken = (entry["hostPort"] for entry in ports if on_host or entry.mapping.get("hostPort"))
    return unique(taken, "host port", binding)

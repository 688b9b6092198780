"""LBEX: what it would make of its flags, and of the Services that carry its annotations."""

from collections.abc import Iterator

from gen.checks.programs.discovery import Program
from gen.checks.programs.lbex.listeners import check_listeners
from gen.checks.programs.lbex.services import Service, check_node_ports, check_service, find_services
from gen.checks.programs.lbex.settings import Settings, check_flags
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import IGNORED_SETTING

_ADDON = "lbex"


def check(program: Program) -> Iterator[Diagnostic]:
    """The addon's Services are meant for its LBEX. Any other may be meant for one that we do not see."""
    settings, is_addon = Settings(program), program.workload.addon == _ADDON
    yield from check_flags(program)
    meant, served = [], []
    for service in find_services(program.manifests):
        is_own = is_addon and service.manifest.addon == _ADDON
        passed_over = _passed_over(service, settings)
        if is_own and passed_over and settings.are_known:
            yield passed_over
        is_served = settings.are_known and not passed_over and (is_own or not settings.may_be_remote)
        if is_own or is_served:
            meant.append(service)
        if is_served and (is_own or not service.is_in_kube_system):
            served.append(service)

    has_fake_nodes = bool(program.config and any(pool.fake and pool.count for pool in program.config.pools))
    for service in meant:
        yield from check_service(service, has_fake_nodes)
    yield from check_node_ports(meant)
    yield from check_listeners(served, settings, program)


def _passed_over(service: Service, settings: Settings) -> Diagnostic | None:
    name, pool = service.field["metadata"]["name"], service.annotation("service-pool")
    only_name, own_pool = settings.text("service-name"), settings.text("service-pool")
    if only_name and name.text != only_name:
        message = f"LBEX serves only Services named {only_name}"
        return name.report(IGNORED_SETTING, message, "leave serviceName out")
    if settings.is_on("strict-affinity"):
        admitted, rule = pool.text == own_pool, "serves only"
    elif settings.is_on("anti-affinity"):
        admitted, rule = pool.text != own_pool, "leaves out"
    else:
        admitted = pool.text in ("", own_pool)
        rule = "serves only those with no pool, and" if own_pool else "serves only"
    if admitted:
        return None
    wanted = f"the pool {own_pool}" if own_pool else "no pool"
    return (pool or name).report(
        IGNORED_SETTING,
        f"LBEX would not serve {service}: it {rule} those with {wanted}",
        "change the Service's servicePool, or the addon's servicePool and affinity",
    )

"""Workloads against the pools that they must run on."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gen.checks.cluster.cloud import check_cloud_controller
from gen.checks.cluster.host_ports import check_host_ports
from gen.config import Config, Pool
from gen.diagnostics import Diagnostic, Note, did_you_mean, listed
from gen.diagnostics.rules import error, warning
from gen.kube.names import is_native_resource
from gen.kube.quantities import parse_quantity
from gen.kube.workloads import containers
from gen.scheduling.placement import Fit, Row, Verdict
from gen.values.field import Field
from gen.values.origins import origin_of

POOL_WITHOUT_PROXY = error(
    "pool-without-kube-proxy",
    "A real pool's nodes, or its new nodes, would get no kube-proxy, so no Service would work there. "
    "Kubernetes gives no event for this, and the rollout reports success.",
)
FITS_NOWHERE = error(
    "fits-nowhere",
    "No pool of the config can run a workload. Waive this if the cluster has nodes or labels that the config "
    "does not describe.",
)
RESOURCE_NOT_OFFERED = warning(
    "resource-not-offered",
    "A workload asks for more of an extended resource than any pool that it can run on offers. "
    "A device plugin may still offer it.",
)


def check_placement(config: Config, rows: Sequence[Row]) -> Iterator[Diagnostic]:
    yield from _check_kube_proxy(config, rows)
    yield from check_cloud_controller(config, rows)
    yield from _check_fit(config, rows)
    yield from _check_resources(config, rows)
    yield from check_host_ports(rows)


def _check_kube_proxy(config: Config, rows: Sequence[Row]) -> Iterator[Diagnostic]:
    proxies = [row for row in rows if row.is_kube_proxy]
    served = {pool for row in proxies for pool in row.pools_without_waiting()}
    for nodes, verdict in proxies[0].verdicts() if proxies else ():
        if not nodes.pool.fake and nodes.pool not in served:
            found = _without_proxy(config, nodes.pool, proxies[0], verdict)
            yield found._replace(addon=proxies[0].workload.addon)


def _without_proxy(config: Config, pool: Pool, proxy: Row, verdict: Verdict) -> Diagnostic:
    if verdict.taint is None:
        message = f"the pool {pool.name} would get no kube-proxy: it does not match the {verdict.reason}"
        asked = (
            verdict.selector
            if verdict.selector is not None and origin_of(verdict.selector.value)
            else pool.field
        )
        return asked.report(
            POOL_WITHOUT_PROXY, message, "remove the requirement, or give the pool that label"
        )
    nodes = f"new nodes of the pool {pool.name}" if verdict.fit is Fit.LATER else f"the pool {pool.name}"
    message = f"{nodes} would get no kube-proxy: it does not tolerate the taint {verdict.taint}"
    hint = f"add {{key: {verdict.taint.key}, operator: Exists}} to its tolerations"
    if option := config.declarations.tolerates_all_with.get(proxy.workload.addon):
        hint += f", or set {option}: true"
    if verdict.taint in pool.own_taints:
        taint = pool.field["taints"][pool.own_taints.index(verdict.taint)]
        return taint.report(
            POOL_WITHOUT_PROXY, message, hint, proxy.pod_spec["tolerations"].note("kube-proxy is here")
        )
    if origin_of(verdict.taint.key):  # it was given to the kubelet directly
        return Field(verdict.taint.key).report(POOL_WITHOUT_PROXY, message, hint)
    return proxy.pod_spec["tolerations"].report(POOL_WITHOUT_PROXY, message, hint)


def _check_fit(config: Config, rows: Sequence[Row]) -> Iterator[Diagnostic]:
    if all(pool.fake for pool in config.pools):
        return  # the config says nothing of the real nodes
    for row in rows:
        if not row.pools() and not row.is_kube_proxy:
            selectors = (verdict.selector for _, verdict in row.verdicts() if verdict.selector is not None)
            asked = next((field for field in selectors if origin_of(field.value)), row.pod_spec)
            notes = [
                Note(origin_of(nodes.pool.name), f"{nodes.pool.name}: {verdict.reason}")
                for nodes, verdict in islice(row.verdicts(), 10)
            ]
            hint = "change its nodeSelector or tolerations, or describe the pool that it is meant for"
            yield asked.report(FITS_NOWHERE, f"no pool can run {row.workload.identity}", hint, *notes)


def _check_resources(config: Config, rows: Sequence[Row]) -> Iterator[Diagnostic]:
    known: set[str] = set()
    for row in rows:
        limits = (limit for each in containers(row.pod_spec) for limit in each["resources"]["limits"].items())
        for name, limit in limits:
            if is_native_resource(name) or not limit.is_set or not (pools := row.pools()):
                continue
            offers = [_offered(pool).get(name, 0) for pool in pools]
            if max(map(parse_quantity, offers)) < parse_quantity(str(limit.value).strip()):
                names = listed(pool.name for pool in pools[:10])
                message = f"none of the pools that it can run on ({names}) offers {limit.value} of {name}"
                known = known or {other for pool in config.pools for other in _offered(pool)}
                yield limit.report(
                    RESOURCE_NOT_OFFERED, message, "" if name in known else did_you_mean(name, known)
                )


def _offered(pool: Pool) -> dict[str, str | int | float]:
    capacity = pool.settings.get("capacity", {}) | pool.settings["extendedResources"]
    return capacity | pool.settings.get("allocatable", {})

"""Where a policy gets actual usage from, and the plugins that ask for it."""

from collections.abc import Iterator

from gen.checks.documents.descheduler_policy.plugins import EVICTS_NOTHING
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import (
    CONFLICTING_FIELDS,
    DUPLICATE_ENTRY,
    IGNORED_SETTING,
    INVALID_VALUE,
    NEEDS_VERSION,
    REQUIRED_FIELD,
)
from gen.kube.versions import Version
from gen.values.field import Field


def check_providers(policy: Field, release: Version | None) -> Iterator[Diagnostic]:
    seen = set()
    for provider in policy["metricsProviders"]:
        source, url = provider["source"], provider["prometheus"]["url"]
        if source.text in seen:
            yield source.report(DUPLICATE_ENTRY, f"{source.quoted} has a provider already")
        seen.add(source.text)
        if source.value != "Prometheus":
            if provider["prometheus"]:
                yield provider["prometheus"].report(IGNORED_SETTING, "only the source Prometheus reads this")
        elif not url:
            yield url.report(REQUIRED_FIELD, "the source Prometheus needs prometheus.url")
        elif release and release.series == "0.33" and not url.text.startswith("https:"):
            yield url.report(NEEDS_VERSION, "descheduler 0.33 takes only an https URL", "use https, or 0.34")
    if "KubernetesMetrics" in seen and (collector := policy["metricsCollector"]["enabled"]):
        message = "metricsCollector cannot be used with a KubernetesMetrics provider"
        yield collector.report(CONFLICTING_FIELDS, message, "remove metricsCollector")


def check_usage(args: Field, policy: Field) -> Iterator[Diagnostic]:
    usage = args["metricsUtilization"]
    source = usage["source"]
    if source.value == "Prometheus":
        yield from _prometheus_usage(args)
    elif source:
        for other in filter(None, [usage["metricsServer"], usage["prometheus"]]):
            yield other.report(
                CONFLICTING_FIELDS, f"the source KubernetesMetrics excludes {other.key}", "remove it"
            )
    elif usage["prometheus"]:
        yield source.report(REQUIRED_FIELD, "a query needs source: Prometheus")

    provided = {provider["source"].text for provider in policy["metricsProviders"]}
    if policy["metricsCollector"]["enabled"]:
        provided.add("KubernetesMetrics")
    wanted = source.text or "KubernetesMetrics"
    if (asking := source or usage["metricsServer"]) and wanted not in provided:
        hint = f"add source: {wanted} to metricsProviders" if source else "set metricsCollector.enabled"
        yield asking.report(EVICTS_NOTHING, f"with no {wanted} provider, the plugin only logs an error", hint)


def _prometheus_usage(args: Field) -> Iterator[Diagnostic]:
    query = args.at("metricsUtilization", "prometheus", "query")
    if not query:
        yield query.report(REQUIRED_FIELD, "the source Prometheus needs prometheus.query")
    for thresholds in filter(None, [args["thresholds"], args["targetThresholds"]]):
        if list(thresholds.mapping) != ["MetricResource"]:
            yield thresholds.report(INVALID_VALUE, "with Prometheus, the one key here is MetricResource")

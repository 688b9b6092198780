"""Validating and mutating webhook configurations."""

from collections.abc import Iterator

from gen.checks.objects.admissionregistration.expressions import check_match_conditions
from gen.checks.objects.admissionregistration.matching import (
    GROUP,
    SELECTION,
    check_failure_policy,
    check_reinvocation_policy,
    check_rule,
)
from gen.checks.objects.any_kind.webhook_clients import check_client_config
from gen.checks.vocabulary import (
    Check,
    Scope,
    each,
    fields,
    in_range,
    pointer_choice,
    unique,
    valid_name,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.names import dns_subdomain_problem, service_name_problem
from gen.values.field import Field

_NO_SIDE_EFFECTS = ("None", "NoneOnDryRun")


def _name_problem(name: str) -> str | None:
    too_short = "it needs at least three parts, as in check.example.com" if name.count(".") < 2 else None
    return dns_subdomain_problem(name) or too_short


def _review_versions(versions: Field, _scope: Scope) -> Iterator[Diagnostic]:
    for version in versions:
        yield from valid_name(version, service_name_problem, "API version")
    yield from unique(versions, "version")
    if versions and not {"v1", "v1beta1"} & set(versions.value):
        yield versions.report(INVALID_VALUE, "the server speaks none of these versions", "add v1")


def _webhook(side_effects: tuple[str, ...], *needs: str) -> Check:
    return fields(
        {
            **SELECTION,
            "name": valid_name(_name_problem, "webhook name"),
            "admissionReviewVersions": _review_versions,
            "failurePolicy": check_failure_policy,
            "matchConditions": check_match_conditions,
            "reinvocationPolicy": check_reinvocation_policy,
            "rules": each(check_rule),
            "sideEffects": pointer_choice(side_effects, "a class of side effects that a webhook may have"),
            "timeoutSeconds": in_range(1, 30),
        },
        lambda hook, scope: check_client_config(hook["clientConfig"], scope),
        needs=("name", *needs),
    )


_webhooks = each(_webhook(_NO_SIDE_EFFECTS, "admissionReviewVersions", "sideEffects"), name="webhook name")
_beta_webhooks = each(_webhook((*_NO_SIDE_EFFECTS, "Some", "Unknown")))


def _configuration(configuration: Field, scope: Scope) -> Iterator[Diagnostic]:
    check = _beta_webhooks if configuration["apiVersion"].text.endswith("/v1beta1") else _webhooks
    yield from check(configuration["webhooks"], scope)


CHECKS = {
    (GROUP, "MutatingWebhookConfiguration"): _configuration,
    (GROUP, "ValidatingWebhookConfiguration"): _configuration,
}

"""How a CRD's objects are converted between its versions."""

from collections.abc import Iterator

from gen.checks.objects.any_kind.webhook_clients import check_client_config
from gen.checks.vocabulary import Scope, choice, forbidden, required, unique, valid_name
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.names import service_name_problem
from gen.values.field import Field


def check_conversion(conversion: Field, scope: Scope, *, v1: bool) -> Iterator[Diagnostic]:
    if not conversion.is_set:
        return
    strategy, webhook = conversion["strategy"], conversion["webhook"] if v1 else conversion
    client, reviews = (
        webhook["clientConfig" if v1 else "webhookClientConfig"],
        webhook["conversionReviewVersions"],
    )
    yield from choice(strategy, ("None", "Webhook"), "a strategy", needed=True)
    if strategy.text == "None":
        yield from forbidden(client, "with the strategy None")
        yield from forbidden(reviews, "with the strategy None") if reviews else ()
    elif strategy.text == "Webhook" and not webhook:
        yield from required(webhook, "give its clientConfig and conversionReviewVersions")
    elif strategy.text == "Webhook":
        yield from check_client_config(client, scope) if client else required(client)
        yield from _review_versions(reviews) if reviews or v1 else ()


def _review_versions(versions: Field) -> Iterator[Diagnostic]:
    yield from required(versions, "write [v1]")
    yield from unique(versions, "version")
    for version in versions:
        yield from valid_name(version, service_name_problem, "version name")
    if versions and not any(version.text in ("v1", "v1beta1") for version in versions):
        yield versions.report(INVALID_VALUE, "the server knows none of these versions", "add v1")

"""Metadata: names, labels, annotations, finalizers and owners; and the selectors that match labels."""

from collections.abc import Iterator

from gen.checks.vocabulary import Problem, Scope, choice, forbidden, optional_name, required, valid_name, word
from gen.diagnostics import Diagnostic, listed
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_NAME, INVALID_VALUE, OUT_OF_RANGE
from gen.kube import names
from gen.values.field import Field

MOST_ANNOTATION_BYTES = 256 * 1024
STANDARD_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")
_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")


def check_labels(field: Field, _scope: Scope) -> Iterator[Diagnostic]:
    for key, value in field.mapping.items():
        if names.label_key_problem(key):
            yield from valid_name(field[key].as_key, names.label_key_problem, "label key")
        if names.label_value_problem(value):
            yield from valid_name(field[key], names.label_value_problem, "label value")


def _annotation_key_problem(key: str) -> str | None:
    return names.label_key_problem(key.lower())


def check_annotations(field: Field, _scope: Scope) -> Iterator[Diagnostic]:
    size = 0
    for key, value in field.mapping.items():
        size += byte_length(key) + byte_length(value or "")
        if _annotation_key_problem(key):
            yield from valid_name(field[key].as_key, _annotation_key_problem, "annotation key")
    if size > MOST_ANNOTATION_BYTES:
        message = f"the annotations have {size:,} bytes, and {MOST_ANNOTATION_BYTES:,} is the most"
        yield field.report(OUT_OF_RANGE, message)


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def check_label_selector(field: Field, scope: Scope, *, parsed: bool = False) -> Iterator[Diagnostic]:
    """Before 1.27 a server checks an expression's values only where it has `parsed` the selector."""
    yield from check_labels(field["matchLabels"], scope)
    for expression in field.each("matchExpressions"):
        operator, values = expression["operator"], expression["values"]
        yield from valid_name(expression["key"], names.label_key_problem, "label key")
        yield from choice(operator, _OPERATORS, "a selector operator", needed=True)
        if operator.text in ("In", "NotIn"):
            yield from required(values, f"{operator.text} needs values to compare with")
        elif operator.text in _OPERATORS and values:
            yield from forbidden(
                values, f"with the operator {operator.text}", "remove it, or use In or NotIn"
            )
        if parsed or scope.since(27):
            yield from check_selector_values(values)


@word
def check_selector_values(values: Field) -> Iterator[Diagnostic]:
    for value in values:
        yield from valid_name(value, names.label_value_problem, "label value")


def check_metadata(
    metadata: Field, scope: Scope, name_problem: Problem, *, namespaced: bool, bare_finalizers: bool = False
) -> Iterator[Diagnostic]:
    """An object's own metadata. The server drops the namespace of an object that has none."""
    if metadata.get("name") or not metadata.get("generateName"):
        yield from valid_name(metadata["name"], name_problem)
    if metadata.get("generateName"):
        yield from valid_name(metadata["generateName"], lambda prefix: _prefix_problem(prefix, name_problem))
    if namespaced:
        yield from optional_name(metadata["namespace"], names.dns_label_problem, "namespace")
    yield from check_labels(metadata["labels"], scope)
    yield from check_annotations(metadata["annotations"], scope)
    if metadata.get("finalizers"):
        yield from _finalizers(metadata["finalizers"], bare_finalizers)
    if metadata.get("ownerReferences"):
        yield from _owners(metadata["ownerReferences"])


def _prefix_problem(prefix: str, name_problem: Problem) -> str | None:
    """The server cuts a prefix to 58 characters and adds five."""
    masked = prefix[:-2] + "a" if len(prefix) > 1 and prefix.endswith("-") else prefix
    return (
        None if name_problem is names.path_segment_problem and not prefix.strip(".") else name_problem(masked)
    )


def check_finalizer(finalizer: Field, *, needs_domain: bool = True) -> Iterator[Diagnostic]:
    if names.label_key_problem(finalizer.text):
        yield from valid_name(finalizer, names.label_key_problem, "finalizer")
    elif needs_domain and "/" not in finalizer.text and finalizer.text not in STANDARD_FINALIZERS:
        hint = f"only {listed(STANDARD_FINALIZERS)} have none; write example.com/{finalizer.text}"
        yield finalizer.report(INVALID_NAME, f"the finalizer {finalizer.quoted} needs a domain", hint)


def _finalizers(finalizers: Field, bare: bool) -> Iterator[Diagnostic]:
    for finalizer in finalizers:
        yield from check_finalizer(finalizer, needs_domain=not bare)
    if {"orphan", "foregroundDeletion"} <= set(finalizers.value):
        yield finalizers.report(
            CONFLICTING_FIELDS, "orphan and foregroundDeletion cannot both be set", "keep one of them"
        )


def _owners(owners: Field) -> Iterator[Diagnostic]:
    for owner in owners:
        for key in ("apiVersion", "kind", "name", "uid"):
            yield from required(owner[key])
        api_version = owner["apiVersion"]
        if api_version.text.count("/") > 1 or api_version.text.endswith("/"):
            hint = "write it like v1 or apps/v1"
            yield api_version.report(INVALID_VALUE, f"{api_version.quoted} is not an API version", hint)
        if (api_version.text, owner["kind"].text) == ("v1", "Event"):
            yield owner["kind"].report(INVALID_VALUE, "an Event cannot own an object")
    controllers = [owner["controller"] for owner in owners if owner["controller"]]
    # The server drops an owner that is listed twice.
    if len({owner["uid"].text for owner in owners if owner["controller"]}) > 1:
        note = controllers[0].note("the first is here")
        yield controllers[-1].report(CONFLICTING_FIELDS, "only one owner can be the controller", "", note)

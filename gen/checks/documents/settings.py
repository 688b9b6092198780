"""Checks of single settings, as the kubelet and kube-proxy read them: a zero value means the default."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from gen.diagnostics import Diagnostic, choices_hint
from gen.diagnostics.rules import INVALID_VALUE, OUT_OF_RANGE
from gen.kube.durations import parse_duration
from gen.kube.versions import Version
from gen.values.field import Field

ValueCheck = Callable[[Field], Iterable[Diagnostic]]


def setting(document: Field, path: str) -> Field:
    return document.at(*path.split("."))


def check_settings(document: Field, checks: Mapping[str, ValueCheck]) -> Iterator[Diagnostic]:
    for path, check in checks.items():
        if field := setting(document, path):
            yield from check(field)


def seconds(field: Field) -> float:
    return parse_duration(field.text or "0")


def one_of(noun: str, *choices: str) -> ValueCheck:
    def check(field: Field) -> Iterator[Diagnostic]:
        if field.value not in choices:
            yield field.report(
                INVALID_VALUE, f"{field.quoted} is not {noun}", choices_hint(field.value, choices)
            )

    return check


def between(least: int, most: int | None = None) -> ValueCheck:
    def check(field: Field) -> Iterator[Diagnostic]:
        if field.value < least or (most is not None and field.value > most):
            limits = f"at least {least}" if most is None else f"from {least} to {most}"
            yield field.report(OUT_OF_RANGE, f"{field.quoted} is out of range: it must be {limits}")

    return check


def lasting(least: str = "0s", most: str = "") -> ValueCheck:
    def check(field: Field) -> Iterator[Diagnostic]:
        length = seconds(field)
        if length and (length < parse_duration(least) or (most and length > parse_duration(most))):
            limits = f"from {least} to {most}" if most else f"at least {least}"
            yield field.report(OUT_OF_RANGE, f"{field.quoted} is out of range: it must be {limits}")

    return check


def parsed(noun: str, parse: Callable[[str], object]) -> ValueCheck:
    def check(field: Field) -> Iterator[Diagnostic]:
        try:
            parse(field.text)
        except ValueError as problem:
            yield field.report(INVALID_VALUE, f"{field.quoted} is not {noun}", str(problem))

    return check


def each(check: ValueCheck) -> ValueCheck:
    return lambda field: (found for item in field for found in check(item))


def entries(check_key: ValueCheck, check_value: ValueCheck) -> ValueCheck:
    def check(field: Field) -> Iterator[Diagnostic]:
        for _, entry in field.items():
            yield from check_key(entry.as_key)
            yield from check_value(entry)

    return check


def shared_checks(version: Version) -> dict[str, ValueCheck]:
    """The settings that both programs have."""
    return {
        "oomScoreAdj": between(-1000, 1000),
        "logging.format": one_of("a log format", "text", "json"),
        "showHiddenMetricsForVersion": one_of("the previous minor", f"{version.major}.{version.minor - 1}"),
    }

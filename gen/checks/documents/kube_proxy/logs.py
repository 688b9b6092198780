"""kube-proxy's logging, which it sets up before it validates the rest."""

from collections.abc import Iterator

from gen.checks.documents.feature_gates import is_off
from gen.checks.vocabulary import in_range, required, seconds
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE, OUT_OF_RANGE
from gen.kube.versions import Version
from gen.values.field import Field

_LOUDEST = 2**31 - 1


def check_logging(config: Field, version: Version) -> Iterator[Diagnostic]:
    logging = config["logging"]
    yield from in_range(logging["verbosity"], 0, _LOUDEST)
    if (period := logging["flushFrequency"]).number < 0 or seconds(period) < 0:
        yield period.report(OUT_OF_RANGE, f"it must be longer than 0s, not {period.quoted}")
    for module in logging["vmodule"]:
        yield from required(pattern := module["filePattern"])
        yield from in_range(module["verbosity"], 0, _LOUDEST)
        if {"=", ","} & set(pattern.text):
            yield pattern.report(INVALID_VALUE, "a file pattern cannot hold = or a comma")
    gated = [
        (option, "LoggingAlphaOptions")
        for _, options in logging["options"].items()
        for _, option in options.items()
        if option and option.value != "0"
    ]
    if logging["format"].text == "json":
        gated.append((logging["format"], "LoggingBetaOptions"))
        if modules := logging["vmodule"]:
            yield modules.report(
                CONFLICTING_FIELDS, "only the text format has levels by file", "keep one of the two"
            )
    for field, gate in gated:
        if is_off(gate, config["featureGates"], version):
            yield field.report(
                CONFLICTING_FIELDS,
                f"this needs the feature gate {gate}",
                f"set featureGates: {{{gate}: true}}",
            )

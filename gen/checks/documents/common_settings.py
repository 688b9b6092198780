"""The settings that both the kubelet and kube-proxy have."""

import re
from collections.abc import Iterator

from gen.checks.documents.kubelet_settings import Clash, Settings, needs_gate
from gen.checks.vocabulary import Check, choice, duration_in_range, each, in_range, word
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.versions import Version
from gen.values.field import Field

SPLIT_STREAMS = ("logging.options.json.splitStream", "logging.options.text.splitStream")

_BUFFERS = ("logging.options.json.infoBufferSize", "logging.options.text.infoBufferSize")
_ZERO = re.compile(r"[+-]?[0.]+([a-zA-Z].*)?")  # in any unit
_LOUDEST = 2**31 - 1


def common_checks(version: Version) -> dict[str, Check]:
    return {
        "oomScoreAdj": in_range(-1000, 1000),
        "logging.flushFrequency": not_negative_time(),
        "logging.format": choice(("text", "json"), "a log format"),
        "logging.verbosity": in_range(0, _LOUDEST),
        "logging.vmodule": each(_module_level()),
        "showHiddenMetricsForVersion": choice([f"{version.major}.{version.minor - 1}"], "the previous minor"),
    }


def logging_clashes(settings: Settings) -> Iterator[Clash]:
    form, modules = settings["logging.format"], settings["logging.vmodule"]
    if form.text == "json":
        yield from needs_gate(settings, form, "LoggingBetaOptions")
        if modules:
            yield Clash(modules, form, "only the text format has levels by file", "keep one of the two")
    # The default of the flag for splitStream overwrites what a file says.
    for path in (*_BUFFERS, *filter(settings.flags.__contains__, SPLIT_STREAMS)):
        if (option := settings[path]) and not _ZERO.fullmatch(option.text):
            yield from needs_gate(settings, option, "LoggingAlphaOptions")


@word
def not_negative_time(length: Field) -> Iterator[Diagnostic]:
    return duration_in_range(length) if length.text else in_range(length, 0)


@word
def _module_level(item: Field) -> Iterator[Diagnostic]:
    pattern = item["filePattern"]
    if not pattern or {"=", ","} & {*pattern.text}:
        yield pattern.report(INVALID_VALUE, 'a file pattern must not be empty, nor hold "=" or ","')
    yield from in_range(item["verbosity"], 0, _LOUDEST)

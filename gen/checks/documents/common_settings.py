"""The settings that both the kubelet and kube-proxy have."""

from gen.checks.vocabulary import Check, choice, in_range
from gen.kube.versions import Version


def common_checks(version: Version) -> dict[str, Check]:
    return {
        "oomScoreAdj": in_range(-1000, 1000),
        "logging.format": choice(("text", "json"), "a log format"),
        "showHiddenMetricsForVersion": choice([f"{version.major}.{version.minor - 1}"], "the previous minor"),
    }

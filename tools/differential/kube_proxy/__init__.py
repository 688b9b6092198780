"""Our verdicts on kube-proxy's fields and flags beside those of the real program."""

import json
import re
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, reduce
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from ruamel.yaml import YAML

import gen
from gen.kube.versions import Version, parse_version
from gen.values.merge import merge
from tools.differential.kube_proxy.cases import Case, cases
from tools.differential.kube_proxy.judge import kube_proxy
from tools.differential.server import Verdict
from tools.testbed.programs import KUBERNETES_RELEASES

LEAST_CATCH_RATE = 0.99
# A warning counts only for an exit that it foretells.
_FORETOLD = {
    "invalid-value": "kernelspace",
    "unknown-feature-gate": "unrecognized feature gate",
    "unknown-proxy-flag": "unknown flag",
    "unmounted-proxy-config": "failed complete: open ",
    "unmounted-proxy-kubeconfig": "stat .*: no such file",
}

Start = tuple[list[str], str]  # the flags, and the text of the configuration file


@dataclass
class Tally:
    version: Version
    counts: Counter[str] = field(default_factory=Counter)
    lines: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        allowed = self.counts["refused"] * (1 - LEAST_CATCH_RATE)
        return self.counts["miss"] <= allowed and not self.counts["FALSE ERROR"]

    def record(self, case: Case, verdict: Verdict, found: list[gen.Diagnostic]) -> None:
        errors = [each for each in found if each.severity == "error"]
        wrong = [each for each in errors if not _is_refused_extra_arg(case, each)]
        self.counts[verdict.outcome] += 1
        if verdict.outcome == "refused":
            found = [each for each in found if _foretells(each, verdict.message)]
            errors = [each for each in found if each.severity == "error"]
            self.counts["error" if errors else "warning" if found else "miss"] += 1
            if not errors:
                told = f"only {found[0].rule}" if found else "miss"
                self.lines.append(f"{told}: {case}\n    {verdict.message[:240]}")
        elif verdict.outcome == "accepted" and wrong:
            self.counts["FALSE ERROR"] += 1
            self.lines.append(f"FALSE ERROR: {case}\n    {wrong[0].rule}: {wrong[0].message}")
        elif verdict.outcome == "accepted" and errors:
            self.counts["stricter"] += 1

    def __str__(self) -> str:
        counts = self.counts
        summary = (
            f"kube-proxy {self.version}: {counts['refused']} exits, {counts['accepted']} starts, "
            f"{counts['undecided']} undecided; of the exits {counts['error']} are errors, "
            f"{counts['warning']} warnings and {counts['miss']} missed; "
            f"{counts['FALSE ERROR']} false errors; {counts['stricter']} stricter on purpose"
        )
        return "\n".join([*sorted(self.lines), summary])


def _is_refused_extra_arg(case: Case, found: gen.Diagnostic) -> bool:
    """The addon takes no flag that would do nothing beside its file. The rule can be waived."""
    has_flag = any(name.startswith("--") and name in found.message for name, _ in case.changes)
    return case.has_file and has_flag and found.rule == "ignored-setting"


def _foretells(found: gen.Diagnostic, exit_message: str) -> bool:
    if found.severity == "error":
        return not found.message.startswith("kube-proxy ignores")
    return found.rule in _FORETOLD and re.search(_FORETOLD[found.rule], exit_message) is not None


def compare_kube_proxy(minor: int, count: int, seed: int) -> Tally:
    version = parse_version(KUBERNETES_RELEASES[minor])
    tally = Tally(version)
    with kube_proxy(minor) as judge:
        if (verdict := judge(*_unchanged(version, ""))).outcome != "accepted":
            raise RuntimeError(f"kube-proxy {version} does not start on our own files: {verdict.message}")
        for case in islice(cases(version, Random(seed)), count):
            start, found = (_as_addon if case.has_file else _as_pod)(case, version)
            tally.record(case, judge(*start), found)
    return tally


def _as_addon(case: Case, version: Version) -> tuple[Start, list[gen.Diagnostic]]:
    flags = {name[2:]: value for name, value in case.changes if name.startswith("--")}
    config: dict[str, Any] = {"mode": case.mode} if case.mode else {}
    for path, value in case.changes:
        if not path.startswith("--"):
            config = merge(config, reduce(lambda inner, key: {key: inner}, reversed(path.split(".")), value))
    try:
        return _render(version, {"config": config, "extraArgs": flags})
    except gen.Error as refused:
        # What we would have written, had we not refused.
        ours, text = _unchanged(version, "nftables" if config.get("mode") == "nftables" else "")
        text = json.dumps(merge(YAML(typ="safe").load(text), config))
        return ([*ours, *(f"--{name}={value}" for name, value in flags.items())], text), list(
            refused.diagnostics
        )


def _as_pod(case: Case, version: Version) -> tuple[Start, list[gen.Diagnostic]]:
    flags = ["--kubeconfig=/var/lib/kube-proxy/kubeconfig.conf", "--hostname-override=node"]
    flags += [f"--proxy-mode={case.mode}", *(f"{name}={value}" for name, value in case.changes)]
    container = {
        "name": "a",
        "image": f"registry.k8s.io/kube-proxy:{version}",
        "command": ["kube-proxy", *flags],
    }
    container["volumeMounts"] = [{"name": "a", "mountPath": "/var/lib/kube-proxy/kubeconfig.conf"}]  # type: ignore[list-item]
    spec = {"containers": [container], "volumes": [{"name": "a", "hostPath": {"path": "/etc/kubeconfig"}}]}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pod.yaml")
        file.write_text(
            json.dumps({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec})
        )
        return (flags, ""), gen.validate([file], kubernetes_version=str(version))


@cache
def _unchanged(version: Version, mode: str) -> Start:
    return _render(version, {"mode": mode} if mode else {})[0]


def _render(version: Version, options: dict[str, Any]) -> tuple[Start, list[gen.Diagnostic]]:
    cluster = {
        "kubernetesVersion": str(version),
        "controlPlaneEndpoint": "api.example.com",
        "networking": {"podSubnet": "10.244.0.0/16"},
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "config.yaml")
        config = {"apiVersion": "genmanifests/v1", "cluster": cluster, "addons": {"kube-proxy": options}}
        file.write_text(json.dumps(config))
        result = gen.render(file)
    objects = {each["kind"]: each for each in result.objects}
    _, *flags = objects["DaemonSet"]["spec"]["template"]["spec"]["containers"][0]["command"]
    flags = [each.replace("$(NODE_NAME)", "node") for each in flags]
    return (flags, objects["ConfigMap"]["data"]["config.conf"]), list(result.warnings)

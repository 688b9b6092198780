"""Renders each case, starts a kubelet on the files, and sets the two verdicts side by side."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random

import gen
from gen.kube.versions import Version, parse_version
from tools.differential.kubelet.cases import Case, as_typed, cases
from tools.differential.kubelet.node import CONFIG_FILE, UndecidedError, joined_node
from tools.testbed.programs import KUBERNETES_RELEASES

LEAST_CATCH_RATE = 0.99
MINORS = [minor for minor in KUBERNETES_RELEASES if minor >= 30]  # older kubelets read no drop-in

_UNIT = "/etc/systemd/system/kubelet.service.d/20-genmanifests.conf"
_HEADER = {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
_AT_ONCE = 2  # each has its own root, network and cgroups, and the runtime that they share keeps no state
# Exits that the same settings would not cause on another machine, by what this one lacks.
_OF_THE_MACHINE = {
    "a file or socket": r"(/absent|word\b|bootstrap-kubelet\.conf).*no such file"
    r"|absent\.(sock|yaml)|directory \S+ did not exist",
    "a cgroup": r"cgroup .* (does not exist|has some missing)|root container .* doesn't exist",
    "systemd": r"systemd not running|dbus",
    "cgroup v2": r"cgroup v1|only supported with cgroupv2",
    "processors, memory or disk": r"not a subset of online|reservation of .* but capacity of",
}
# Errors for settings with which a kubelet runs, but its node does not work as typed.
_STRICTER_ON_PURPOSE = (
    r"dns-mismatch: |invalid-value: --cluster-dns: "
    r"|.*(would not read their config|a taint that has no effect)"
)
# The warnings that foretell an exit, by the last words of that exit. Any other leaves it a miss.
_FORETOLD = {
    "unknown-feature-gate": "unrecognized feature gate",
    "shared-kubelet-port": "address already in use",
    "partial-kubelet-config": "",
}


def _is_on_purpose(error: gen.Diagnostic) -> bool:
    is_resolver = error.rule == "invalid-value" and "clusterDNS" in (error.path or "")
    return is_resolver or bool(re.match(_STRICTER_ON_PURPOSE, f"{error.rule}: {error.message}"))


@dataclass(frozen=True)
class Rendered:
    flags: Sequence[str]
    config: str
    findings: Sequence[gen.Diagnostic]


@dataclass
class Comparison:
    version: Version
    counts: Counter[str] = field(default_factory=Counter)
    lines: list[str] = field(default_factory=list)

    @property
    def exits(self) -> int:
        return self.counts["refused"] + self.counts["warned"] + self.counts["MISS"]

    @property
    def catch_rate(self) -> float:
        return 1 - self.counts["MISS"] / max(self.exits, 1)

    @property
    def passed(self) -> bool:
        is_decided = self.counts["undecided"] <= self.counts.total() / 20
        return is_decided and self.catch_rate >= LEAST_CATCH_RATE and not self.counts["FALSE ERROR"]

    def record(self, case: Case, findings: Sequence[gen.Diagnostic], last_words: str | None) -> None:
        errors = [each for each in findings if each.severity == "error"]
        ours = "; ".join(f"{each.rule}: {each.message}" for each in errors or findings)
        if last_words is None and errors and all(map(_is_on_purpose, errors)):
            outcome, why = "stricter", ours
        elif last_words is None:
            outcome, why = "FALSE ERROR" if errors else "started", ours
        elif errors:
            outcome, why = "refused", ours
        elif lacks := [name for name, words in _OF_THE_MACHINE.items() if re.search(words, last_words)]:
            outcome, why = "set apart", f"needs {lacks[0]}: {last_words[:200]}"
        else:
            is_foretold = any(
                each.rule in _FORETOLD and _FORETOLD[each.rule] in last_words for each in findings
            )
            outcome, why = "warned" if is_foretold else "MISS", f"{last_words[:400]} {ours}"
        self.counts[outcome] += 1
        if outcome not in ("started", "refused"):
            self.lines.append(f"{outcome}: {json.dumps(case)}\n    {why}")

    def __str__(self) -> str:
        counts = self.counts
        summary = (
            f"kubelet {self.version}: {counts.total()} cases: {self.exits} exits, "
            f"and {counts['set apart']} more of this machine; "
            f"refused {counts['refused']} and warned of {counts['warned']} "
            f"({self.catch_rate:.2%}); {counts['FALSE ERROR']} false errors; "
            f"{counts['stricter']} stricter on purpose; {counts['undecided']} undecided"
        )
        return "\n".join([*sorted(set(self.lines), reverse=True), summary])


def compare_kubelet(minor: int, count: int, seed: int) -> Comparison:
    version = parse_version(KUBERNETES_RELEASES[minor])
    comparison = Comparison(version)
    with joined_node(minor) as node, ThreadPoolExecutor(_AT_ONCE) as pool:
        render = renderer(version, node.folder / "config.yaml")
        unchanged = render({"maxPods": 110})
        if (last_words := node.exit_of(unchanged.flags, unchanged.config)) is not None:
            raise RuntimeError(f"{version} exits on kubeadm's own settings: {last_words}")
        started = []
        for case in islice(cases(version, Random(seed)), count):
            ours = render(case)
            started.append((case, ours.findings, pool.submit(node.exit_of, ours.flags, ours.config)))
        for case, findings, start in started:
            try:
                comparison.record(case, findings, start.result())
            except UndecidedError as last_words:
                comparison.counts["undecided"] += 1
                comparison.lines.append(f"undecided: {json.dumps(case)}\n    {last_words}")
    return comparison


def renderer(version: Version, file: Path) -> Callable[[Case], Rendered]:
    def rendered(flags: object, config: object) -> Rendered:
        cluster = {"kubernetesVersion": str(version), "controlPlaneEndpoint": "api.example.com"}
        kubelet = {key: value for key, value in {"extraArgs": flags, "config": config}.items() if value}
        whole = {
            "apiVersion": "genmanifests/v1",
            "cluster": {**cluster, "networking": {"podSubnet": "10.244.0.0/16"}},
            "nodePools": {"first": {"role": "control-plane"}, "w": {"kubelet": kubelet}},
            "addons": {"kubeadm": {}},
        }
        file.write_text(json.dumps(whole))
        result = gen.render(file)
        files = result.node_files["w"]
        command = files[_UNIT].replace("\\\n", " ").rpartition("ExecStart=")[2].replace("%%", "%")
        words = [word for word in shlex.split(command)[1:] if not word.startswith("$KUBELET_")]
        return Rendered(words, files.get(CONFIG_FILE, ""), result.warnings)

    plain = rendered({}, {})
    usual = {each.message for each in plain.findings}

    def render(case: Case) -> Rendered:
        flags, config = as_typed(case)
        try:
            ours = rendered(flags, config)
        except gen.Error as refusal:
            # A refusal leaves no files, so the kubelet gets the settings as they were typed.
            words = [*plain.flags, *([f"--config-dir={Path(CONFIG_FILE).parent}"] if config else [])]
            words += [f"--{name}={value}" for name, value in flags.items()]
            ours = Rendered(words, json.dumps({**_HEADER, **config}) if config else "", refusal.diagnostics)
        return Rendered(
            ours.flags, ours.config, [each for each in ours.findings if each.message not in usual]
        )

    return render

"""`placement` against the real kube-scheduler, on the fake Nodes of the same config."""

import json
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from click.testing import CliRunner

import gen
from gen.cli import main
from gen.kube.manifest import POOL_LABEL
from tools.differential.scheduler.cases import RUNTIME_CLASS, Case, Object, draw
from tools.differential.scheduler.judge import daemons, kube_scheduler, replicas
from tools.testbed.programs import KUBERNETES_RELEASES

_MINOR = max(KUBERNETES_RELEASES)


@dataclass(frozen=True)
class Answer:
    pools: dict[str, str]  # of each rendered Node, by its name
    nodes: list[Object]
    at_most: dict[str, int]  # pods of the first Deployment, by pool
    says_no: bool  # to any of the Deployments


@dataclass
class Tally:
    seed: int
    counts: Counter[str] = field(default_factory=Counter)
    disagreements: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.disagreements

    def record(self, case: Case, answer: Answer, bound: Counter[tuple[str, str]]) -> None:
        def count(workload: Object, pool: str | None = None) -> int:
            nodes = (node for node, its in answer.pools.items() if pool in (None, its))
            return sum(bound[workload["metadata"]["name"], node] for node in nodes)

        places_all = all(count(each) >= each["spec"]["replicas"] for each in case.deployments)
        if len(case.deployments) == 1:
            theirs = {pool: count(case.deployments[0], pool) for pool in case.pools}
            self.counts.update(
                {
                    "one workload": 1,
                    "equal counts": theirs == answer.at_most,
                    "pods bound": sum(theirs.values()),
                }
            )
            if theirs != answer.at_most:
                self._disagree(case, f"we count {answer.at_most}, and it binds {theirs}")
        else:
            outcome = "all placed" if places_all else "no" if answer.says_no else "left open"
            self.counts.update(["several workloads", outcome])
        if places_all and answer.says_no:
            self._disagree(case, "we say no, and it places them all")

    def _disagree(self, case: Case, how: str) -> None:
        self.disagreements.append(f"{case.name}: {how}\n  {json.dumps(vars(case))}")

    def __str__(self) -> str:
        counts = self.counts
        lines = [
            *self.disagreements,
            f"kube-scheduler 1.{_MINOR}, seed {self.seed}: {len(self.disagreements)} disagreements",
            f"  one workload: {counts['equal counts']} of {counts['one workload']} counts are equal, "
            f"with {counts['pods bound']} pods bound",
            f"  several: of {counts['several workloads']} it places {counts['all placed']} whole; "
            f"of the rest we say no to {counts['no']} and leave {counts['left open']} open",
        ]
        return "\n".join(lines)


def compare_scheduler(count: int, seed: int) -> Tally:
    asked = [(case, _ask(case)) for case in (draw(seed, number) for number in range(count))]
    with kube_scheduler(_MINOR, [node for _, answer in asked for node in answer.nodes]) as scheduler:
        scheduler.bind(
            pod for case, answer in asked for each in case.daemon_sets for pod in daemons(each, answer.pools)
        )
        bound = scheduler.bind(pod for case, answer in asked for pod in _pods(case, answer))
    tally = Tally(seed)
    for case, answer in asked:
        tally.record(case, answer, bound)
    return tally


def _pods(case: Case, answer: Answer) -> list[Object]:
    if len(case.deployments) == 1:  # more than we count, so that too low a count shows too
        return replicas(case.deployments[0], sum(answer.at_most.values()) + 2)
    return [pod for each in case.deployments for pod in replicas(each, each["spec"]["replicas"])]


def _ask(case: Case) -> Answer:
    with tempfile.TemporaryDirectory() as folder:
        config, workloads = Path(folder, "config.yaml"), Path(folder, "workloads.yaml")
        cluster = {"kubernetesVersion": f"v{KUBERNETES_RELEASES[_MINOR]}"}
        config.write_text(
            json.dumps({"apiVersion": "genmanifests/v1", "cluster": cluster, "nodePools": case.pools})
        )
        workloads.write_text(
            "\n---\n".join(map(json.dumps, [RUNTIME_CLASS, *case.daemon_sets, *case.deployments]))
        )
        nodes = [each for each in gen.render(config).objects if each["kind"] == "Node"]
        command = ["placement", str(config), str(workloads), "--format", "json"]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
    if result.exit_code:
        raise RuntimeError(f"placement refused {json.dumps(vars(case))}:\n{result.stderr}")
    pools = {node["metadata"]["name"]: node["metadata"]["labels"][POOL_LABEL] for node in nodes}
    first = case.deployments[0]["metadata"]["name"]
    at_most = {
        row["pool"]: row["atMost"] for row in json.loads(result.stdout) if row["workload"].endswith(first)
    }
    return Answer(pools, nodes, at_most, "there is no room for Deployment" in result.stderr)

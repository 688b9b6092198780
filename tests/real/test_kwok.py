"""KWOK's objects on a real API server, and its Stages under Go's real text/template."""

import json
import os
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from gen.diagnostics import Source
from gen.files.yaml import Dialect, read_documents
from gen.schema.formats import FORMATS
from tests.real.product import genmanifests, rendered_objects
from tests.real.rights import assert_rights_are_exactly, rights
from tools.testbed import programs
from tools.testbed.control_plane import ControlPlane

CONFIG = """
apiVersion: genmanifests/v1
cluster: {name: kwok, kubernetesVersion: v1.34.3}
nodePools: {played: {fake: true, count: 1}}
addons: {fake-nodes: {controller: kwok, namespace: kwok}}
"""
PODS = "/api/v1/namespaces/kwok/pods"
STRATEGIC = {"Content-Type": "application/strategic-merge-patch+json"}

Go = Callable[[list[dict[str, Any]]], list[dict[str, str]]]
Play = Callable[[str, str], Any]


def documents(text: str) -> list[Any]:
    return list(read_documents(Source("", text), Dialect.KUBECTL))


def conditions(status: Any) -> dict[str, str]:
    return {each["type"]: each["status"] for each in status["conditions"]}


def states(status: Any) -> dict[str, str]:
    containers = [*status["initContainerStatuses"], *status["containerStatuses"]]
    return {each["name"]: "+".join(each["state"]) for each in containers}


@pytest.fixture(scope="module")
def go(tmp_path_factory: pytest.TempPathFactory) -> Go:
    compiler, binary = programs.program("go"), tmp_path_factory.mktemp("go") / "gotemplate"
    offline = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
    source = Path(__file__).parent / "gotemplate" / "main.go"
    subprocess.run([compiler, "build", "-o", binary, source], env=os.environ | offline, check=True)

    def run(cases: list[dict[str, Any]]) -> Any:
        return json.loads(subprocess.check_output([binary], input=json.dumps(cases).encode()))

    return run


@pytest.fixture(scope="module")
def plane(control_plane: ControlPlane) -> ControlPlane:
    manifests = genmanifests("render", "-", "--strict", config=CONFIG)
    control_plane.kubectl("apply", "--validate=strict", "--warnings-as-errors", "-f", "-", input=manifests)
    return control_plane


@pytest.fixture(scope="module")
def play(plane: ControlPlane, go: Go) -> Play:
    """Plays a Stage on the object at a path, as KWOK's ServiceAccount, and gives the new status."""
    file = rendered_objects("-", config=CONFIG)["ConfigMap/kwok"]["data"]["kwok.yaml"]
    actions = {stage["metadata"]["name"]: stage["spec"]["next"] for stage in documents(file)[1:]}
    headers = STRATEGIC | {"Impersonate-User": "system:serviceaccount:kwok:kwok"}

    def run(stage: str, path: str) -> Any:
        before = plane.request("GET", path).json()
        [result] = go([{"template": actions[stage]["statusTemplate"], "object": before}])
        assert not result["error"]
        patch = {"status": documents(result["output"])[0]}
        reply = plane.request("PATCH", f"{path}/status?fieldValidation=Strict", patch, headers=headers)
        assert (reply.status, reply.warnings) == (200, ()), reply.body
        return reply.json()["status"]

    return run


def create_pod(plane: ControlPlane, name: str, **spec: Any) -> str:
    spec |= {"nodeName": "played-0", "serviceAccountName": "kwok"}
    spec["containers"] = [{"name": "no", "image": "1.5"}]  # neither is a string without quotes
    reply = plane.request("POST", PODS, {"metadata": {"name": name}, "spec": spec})
    assert reply.status == 201, reply.body
    return f"{PODS}/{name}"


def test_kwok_has_the_rights_it_uses_and_no_more(plane: ControlPlane) -> None:
    everywhere = {
        "nodes": "list watch",
        "nodes/status": "patch",
        "pods": "list watch delete",
        "pods/status": "patch",
    }
    leases = rights({"leases.coordination.k8s.io": "list watch create update"}, "kube-node-lease")
    assert_rights_are_exactly(plane, "kwok/kwok", rights(everywhere) | leases)


def test_a_node_turns_ready_and_keeps_its_capacity(play: Play) -> None:
    for _ in ("first", "after an outage"):
        status = play("node-ready", "/api/v1/nodes/played-0")
        assert conditions(status)["Ready"] == "True"
        assert [each["address"] for each in status["addresses"]] == ["192.0.2.1", "played-0"]
        assert status["allocatable"]["cpu"] == "32"


def test_a_pod_with_init_containers_a_sidecar_and_a_gate_runs_and_completes(
    plane: ControlPlane, play: Play
) -> None:
    init = [{"name": "init", "image": "a"}, {"name": "sidecar", "image": "a", "restartPolicy": "Always"}]
    gates = [{"conditionType": "example.com/gate"}]
    pod = create_pod(plane, "job", restartPolicy="Never", initContainers=init, readinessGates=gates)

    status = play("pod-run", pod)
    assert (status["phase"], status["hostIP"], status["podIP"]) == ("Running", "192.0.2.1", "198.18.0.2")
    assert states(status) == {"init": "terminated", "sidecar": "running", "no": "running"}
    ready = ["Initialized", "ContainersReady", "Ready", "example.com/gate"]
    assert conditions(status) == dict.fromkeys(ready, "True")

    status = play("pod-complete", pod)
    assert (status["phase"], conditions(status)["Ready"]) == ("Succeeded", "False")
    assert states(status) == dict.fromkeys(["init", "sidecar", "no"], "terminated")


def test_a_host_network_pod_has_its_nodes_address_and_recovers(plane: ControlPlane, play: Play) -> None:
    pod = create_pod(plane, "host", hostNetwork=True)
    assert play("pod-run", pod)["podIP"] == "192.0.2.1"

    marked = {"status": {"conditions": [{"type": "Ready", "status": "False"}]}}
    assert plane.request("PATCH", f"{pod}/status", marked, headers=STRATEGIC).status == 200
    assert set(conditions(play("pod-recover", pod)).values()) == {"True"}


ACTIONS = ["if .", "range .", "with .", "else", "else if .", "else with .", "end", "end", "end", ".end"]
ACTIONS += ['define "N"', 'block "N" .', '"}}"', r'"\"{{"', "`}}\n`", "'\"'", r"'\''", "/* }} */", "if(.)"]
SCRAPS = ["{{", "}}", "{", "}", '"', "'", "`", "/*", "*/", "-", " ", "\n", "\\", "end", "else", "é", "3"]


def test_the_syntax_check_refuses_nothing_that_go_takes_and_misses_little(go: Go) -> None:
    chance = random.Random(0)

    def piece(number: int) -> str:
        if chance.random() < 0.2:
            return chance.choice(SCRAPS)
        left, right = chance.choice(["{{", "{{ ", "{{- ", "{{-\n"]), chance.choice(["}}", " }}", " -}}"])
        return left + chance.choice(ACTIONS).replace("N", str(number)) + right

    texts = ["".join(map(piece, range(chance.randint(1, 6)))) for _ in range(30_000)]
    errors = [result["error"] for result in go([{"template": text} for text in texts])]
    verdicts = [FORMATS["go-template"].accepts(text) for text in texts]
    judged = list(zip(texts, errors, verdicts, strict=True))

    assert errors.count("") > 3000
    assert [text for text, error, accepted in judged if not error and not accepted] == []
    assert sum(bool(error) and accepted for _, error, accepted in judged) < len(texts) / 10

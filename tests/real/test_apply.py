"""The examples apply to an empty API server, in one pass."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from tests.real.product import EXAMPLES, genmanifests, rendered_objects
from tools.testbed.control_plane import ControlPlane

EXAMPLE = EXAMPLES / "config.yaml"


def created(kubectl_output: str) -> list[str]:
    """`daemonset.apps/x created` as `daemonset/x`, for each such line."""
    names = [line.split()[0] for line in kubectl_output.splitlines() if line.endswith(" created")]
    return sorted(f"{kind.partition('.')[0]}/{name}" for kind, name in (n.split("/", 1) for n in names))


def everything_in(config: Path) -> list[str]:
    return sorted(key.lower() for key in rendered_objects(config))


def test_the_example_applies_through_a_pipe(start_control_plane: Callable[..., ControlPlane]) -> None:
    plane = start_control_plane(34)

    result = plane.kubectl("apply", "--validate=strict", "-f", "-", input=genmanifests("render", EXAMPLE))

    assert created(result.stdout) == everything_in(EXAMPLE)
    assert {"daemonset/kube-proxy", "deployment/fake-kubelet", "node/simulated-zone-c-1"} <= set(
        created(result.stdout)
    )
    assert result.stderr == ""


@pytest.mark.parametrize(("flag", "folder"), [("-f", "manifests"), ("-k", ".")])
def test_the_examples_tree_applies(
    start_control_plane: Callable[..., ControlPlane], tmp_path: Path, flag: str, folder: str
) -> None:
    plane = start_control_plane(34)
    genmanifests("render", EXAMPLE, "--out", tmp_path / "out")

    result = plane.kubectl("apply", "--validate=strict", flag, tmp_path / "out" / folder)

    assert created(result.stdout) == everything_in(EXAMPLE)
    assert result.stderr == ""


def test_the_json_list_is_the_same_to_kubectl_as_the_yaml(control_plane: ControlPlane) -> None:
    def as_read(*options: str) -> list[Any]:
        manifests = genmanifests("render", EXAMPLE, *options)
        dry_run = ["create", "--dry-run=client", "--validate=false", "-o", "jsonpath={@}{'\\n'}", "-f", "-"]
        return [
            json.loads(line) for line in control_plane.kubectl(*dry_run, input=manifests).stdout.splitlines()
        ]

    from_json = as_read("--format", "json")
    for status in (item["status"] for item in from_json if item["kind"] == "Node"):
        status["nodeInfo"] = {key: value for key, value in status["nodeInfo"].items() if value != ""}
    assert from_json == as_read() != []


def test_a_server_makes_the_same_nodes_of_the_json_and_the_yaml(control_plane: ControlPlane) -> None:
    def statuses(output_format: str) -> list[str]:
        manifests = genmanifests("render", EXAMPLE, "--only", "fake-nodes", "--format", output_format)
        dry_run = ["create", "--dry-run=server", "-o", "jsonpath={.status.nodeInfo}{'\\n'}", "-f", "-"]
        return control_plane.kubectl(*dry_run, input=manifests).stdout.split()

    assert statuses("json") == statuses("yaml") != []


@pytest.mark.parametrize(
    ("name", "minor"),
    [
        *((name, 34) for name in ("config", "every-addon", "own-addon", "fleet/dev", "fleet/prod")),
        ("config", 30),
        ("own-addon", 24),
        ("only-fake-nodes", 25),
        ("only-fake-nodes", 17),
        ("patched-kubelet-1.16", 17),
    ],
)
def test_the_json_applies_through_a_pipe(
    start_control_plane: Callable[..., ControlPlane], tmp_path: Path, name: str, minor: int
) -> None:
    ranges = "10.96.0.0/16,fd00:10:96::/112" if name == "fleet/prod" else "10.96.0.0/12"
    plane = start_control_plane(minor, apiserver_args=[f"--service-cluster-ip-range={ranges}"])
    config = EXAMPLES / f"{name}.yaml"
    if name == "only-fake-nodes":  # for the minors that no example with fake nodes supports
        config = tmp_path / "config.yaml"
        config.write_text("apiVersion: genmanifests/v1\nnodePools: {sim: {fake: true, count: 2}}\n")
    args = [str(config), "--format=json", f"--kubernetes-version=v1.{minor}.0"]
    listing = genmanifests("render", *args)
    items = json.loads(listing)["items"]

    result = plane.kubectl("apply", "-f", "-", input=listing)

    assert created(result.stdout) == sorted(f"{i['kind']}/{i['metadata']['name']}".lower() for i in items)
    nodes = [item for item in items if item["kind"] == "Node"]
    if nodes and minor >= 32:  # an older kubectl cannot apply to a subresource
        for node in nodes:
            patch = {"status": {"capacity": {"cpu": "1m"}}}
            path = f"/api/v1/nodes/{node['metadata']['name']}/status"
            headers = {"Content-Type": "application/merge-patch+json"}
            assert plane.request("PATCH", path, patch, headers=headers).status == 200
        to_status = ["apply", "--server-side", "--force-conflicts", "--subresource=status", "-f", "-"]
        plane.kubectl(*to_status, input=genmanifests("node-status", *args))
        stored = plane.request("GET", "/api/v1/nodes").json()["items"]
        assert {node["metadata"]["name"]: node["status"]["capacity"]["cpu"] for node in stored} == {
            node["metadata"]["name"]: str(node["status"]["capacity"]["cpu"]) for node in nodes
        }
    elif nodes:
        plane.kubectl("apply", "--server-side", "-f", "-", input=genmanifests("node-status", *args))


def test_the_example_for_1_16_applies_to_the_oldest_server(
    start_control_plane: Callable[..., ControlPlane],
) -> None:
    plane = start_control_plane(17)
    config = EXAMPLES / "patched-kubelet-1.16.yaml"

    result = plane.kubectl("apply", "--validate=true", "-f", "-", input=genmanifests("render", config))

    assert created(result.stdout) == everything_in(config)
    assert "daemonset/kube-proxy" in created(result.stdout)


@pytest.mark.parametrize("as_tree", [False, True])
def test_every_addon_applies_in_one_pass(
    start_control_plane: Callable[..., ControlPlane], tmp_path: Path, as_tree: bool
) -> None:
    plane = start_control_plane(34)
    config = EXAMPLES / "every-addon.yaml"
    stream = genmanifests("render", config, "--strict", *(["--out", tmp_path] if as_tree else []))

    result = plane.kubectl(
        "apply", "--validate=strict", "-f", tmp_path / "manifests" if as_tree else "-", input=stream
    )

    assert created(result.stdout) == everything_in(config)
    assert result.stderr == ""


@pytest.mark.parametrize("name", ["dev", "prod"])
def test_the_fleet_s_clusters_apply(start_control_plane: Callable[..., ControlPlane], name: str) -> None:
    ranges = "10.96.0.0/16,fd00:10:96::/112" if name == "prod" else "10.96.0.0/12"
    plane = start_control_plane(34, apiserver_args=[f"--service-cluster-ip-range={ranges}"])
    config = EXAMPLES / "fleet" / f"{name}.yaml"

    result = plane.kubectl("apply", "--validate=strict", "-f", "-", input=genmanifests("render", config))

    assert created(result.stdout) == everything_in(config)

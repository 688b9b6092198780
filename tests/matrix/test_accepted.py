"""What we render for a minor is taken whole by its API server, its kubelet and its kube-proxy."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from ruamel.yaml import YAML

from tests.matrix.cases import Case
from tests.real.node_programs import (
    CONFIG_FILE,
    PATCHED_FLAG,
    flags_in,
    kube_proxy_reading,
    kubelet_log,
    passed_its_checks,
)
from tools.testbed.control_plane import ControlPlane


def lost(sent: Any, kept: Any, path: str = "") -> list[str]:
    """The paths of the values in `sent` that `kept` lacks or has otherwise. Go leaves out empty values."""
    if isinstance(sent, dict) and isinstance(kept, dict):
        return [each for key, value in sent.items() for each in lost(value, kept.get(key), f"{path}.{key}")]
    if isinstance(sent, list) and isinstance(kept, list):
        return lost(dict(enumerate(sent)), dict(enumerate(kept)), path)
    return [] if str(sent) == str(kept) or (not sent and kept is None) else [f"{path}: {sent} became {kept}"]


def by_name(objects: list[Any]) -> dict[str, Any]:
    return {f"{o['kind']}/{o['metadata'].get('namespace', '')}/{o['metadata']['name']}": o for o in objects}


@pytest.fixture(scope="session")
def objects(tree: Path) -> dict[str, Any]:
    files = (tree / "manifests").iterdir()
    return by_name([each for file in files for each in YAML(typ="safe").load_all(file)])


@pytest.fixture
def plane(
    case: Case, objects: dict[str, Any], server_of: Callable[[int], ControlPlane]
) -> Iterator[ControlPlane]:
    """The minor's server, emptied afterwards so that the next case creates and does not update."""
    plane = server_of(case.minor)
    yield plane
    # With no controller manager, a deleted Namespace would stay Terminating.
    items = [each for each in objects.values() if each["kind"] != "Namespace"]
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    plane.kubectl("delete", "--ignore-not-found", "--wait=false", "-f", "-", input=listing)


def test_the_server_keeps_every_field_and_warns_of_nothing(
    case: Case, tree: Path, objects: dict[str, Any], plane: ControlPlane
) -> None:
    # Before 1.25 it is kubectl that refuses unknown fields, by the server's schema.
    validate = "strict" if case.minor >= 25 else "true"

    result = plane.kubectl("apply", f"--validate={validate}", "-f", tree / "manifests", "-o", "json")

    assert result.stderr == ""
    # Validation passes a field whose feature gate is off; the server then drops it without a word.
    stored = json.loads(result.stdout)
    assert lost(objects, by_name(stored.get("items", [stored]))) == []


def test_the_kubelet_takes_each_pools_flags_and_configuration(case: Case, tree: Path, tmp_path: Path) -> None:
    roots = sorted((tree / "nodes").iterdir())
    assert roots
    for root in roots:
        flags = [flag for flag in flags_in(root) if not flag.startswith(PATCHED_FLAG)]
        # Also as --config, because the kubelet says nothing of an unknown field in a --config-dir file.
        if (root / CONFIG_FILE).exists():
            flags.append(f"--config={root / CONFIG_FILE}")

        log = kubelet_log(case.minor, tmp_path, *flags)

        assert passed_its_checks(log), log
        assert "lenient decoding" not in log


def test_kube_proxy_takes_its_flags_and_configuration(
    case: Case, objects: dict[str, Any], tmp_path: Path
) -> None:
    if "DaemonSet/kube-system/kube-proxy" not in objects:
        pytest.skip("this example has no kube-proxy")
    text = objects["ConfigMap/kube-system/kube-proxy"]["data"]["config.conf"]
    [container] = objects["DaemonSet/kube-system/kube-proxy"]["spec"]["template"]["spec"]["containers"]
    flags = [flag.replace("$(NODE_NAME)", "node") for flag in container["command"][1:]]

    understood, log = kube_proxy_reading(case.minor, text, tmp_path, *flags)

    assert "lenient decoding" not in log
    assert lost(YAML(typ="safe").load(text), understood) == []

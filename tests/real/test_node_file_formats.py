"""Debian's cloud-init and Ignition judge what `node-files` prints. Only their validators are run."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from tests.real.isolation import run_isolated
from tests.real.product import genmanifests
from tools.node import debian
from tools.testbed.programs import Unavailable

Judge = Callable[[str, str], subprocess.CompletedProcess[str]]

VALIDATORS = {
    "cloud-init": ["/usr/bin/python3", "-B", "/usr/bin/cloud-init", "schema", "--config-file"],
    "ignition": ["/usr/bin/ignition-validate"],
}
ADDON = """
apiVersion: genmanifests/v1
kind: Addon
description: Awkward text.
outputs: [{template: text.j2, nodeFile: /opt/bin/a+b@c, mode: "0755"}]
"""
CONFIG = """
apiVersion: genmanifests/v1
addonPaths: [addons]
cluster:
  kubernetesVersion: v1.34.3
  controlPlaneEndpoint: api.example.com
  networking: {podSubnet: 10.244.0.0/16}
nodePools:
  main: {role: control-plane, kubelet: {config: {maxPods: 64}}}
addons:
  kubeadm: {token: abcdef.0123456789abcdef}
  flannel:
  mine:
"""


@pytest.fixture
def config(tmp_path: Path) -> Path:
    addon = tmp_path / "addons/mine"
    addon.mkdir(parents=True)
    (addon / "addon.yaml").write_text(ADDON)
    (addon / "text.j2").write_text(" 100% #?&+,;= \"é\" '\\'\n\t---\n\n", encoding="utf-8")
    (tmp_path / "config.yaml").write_text(CONFIG)
    return tmp_path / "config.yaml"


@pytest.fixture
def judge(tmp_path: Path) -> Judge:
    """Runs a validator with the unpacked packages as its root, and no network."""
    if not shutil.which("apt-get"):
        raise Unavailable("cloud-init and Ignition come from Debian's packages, which needs apt-get")
    tree = debian.unpacked("cloud-init", "ignition", "busybox-static")

    def run(form: str, text: str) -> subprocess.CompletedProcess[str]:
        (tmp_path / "input").write_text(text, encoding="utf-8")
        enter = 'mount --bind "$0" "$1/var" && exec unshare --root "$@"'
        return run_isolated("sh", "-c", enter, tmp_path, tree, *VALIDATORS[form], "/var/input")

    return run


@pytest.mark.parametrize(
    ("form", "right", "wrong"),
    [("cloud-init", "permissions:", "permission:"), ("ignition", '"mode": 384', '"mode": "0600"')],
)
def test_the_validator_takes_our_files_and_refuses_a_damaged_copy(
    config: Path, judge: Judge, form: str, right: str, wrong: str
) -> None:
    text = genmanifests("node-files", config, "main", "--format", form)

    ours, damaged = judge(form, text), judge(form, text.replace(right, wrong))

    assert ours.returncode == 0, ours.stdout + ours.stderr
    assert "warning" not in (ours.stdout + ours.stderr).lower()
    assert damaged.returncode == 1

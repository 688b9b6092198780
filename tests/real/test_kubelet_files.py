"""The real kubelet accepts the flags and the configuration in a pool's node files."""

import shlex
from pathlib import Path

import pytest

from tests.real.isolation import run_isolated
from tests.real.product import EXAMPLES, genmanifests
from tools.testbed import programs

DROP_IN = "etc/systemd/system/kubelet.service.d/20-genmanifests.conf"
CONFIG_FILE = "etc/kubernetes/kubelet.conf.d/20-genmanifests.conf"
PATCHED_FLAG = "--extended-resources="

# The kubelet opens its kubeconfig only after it has checked its flags and its configuration.
MISSING_KUBECONFIG = "missing-kubeconfig"


def node_root(config: str, pool: str, folder: Path) -> Path:
    genmanifests("render", EXAMPLES / config, "--out", folder / "out")
    return folder / "out" / "nodes" / pool


def flags_in(root: Path) -> list[str]:
    """Our flags in the drop-in. The examples use no escape on which systemd and a shell differ."""
    lines = (root / DROP_IN).read_text().replace("\\\n", " ").splitlines()
    command = [line for line in lines if line.startswith("ExecStart=")][-1]
    flags = [word for word in shlex.split(command)[1:] if not word.startswith("$KUBELET_")]
    return [flag.replace("--config-dir=/", f"--config-dir={root}/") for flag in flags]


def kubelet_log(minor: int, folder: Path, *flags: str) -> str:
    result = run_isolated(
        programs.kubernetes(minor) / "kubelet",
        *flags,
        f"--kubeconfig={folder / MISSING_KUBECONFIG}",
        f"--root-dir={folder / 'root'}",
        f"--cert-dir={folder / 'pki'}",
        *(["--container-runtime-endpoint=unix:///nonexistent.sock"] if minor >= 24 else []),
    )
    return result.stderr


def passed_its_checks(log: str) -> bool:
    return f"{MISSING_KUBECONFIG}: no such file" in log


@pytest.mark.parametrize(
    ("minor", "config", "pool"),
    [
        (34, "config.yaml", "accelerated"),
        (34, "config.yaml", "control-plane"),
        (17, "patched-kubelet-1.16.yaml", "dongles"),
    ],
)
def test_the_kubelet_accepts_every_flag_but_the_patched_one(
    tmp_path: Path, minor: int, config: str, pool: str
) -> None:
    flags = [
        flag for flag in flags_in(node_root(config, pool, tmp_path)) if not flag.startswith(PATCHED_FLAG)
    ]

    log = kubelet_log(minor, tmp_path, *flags)

    assert f"genmanifests/pool={pool}" in " ".join(flags)
    assert passed_its_checks(log), log


def test_a_stock_kubelet_refuses_the_patched_flag(tmp_path: Path) -> None:
    log = kubelet_log(34, tmp_path, *flags_in(node_root("config.yaml", "accelerated", tmp_path)))

    assert "unknown flag: --extended-resources" in log


def test_the_kubelet_reads_its_configuration_strictly(tmp_path: Path) -> None:
    # As --config, because the kubelet says nothing of an unknown field in a --config-dir file.
    file = node_root("config.yaml", "accelerated", tmp_path) / CONFIG_FILE
    misspelt = tmp_path / "misspelt.conf"
    misspelt.write_text(file.read_text().replace("maxPods", "maxPod"))

    log = kubelet_log(34, tmp_path, f"--config={file}")

    assert passed_its_checks(log), log
    assert "lenient decoding" not in log
    assert "lenient decoding" in kubelet_log(34, tmp_path, f"--config={misspelt}")

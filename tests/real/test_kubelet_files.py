"""The real kubelet accepts the flags and the configuration in a pool's node files."""

from pathlib import Path

import pytest

from tests.real.node_programs import CONFIG_FILE, PATCHED_FLAG, flags_in, kubelet_log, passed_its_checks
from tests.real.product import EXAMPLES, genmanifests


def node_root(config: str, pool: str, folder: Path) -> Path:
    genmanifests("render", EXAMPLES / config, "--out", folder / "out")
    return folder / "out" / "nodes" / pool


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

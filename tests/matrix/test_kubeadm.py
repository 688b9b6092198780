"""Each minor's own kubeadm on our files. It needs no server, so every minor of the testbed takes part."""

from pathlib import Path

import pytest

from tests.real.kubeadm_files import CONFIGS, assert_kubeadm_agrees
from tools.testbed.programs import KUBERNETES_RELEASES


@pytest.mark.parametrize("name", CONFIGS)
@pytest.mark.parametrize("minor", KUBERNETES_RELEASES)
def test_kubeadm_takes_our_files_and_pulls_our_images(minor: int, name: str, tmp_path: Path) -> None:
    assert_kubeadm_agrees(minor, name, tmp_path)

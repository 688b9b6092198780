"""The newest kubeadm on our files. tests/matrix has the other minors."""

from pathlib import Path

import pytest

from tests.real.kubeadm_files import CONFIGS, assert_kubeadm_agrees
from tools.testbed.programs import KUBERNETES_RELEASES


@pytest.mark.parametrize("name", CONFIGS)
def test_kubeadm_takes_our_files_and_pulls_our_images(name: str, tmp_path: Path) -> None:
    assert_kubeadm_agrees(max(KUBERNETES_RELEASES), name, tmp_path)

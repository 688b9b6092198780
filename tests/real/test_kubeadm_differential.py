"""A small run of the differential for kubeadm's kinds; `make differential` is the large one."""

import pytest

from tools.differential.kubeadm import compare_kubeadm


@pytest.mark.parametrize("minor", [30, 34], ids=["v1beta3", "v1beta4"])
def test_we_refuse_what_kubeadm_refuses_and_nothing_else(minor):
    comparison = compare_kubeadm(minor, count=150, seed=1)
    assert comparison.verdicts["refused"] > 30
    assert comparison.verdicts["accepted"] > 30
    assert comparison.passed, str(comparison)

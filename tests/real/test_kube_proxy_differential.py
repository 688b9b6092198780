"""A slice of `make differential`: the real kube-proxy starts on what we take, and on nothing else."""

import pytest

from tools.differential.kube_proxy import compare_kube_proxy
from tools.differential.kube_proxy.judge import kube_proxy


@pytest.mark.parametrize("minor", [30, 34])
def test_we_report_its_exits_and_refuse_nothing_that_starts(minor: int) -> None:
    tally = compare_kube_proxy(minor, count=12, seed=3)

    assert tally.passed, str(tally)
    assert tally.counts["refused"], str(tally)
    assert tally.counts["accepted"], str(tally)


@pytest.mark.parametrize("mode", ["iptables", "ipvs"])
def test_the_judge_sees_an_exit_that_comes_after_validation(mode: str) -> None:
    flags = ["--kubeconfig=/var/lib/kube-proxy/kubeconfig.conf", "--metrics-bind-address=0.0.0.0:10256"]
    flags.append(f"--proxy-mode={mode}")

    with kube_proxy(34) as judge:
        assert judge(flags, "").outcome == "accepted"
        assert "address already in use" in judge([*flags, "--bind-address-hard-fail"], "").message

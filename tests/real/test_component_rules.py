"""The real kubelet and kube-proxy refuse what we refuse, and take what we take."""

from pathlib import Path

import pytest

from tests.checks.component_cases import (
    FLAG_CASES,
    KUBE_PROXY,
    KUBE_PROXY_CASES,
    KUBELET,
    KUBELET_CASES,
    Case,
    in_config_map,
)
from tests.real.isolation import run_isolated
from tests.real.node_programs import kubelet_log, passed_its_checks
from tools.testbed import programs


@pytest.mark.parametrize("case", KUBE_PROXY_CASES, ids=str)
def test_kube_proxy_agrees(tmp_path: Path, case: Case) -> None:
    file = tmp_path / "config.conf"
    file.write_text(KUBE_PROXY + case.text)
    kube_proxy = programs.kubernetes(case.minor) / "kube-proxy"

    result = run_isolated(kube_proxy, "--config", file, "--write-config-to", tmp_path / "understood")

    assert (result.returncode == 0) == (case.rule is None), result.stderr


@pytest.mark.parametrize("case", KUBELET_CASES, ids=str)
def test_the_kubelet_agrees_on_its_configuration(tmp_path: Path, case: Case) -> None:
    file = tmp_path / "config.yaml"
    file.write_text(KUBELET + case.text)

    log = kubelet_log(case.minor, tmp_path, f"--config={file}")

    assert passed_its_checks(log) == (case.rule is None), log


@pytest.mark.parametrize("case", FLAG_CASES, ids=str)
def test_the_kubelet_agrees_on_its_flags(tmp_path: Path, case: Case) -> None:
    log = kubelet_log(case.minor, tmp_path, case.text)

    assert passed_its_checks(log) == (case.rule is None), log


@pytest.mark.parametrize("minor", [17, 25, 34])
def test_what_kubeadm_prints_passes(minor: int) -> None:
    kinds = "--component-configs=KubeletConfiguration,KubeProxyConfiguration"

    printed = run_isolated(programs.kubernetes(minor) / "kubeadm", "config", "print", "init-defaults", kinds)

    assert "kind: KubeProxyConfiguration" in printed.stdout, printed.stderr
    assert in_config_map(printed.stdout, minor) == []

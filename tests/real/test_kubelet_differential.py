"""A small run of the kubelet's differential, and its node; `make differential` is the large one."""

import re
from pathlib import Path

import pytest

from gen.checks.documents.kubelet_names import CIPHERS
from tools.differential.kubelet.comparison import compare_kubelet
from tools.differential.kubelet.node import UndecidedError, joined_node, output_of


@pytest.fixture(scope="module")
def node():
    with joined_node(34) as joined:
        yield joined


def test_we_report_the_exits_of_a_kubelet_and_refuse_nothing_else():
    comparison = compare_kubelet(34, count=16, seed=1)

    assert comparison.counts["refused"] > 2
    assert comparison.counts["started"] > 2
    assert comparison.passed, str(comparison)


def test_a_kubelet_starts_and_leaves_this_machine_as_it_was(node):
    def machine():
        settings = ("vm/overcommit_memory", "kernel/panic", "kernel/panic_on_oops", "kernel/hostname")
        traces = [*Path("/sys/fs/cgroup").glob("*/kubepods"), *Path("/var/lib").glob("kubelet")]
        return [Path("/proc/sys", each).read_text() for each in settings], traces

    before = machine()

    assert node.exit_of([], "") is None
    assert machine() == before


def test_an_exit_at_the_end_of_the_start_is_seen(node):
    flags = ["--enforce-node-allocatable=kube-reserved", "--kube-reserved-cgroup=/absent"]

    assert "Failed to start ContainerManager" in node.exit_of(flags, "")


def test_a_slow_start_is_no_verdict(node, monkeypatch):
    monkeypatch.setattr("tools.differential.kubelet.node._PATIENCE_SECONDS", 0)

    with pytest.raises(UndecidedError):
        node.exit_of([], "")


@pytest.mark.parametrize("minor", [25, 34])
def test_our_cipher_suites_are_those_that_the_kubelet_lists(minor):
    assert set(re.findall(r"\bTLS_\w+", output_of(minor, "kubelet", "--help"))) == set(CIPHERS)

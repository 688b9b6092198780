"""Each flag and gate is known in just the minors that have it."""

import pytest

from gen.checks.documents.feature_gates import check_gates
from gen.checks.documents.kubeadm.cluster import last_minor_with
from gen.kube.versions import Version
from gen.schema import exists_in
from gen.schema.catalog import version_data
from gen.values.field import Field


@pytest.mark.parametrize(
    ("program", "flag", "last"),
    [
        ("kubelet", "network-plugin", 23),
        ("kubelet", "logtostderr", 25),
        ("kubelet", "container-runtime", 26),
        ("kubelet", "iptables-drop-bit", 30),  # hidden from the help at the end
        ("kubelet", "cloud-config", 33),
        ("kubelet", "pod-infra-container-image", 34),
        ("kubelet", "containerd", 36),
        ("kube-proxy", "proxy-port-range", 30),
    ],
)
def test_a_flag_ends_with_its_last_minor(program, flag, last):
    entry = version_data(f"{program}-flags")["flags"][flag]
    assert [exists_in(entry, Version(1, minor)) for minor in (last, last + 1)] == [True, False]


@pytest.mark.parametrize(
    ("gate", "value", "minor", "rules"),
    [
        ("LegacyNodeRoleBehavior", False, 21, []),
        ("LegacyNodeRoleBehavior", True, 21, ["locked-feature-gate"]),
        ("IPv6DualStack", True, 25, ["removed-feature-gate"]),
        ("SidecarContainers", True, 36, []),
        ("SidecarContainers", True, 37, ["removed-feature-gate"]),
        ("DisableCPUQuotaWithExclusiveCPUs", True, 37, []),
        ("DisableCPUQuotaWithExclusiveCPUs", False, 37, ["locked-feature-gate"]),
        ("DefaultPodSysctls", True, 37, []),
    ],
)
def test_a_gate_follows_its_minor(gate, value, minor, rules):
    assert [each.rule.id for each in check_gates(Field({gate: value}), Version(1, minor))] == rules


def test_kubeadms_gates_end_after_the_newest_build_too():
    gates = ("WaitForAllControlPlaneComponents", "ControlPlaneKubeletLocalMode", "NodeLocalCRISocket")
    assert [last_minor_with(Field({gate: True}), 37) for gate in gates] == [34, 35, 36]

"""KubeProxyConfiguration, KubeletConfiguration and the kubelet's flags."""

import json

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

# The programs come to these only once they run on a node, or we only warn of them.
LATER_KUBELET_CASES = [
    Case("cgroupDriver: Systemd", "invalid-value"),
    Case("clusterDNS: [10.96.0]", "invalid-value"),
    Case("evictionHard: {memory.available: 100Mi, nodefs.available: 0%, imagefs.inodesFree: 7.5%}"),
    Case("evictionHard: {memory.availible: 100Mi}", "invalid-value"),
    Case("evictionHard: {memory.available: 100MB}", "invalid-value"),
    Case("evictionHard: {memory.available: 101%}", "invalid-value"),
    Case("evictionHard: {memory.available: '0'}", "invalid-value"),
    Case("evictionSoft: {memory.available: 1Gi}", "missing-kubelet-setting"),
    Case("evictionSoft: {memory.available: 1Gi}\nevictionSoftGracePeriod: {memory.available: 1m}"),
    Case("kubeReserved: {cpu: 100m, pid: '1000'}"),
    Case("kubeReserved: {storage: 1Gi}", "invalid-value"),
    Case("systemReserved: {cpu: '-1'}", "invalid-value"),
    Case("registerWithTaints: [{key: a}]", "required-field"),
    Case("featureGates: {NodeSwap: true}", "unknown-feature-gate", 20),
    Case("featureGates: {NodeSwap: true}", None, 40),
    Case("featureGates: {CSIMigration: false}", "locked-feature-gate", 25),
    Case("featureGates: {NodeLease: false}", "stable-feature-gate", 19),
]
LATER_KUBE_PROXY_CASES = [
    Case("mode: ipvs", "deprecated-proxy-mode", 35),
    Case("mode: ipvs\nipvs: {scheduler: round-robin}", "unknown-ipvs-scheduler"),
    Case("mode: kernelspace"),
]


def expected(case):
    return [case.rule] if case.rule else []


def pool(flag, settings="", rest=""):
    return f"nodePools:\n  a:\n    kubelet: {{extraArgs: [{json.dumps(flag)}]}}\n    {settings}\n{rest}"


@pytest.mark.parametrize("case", KUBE_PROXY_CASES + LATER_KUBE_PROXY_CASES, ids=str)
def test_a_kube_proxy_setting_breaks_only_its_rule(case):
    assert [each.rule.id for each in in_config_map(KUBE_PROXY + case.text, case.minor)] == expected(case)


@pytest.mark.parametrize("case", KUBELET_CASES + LATER_KUBELET_CASES, ids=str)
def test_a_kubelet_setting_breaks_only_its_rule(case):
    assert [each.rule.id for each in in_config_map(KUBELET + case.text, case.minor)] == expected(case)


@pytest.mark.parametrize(
    "case",
    [
        *FLAG_CASES,
        Case("--newer=1", "unknown-kubelet-flag", 35),
        Case("--tls-curve-preferences=23", "unknown-kubelet-flag", 37),  # only the file has this setting
        Case("--older=1", "unconfirmed-kubelet-flag", 16),
    ],
    ids=str,
)
def test_a_flag_breaks_only_its_rule_and_at_its_line(gm, case):
    found = gm.findings(pool(case.text), version=f"v1.{case.minor}.0")

    assert [(each["rule"], each["line"]) for each in found] == [(rule, 7) for rule in expected(case)]


def test_a_mode_that_is_too_new_is_reported_where_it_was_typed_with_the_choices(gm):
    found = gm.finding("addons: {kube-proxy: {mode: nftables}}", version="v1.28.0")

    assert found["typed"].startswith("nftables")
    assert found["hint"] == "the choices are iptables and ipvs"


def test_a_misspelt_gate_is_a_warning_with_the_right_spelling(gm):
    found = gm.finding("addons: {kube-proxy: {config: {featureGates: {NodeSwop: true}}}}")

    assert (found["severity"], found["hint"]) == ("warning", 'did you mean "NodeSwap"?')


def test_a_drop_in_may_rely_on_the_main_file(gm):
    found = gm.finding("nodePools: {a: {kubelet: {config: {imageGCHighThresholdPercent: 70}}}}")

    assert (found["rule"], found["severity"]) == ("partial-kubelet-config", "warning")


@pytest.mark.parametrize(
    "config",
    [
        pool("--node-labels=tier=b", "labels: {tier: a}"),
        pool("--register-with-taints=b:NoSchedule", "taints: [a:NoSchedule]"),
        pool(
            "--extended-resources=example.com/b=1",
            "extendedResources: {example.com/a: 1}\n    extendedResourcesVia: flag",
        ),
        pool("--config-dir=/etc/other", rest="addons: {kubelet: {config: {maxPods: 64}}}"),
        pool("--cloud-provider=external"),
    ],
)
def test_a_flag_may_not_fight_the_pools_own_settings(gm, config):
    assert gm.finding(config)["rule"] == "overriding-kubelet-flag"


def test_a_misspelt_flag_for_all_pools_is_reported_once_and_can_be_waived(gm):
    config = "nodePools: {a: {}, b: {}}\naddons: {kubelet: {extraArgs: {max-pod: 64}}}\n"

    assert gm.finding(config)["hint"] == 'did you mean "max-pods"?'
    assert gm.findings(config + "checks: {ignore: [unknown-kubelet-flag]}") == []

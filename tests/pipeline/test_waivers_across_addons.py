"""A waiver by addon, for the rules that judge several addons together."""

import json

import pytest

from tests.checks import test_admission as admission
from tests.checks import test_network as network

IPVS = "kube-proxy: {mode: ipvs}"


@pytest.mark.parametrize(
    ("rule", "objects", "addons", "rest", "causes"),
    [
        ("pod-network-range", network.flannel({"Network": "10.244.0.0/16"}), "", "", ["net"]),
        ("pod-network-range", network.calico(CALICO_IPV4POOL_CIDR="10.244.0.0/16"), "", "", ["net"]),
        ("two-pod-networks", network.flannel() + network.calico(), "", "", ["net"]),
        ("pod-network-cannot-start", network.flannel(hostNetwork=False), "", "", ["net"]),
        (
            "pod-network-cannot-start",
            network.flannel(tolerations=network.NO_SCHEDULE),
            "",
            network.TAINTED,
            ["net"],
        ),
        ("two-service-proxies", network.REPLACING, "kube-proxy: ", "", ["net", "kube-proxy"]),
        ("api-server-unreachable", network.REPLACING, "", "", ["net"]),
        ("strict-arp", network.LAYER_2, IPVS, "", ["net", "kube-proxy"]),
        ("subnet-overlap", network.pool("10.200.1.0/24"), "", "", ["net"]),
        (
            "pod-security",
            [admission.namespace("baseline"), admission.deployment(hostPID=True)],
            "",
            "",
            ["net"],
        ),
        (
            "cloud-controller-cannot-start",
            [admission.deployment(admission.CONTROLLER)],
            "",
            admission.POOLS,
            ["net"],
        ),
    ],
)
def test_a_waiver_holds_for_each_addon_that_takes_part(gm, rule, objects, addons, rest, causes):
    gm.write("net.yaml", "\n---\n".join(map(json.dumps, objects)))
    cloud = "external" if rule.startswith("cloud") else "none"

    def fires(addon):
        found = gm.findings(
            f"cluster:\n  cloudProvider: {cloud}\n  networking: {{podSubnet: {network.V4}}}\n"
            f"addons: {{net: {{manifests: [net.yaml]}}, coredns: {{enabled: false}}, {addons}}}\n"
            f"checks: {{ignore: [no-schema, {{rule: {rule}, addon: {addon}}}]}}\n{rest}"
        )
        return rule in {each["rule"] for each in found}

    assert fires("coredns")
    assert not any(map(fires, causes))


def test_a_waiver_for_lbex_does_not_silence_kube_proxy(gm):
    config = """
    addons:
      lbex: {image: example.com/lbex:0.1.12, strictAffinity: true, antiAffinity: true}
      kube-proxy: {extraArgs: {cleanup: "true"}}
    checks: {ignore: [%s]}
    """

    def ignored(waiver):
        found = gm.findings(config % waiver)
        return {each["path"].split(".")[1] for each in found if each["rule"] == "ignored-setting"}

    assert ignored("") == {"lbex", "kube-proxy"}
    assert ignored("{rule: ignored-setting, addon: lbex}") == {"kube-proxy"}

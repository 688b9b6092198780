"""kubeadm's kinds, wherever they stand. tests/real holds the rules to kubeadm's own verdicts."""

import json

import pytest

TOKEN = "abcdef.0123456789abcdef"
KEY = "00112233445566778899aabbccddeeff" * 2
FILE = "discovery: {file: {kubeConfigPath: /etc/kubernetes/discovery.conf}}"


def document(kind, text, api="v1beta4"):
    return f"apiVersion: kubeadm.k8s.io/{api}\nkind: {kind}Configuration\n{text}\n"


def found(gm, text, *args):
    err = gm("validate", gm.write("kubeadm.yaml", text), "--diagnostics", "json", *args).err
    return [(each["rule"], each["line"]) for each in json.loads(err)]


@pytest.mark.parametrize(
    ("kind", "text", "rule"),
    [
        ("Cluster", "networking: {dnsDomian: a}", "unknown-field"),
        ("Cluster", "apiServer: {certSANs: ['*.example.com', 192.0.2.1, '::1', API]}", None),
        ("Cluster", "apiServer: {certSANs: ['api.example.com:6443']}", "invalid-name"),
        ("Cluster", "apiServer: {extraArgs: {v: '2'}}", "wrong-type"),
        ("Cluster", "apiServer: {extraArgs: [{name: --v, value: '2'}]}", "kubeadm-fails-later"),
        ("Cluster", "apiServer: {timeoutForControlPlane: 4m}", "needs-version"),
        ("Cluster", "controlPlaneEndpoint: https://api.example.com", "invalid-value"),
        ("Cluster", "etcd: {external: {endpoints: ['http://a:2379'], caFile: /ca}}", "conflicting-fields"),
        ("Cluster", "featureGates: {EtcdLearnerMode: true}", "needs-version"),
        ("Cluster", "featureGates: {NodeSwap: true}", "invalid-value"),
        ("Cluster", "kubernetesVersion: stable-1.34", None),
        ("Cluster", "kubernetesVersion: v1.32.0", "needs-version"),
        ("Cluster", "networking: {podSubnet: 10.244.0.0/25}", "out-of-range"),
        ("Cluster", "networking: {serviceSubnet: 10.0.0.0/8}", "out-of-range"),
        ("Init", "bootstrapTokens: [{expires: '2040-01-31T12:00:00Z'}]", "conflicting-fields"),
        ("Init", "nodeRegistration: {criSocket: /run/crio/crio.sock, name: Node-1}", None),
        ("Init", "nodeRegistration: {taints: [{key: a, effect: Never}]}", "kubeadm-fails-later"),
        ("Init", "nodeRegistration: {ignorePreflightErrors: [all, Swap]}", "kubeadm-fails-later"),
        ("Join", "discovery: {}", "required-field"),
        ("Join", f"{FILE}\nnodeRegistration: {{criSocket: 'npipe:////./pipe/containerd-containerd'}}", None),
        ("Reset", "unmountFlags: [MNT_LAZY]", "invalid-value"),
        ("Upgrade", "apply: {patches: {directory: patches}}", "invalid-value"),
    ],
)
def test_a_setting_breaks_only_its_rule_and_at_its_line(gm, kind, text, rule):
    assert found(gm, document(kind, text), "--kubernetes-version", "v1.34.3") == ([(rule, 3)] if rule else [])


@pytest.mark.parametrize(
    ("api", "minor", "is_read"),
    [
        ("v1beta2", 25, True),
        ("v1beta2", 29, False),
        ("v1beta3", 21, False),
        ("v1beta3", 34, True),
        ("v1beta4", 30, False),
    ],
)
def test_a_release_reads_only_some_formats(gm, api, minor, is_read):
    text = document("Cluster", "scheduler: {extraArgs: {v: '2'}}", api)

    assert found(gm, text, "--kubernetes-version", f"v1.{minor}.0") == (
        [] if is_read else [("needs-version", 1)]
    )


@pytest.mark.parametrize(
    ("api", "text"),
    [
        ("v1beta2", "featureGates: {IPv6DualStack: true}"),
        ("v1beta3", "kubernetesVersion: v1.29.4\nfeatureGates: {EtcdLearnerMode: true}"),
        ("v1beta4", "kubernetesVersion: v1.30.3"),
    ],
)
def test_with_no_version_named_a_document_is_checked_for_its_own(gm, api, text):
    assert found(gm, document("Cluster", text, api)) == []


def test_the_config_map_of_a_cluster_is_checked_at_its_line(gm):
    text = """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: kubeadm-config, namespace: kube-system}
        data:
          ClusterConfiguration: |
            apiVersion: kubeadm.k8s.io/v1beta4
            kind: ClusterConfiguration
            networking:
              dnsDomian: cluster.local
        """

    assert found(gm, text) == [("unknown-field", 9)]


def test_a_fault_in_a_node_file_is_told_at_the_line_of_the_config(gm):
    finding = gm.finding("""
        nodePools:
          control: {role: control-plane}
        addons:
          kubeadm:
            clusterConfiguration:
              apiServer:
                certSANs: [Bad_Name]
        """)

    assert (finding["rule"], finding["line"]) == ("invalid-name", 11)


@pytest.mark.parametrize("style", ["text", "json", "github"])
@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("Init", f"bootstrapTokens:\n- token:\n    {TOKEN}X"),
        ("Init", f"bootstrapTokens: [{TOKEN}X]"),
        ("Init", f"bootstrapTokens: [{{token: {TOKEN}X, ttl: soon}}]"),
        ("Init", f"bootstrapTokens:\n- tokn: {TOKEN}"),
        ("Init", f"bootstrapTokens: [{{token:{TOKEN}}}]"),
        ("Init", f"certificateKey: {KEY}X"),
        ("Init", f"certficateKey: {KEY}"),
        ("Init", f"certificateKey: {KEY}: a"),
        ("Join", f"discovery: {{bootstrapToken: {TOKEN}X}}"),
        ("Join", f"discovery:\n  bootstrapToken:\n    apiServerEndpoint: {TOKEN}"),
        ("Join", f"discovery:\n  bootstrapToken:\n    caCertHashes: [{KEY}]"),
        ("Join", f"discovery: {{tlsBootstrapToken: {TOKEN}X}}"),
    ],
)
def test_no_token_or_key_is_shown(gm, kind, text, style):
    code, out, err = gm("validate", gm.write("kubeadm.yaml", document(kind, text)), "--diagnostics", style)

    assert code == 2
    assert "0123456789" not in out + err
    assert "0011223344" not in out + err

"""What would make kube-proxy exit, or do something else than it was told."""

import json

import pytest

from tests.addons.test_kube_proxy import conf


@pytest.mark.parametrize(
    ("version", "options", "severity", "rule", "typed"),
    [
        ("v1.34.3", "extraArgs: {logtostderr: true}", "error", "unknown-proxy-flag", "logto"),
        ("v1.34.3", "extraArgs: ['--master=http://[']", "error", "invalid-value", "'--master"),
        ("v1.30.3", "config: {nodePortAddresses: [primary]}", "error", "needs-version", "primary"),
        ("v1.34.3", "extraArgs: [--v=loud]", "error", "invalid-value", "--v"),
        ("v1.34.3", "extraArgs: [--logging-format=xml]", "error", "invalid-value", "--logging"),
        (
            "v1.34.3",
            "extraArgs: [--vmodule=a=1], config: {logging: {format: json}}",
            "error",
            "conflicting-fields",
            "--vm",
        ),
        ("v1.34.3", "extraArgs: [--log-text-split-stream]", "error", "conflicting-fields", "--log"),
        (
            "v1.35.0",
            "config: {featureGates: {GracefulNodeShutdown: false, WindowsGracefulNodeShutdown: false}}",
            "warning",
            "feature-gate-dependency",
            "Graceful",
        ),
        ("v1.34.3", "image: a.io/kube-proxy:v1.20.15", "error", "proxy-api-not-served", "a.io"),
        ("v1.20.3", "image: a.io/kube-proxy:v1.21.2", "error", "proxy-api-not-served", "a.io"),
        ("v1.34.3", "image: a.io/kube-proxy:v1.30.3", "warning", "proxy-skew", "a.io"),
        ("v1.33.4", "image: a.io/kube-proxy:v1.34.3", "warning", "proxy-skew", "a.io"),
        (
            "v1.30.3",
            "image: a.io/kube-proxy:v1.29.4, config: {nodePortAddresses: [primary]}",
            "error",
            "needs-version",
            "primary",
        ),
        (
            "v1.29.4",
            "image: a.io/kube-proxy:v1.28.4, config: {conntrack: {tcpBeLiberal: true}}",
            "warning",
            "ignored-setting",
            "tcpBe",
        ),
        (
            "v1.34.3",
            "mode: nftables, config: {iptables: {masqueradeAll: true}}",
            "warning",
            "ignored-setting",
            "masq",
        ),
        ("v1.34.3", "config: {ipvs: {strictARP: true}}", "warning", "ignored-setting", "strict"),
        (
            "v1.30.3",
            "mode: ipvs, config: {iptables: {minSyncPeriod: 0s, syncPeriod: -1s}}",
            "error",
            "out-of-range",
            "-1s",
        ),
        ("v1.34.3", "config: {mode: kernelspace}", "error", "invalid-value", "kernelspace"),
        ("v1.34.3", "config: {metricsBindAddress: '0.0.0.0:10256'}", "warning", "shared-proxy-port", "'0.0"),
        ("v1.34.3", "config: {metricsBindAddress: '0.0.0.0:10250'}", "warning", "shared-proxy-port", "'0.0"),
        (
            "v1.34.3",
            "config: {clientConnection: {kubeconfig: /etc/a}}",
            "warning",
            "unmounted-proxy-kubeconfig",
            "/etc",
        ),
        (
            "v1.34.3",
            "config: {logging: {options: {json: {splitStream: true}}}}",
            "warning",
            "ignored-setting",
            "split",
        ),
        ("v1.34.3", "extraArgs: [--conntrack-min=many]", "error", "invalid-value", "--conn"),
        ("v1.34.3", "extraArgs: [--metrics-bind-address=localhost]", "error", "invalid-value", "--metrics"),
        ("v1.30.3", "extraArgs: [--proxy-port-range=20-10]", "error", "invalid-value", "--proxy"),
        ("v1.34.3", "extraArgs: [--metrics-port=0]", "error", "ignored-setting", "--metrics"),
        ("v1.34.3", "extraArgs: [{name: profiling, value: true}]", "error", "ignored-setting", ""),
        ("v1.34.3", "extraArgs: [--enable-dsr]", "error", "unknown-proxy-flag", "--enable"),
        (
            "v1.25.3",
            "config: {featureGates: {ContextualLogging: true}}",
            "warning",
            "unknown-feature-gate",
            "Contextual",
        ),
        ("v1.36.0", "config: {nodePortAddresses: [localhost]}", "error", "needs-version", "localhost"),
        ("v1.37.0", "config: {nodePortAddresses: [all, all]}", "error", "duplicate-entry", "all]"),
    ],
)
def test_a_fault_is_shown_where_it_was_typed(gm, version, options, severity, rule, typed):
    found = gm.findings(f"addons: {{kube-proxy: {{{options}}}}}", version=version)[0]
    assert (found["severity"], found["rule"]) == (severity, rule)
    assert found["typed"].startswith(typed)


@pytest.mark.parametrize(
    ("version", "options"),
    [
        ("v1.24.3", "extraArgs: {logtostderr: true}"),
        ("v1.26.0", "image: a.io/kube-proxy:v1.25.3, extraArgs: {logtostderr: true}"),
        ("v1.34.3", "image: a.io/kube-proxy:v1.31.4"),
        ("v1.34.3", "image: a.io/kube-proxy:1.2.0"),
        ("v1.34.3", "mode: ipvs, config: {iptables: {masqueradeAll: true, syncPeriod: 30s}}"),
        (
            "v1.34.3",
            "mode: nftables, config: {iptables: {masqueradeAll: true}, nftables: {masqueradeAll: true}}",
        ),
        ("v1.34.3", "extraArgs: [--logging-format=text], config: {logging: {format: xml}}"),
        ("v1.30.3", "config: {featureGates: {ContextualLogging: true}}"),
        ("v1.34.3", "config: {bindAddress: '::', healthzBindAddress: '127.0.0.1:10249'}"),
        ("v1.37.0", "mode: nftables, config: {nodePortAddresses: [primary, localhost, 10.0.0.0/8]}"),
    ],
)
def test_what_works_passes(gm, version, options):
    assert gm.findings(f"addons: {{kube-proxy: {{{options}}}}}", version=version) == []


@pytest.mark.parametrize(("version", "is_stated"), [("v1.36.0", False), ("v1.37.0", True)])
def test_the_mode_is_stated_where_kube_proxy_warns_without_one(gm, version, is_stated):
    assert ("mode: iptables" in conf(gm.objects("addons: {kube-proxy: }", version=version))) is is_stated


@pytest.mark.parametrize(
    "endpoint", ["kubernetes.default.svc:443", "kubernetes.default", "a.b.svc.cluster.local"]
)
def test_the_endpoint_cannot_be_a_service(gm, endpoint):
    found = gm.finding("addons: {kube-proxy: }", "--set", f"cluster.controlPlaneEndpoint={endpoint}")
    assert (found["rule"], found["path"]) == ("endpoint-is-service", "cluster.controlPlaneEndpoint")


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        ("--proxy-mode ipvs --ipvs-sync-period 5s -v4 --cluster-cidr=$(CIDR)", []),
        ("--proxy-mode nftable", ["invalid-value"]),
        ("--iptables-sync-period=0s", ["out-of-range"]),
        ("--iptables-min-sync-period=1m", ["conflicting-fields"]),
        ("--conntrack-min=many", ["invalid-value"]),
        ("--proxy-port-range=1-2", ["unknown-proxy-flag"]),
        ("--metrics-port=0", ["invalid-value"]),
        ("--metrics-bind-address=0.0.0.0 --metrics-port=-1", ["invalid-value"]),
        ("--cluster-cidr=", ["invalid-value"]),
        ("--iptables-min-sync-period=2h --iptables-sync-period=3h", ["out-of-range"]),
        ("--bind-address-hard-fail --healthz-bind-address=127.0.0.01", ["invalid-value"]),
        ("--iptables-sync-period=1ms", ["conflicting-fields"]),
        ("--iptables-sync-period=1ms --iptables-min-sync-period=0s", []),
        ("--kubeconfig", ["required-field"]),
        ("--proxy-mode=ipvs --ipvs-sync-period=1ms", ["conflicting-fields"]),
        ("--kube-api-burst=0", ["out-of-range"]),
        ("--kube-api-burst=0 --kube-api-qps=0", []),
        ("--v=08", []),
        ("--v=0x1", ["invalid-value"]),
        ("--version=v1.34.3-mine", []),
        ("--version=v1.2.3", ["invalid-value"]),
        ("--log-text-info-buffer-size=0Ki", []),
        ("--nodeport-addresses=10.0.0.0/8,", ["invalid-value"]),
        ("--nodeport-addresses=10.0.0.0/8 --nodeport-addresses=primary", ["conflicting-fields"]),
        ("--metrics-bind-address=", []),
        ("--metrics-bind-address=127.0.0.01 --metrics-port=70000", ["invalid-value"]),
        ("--bind-address-hard-fail --metrics-bind-address=0.0.0.0:10256 --healthz-port=0", []),
        ("--healthz-bind-address=0.0.0.0:0 --healthz-port=0", []),
        ("--masquerade-all true", ["invalid-value"]),
        ("--masquerade-all $(MORE)", []),
        ("--enable-dsr", ["unknown-proxy-flag"]),
    ],
)
def test_without_a_file_the_flags_are_the_settings(gm, flags, rules):
    container = {"name": "a", "image": "a.io/kube-proxy:v1.34.3", "command": ["kube-proxy", *flags.split()]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {"containers": [container]}}
    assert [
        each["rule"] for each in gm.diagnostics("validate", gm.write("pod.yaml", json.dumps(pod)))
    ] == rules


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        ("--config=/etc/proxy/a", []),
        ("--config=etc/proxy/a", []),
        ("--config=/etc/a", [("warning", "unmounted-proxy-config")]),
        ("--config=/etc/proxy/a --proxy-mode=ipvs", [("warning", "ignored-setting")]),
        ("--config=/etc/proxy/a --conntrack-min=many", [("error", "invalid-value")]),
    ],
)
def test_a_manifest_with_a_file_is_refused_only_if_kube_proxy_exits(gm, flags, found):
    container = {
        "name": "a",
        "image": "a.io/kube-proxy:v1.34.3",
        "command": ["kube-proxy", *flags.split()],
        "volumeMounts": [{"name": "a", "mountPath": "/etc/proxy"}],
    }
    spec = {"containers": [container], "volumes": [{"name": "a", "hostPath": {"path": "/etc/proxy"}}]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}
    diagnostics = gm.diagnostics("validate", gm.write("pod.yaml", json.dumps(pod)))
    assert [(each["severity"], each["rule"]) for each in diagnostics] == found


@pytest.mark.parametrize(
    ("version", "is_draining", "severities"),
    [("v1.30.3", "true", ["error"]), ("v1.30.3", "false", []), ("v1.32.4", "true", ["warning"])],
)
def test_some_releases_panic_without_their_health_server(gm, version, is_draining, severities):
    flags = ["--healthz-port=0", f"--feature-gates=KubeProxyDrainingTerminatingNodes={is_draining}"]
    container = {"name": "a", "image": f"a.io/kube-proxy:{version}", "command": ["kube-proxy", *flags]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {"containers": [container]}}
    diagnostics = gm.diagnostics("validate", gm.write("pod.yaml", json.dumps(pod)))
    assert [each["severity"] for each in diagnostics] == severities

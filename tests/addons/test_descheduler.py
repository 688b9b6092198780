import pytest

FAKE = "nodePools: {sim: {fake: true, count: 2}}\n"


def addon(options=""):
    return f"addons: {{descheduler: {{{options}}}}}"


def pod(objects):
    return objects["Deployment/descheduler"]["spec"]["template"]["spec"]


def container(objects):
    return pod(objects)["containers"][0]


@pytest.mark.parametrize(
    ("minor", "tag"),
    [(29, "29.0"), (30, "30.2"), (31, "31.0"), (32, "32.2"), (33, "33.0"), (35, "35.1"), (37, "36.0")],
)
def test_the_image_and_the_default_policy_fit_the_minor(gm, minor, tag):
    objects = gm.objects(addon(), "--strict", version=f"v1.{minor}.0")
    assert container(objects)["image"] == f"registry.k8s.io/descheduler/descheduler:v0.{tag}"


@pytest.mark.parametrize("flag", ["--newer", "--log-json-split-stream"])
def test_the_flags_of_a_release_newer_than_we_know_are_not_refused(gm, flag):
    text = addon(f"version: RELEASE, extraArgs: [{flag}]")
    assert gm.finding(text.replace("RELEASE", "v0.36.0"), version="v1.37.0")["rule"] == "descheduler-flag"
    objects = gm.objects(text.replace("RELEASE", "v0.37.0"), "--strict", version="v1.37.0")
    assert container(objects)["image"].endswith(":v0.37.0")
    assert flag in container(objects)["args"]


def test_the_logging_gate_is_there_from_0_37(gm):
    text = addon("version: RELEASE, featureGates: {LoggingAlphaOptions: true}")
    assert gm.finding(text.replace("RELEASE", "v0.36.0"), version="v1.37.0")["rule"] == "needs-version"
    objects = gm.objects(text.replace("RELEASE", "v0.37.0"), "--strict", version="v1.37.0")
    assert "--feature-gates=LoggingAlphaOptions=true" in container(objects)["args"]


def test_a_cluster_older_than_all_releases_has_to_choose_one(gm):
    assert gm.finding(addon(), version="v1.28.0")["rule"] == "needs-version"
    assert container(gm.objects(addon("version: 0.29"), version="v1.28.0"))["image"].endswith(":v0.29.0")


def test_several_replicas_elect_a_leader_in_their_own_namespace(gm):
    assert container(gm.objects(addon("replicas: 2, namespace: ops")))["args"][1:9] == [
        "--descheduling-interval=5m",
        "--leader-elect=true",
        "--leader-elect-lease-duration=137s",
        "--leader-elect-renew-deadline=107s",
        "--leader-elect-retry-period=26s",
        "--leader-elect-resource-lock=leases",
        "--leader-elect-resource-name=descheduler",
        "--leader-elect-resource-namespace=ops",
    ]


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ("dryRun: yes", "--dry-run=true"),
        ("clientConnection: {qps: 2.5, burst: 5}", "--client-connection-qps=2.5"),
        ("featureGates: {EvictionsInBackground: on}", "--feature-gates=EvictionsInBackground=true"),
        ("tracing: {collectorEndpoint: 'otel:4317', sampleRate: 0}", "--otel-sample-rate=0"),
        ("secureServing: {curvePreferences: [23, 29]}", "--tls-curve-preferences=23,29"),
        ("metrics: {enabled: false}", "--disable-metrics=true"),
        ("logging: {vmodule: {evictions: 4}}", "--vmodule=evictions=4"),
        ("extraArgs: {v: 3}", "--v=3"),
    ],
)
def test_options_become_flags(gm, options, flag):
    assert flag in container(gm.objects(addon(options), version="v1.36.0"))["args"]


def test_each_file_that_a_flag_names_is_in_a_mounted_secret(gm):
    options = """
        secureServing: {tlsSecret: a, sniCertificates: [{tlsSecret: b, names: [x.example.com]}]},
        tracing: {collectorEndpoint: 'otel:4317', caSecret: {name: c}},
        clientConnection: {kubeconfigSecret: {name: d, key: value}}"""
    objects = gm.objects(addon(options))
    secrets = {each["name"]: each["secret"]["secretName"] for each in pod(objects)["volumes"][1:]}
    at = {secrets[each["name"]]: each["mountPath"] for each in container(objects)["volumeMounts"][1:]}
    assert {
        f"--tls-cert-file={at['a']}/tls.crt",
        f"--tls-private-key-file={at['a']}/tls.key",
        f"--tls-sni-cert-key={at['b']}/tls.crt,{at['b']}/tls.key:x.example.com",
        f"--otel-transport-ca-cert={at['c']}/ca.crt",
        f"--client-connection-kubeconfig={at['d']}/value",
    } <= set(container(objects)["args"])
    assert "ClusterRole/descheduler" not in objects


@pytest.mark.parametrize(
    ("serving", "probed"), [("port: 8443", True), ("port: 0", False), ("bindAddress: '::1'", False)]
)
def test_there_are_probes_where_the_kubelet_can_reach_the_server(gm, serving, probed):
    assert ("livenessProbe" in container(gm.objects(addon(f"secureServing: {{{serving}}}")))) is probed


def test_a_job_s_name_changes_with_its_pod_and_only_then(gm):
    def name(text):
        return next(key for key in gm.objects(text) if key.startswith("Job/"))

    job = addon("kind: Job")
    mirrored = "cluster:\n  imageMirrors: {registry.k8s.io: example.com/k8s}\n" + job
    assert len({*map(name, [job, FAKE + job, mirrored, addon("kind: Job, logging: {verbosity: 2}")])}) == 4
    assert name(job) == name(addon("kind: Job, metrics: {service: true}"))


def test_the_default_policy_stays_off_fake_nodes(gm):
    policy = gm.objects(FAKE + addon(), "--strict")["ConfigMap/descheduler"]["data"]["policy.yaml"]
    assert "genmanifests/fake!=true" in policy


@pytest.mark.parametrize(
    ("selector", "rules"),
    [("", ["descheduler-fake-nodes"]), ("genmanifests/fake!=true", []), ("genmanifests/pool in (sim)", [])],
)
def test_a_policy_that_takes_in_fake_nodes_unasked_gets_a_warning(gm, selector, rules):
    profile = "{pluginConfig: [{name: RemoveDuplicates}], plugins: {balance: {enabled: [RemoveDuplicates]}}}"
    found = gm.findings(FAKE + addon(f"policy: {{nodeSelector: '{selector}', profiles: [{profile}]}}"))
    assert [each["rule"] for each in found] == rules


def test_a_single_node_gets_a_warning(gm):
    assert gm.finding("nodePools: {only: {count: 1}}\n" + addon())["rule"] == "descheduler-idle"


@pytest.mark.parametrize(
    ("options", "rule", "typed"),
    [
        ("clientConnection: {qps: 50}", "required-field", "50"),
        ("interval: 0s", "out-of-range", "0s"),
        ("kind: CronJob, interval: 5m", "conflicting-fields", "5m"),
        ("schedule: '@daily'", "conflicting-fields", "'@daily'"),
        ("kind: Job, leaderElection: {enabled: true}", "conflicting-fields", "enabled"),
        ("kind: Job, dryRun: true", "descheduler-idle", "dryRun"),
        ("replicas: 2, leaderElection: {enabled: false}", "conflicting-fields", "enabled"),
        ("replicas: 2, leaderElection: {leaseDuration: 107s}", "out-of-range", "107s"),
        ("replicas: 2, leaderElection: {retryPeriod: 90s}", "out-of-range", "90s"),
        ("replicas: 2, leaderElection: {renewDeadline: 0s}", "out-of-range", "0s"),
        ("leaderElection: {resourceName: mine}", "ignored-setting", "mine"),
        ("featureGates: {Other: true}", "unknown-field", "Other"),
        ("version: v0.31.0, featureGates: {AllAlpha: true}", "needs-version", "featureGates"),
        ("version: v0.33.0, secureServing: {port: 0}", "needs-version", "0}"),
        ("version: v0.29.0", "descheduler-skew", "v0.29.0"),
        ("version: v0.33.0, image: 'descheduler:v0.34.0'", "conflicting-fields", "v0.33.0"),
        ("metrics: {enabled: false, service: true}", "conflicting-fields", "service"),
        ("secureServing: {cipherSuites: [TLS_AES_128]}", "invalid-value", "TLS_AES_128"),
        ("tracing: {sampleRate: 0.5}", "ignored-setting", "0.5"),
        ("tracing: {collectorEndpoint: otel}", "invalid-value", "otel"),
        ("outOfTreePlugins: [Mine]", "required-field", "outOfTreePlugins"),
        ("extraArgs: [--leader-elect]", "conflicting-fields", "--leader-elect"),
        ("extraArgs: [--dryrun]", "descheduler-flag", "--dryrun"),
        ("extraArgs: [--log-json-split-stream], image: mine", "descheduler-flag", "--log-json"),
        ("extraArgs: [--dry-run]", "conflicting-fields", "--dry-run"),
        ("extraArgs: [--v=2], logging: {verbosity: 1}", "conflicting-fields", "--v=2"),
        ("version: v0.28.0", "needs-version", "v0.28.0"),
        ("image: 'descheduler:v0.30.0'", "descheduler-skew", "'descheduler"),
        ("version: v0.35.1, secureServing: {curvePreferences: [23]}", "needs-version", "curvePreferences"),
        ("kind: Job, replicas: 1", "conflicting-fields", "1"),
        ("dryRun: true, leaderElection: {enabled: true}", "ignored-setting", "enabled"),
        ("replicas: 2, leaderElection: {renewDeadline: 200s}", "out-of-range", "200s"),
        ("replicas: 2, leaderElection: {renewDeadline: 20s}", "out-of-range", "20s"),
        ("secureServing: {port: 0, tlsSecret: mine}", "ignored-setting", "mine"),
        ("secureServing: {certDir: /certs, tlsSecret: mine}", "ignored-setting", "/certs"),
        ("http2: {enabled: true, disableServing: true}", "conflicting-fields", "disableServing"),
        ("http2: {maxStreamsPerConnection: 9}", "ignored-setting", "9"),
        ("logging: {format: json, vmodule: {a: 1}}", "conflicting-fields", "vmodule"),
        ("logging: {flushFrequency: 0s}", "out-of-range", "0s"),
        ("policyFile: missing.yaml", "unreadable-file", "missing.yaml"),
    ],
)
def test_bad_options_are_reported_where_they_were_typed(gm, options, rule, typed):
    found = gm.finding(addon(options))
    assert (found["rule"], found["typed"][: len(typed)]) == (rule, typed)


def test_an_old_release_has_no_switch_for_http2(gm):
    found = gm.finding(addon("http2: {disableServing: true}"), version="v1.30.0")
    assert (found["rule"], found["typed"][:14]) == ("needs-version", "disableServing")


@pytest.mark.parametrize(
    ("text", "options", "rule", "typed"),
    [
        ("profiles: []", "policy: {}", "conflicting-fields", "policy.yaml"),
        ("- profiles", "", "invalid-value", "policy.yaml"),
        ("kind: ConfigMap", "", "invalid-value", "ConfigMap"),
        ("apiVersion: descheduler/v1alpha1", "", "invalid-value", "descheduler/v1alpha1"),
    ],
)
def test_a_policy_file_holds_the_one_policy(gm, text, options, rule, typed):
    gm.write("policy.yaml", text)
    found = gm.finding(addon(f"policyFile: policy.yaml, {options}"))
    assert (found["rule"], found["typed"][: len(typed)]) == (rule, typed)


def test_an_image_of_one_s_own_may_have_other_flags(gm):
    assert (
        "--mine"
        in container(gm.objects(addon("image: 'mine/descheduler:v0.34.0', extraArgs: [--mine]")))["args"]
    )


def test_a_mirrored_image_has_upstream_s_flags(gm):
    mirror = "cluster:\n  imageMirrors: {registry.k8s.io: example.com/k8s}\n"
    assert gm.finding(mirror + addon("extraArgs: [--mine]"))["rule"] == "descheduler-flag"

import pytest

from gen.checks.documents.descheduler_policy.plugins import known_plugins

FROM_FILE = "addons: {descheduler: {policyFile: policy.yaml}}"
LOW = "thresholds: {cpu: 20}, targetThresholds: {cpu: 50}"


def profiles(plugin="RemoveDuplicates", args=""):
    """One plugin that runs. DefaultEvictor needs another beside it."""
    entries, runs = f"{{name: {plugin}, args: {{{args}}}}}", plugin
    if plugin == "DefaultEvictor":
        entries, runs = entries + ", {name: RemoveDuplicates}", "RemoveDuplicates"
    point = known_plugins()[runs]["points"][0] if runs in known_plugins() else "balance"
    return f"profiles: [{{pluginConfig: [{entries}], plugins: {{{point}: {{enabled: [{runs}]}}}}}}]"


def inline(policy, options=""):
    return f"addons: {{descheduler: {{policy: {{{policy}}}, {options}}}}}"


def rendered(gm, text):
    return gm.objects(text)["ConfigMap/descheduler"]["data"]["policy.yaml"]


def test_arguments_are_typed_by_the_schema_inline_and_in_a_file(gm):
    policy = profiles("RemoveFailedPods", "reasons: [137], exitCodes: ['137'], includingInitContainers: yes")
    gm.write("policy.yaml", f"{{{policy}}}")
    text = rendered(gm, inline(policy))
    assert text == rendered(gm, FROM_FILE)
    assert text.startswith("apiVersion: descheduler/v1alpha2\nkind: DeschedulerPolicy\n")
    assert {'- "137"', "- 137", "includingInitContainers: true"} <= set(map(str.strip, text.splitlines()))


def test_null_is_unset(gm):
    gm.write(
        "policy.yaml", f"{{{profiles().replace('enabled:', 'disabled: null, enabled:')}, nodeSelector: null}}"
    )
    assert gm.findings(FROM_FILE) == []


@pytest.mark.parametrize(
    ("plugin", "args", "rule", "typed"),
    [
        ("LowNodeUtilization", "thresholds: {cpu: 70}, targetThresholds: {cpu: 50}", "out-of-range", "70"),
        ("LowNodeUtilization", LOW.replace("20", "20, pods: 5"), "conflicting-fields", "pods"),
        ("LowNodeUtilization", LOW.replace("50", "101"), "out-of-range", "101"),
        ("LowNodeUtilization", "thresholds: {cpu: 20}", "required-field", "args"),
        ("LowNodeUtilization", LOW + ", namespaces: {}", "unknown-field", "namespaces"),
        ("LowNodeUtilization", LOW + ", evictableNamespaces: {include: [a]}", "invalid-value", "include"),
        (
            "LowNodeUtilization",
            LOW + ", metricsUtilization: {source: KubernetesMetrics}",
            "evicts-nothing",
            "Kub",
        ),
        ("HighNodeUtilization", "thresholds: {cpu: 20}", "policy-prerequisite", "args"),
        ("RemoveDuplicates", "namespaces: {include: [a], exclude: [b]}", "conflicting-fields", "exclude"),
        ("RemovePodsViolatingNodeAffinity", "nodeAffinityType: [required]", "invalid-value", "required"),
        ("RemovePodsViolatingNodeTaints", "includedTaints: []", "ignored-setting", "includedTaints"),
        ("RemovePodsHavingTooManyRestarts", "podRestartThreshold: 0", "out-of-range", "0"),
        ("PodLifeTime", "states: [Pending]", "required-field", "args"),
        ("PodLifeTime", "maxPodLifeTimeSeconds: 9, states: [OOMKilled]", "needs-version", "OOMKilled"),
        ("PodLifeTime", "maxPodLifeTimeSeconds: 9, exitCodes: [1]", "needs-version", "exitCodes"),
        ("DefaultEvictor", "priorityThreshold: {value: 1, name: low}", "conflicting-fields", "low"),
        (
            "DefaultEvictor",
            "labelSelector: {matchExpressions: [{key: a, operator: In}]}",
            "required-field",
            "{key",
        ),
        (
            "DefaultEvictor",
            "ignorePvcPods: true, podProtections: {extraEnabled: [PodsWithPVC]}",
            "conflicting-fields",
            "ignorePvcPods",
        ),
    ],
)
def test_bad_arguments_are_reported_where_they_were_typed(gm, plugin, args, rule, typed):
    found = gm.finding(inline(profiles(plugin, args)))
    assert (found["rule"], found["typed"][: len(typed)]) == (rule, typed)


@pytest.mark.parametrize(
    ("policy", "rule", "words"),
    [
        ("", "ignored-setting", "enables no plugin"),
        ("strategies: {}", "unknown-field", "pluginConfig"),
        (profiles().replace("balance", "deschedule"), "invalid-value", "plugins.balance.enabled"),
        (
            "profiles: [{plugins: {balance: {enabled: [RemoveDuplicates]}}}]",
            "required-field",
            "not configured",
        ),
        (profiles().replace("[{name", "[{name: RemoveFailedPods}, {name"), "ignored-setting", "never runs"),
        (profiles().replace("[{name", "[{name: RemoveDuplicates}, {name"), "duplicate-entry", "twice"),
        (profiles().replace("enabled:", "disabled: ['*'], enabled:"), "ignored-setting", "ignores disabled"),
        (profiles() + ", maxNoOfPodsToEvictTotal: 0", "evicts-nothing", "no eviction"),
        (profiles() + ", metricsProviders: [{source: Prometheus}]", "required-field", "url"),
    ],
)
def test_a_policy_that_would_not_run_as_written_is_reported(gm, policy, rule, words):
    found = gm.finding(inline(policy))
    assert found["rule"] == rule
    assert words in f"{found['message']} {found['hint']}"


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("apiVersion: descheduler/v1alpha1\nstrategies: {}", "invalid-value"),
        ("kind: ConfigMap", "invalid-value"),
        ("profiles: 3", "wrong-type"),
        ("nodeSelector: a in b", "invalid-value"),
    ],
)
def test_a_fault_in_a_policy_file_is_reported_in_that_file(gm, text, rule):
    gm.write("policy.yaml", text)
    found = gm.finding(FROM_FILE)
    assert (found["rule"], found["file"], found["line"]) == (rule, "policy.yaml", 1)


@pytest.mark.parametrize(
    ("options", "severities"),
    [
        ("version: v0.34.0", []),
        ("version: v0.35.0", ["error"]),
        ("image: example.com/mine:latest", ["warning"]),
    ],
)
def test_protecting_pods_without_a_budget_is_judged_by_release(gm, options, severities):
    policy = profiles("DefaultEvictor", "podProtections: {extraEnabled: [PodsWithoutPDB]}")
    assert [each["severity"] for each in gm.findings(inline(policy, options))] == severities


def test_an_out_of_tree_plugin_needs_permission(gm):
    policy, image = profiles("Mine", "nodeFit: {any: thing}"), "image: example.com/mine:v2.0.0"
    assert {each["rule"] for each in gm.findings(inline(policy, image))} == {"unknown-plugin"}
    assert "any: thing" in rendered(gm, inline(policy, image + ", outOfTreePlugins: [Mine]"))

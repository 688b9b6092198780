import pytest


def service(fields="", port="port: 80", name="web"):
    return f"{{name: {name}, selector: {{app: a}}, ports: [{{name: http, {port}}}], {fields}}}"


def config(options="", *services):
    return f"addons: {{lbex: {{image: 'a/lbex:0.1.12', services: [{', '.join(services)}], {options}}}}}"


def pod(objects, kind="Deployment"):
    return objects[f"{kind}/lbex"]["spec"]["template"]["spec"]


def test_the_image_is_required_and_the_hint_says_why(gm):
    found = gm.finding("addons: {lbex: }")
    assert found["rule"] == "required-field"
    assert "unmaintained" in found["hint"]


@pytest.mark.parametrize("version", ["v1.16.3", "v1.37.0"])
def test_pods_take_turns_on_a_nodes_ports(gm, version):
    objects = gm.objects(config("", service()), "--strict", version=version)
    assert objects["Deployment/lbex"]["spec"]["strategy"]["rollingUpdate"]["maxSurge"] == 0
    assert pod(objects)["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
    assert (pod(objects)["hostNetwork"], pod(objects)["enableServiceLinks"]) == (True, False)


def test_options_become_flags(gm):
    options = "kind: DaemonSet, servicePool: edge, strictAffinity: true, healthPort: 9000, verbosity: 0"
    assert pod(gm.objects(config(options)), "DaemonSet")["containers"][0]["args"] == [
        "--health-check=true",
        "--health-port=9000",
        "--logtostderr=true",
        "--service-pool=edge",
        "--strict-affinity=true",
        "--v=0",
    ]


def test_without_the_health_check_there_are_no_probes_and_its_port_is_free(gm):
    container = pod(gm.objects(config("healthCheck: false", service(port="port: 7331"))))["containers"][0]
    assert not {"ports", "livenessProbe", "readinessProbe"} & set(container)


def test_a_kubeconfig_replaces_the_accounts_rights(gm):
    objects = gm.objects(config("kubeconfigSecret: remote"))
    assert "ClusterRole/lbex" not in objects
    assert pod(objects)["volumes"][0]["secret"]["secretName"] == "remote"
    assert "--kubeconfig=/etc/lbex/kubeconfig" in pod(objects)["containers"][0]["args"]


def test_a_service_gets_the_annotations_that_lbex_reads(gm):
    fields = (
        "algorithm: least_conn, nodeSet: all, passthrough: true, resolver: '2001:db8::1', annotations: {a: b}"
    )
    web = gm.objects(config("", service(fields, "port: 80, listenPort: 8080")))["Service/web"]
    assert web["spec"]["type"] == "NodePort"
    assert web["metadata"]["annotations"] == {
        "a": "b",
        "kubernetes.io/loadbalancer-class": "loadbalancer-lbex",
        "loadbalancer-port.lbex/http": "8080",
        "loadbalancer.lbex/upstream-type": "node",
        "loadbalancer.lbex/algorithm": "least_conn",
        "loadbalancer.lbex/node-set": "all",
        "loadbalancer.lbex/passthrough": "true",
        "loadbalancer.lbex/resolver": "[2001:db8::1]",
    }


@pytest.mark.parametrize("passthrough", [True, False])
def test_only_passthrough_gives_net_admin(gm, passthrough):
    container = pod(gm.objects(config("", service(f"passthrough: {passthrough}"))))["containers"][0]
    assert ("NET_ADMIN" in container["securityContext"]["capabilities"]["add"]) is passthrough


def test_tcp_and_udp_can_share_a_port(gm):
    assert gm.findings(config("", service(), service(port="port: 80, protocol: UDP", name="quic"))) == []


@pytest.mark.parametrize(
    ("options", "served"),
    [
        ("", {""}),
        ("servicePool: a", {"", "a"}),
        ("servicePool: a, strictAffinity: true", {"a"}),
        ("servicePool: a, antiAffinity: true", {"", "b"}),
        ("antiAffinity: true", {"a", "b"}),
    ],
)
@pytest.mark.parametrize("pool", ["", "a", "b"])
def test_a_service_that_pool_affinity_hides_is_refused(gm, options, served, pool):
    found = gm.findings(config(options, service(pool and f"servicePool: {pool}")))
    assert [each["rule"] for each in found] == ([] if pool in served else ["ignored-setting"])


@pytest.mark.parametrize(
    ("text", "rule", "typed"),
    [
        (config("strictAffinity: true, antiAffinity: true"), "ignored-setting", "antiAffinity"),
        (config("kind: DaemonSet, replicas: 2"), "conflicting-fields", "2"),
        (config("proxy: 'http://a', kubeconfigSecret: b"), "ignored-setting", "b"),
        (config("extraArgs: [--require-port=false]"), "ignored-setting", "--require"),
        (config("extraArgs: [--health-port=1]"), "conflicting-fields", "--health"),
        (config().replace("0.1.12", "0.1.6"), "needs-version", "'a/lbex"),
        (
            config("", service("passthrough: true")).replace("0.1.12", "0.1.10"),
            "needs-version",
            "passthrough",
        ),
        (config("extraArgs: [--version]"), "invalid-value", "--version"),
        (
            config("", service(port="port: 80}, {name: b, port: 80, listenPort: 1")),
            "duplicate-entry",
            "80, l",
        ),
        (config("", service(port="nodePort: 30080, port: 30080")), "lbex-node-port-taken", "30080}"),
        (config("", service("upstreamType: pod, nodeAddressType: internal")), "ignored-setting", "internal"),
        (
            config("", service("resolver: 192.0.2.1"), service("resolver: '2001:db8::1'", "port: 81", "b")),
            "conflicting-fields",
            "'2001",
        ),
        (config("serviceName: other", service()), "ignored-setting", "web"),
        (config("", service("namespace: kube-system")), "ignored-setting", "kube-system"),
        (config("", service(), service(port="port: 81")), "duplicate-entry", "web"),
        (config("", service("algorithm: least_time")), "invalid-value", "least_time"),
        (config("", service("type: ClusterIP")), "conflicting-fields", "ClusterIP"),
        (config("", service("type: LoadBalancer")), "lbex-pending-service", "LoadBalancer"),
        (config("", service("upstreamType: pod, nodeSet: all")), "ignored-setting", "all"),
        (config("", service("nodeAddressType: external")), "lbex-external-address", "external"),
        (
            config("", service("nodeSet: all")) + "\nnodePools: {a: {fake: true}}",
            "lbex-fake-upstreams",
            "all",
        ),
        (config("", service("annotations: {loadbalancer.lbex/port: 1}")), "conflicting-fields", "loadbal"),
        (config("", service().replace("app: a", "")), "out-of-range", "selector"),
        (config("", service().replace("name: http, ", "")), "required-field", "{port"),
        (config("", service(port="port: 80, targetPort: www")), "ignored-setting", "www"),
        (config("", service(port="port: 80, protocol: SCTP")), "invalid-value", "SCTP"),
        (config("", service(port="port: 7331")), "duplicate-entry", "7331"),
        (config("", service(port="port: 10250")), "lbex-node-port-taken", "10250"),
        (config("", service(port="port: 80}, {name: http, port: 81")), "duplicate-entry", "http, port: 81"),
        (
            config("", service("upstreamType: pod", "port: 80, nodePort: 30080")),
            "conflicting-fields",
            "30080",
        ),
        (
            config("", service(), service(port="port: 81, listenPort: 80", name="b")),
            "duplicate-entry",
            "80}], }],",
        ),
        (
            config(
                "", service(port="port: 1, nodePort: 30080"), service("", "nodePort: 30080, port: 2", "b")
            ),
            "duplicate-entry",
            "30080, port: 2",
        ),
        (
            config("", service("resolver: 192.0.2.1"), service("resolver: 192.0.2.2", "port: 81", "b")),
            "conflicting-fields",
            "192.0.2.2",
        ),
    ],
)
def test_a_trap_is_reported_where_it_was_typed(gm, text, rule, typed):
    found = gm.finding(text)
    assert (found["rule"], found["typed"][: len(typed)]) == (rule, typed)


def test_each_copy_of_a_service_is_refused_but_a_namesake_elsewhere_is_not(gm):
    services = service(), service("namespace: b", "port: 81"), service("", "port: 82")
    found = gm.finding(config("", *services))
    assert found["path"] == "addons.lbex.services[2].name"


@pytest.mark.parametrize(("options", "replicas"), [("", 1), ("replicas: 0", 0)])
def test_a_deployment_has_one_replica_unless_told_otherwise(gm, options, replicas):
    assert gm.objects(config(options))["Deployment/lbex"]["spec"]["replicas"] == replicas

"""Our kube-proxy and CoreDNS, carrying real packets."""

import pytest

from tests.real.waiting import settled

DNS_SERVICE_IP = "10.96.0.10"
NEW_NODE_TAINTS = {
    "node-role.kubernetes.io/control-plane:NoSchedule",
    "node.cloudprovider.kubernetes.io/uninitialized:NoSchedule",
    "node.kubernetes.io/not-ready:NoSchedule",
}


def ask(cluster, *command):
    return cluster.machine.run(*command, check=False)


@pytest.mark.parametrize(
    "settings",
    [
        [],
        [
            "addons.kube-proxy.tolerateAll=false",
            "addons.kube-proxy.tolerations=[{key: dedicated, operator: Exists}]",
        ],
    ],
    ids=["tolerating all", "by named tolerations"],
)
def test_kube_proxy_starts_on_a_node_that_is_control_plane_uninitialized_and_not_ready(
    admin, cluster, settings
):
    cluster.stop_pod_network()
    assert settled(admin.taints, NEW_NODE_TAINTS.issubset) >= NEW_NODE_TAINTS
    cluster.kubectl("delete", "daemonset/kube-proxy", "--cascade=foreground")

    admin.apply(*settings)

    assert "genmanifests/checksum" in admin.running_pod("k8s-app=kube-proxy")["metadata"]["annotations"]
    assert "lastUpdated" in settled(
        lambda: ask(cluster, "wget", "-qO-", "http://127.0.0.1:10256/healthz"), bool
    )
    assert admin.taints() >= NEW_NODE_TAINTS


@pytest.mark.parametrize("mode", ["nftables", "iptables"])
def test_coredns_answers_through_its_service_ip(admin, cluster, mode):
    def modes_with_rules():
        rules = {
            "iptables": ask(cluster, "iptables-save"),
            "nftables": ask(cluster, "nft", "list", "table", "ip", "kube-proxy"),
        }
        return [name for name, text in rules.items() if DNS_SERVICE_IP in text]

    def resolve(name):
        lookup = ["nslookup", "-type=a", "-timeout=1", name, DNS_SERVICE_IP]
        return settled(lambda: ask(cluster, *lookup), lambda answer: "Name:" in answer)

    cluster.start_pod_network()
    admin.apply(f"addons.kube-proxy.mode={mode}")
    admin.await_rollout("daemonset/kube-proxy")
    admin.await_rollout("deployment/coredns")

    # The other mode's rules must have gone, or they could be what carries the query.
    assert settled(modes_with_rules, [mode].__eq__) == [mode]
    assert "Address: 10.96.0.1\n" in resolve("kubernetes.default.svc.cluster.local")
    assert "Address: 192.0.2.20\n" in resolve("registry.example.com")


@pytest.mark.usefixtures("our_addons")
@pytest.mark.parametrize(
    ("selector", "command_line", "capabilities"),
    [
        ("k8s-app=kube-dns", "/coredns -conf", 1 << 10),  # NET_BIND_SERVICE
        ("app.kubernetes.io/name=extended-resources", "advertise.sh", 0),
    ],
    ids=["coredns", "extended-resources"],
)
def test_the_pod_runs_as_confined_as_we_render_it(admin, cluster, selector, command_line, capabilities):
    admin.running_pod(selector)

    processes = cluster.machine.run("ps", "-o", "pid,args").splitlines()
    process = next(line.split()[0] for line in processes if command_line in line)
    lines = cluster.machine.run("cat", f"/proc/{process}/status").splitlines()
    status = {name: values for name, *values in map(str.split, lines)}

    assert status["Uid:"] == ["65532"] * 4
    assert int(status["CapBnd:"][0], 16) == capabilities
    assert (status["NoNewPrivs:"], status["Seccomp:"]) == (["1"], ["2"])
    assert "overlay / overlay ro," in cluster.machine.run("cat", f"/proc/{process}/mounts")

"""Which clusters `apply` takes for the config's."""

import json

import pytest

from gen.commands.apply.guard import guard
from gen.diagnostics import InputError
from gen.pipeline.render import Pipeline
from tests.commands.stand_in_kubectl import Answering

CONFIG = """\
apiVersion: genmanifests/v1
cluster:
  kubernetesVersion: v1.34.3
  controlPlaneEndpoint: api.example.com
  networking:
    podSubnet: [10.244.0.0/16, "fd00:1::/56"]
addons:
  coredns:
"""
FORBIDDEN = 'Error from server (Forbidden): configmaps "kubeadm-config" is forbidden: User "ci" cannot get'


def kubeadm(endpoint="api.example.com:6443", **networking):
    usual = {"podSubnet": "10.244.0.0/16,fd00:1::/56", "serviceSubnet": "10.96.0.0/12,fd00:2::/112"}
    stored = {
        "controlPlaneEndpoint": endpoint,
        "networking": usual | {"dnsDomain": "cluster.local"} | networking,
    }
    return {"kubeadm-config": {"data": {"ClusterConfiguration": json.dumps(stored)}}}


def proxy(server, cidr=""):
    kubeconfig = json.dumps({"clusters": [{"cluster": {"server": server}}]})
    return {"kube-proxy": {"data": {"kubeconfig.conf": kubeconfig, "config.conf": f"clusterCIDR: {cidr}"}}}


def service(address):
    return {"kubernetes": {"spec": {"clusterIP": address}}}


@pytest.fixture
def guarded(tmp_path):
    def run(objects, version="v1.34.3", config=CONFIG, services='[10.96.0.0/12, "fd00:2::/112"]'):
        typed = f"    serviceSubnet: {services}\n" if services else ""
        (path := tmp_path / "config.yaml").write_text(config.replace("addons:", f"{typed}addons:"))
        rendered = Pipeline().render(str(path))
        kubectl = Answering(lambda *call: objects.get(call[-1].rpartition("/")[2]), version)
        try:
            return guard(kubectl, rendered.config, rendered.manifests)
        except InputError as error:
            return list(error.diagnostics)

    return run


def places(found):
    return [(each.rule.id, each.origin.line) for each in found]


@pytest.mark.parametrize(
    "objects",
    [
        kubeadm(),
        kubeadm("API.example.com"),
        kubeadm(podSubnet="10.244.0.1/16, FD00:0001:0::/56", dnsDomain="cluster.local."),
        kubeadm(podSubnet=""),
        kubeadm("") | proxy("https://api.example.com:6443/"),
        kubeadm("api.example.com") | proxy("https://127.0.0.1:7445"),
        proxy("https://api.example.com:6443", "10.244.0.0/16,fd00:1::/56") | service("10.96.0.1"),
    ],
)
def test_spellings_that_mean_the_same_are_the_same(guarded, objects):
    assert guarded(objects) == []


def test_an_address_is_the_same_in_any_spelling(guarded):
    config = CONFIG.replace("api.example.com", '"2001:db8::10"')
    assert guarded(kubeadm("[2001:DB8:0::10]:6443"), config=config) == []


@pytest.mark.parametrize(
    ("objects", "line"),
    [
        (kubeadm("prod.example.com:6443"), 4),
        (kubeadm("api.example.com:8443"), 4),
        (kubeadm("not an endpoint"), 4),
        (kubeadm("api.example.com") | proxy("https://api.example.com:8443"), 4),
        (kubeadm("") | proxy("https://192.0.2.10:6443"), 4),
        (proxy("https://api.example.com"), 4),
        (kubeadm(podSubnet="10.244.0.0/16"), 6),
        (kubeadm(podSubnet="fd00:1::/56,10.244.0.0/16"), 6),
        (proxy("https://api.example.com:6443", "10.1.0.0/16"), 6),
        (kubeadm(serviceSubnet="10.96.0.0/16,fd00:2::/112"), 7),
        (proxy("https://api.example.com:6443") | service("172.20.0.1"), 7),
    ],
)
def test_another_cluster_is_refused_at_the_line_that_differs(guarded, objects, line):
    assert places(guarded(objects)) == [("other-cluster", line)]


def test_a_default_counts_only_if_something_is_built_on_it(guarded):
    config = "apiVersion: genmanifests/v1\ncluster: {kubernetesVersion: v1.34.3}\naddons:\n  coredns:\n"
    objects = kubeadm(serviceSubnet="172.20.0.0/16", dnsDomain="prod.local")

    found = guarded(objects, config=config, services="")

    assert [each.path for each in found] == [
        "cluster.networking.serviceSubnet",
        "cluster.networking.dnsDomain",
    ]
    assert found[0].message.startswith("this is 10.96.0.0/12 by default, but")
    assert guarded(objects, config=config.replace("coredns", "metrics-server"), services="") == []


@pytest.mark.parametrize(
    ("version", "rules"),
    [
        ("v1.34.0-eks-1a2b3c", []),
        ("v1.34.9+k3s1", []),
        ("v1.33.4", ["version-skew"]),
        ("v1.35.0", ["version-skew"]),
        ("v1.32.3", ["other-cluster"]),
        ("v1.36.0", ["other-cluster"]),
        ("", ["other-cluster"]),
    ],
)
def test_an_upgrade_is_one_minor(guarded, version, rules):
    assert places(guarded(kubeadm(), version)) == [(rule, 3) for rule in rules]


def test_a_config_map_that_cannot_be_read_is_not_a_missing_one(guarded):
    assert [each.rule.id for each in guarded({"kubeadm-config": FORBIDDEN})] == ["missing-right"]
    (broken,) = guarded({"kubeadm-config": {"data": {"ClusterConfiguration": "a: ["}}})
    assert "is not a YAML mapping" in broken.message
    assert places(guarded({})) == [("unconfirmed-cluster", 4)]


def test_a_waiver_lets_any_cluster_through(guarded):
    config = CONFIG + "checks: {ignore: [other-cluster]}\n"
    assert guarded({"kubeadm-config": FORBIDDEN}, "v1.30.3", config) == []
